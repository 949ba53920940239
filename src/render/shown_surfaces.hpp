// Setting up surfaces for the triangles of a tile that some sample shows, and for no others.
#pragma once

#include <vector>

#include "base/simd_moves.hpp"
#include "raster/setup.hpp"
#include "render/pass.hpp"
#include "render/visible.hpp"
#include "shade/material.hpp"
#include "shade/surfaces.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

TESSERA_LANEWISE Shader shader_of(const Draw& draw) {
  Shader shader = full_shader(*draw.material, *draw.geometry.mesh);
  if (draw.is_fogged) shader.inputs |= Shader::kFog;
  if (draw.is_occluded) shader.inputs |= Shader::kDepth;
  if (draw.is_peeled) shader.inputs |= Shader::kPeeled;
  return shader;
}

class ShownSurfaces {
 public:
  /// By handle. Before `set_up` it is 1 for those that are shown and 0 for the others, and after it their surface.
  std::vector<int32_t> of_handle;

  void set_up(std::span<const SourceSet> sets, std::span<const Draw> draws, const Viewport& viewport);

  const Surfaces& surfaces() const { return surfaces_; }
  /// Those of the shown triangles that don't blend, and last the sky's if it shows. Draws that have one in common are
  /// shaded together.
  std::span<const Shader> shaders() const { return shaders_; }
  /// Into `shaders`, by set.
  const int32_t* shader_of_set() const { return shader_of_set_.data(); }

 private:
  /// Shown triangles of one draw, as a range of the three lists below.
  struct Stretch {
    uint32_t draw;
    int end;
    Shader shader;
  };

  void list_shown(std::span<const SourceSet> sets, std::span<const Draw> draws);
  int32_t index_of(const Shader& shader);

  Surfaces surfaces_;
  std::vector<Shader> shaders_;
  std::vector<int32_t> shader_of_set_;
  std::vector<Stretch> stretches_;
  std::vector<int32_t> handles_, primitives_, origins_;
};

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
