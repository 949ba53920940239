#include "plan/behind_glass.hpp"

#include <algorithm>
#include <iterator>
#include <limits>

#include "model/limits.hpp"
#include "plan/affine.hpp"
#include "shade/pbr_traits.hpp"
#include "tessera/error.hpp"

namespace tessera {
namespace {

std::span<const Draw> draws_of(const Pass& pass, size_t layer) {
  const uint32_t first = pass.first_draw_of(layer);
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

/// Adds a layer of `pass` to `behind`, with the draws that `keeps`.
template <typename Keeps>
Layer& append_layer(const Pass& pass, size_t layer, const Keeps& keeps, Pass& behind, std::vector<Draw>& room) {
  const Layer& source = pass.layers[layer];
  Layer& added = behind.layers.emplace_back(source);
  const auto append = [&](uint32_t begin, uint32_t end) {
    std::ranges::copy_if(pass.draws.subspan(begin, end - begin), std::back_inserter(room), keeps);
    return static_cast<uint32_t>(room.size());
  };
  const uint32_t sky_place = source.sky ? source.sky->before_draw : source.end_draw;
  const uint32_t after_sky = append(pass.first_draw_of(layer), sky_place);
  if (added.sky) added.sky->before_draw = after_sky;
  added.end_draw = append(sky_place, source.end_draw);
  return added;
}

}  // namespace

std::vector<size_t> layers_with_glass(const Pass& pass) {
  std::vector<size_t> layers;
  for (size_t layer = 0; layer < pass.layers.size(); ++layer) {
    if (std::ranges::any_of(draws_of(pass, layer), draws_glass)) layers.push_back(layer);
  }
  const auto nested = std::ranges::lower_bound(layers, pass.first_nested_layer());
  const auto count = static_cast<uint64_t>(layers.end() - nested);
  if (count * pass.width * pass.height > kMaxPortalGlassPixels) {
    throw Error({.pointer = "/image/portal_depth"},
                std::to_string(count) + " views through portals have glass, and their pictures are past the limit of " +
                    std::to_string(kMaxPortalGlassPixels) + " pixels; lower \"portal_depth\"");
  }
  std::reverse(nested, layers.end());
  std::rotate(layers.begin(), nested, layers.end());
  return layers;
}

Pass behind_glass(const Pass& pass, size_t layer, std::vector<Draw>& room) {
  double nearest_glass = std::numeric_limits<double>::infinity();
  for (const Draw& draw : draws_of(pass, layer)) {
    if (draws_glass(draw)) nearest_glass = std::min(nearest_glass, depth_span_of(draw).nearest);
  }
  const auto is_behind = [&](const Draw& draw) {
    // What writes no depth may lie anywhere, and still be drawn over.
    const bool in_front =
        depth_span_of(draw).farthest < nearest_glass && (writes_depth(draw.depth) || draw.blend != Blend::none);
    return !draws_glass(draw) && !in_front;
  };
  Pass behind = pass;
  behind.layers.clear();
  room.clear();
  const size_t first_nested = pass.first_nested_layer();
  for (size_t below = 0; below < layer && layer < first_nested; ++below)
    append_layer(
        pass, below, [](const Draw& /*draw*/) { return true; }, behind, room);
  Layer& own = append_layer(pass, layer, is_behind, behind, room);
  own.lighting.tone_map = ToneMap::none;
  own.lighting.backdrop = nullptr;
  own.is_nested = false;
  if (layer >= first_nested) own.scissor.reset();
  // All nested layers keep their numbers, but only later ones can be seen from this one.
  for (size_t nested = first_nested; nested < pass.layers.size(); ++nested) {
    const auto is_later = [&](const Draw& /*draw*/) { return nested > layer; };
    append_layer(pass, nested, is_later, behind, room).lighting.tone_map = ToneMap::none;
  }
  behind.draws = room;
  return behind;
}

}  // namespace tessera
