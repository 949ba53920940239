#include "plan/behind_glass.hpp"

#include <algorithm>
#include <limits>

#include "plan/affine.hpp"
#include "shade/pbr_traits.hpp"

namespace tessera {
namespace {

uint32_t first_draw_of(const Pass& pass, size_t layer) { return layer == 0 ? 0 : pass.layers[layer - 1].end_draw; }

std::span<const Draw> draws_of(const Pass& pass, size_t layer) {
  const uint32_t first = first_draw_of(pass, layer);
  return pass.draws.subspan(first, pass.layers[layer].end_draw - first);
}

bool draws_glass(const Draw& draw) { return is_glass(*draw.material); }

struct DepthSpan {
  double nearest, farthest;
};

DepthSpan depth_span_of(const Draw& draw) {
  const Affine placed(draw.geometry.view_from_mesh);
  const DoubleBox box = widened(draw.geometry.part->bounds);
  const double middle = transform_point(placed, box.center()).z;
  const double half = half_extent(placed, box.size() / 2.0).z;
  return {middle - half, middle + half};
}

}  // namespace

std::vector<size_t> layers_with_glass(const Pass& pass) {
  std::vector<size_t> layers;
  for (size_t layer = 0; layer < pass.layers.size(); ++layer) {
    if (std::ranges::any_of(draws_of(pass, layer), draws_glass)) layers.push_back(layer);
  }
  return layers;
}

Pass behind_glass(const Pass& pass, size_t layer, std::vector<Draw>& room) {
  double nearest_glass = std::numeric_limits<double>::infinity();
  for (const Draw& draw : draws_of(pass, layer)) {
    if (draws_glass(draw)) nearest_glass = std::min(nearest_glass, depth_span_of(draw).nearest);
  }
  Pass behind = pass;
  behind.layers.resize(layer + 1);
  Layer& last = behind.layers.back();
  last.lighting.tone_map = ToneMap::none;
  last.lighting.backdrop = nullptr;
  const uint32_t first = first_draw_of(pass, layer);
  const uint32_t sky_place = last.sky ? last.sky->before_draw : 0;
  room.assign(pass.draws.begin(), pass.draws.begin() + first);
  for (uint32_t index = first; index < last.end_draw; ++index) {
    const Draw& draw = pass.draws[index];
    // What writes no depth may lie anywhere, and still be drawn over.
    const bool in_front =
        depth_span_of(draw).farthest < nearest_glass && (writes_depth(draw.depth) || draw.blend != Blend::none);
    if (!draws_glass(draw) && !in_front) {
      room.push_back(draw);
    } else if (index < sky_place) {
      --last.sky->before_draw;
    }
  }
  last.end_draw = static_cast<uint32_t>(room.size());
  behind.draws = room;
  return behind;
}

}  // namespace tessera
