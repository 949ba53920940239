#include "plan/behind_glass.hpp"

#include <algorithm>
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

/// How much of each of a layer's draws its glass may show.
class GlassExtent {
 public:
  enum class Shown { none, part, all };

  explicit GlassExtent(std::span<const Draw> draws) {
    for (const Draw& draw : draws) {
      if (!draws_glass(draw)) continue;
      const DepthSpan own = depth_span_of(draw);
      depths_ = {std::min(depths_.nearest, own.nearest), std::max(depths_.farthest, own.farthest)};
      if (first_ == nullptr) first_ = &draw;
      last_ = &draw;
    }
  }

  Shown shown_of(const Draw& draw) const {
    if (draws_glass(draw) || (&draw > last_ && !tests_depth(draw.depth))) return Shown::none;
    // What writes no depth may lie anywhere, and still be drawn over.
    const bool is_blended_over = draw.blend != Blend::none && &draw > first_;
    if (!writes_depth(draw.depth) && !is_blended_over) return Shown::all;
    const DepthSpan own = depth_span_of(draw);
    if (own.farthest < depths_.nearest) return Shown::none;
    return is_blended_over && own.nearest <= depths_.farthest ? Shown::part : Shown::all;
  }

 private:
  DepthSpan depths_{std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity()};
  const Draw *first_ = nullptr, *last_ = nullptr;
};

using Shown = GlassExtent::Shown;

/// Adds a layer of `pass` to `behind`, with as much of each draw as is `shown_of` it.
template <typename ShownOf>
Layer& append_layer(const Pass& pass, size_t layer, const ShownOf& shown_of, Pass& behind, std::vector<Draw>& room) {
  const Layer& source = pass.layers[layer];
  Layer& added = behind.layers.emplace_back(source);
  const auto append = [&](uint32_t begin, uint32_t end) {
    for (const Draw& draw : pass.draws.subspan(begin, end - begin)) {
      if (const Shown shown = shown_of(draw); shown != Shown::none)
        room.emplace_back(draw).is_peeled = shown == Shown::part;
    }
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

bool needs_peeling(const Pass& pass, size_t layer) {
  const GlassExtent extent(draws_of(pass, layer));
  return std::ranges::any_of(draws_of(pass, layer),
                             [&](const Draw& draw) { return extent.shown_of(draw) == Shown::part; });
}

Pass only_glass(const Pass& pass, size_t layer, std::vector<Draw>& room) {
  room.clear();
  for (const Draw& draw : draws_of(pass, layer)) {
    if (draws_glass(draw))
      room.push_back({.geometry = draw.geometry, .material = draw.material, .alpha_cutoff = draw.alpha_cutoff});
  }
  const Layer& own = pass.layers[layer];
  return {.width = pass.width,
          .height = pass.height,
          .layers = {{.lens = own.lens, .lighting = own.lighting, .end_draw = static_cast<uint32_t>(room.size())}},
          .draws = room};
}

Pass behind_glass(const Pass& pass, size_t layer, const ZImage& glass, std::vector<Draw>& room) {
  const GlassExtent extent(draws_of(pass, layer));
  Pass behind = pass;
  behind.layers.clear();
  room.clear();
  const size_t first_nested = pass.first_nested_layer();
  for (size_t below = 0; below < layer && layer < first_nested; ++below)
    append_layer(
        pass, below, [](const Draw& /*draw*/) { return Shown::all; }, behind, room);
  Layer& own = append_layer(
      pass, layer, [&](const Draw& draw) { return extent.shown_of(draw); }, behind, room);
  own.lighting.tone_map = ToneMap::none;
  own.lighting.backdrop = nullptr;
  own.lighting.glass = &glass;
  own.is_nested = false;
  if (layer >= first_nested) own.scissor.reset();
  // All nested layers keep their numbers, but only later ones can be seen from this one.
  for (size_t nested = first_nested; nested < pass.layers.size(); ++nested) {
    const auto is_later = [&](const Draw& /*draw*/) { return nested > layer ? Shown::all : Shown::none; };
    append_layer(pass, nested, is_later, behind, room).lighting.tone_map = ToneMap::none;
  }
  behind.draws = room;
  return behind;
}

}  // namespace tessera
