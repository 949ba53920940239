#include <glm/matrix.hpp>

#include "shade/fragment_inputs.hpp"
#include "shade/light_stage.hpp"
#include "shade/programmed_surface.hpp"
#include "shade/sampler.hpp"
#include "shade/surface_stage.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

// Gives `machine` the first channels of `values`.
HWY_NOINLINE void feed_channels(const Rgba* values, Waves waves, glsl::Side side, glsl::Slots slots, Machine& machine) {
  static_assert(sizeof(Rgba) == 4 * sizeof(Floats));
  for (int k = 0; k < slots.count; ++k) {
    if (!machine.routine().inputs.has({slots.first + k, 1}, side)) continue;
    Floats* out = machine.input(side, slots.first + k);
    for (const int i : waves) out[i] = reinterpret_cast<const Floats*>(values + i)[k];
  }
}

}  // namespace

HWY_NOINLINE ProgrammedSurface::ProgrammedSurface(const Batch& batch, const Lighting& lighting, glsl::Stage stage,
                                                  Rgba* colors)
    : batch_(batch), lighting_(lighting), shader_(*batch.shader.material->shader) {
  namespace slot = glsl::slot;
  const auto& routines = shader_.code->routines;
  const bool is_lit = stage == glsl::kSurfaceStage && batch.shader.material->type != MaterialType::unlit;
  for (const glsl::Side side : glsl::kSides) {
    glsl::SlotSet wanted = routines[stage] ? routines[stage]->inputs.slots(side) : 0;
    if (is_lit && routines[glsl::kLightStage]) wanted |= routines[glsl::kLightStage]->inputs.slots(side);
    const bool alpha_only = stage == glsl::kCoverageStage && !slot::kBaseColor.is_in(wanted);
    if (side == glsl::kHere) wanted |= slot::kAlpha.set() | (is_lit ? slot::kSurfaceNormal.set() : 0);
    if (wanted != 0) find_plain(side, wanted, alpha_only);
  }
  if (routines[stage]) {
    Machine& machine = Machine::loaded(shader_, stage);
    feed(machine, batch.waves);
    machine.run(batch.waves);
    ran_ = &machine;
    for (const glsl::Side side : glsl::kSides) take_changes(side);
  }
  for (const int i : stage == glsl::kSurfaceStage ? batch.waves : Waves())
    colors[i].rgb = sides_[glsl::kHere].colors[i].rgb;
  give_alpha(colors);
}

void ProgrammedSurface::find_plain(glsl::Side side, glsl::SlotSet wanted, bool alpha_only) {
  namespace slot = glsl::slot;
  Pixels& pixels = sides_[side];
  pixels.fragments = side == glsl::kHere ? batch_.fragments : pixels.shifted;
  const Viewport& viewport = batch_.viewport;
  for (const int i : side == glsl::kHere ? Waves() : batch_.waves) {
    Fragments f = batch_.fragments[i];
    if (side == glsl::kRight) f.ray_x = f.ray_x + 1 / viewport.fx;
    if (side == glsl::kAbove) f.ray_y = f.ray_y - 1 / viewport.fy;
    if (viewport.perspective) f.w = 1.0F / f.at(f.depth_plane());
    pixels.shifted[i] = f;
  }
  const Batch batch = batch_at(side, batch_.waves);
  if (slot::kBaseColor.is_in(wanted) || slot::kAlpha.is_in(wanted)) find_base(batch, alpha_only, pixels.colors);
  if (slot::kSurfaceNormal.is_in(wanted)) find_normals(batch, pixels.normals);
}

void ProgrammedSurface::take_changes(glsl::Side side) {
  namespace slot = glsl::slot;
  Pixels& pixels = sides_[side];
  if (const Floats* red = changed(side, slot::kBaseColor.first)) {
    const Floats *green = changed(side, slot::kBaseColor.first + 1), *blue = changed(side, slot::kBaseColor.first + 2);
    for (const int i : batch_.waves) pixels.colors[i].rgb = {red[i], green[i], blue[i]};
  }
  if (const Floats* alpha = changed(side, slot::kAlpha.first)) {
    for (const int i : batch_.waves) pixels.colors[i].alpha = saturate(alpha[i]);
  }
  if (const Floats* x = changed(side, slot::kSurfaceNormal.first)) {
    const Floats *y = changed(side, slot::kSurfaceNormal.first + 1), *z = changed(side, slot::kSurfaceNormal.first + 2);
    const glm::mat3 view_from_world = glm::transpose(lighting_.world_from_view);
    for (const int i : batch_.waves) pixels.normals[i] = normalize(transform(view_from_world, {x[i], y[i], z[i]}));
  }
}

// A material that discards has been given a cutoff, which its alpha must not meet unless it asked for one.
void ProgrammedSurface::give_alpha(Rgba* colors) const {
  const Floats* discarded = changed(glsl::kHere, glsl::slot::kDiscarded.first);
  for (const int i : batch_.waves) {
    const Floats alpha = shader_.binding.uses_alpha ? sides_[glsl::kHere].colors[i].alpha : Floats(1.0F);
    colors[i].alpha = discarded != nullptr ? select(float_bits(discarded[i]) < 0, Floats(0.0F), alpha) : alpha;
  }
}

HWY_NOINLINE void ProgrammedSurface::feed(Machine& machine, Waves waves) const {
  for (const glsl::Side side : glsl::kSides) {
    const glsl::SlotSet wanted = machine.routine().inputs.slots(side);
    if (glsl::slot::kFragment.is_in(wanted)) feed_fragment(batch_at(side, waves), lighting_, side, machine);
    if (glsl::slot::kSurface.is_in(wanted)) feed_surface(machine, side, waves);
  }
}

void ProgrammedSurface::feed_surface(Machine& machine, glsl::Side side, Waves waves) const {
  namespace slot = glsl::slot;
  const Material& material = *batch_.shader.material;
  const Batch batch = batch_at(side, waves);
  const glsl::SlotSet wanted = machine.routine().inputs.slots(side);
  feed_channels(sides_[side].colors, waves, side, {slot::kBaseColor.first, 4}, machine);
  feed_directions(sides_[side].normals, waves, lighting_, side, slot::kSurfaceNormal, machine);
  Rgba values[kBatchSize];
  if (slot::kEmissive.is_in(wanted)) {
    for (const int i : waves) values[i].rgb = {0.0F, 0.0F, 0.0F};
    add_emission(batch, values);
    feed_channels(values, waves, side, slot::kEmissive, machine);
  }
  const glm::vec4 highlight(material.specular, material.shininess);
  for (int k = 0; k < 4 && (slot::kSpecular.is_in(wanted) || slot::kShininess.is_in(wanted)); ++k)
    std::fill_n(machine.input(side, slot::kSpecular.first + k), kBatchSize, Floats(highlight[k]));
  if (slot::kPbrFactors.is_in(wanted)) {
    const glm::vec4 factors(0, material.roughness, material.metallic, 0);
    if (material.metallic_roughness_map) sample(material.metallic_roughness_map, batch, values, factors);
    Floats *metallic = machine.input(side, slot::kMetallic.first),
           *roughness = machine.input(side, slot::kRoughness.first);
    for (const int i : waves) {
      const Vec3 both = material.metallic_roughness_map ? values[i].rgb : splat(factors);
      metallic[i] = both.z;
      roughness[i] = both.y;
    }
  }
  // `light` gets these as `surface` left them.
  for (int index = slot::kEmissive.first; ran_ != nullptr && index < slot::kSurface.end(); ++index) {
    const Floats* from = changed(side, index);
    Floats* to = machine.input(side, index);
    for (const int i : from != nullptr ? waves : Waves()) to[i] = from[i];
  }
}

HWY_NOINLINE void find_programmed_alpha(const Batch& batch, const Lighting& lighting, Rgba* colors) {
  const ProgrammedSurface surface(batch, lighting, glsl::kCoverageStage, colors);
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
