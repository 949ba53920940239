// Finding edges in a picture's depths, normals and objects (Saito and Takahashi, "Comprehensible Rendering of 3-D
// Shapes", 1990). Whatever is hidden is not in those, so it gets no line.
#pragma once

#include <functional>

#include "base/grid.hpp"
#include "post/depth_image.hpp"
#include "tessera/look.hpp"

namespace tessera {

/// It has `scale` x `scale` pixels for each of the picture's.
struct GBuffer {
  const DepthImage& depths;
  const Image& normals;  ///< As Lighting::shows_normals draws them.
  const Grid<uint32_t>& ids;
  int scale;
  /// If set, the share of a line that is seen at a pixel where something is drawn.
  std::function<float(int x, int y)> clearness;
};

/// White, with each pixel's alpha the share of it that lines cover.
Image draw_edges(const GBuffer& buffer, const Edges& settings, ThreadPool& threads);

}  // namespace tessera
