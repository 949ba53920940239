// Ambient occlusion from a depth image. docs/looks.md has the formulas.
#pragma once

#include "post/depth_image.hpp"
#include "shade/occlusion_map.hpp"
#include "tessera/look.hpp"

namespace tessera {

/// How a pixel is darkened.
struct Receiving {
  bool is_surface = false;
  /// Above 0 for a point of a cloud, which has no surface around it: how many pixels wide it is.
  float point_size = 0;
};

OcclusionMap find_occlusion(const DepthImage& depths, const Grid<Receiving>& receiving,
                            const AmbientOcclusion& settings, ThreadPool& threads);

}  // namespace tessera
