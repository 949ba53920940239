#include "plan/draw_list.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "base/rect.hpp"
#include "plan/lights.hpp"
#include "plan/portals.hpp"
#include "plan/queue_order.hpp"

namespace tessera {
namespace {

/// Member by member: a whole temporary would be stored in small pieces and loaded in large ones, which stalls.
void write_draw(const PreparedScene& prepared, uint32_t index, const View& view, bool mirrored_view, bool has_fog,
                Draw& draw) {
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
  geometry.round_points = part.part->topology == Topology::points && prepared.scene().image.splats;
  if (geometry.round_points && raster.point_size == 1)
    geometry.point_size = prepared.cloud(*part.part)->splat_size(geometry.view_from_mesh, view.lens);
  geometry.carried_by = pose.camera_followers > 0 ? glm::vec3(view.eye * (1.0 * pose.camera_followers)) : glm::vec3(0);
  geometry.world_from_object = &prepared.pose(part.id).world_from_object;
  draw.material = part.material;
  draw.depth = part.depth;
  draw.blend = part.blend;
  draw.alpha_cutoff = part.alpha_cutoff;
  draw.mask = part.portal == PortalPart::pane ? kEveryDraw : prepared.flags(index).groups | kIdentifiedDraws;
  draw.sort_group = part.sort_group;
  draw.window = part.portal == PortalPart::window ? kBlindWindow : 0;
  draw.is_fogged = has_fog && part.material->fog;
  draw.is_occluded = prepared.scene().image.ambient_occlusion.has_value();
}

void write_draws(const PreparedScene& prepared, ThreadPool& threads, DrawList& list) {
  list.draws.resize(list.parts.size());
  std::atomic<uint64_t> triangles = 0;
  threads.for_ranges(list.parts.size(), kPlanGrain, [&](size_t begin, size_t end) {
    uint64_t counted = 0;
    for (size_t draw = begin, layer = list.layer_of(static_cast<uint32_t>(begin)); draw < end; ++layer) {
      const View& view = list.views[layer];
      const bool mirrored_view = view.is_mirrored();
      const bool has_fog = list.layers[layer].lighting.fog != nullptr;
      for (const size_t stop = std::min<size_t>(end, list.layers[layer].end_draw); draw < stop; ++draw) {
        write_draw(prepared, list.parts[draw], view, mirrored_view, has_fog, list.draws[draw]);
        const MeshPart& part = *list.draws[draw].geometry.part;
        if (part.topology == Topology::triangles) counted += part.primitive_count;
      }
    }
    triangles += counted;
  });
  list.triangle_count = triangles;
}

/// A shader asks where in the world its object is, and a billboard is turned anew for each view.
void keep_turned_poses(const PreparedScene& prepared, DrawList& list) {
  for (uint32_t index = 0; index < list.draws.size(); ++index) {
    const uint32_t id = prepared.part(list.parts[index]).id;
    if (prepared.pose(id).billboard == 0 || !list.draws[index].material->shader) continue;
    list.draws[index].geometry.world_from_object =
        &list.turned_poses.emplace_back(prepared.pose(id, list.view_of(index).eye).world_from_object);
  }
}

/// `parts` are the layer's, which start at draw `first`.
SkyDraw sky_draw(const PreparedScene& prepared, const LayerView& seen, std::span<const uint32_t> parts, size_t first) {
  const auto before_sky = [&](uint32_t index) { return prepared.flags(index).queue < prepared.sky_queue(); };
  const Camera& camera = prepared.camera(seen.screen);
  return {
      .image = prepared.sectors().skybox(seen.sector)->image.get(),
      .lens = lens_in({.fov = camera.fov, .intrinsics = camera.intrinsics}, prepared.viewport(seen.screen)),
      .before_draw = static_cast<uint32_t>(first + (std::ranges::partition_point(parts, before_sky) - parts.begin()))};
}

void add_layer(const PreparedScene& prepared, const LayerView& seen, ThreadPool& threads, DrawList& list) {
  const size_t first = list.parts.size();
  const std::vector<IndexRange> runs =
      seen.is_lit ? prepared.sectors().parts(seen.sector, seen.parts) : std::vector{seen.parts};
  append_in_queue_order(prepared, runs, seen.view.eye, threads, list.parts);
  Layer& layer = list.layers.emplace_back(Layer{.lens = seen.view.lens,
                                                .end_draw = static_cast<uint32_t>(list.parts.size()),
                                                .scissor = seen.scissor,
                                                .background = seen.background});
  if (seen.is_lit) layer.lighting = lighting_for(prepared, seen);
  if (seen.has_sky && prepared.shows_sky(seen.sector))
    layer.sky = sky_draw(prepared, seen, std::span(list.parts).subspan(first), first);
  list.views.push_back(seen.view);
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
    const TreeScreen& screen = screens[i];
    const glm::ivec2 size = prepared.picture_size();
    LayerView seen{.view = prepared.view(i), .is_lit = true, .sector = prepared.sector(i), .screen = i};
    if (screen.viewport) seen.scissor = intersection(*screen.viewport, {0, 0, size.x, size.y});
    if (seen.scissor && is_empty(*seen.scissor)) continue;
    seen.background = screen.background;
    const auto add = [&](IndexRange parts, bool has_sky) {
      seen.parts = parts;
      seen.has_sky = has_sky && prepared.shows_sky(seen.sector);
      if (parts.size() == 0 && !seen.has_sky && !seen.background) return;
      views.push_back(seen);
      seen.background.reset();
    };
    if (i == 0 || screen.shows_scene) add(screens.front().object_parts, true);
    if (i > 0) add(screen.object_parts, false);
    if (screen.sprite_parts.size() > 0)
      views.push_back({.parts = screen.sprite_parts, .screen = i, .scissor = seen.scissor});
  }
  return views;
}

DrawList plan_draws(const PreparedScene& prepared, std::span<const LayerView> views, ThreadPool& threads,
                    DrawList room) {
  // The old draws are left to be overwritten: constructing them anew would be serial work.
  DrawList list{std::move(room.draws), std::move(room.parts)};
  list.parts.clear();
  list.sources.assign(views.begin(), views.end());
  list.windows.resize(views.size());
  PortalPlanner portals(prepared, list);
  // Each layer's portals add sources to the end.
  for (size_t layer = 0; layer < list.sources.size(); ++layer) {
    add_layer(prepared, list.sources[layer], threads, list);
    portals.follow(layer);
  }
  write_draws(prepared, threads, list);
  if (prepared.has_shaders()) keep_turned_poses(prepared, list);
  portals.open_windows();
  return list;
}

std::vector<uint32_t> with_windows(const DrawList& list, std::vector<uint32_t> draws) {
  for (size_t i = 0, count = draws.size(); i < count; ++i) {
    const std::vector<uint32_t>& windows = list.windows[list.layer_of(draws[i])];
    draws.insert(draws.end(), windows.begin(), windows.end());
  }
  std::ranges::sort(draws);
  draws.erase(std::unique(draws.begin(), draws.end()), draws.end());
  return draws;
}

Pass pass_of(const PreparedScene& prepared, const DrawList& list) {
  const ImageSettings& image = prepared.scene().image;
  return {image.width, image.height, image.samples, image.background, list.layers, list.draws};
}

}  // namespace tessera
