// The surface and light stages of a material with a shader.
#pragma once

#include "shade/incoming_light.hpp"
#include "shade/machine.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

class ProgrammedSurface {
 public:
  /// Finds the surface, by the material's keys and then by the routine of `stage` if there is one. Gives `colors` the
  /// base colours and the alpha, which is 0 where a fragment is discarded.
  ProgrammedSurface(const Batch& batch, const Lighting& lighting, glsl::Stage stage, Rgba* colors);

  /// Turns those into the light that leaves the surface, as `reflect_lights` and `add_emission` do.
  void light(Waves waves, const LightList& lights, bool blended, Rgba* colors, Vec3* unfilled) const;

 private:
  /// The batch's pixels, or their neighbours on one side.
  struct Pixels {
    const Fragments* fragments;
    Fragments shifted[kBatchSize];
    Rgba colors[kBatchSize];
    Vec3 normals[kBatchSize];  ///< In view space.
  };

  Batch batch_at(glsl::Side side, Waves waves) const {
    return {batch_.shader, batch_.viewport, sides_[side].fragments, waves};
  }
  /// What the routine has made of a slot, or null.
  const Floats* changed(glsl::Side side, int slot) const {
    return ran_ != nullptr ? ran_->output(side, slot) : nullptr;
  }

  // programmed_surface_kernel.cpp
  void find_plain(glsl::Side side, glsl::SlotSet wanted, bool alpha_only);
  void take_changes(glsl::Side side);
  void give_alpha(Rgba* colors) const;
  void feed(Machine& machine, Waves waves) const;
  void feed_surface(Machine& machine, glsl::Side side, Waves waves) const;

  // programmed_light_kernel.cpp
  void run_light(const Receiver& receiver, const LightList& lights, bool blended, Rgba* colors) const;
  void light_varied_phong(const Receiver& receiver, const LightList& lights, Rgba* colors) const;

  const Batch batch_;
  const Lighting& lighting_;
  const ShaderProgram& shader_;
  Machine* ran_ = nullptr;
  Pixels sides_[glsl::kSides.size()];
};

/// Only alpha is sure to be written.
void find_programmed_alpha(const Batch& batch, const Lighting& lighting, Rgba* colors);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
