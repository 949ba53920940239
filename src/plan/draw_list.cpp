#include "plan/draw_list.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "plan/lights.hpp"
#include "plan/queue_order.hpp"

namespace tessera {
namespace {

/// Member by member: a whole temporary would be stored in small pieces and loaded in large ones, which stalls.
void write_draw(const PreparedScene& prepared, uint32_t index, const View& view, bool mirrored_view, Draw& draw) {
  const PreparedPart& part = prepared.part(index);
  const Pose pose = prepared.pose(part.id, view.eye);
  const RasterState& raster = part.raster;
  Geometry& geometry = draw.geometry;
  geometry.mesh = part.mesh;
  geometry.part = part.part;
  geometry.view_from_mesh = view_from_mesh(view, pose, *part.mesh);
  geometry.cull = raster.cull.value_or(Cull::back);
  geometry.clockwise_front = ((raster.front_face == FrontFace::cw) != mirrors(pose.world_from_object)) != mirrored_view;
  geometry.fill = raster.fill;
  geometry.depth_clamp = raster.depth_clamp;
  geometry.line_width = raster.line_width;
  geometry.point_size = raster.point_size;
  geometry.depth_bias = raster.depth_bias;
  draw.material = part.material;
  draw.depth = part.depth;
  draw.blend = part.blend;
  draw.alpha_cutoff = part.alpha_cutoff;
  draw.mask = prepared.flags(index).groups;
  draw.sort_group = part.sort_group;
}

void write_draws(const PreparedScene& prepared, ThreadPool& threads, DrawList& list) {
  list.draws.resize(list.parts.size());
  std::atomic<uint64_t> triangles = 0;
  threads.for_ranges(list.parts.size(), kPlanGrain, [&](size_t begin, size_t end) {
    uint64_t counted = 0;
    for (size_t draw = begin, layer = list.layer_of(static_cast<uint32_t>(begin)); draw < end; ++layer) {
      const View& view = list.views[layer];
      const bool mirrored_view = view.is_mirrored();
      for (const size_t stop = std::min<size_t>(end, list.layers[layer].end_draw); draw < stop; ++draw) {
        write_draw(prepared, list.parts[draw], view, mirrored_view, list.draws[draw]);
        const MeshPart& part = *list.draws[draw].geometry.part;
        if (part.topology == Topology::triangles) counted += part.primitive_count;
      }
    }
    triangles += counted;
  });
  list.triangle_count = triangles;
}

/// `parts` are the layer's, which start at draw `first`.
SkyDraw sky_draw(const PreparedScene& prepared, std::span<const uint32_t> parts, size_t first) {
  const auto before_sky = [&](uint32_t index) { return prepared.flags(index).queue < prepared.sky_queue(); };
  const Camera& camera = prepared.camera();
  return {
      .image = prepared.scene().skybox->image.get(),
      .lens = lens_of({.fov = camera.fov, .intrinsics = camera.intrinsics}, prepared.picture_size()),
      .before_draw = static_cast<uint32_t>(first + (std::ranges::partition_point(parts, before_sky) - parts.begin()))};
}

}  // namespace

size_t DrawList::layer_of(uint32_t draw) const {
  return std::ranges::upper_bound(layers, draw, {}, &Layer::end_draw) - layers.begin();
}

std::vector<LayerView> screen_views(const PreparedScene& prepared) {
  std::vector<LayerView> views;
  const std::vector<TreeScreen>& screens = prepared.tree().screens();
  for (size_t i = 0; i < screens.size(); ++i) {
    if (!screens[i].shown) continue;
    const bool has_sky = i == 0 && prepared.sky_queue();
    if (screens[i].object_parts.size() > 0 || has_sky) {
      views.push_back({screens[i].object_parts, view_of(prepared.camera(i), prepared.picture_size()), true, has_sky});
    }
    if (screens[i].sprite_parts.size() > 0) views.push_back({screens[i].sprite_parts});
  }
  return views;
}

DrawList plan_draws(const PreparedScene& prepared, std::span<const LayerView> views, ThreadPool& threads,
                    DrawList room) {
  // The old draws are left to be overwritten: constructing them anew would be serial work.
  DrawList list{std::move(room.draws), std::move(room.parts)};
  list.parts.clear();
  for (const LayerView& seen : views) {
    assert(!seen.has_sky || prepared.sky_queue());
    const size_t first = list.parts.size();
    append_in_queue_order(prepared, seen.parts, seen.view.eye, threads, list.parts);
    Layer& layer =
        list.layers.emplace_back(Layer{.lens = seen.view.lens, .end_draw = static_cast<uint32_t>(list.parts.size())});
    if (seen.is_lit) layer.lighting = lighting_for(prepared.scene(), seen.view);
    if (seen.has_sky) layer.sky = sky_draw(prepared, std::span(list.parts).subspan(first), first);
    list.views.push_back(seen.view);
  }
  write_draws(prepared, threads, list);
  return list;
}

Pass pass_of(const PreparedScene& prepared, const DrawList& list) {
  const ImageSettings& image = prepared.scene().image;
  return {image.width, image.height, image.samples, image.background, list.layers, list.draws};
}

}  // namespace tessera
