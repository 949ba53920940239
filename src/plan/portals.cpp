#include "plan/portals.hpp"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <iterator>
#include <map>
#include <string>
#include <utility>

#include "base/rect.hpp"
#include "plan/polygon.hpp"

namespace tessera {
namespace {

/// As a share of a length, well above what single precision loses of it.
constexpr double kPortalRounding = 4e-6;

/// A portal's rectangle in view space.
struct PlacedPortal {
  std::vector<glm::dvec3> corners;
  glm::dvec3 front{0};  ///< Of unit length, or zero if the portal is scaled to nothing.
  glm::dvec3 push{0};

  double size() const { return glm::distance(corners[0], corners[2]); }
  /// How far in front of its plane the camera is.
  double clearance() const { return -glm::dot(front, corners[0]); }
};

bool surrounds_camera(const PlacedPortal& portal) {
  const glm::dvec3& corner = portal.corners[0];
  const glm::dvec3 across = portal.corners[1] - corner;
  const glm::dvec3 up = portal.corners[3] - corner;
  const double area = glm::dot(glm::cross(across, up), portal.front);
  const glm::dvec2 at =
      glm::dvec2(glm::dot(glm::cross(up, corner), portal.front), glm::dot(glm::cross(corner, across), portal.front)) /
      area;
  return at.x >= 0 && at.x <= 1 && at.y >= 0 && at.y <= 1;
}

PlacedPortal place_portal(const PreparedScene& prepared, const View& view, uint32_t id) {
  const Object& object = *prepared.tree()[id].object;
  const FlatMesh& shape = prepared.portal_shape(id);
  const Affine placed = view_from_mesh(view, prepared.pose(id, view.eye), *object.mesh);
  PlacedPortal portal;
  for (const glm::dvec3& corner : shape.corners) portal.corners.push_back(transform_point(placed, corner));
  const glm::dvec3 normal = transform_normal(placed, shape.normal);
  if (normal == glm::dvec3(0)) return portal;
  portal.front = direction_of(object.raster.front_face == FrontFace::cw ? -normal : normal);

  // From within its plane a portal would cover nothing, though half of all rays go through it. So it steps back.
  const double least = kPortalRounding * portal.size();
  if (view.lens.perspective && std::abs(portal.clearance()) < least && surrounds_camera(portal)) {
    portal.push = portal.front * (portal.clearance() - least);
    for (glm::dvec3& corner : portal.corners) corner += portal.push;
  }
  return portal;
}

/// The part of the portal's front that lies in the view, however near. Empty if there is none.
std::vector<glm::dvec3> part_in_view(const PlacedPortal& portal, const Lens& lens, const Rect& area) {
  if (!((lens.perspective ? portal.clearance() : -portal.front.z) > 0)) return {};
  std::vector<glm::dvec4> planes = side_planes(lens, area);
  if (!lens.perspective) planes.emplace_back(0, 0, 1, -lens.near);
  if (std::isfinite(lens.far)) planes.emplace_back(0, 0, -1, lens.far);
  if (lens.clip_plane) {
    // The way back lies in that very plane.
    const auto is_cut_away = [&](const glm::dvec3& corner) {
      return height_above(*lens.clip_plane, corner) < kPortalRounding * portal.size();
    };
    if (std::ranges::all_of(portal.corners, is_cut_away)) return {};
    planes.push_back(*lens.clip_plane);
  }
  return clip_polygon(portal.corners, planes);
}

Rect box_in_picture(std::span<const glm::dvec3> polygon, const Lens& lens, const Rect& area) {
  constexpr double kMargin = 2;  // In pixels, for snapping and for a mesh that is not quite flat.
  DoubleBox box;
  for (const glm::dvec3& point : polygon) {
    const glm::dvec3 place(lens.project(point), 0);
    if (!lens.is_in_front(point) || !std::isfinite(place.x + place.y)) return area;
    box.add(place);
  }
  return pixels_touched(box.low.x - kMargin, box.low.y - kMargin, box.high.x + kMargin, box.high.y + kMargin, area);
}

LayerView view_beyond(const PreparedScene& prepared, LayerView seen, uint32_t id, const PlacedPortal& placed) {
  const Portal& portal = *prepared.tree()[id].object->portal;
  if (seen.through.empty()) seen.world_from_camera = seen.view.world_from_view;
  seen.through.push_back(id);
  if (!portal.sector.empty()) seen.sector = *prepared.sectors().find(portal.sector);
  seen.has_sky = true;

  View& view = seen.view;
  if (portal.mirror) view = mirrored(view, {view.to_world(placed.corners[0]), placed.front * view.view_from_world});
  const Affine there_from_here = scale_turn_move(glm::dvec3(1), portal.warp.rotation, portal.warp.position);
  const glm::dmat3 turn(there_from_here);
  view.eye = transform_point(there_from_here, view.eye);
  view.world_from_view = turn * view.world_from_view;
  view.view_from_world = view.view_from_world * glm::transpose(turn);
  seen.world_from_camera = turn * seen.world_from_camera;
  // A wall in the portal's own plane would flicker, so the cut is a little beyond it.
  const double beyond = placed.clearance() + kPortalRounding * std::abs(placed.clearance());
  view.lens.clip_plane = glm::dvec4(-placed.front, -beyond);
  return seen;
}

[[noreturn]] void refuse_views(const std::string& excess) {
  throw Error({.pointer = "/image/portal_depth"},
              "the portals in view lead to more than " + excess + R"(; lower "portal_depth", or use fewer mirrors)");
}

}  // namespace

LayerView view_through(const PreparedScene& prepared, const LayerView& from, uint32_t id) {
  return view_beyond(prepared, from, id, place_portal(prepared, from.view, id));
}

void PortalPlanner::follow(size_t layer) {
  if (prepared_.tree().portals().empty()) return;
  const IndexRange draws = list_.draws_of(layer);
  if (layer >= first_nested_) {
    list_.layers[layer].is_nested = true;
    if (draws.end - list_.draws_of(first_nested_).begin > kMaxPortalDraws)
      refuse_views(std::to_string(kMaxPortalDraws) + " parts to draw");
  }
  std::map<uint32_t, Opening> by_id;
  for (uint32_t draw = draws.begin; draw < draws.end; ++draw) {
    const PreparedPart& part = prepared_.part(list_.parts[draw]);
    if (part.portal != PortalPart::none) by_id[part.id].draws.push_back(draw);
  }
  for (auto& [id, opening] : by_id) {
    look_through(layer, id, opening);
    openings_.push_back(std::move(opening));
  }
}

void PortalPlanner::look_through(size_t layer, uint32_t id, Opening& opening) {
  const LayerView& from = list_.sources[layer];
  const Lens& lens = from.view.lens;
  const Rect area = from.scissor.value_or(prepared_.whole_picture());
  const PlacedPortal portal = place_portal(prepared_, from.view, id);
  opening.push = portal.push;
  const std::vector<glm::dvec3> polygon = part_in_view(portal, lens, area);
  if (polygon.empty()) return;
  opening.is_before_near_plane =
      lens.perspective && std::ranges::any_of(polygon, [&](const glm::dvec3& point) { return point.z < lens.near; });
  if (!from.follows_portals || std::cmp_greater_equal(from.through.size(), prepared_.scene().image.portal_depth))
    return;

  std::vector<uint32_t> windows = list_.windows[layer];
  std::ranges::copy_if(opening.draws, std::back_inserter(windows),
                       [&](uint32_t draw) { return prepared_.part(list_.parts[draw]).portal == PortalPart::window; });
  if (windows.size() == list_.windows[layer].size()) return;  // A predicate has left only the panes.
  if (list_.sources.size() - first_nested_ == kMaxPortalViews) refuse_views(std::to_string(kMaxPortalViews) + " views");
  LayerView beyond = view_beyond(prepared_, from, id, portal);
  beyond.scissor = box_in_picture(polygon, lens, area);
  list_.sources.push_back(std::move(beyond));
  list_.windows.push_back(std::move(windows));
  opening.window = static_cast<uint32_t>(list_.sources.size() - first_nested_);
}

void PortalPlanner::open_windows() {
  for (const Opening& opening : openings_) {
    for (const uint32_t index : opening.draws) {
      Draw& draw = list_.draws[index];
      if (draw.window != 0) draw.window = opening.window;
      draw.geometry.view_from_mesh[3] += glm::vec3(opening.push);
      // The near plane must not cut a hole in the way through.
      draw.geometry.depth_clamp = opening.is_before_near_plane;
    }
  }
}

}  // namespace tessera
