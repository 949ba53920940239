#include "plan/shadow_fit.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "assets/mesh_access.hpp"
#include "plan/affine.hpp"
#include "plan/polygon.hpp"
#include "plan/prepared_scene.hpp"

namespace tessera {
namespace {

using BoxCorners = std::array<glm::dvec3, 8>;

// The space that the camera sees, its near plane aside.
class ViewVolume {
 public:
  ViewVolume(const Lens& lens, glm::ivec2 size, const std::optional<glm::dvec2>& slice)
      : planes_(side_planes(lens, {0, 0, size.x, size.y})) {
    const glm::dvec2 low(-(lens.cx + 1) / lens.fx, -(lens.cy + 1) / lens.fy);
    const glm::dvec2 high((size.x + 1 - lens.cx) / lens.fx, (size.y + 1 - lens.cy) / lens.fy);
    const auto add_end = [&](double depth, double inward) {
      planes_.emplace_back(0, 0, inward, -inward * depth);
      const double w = lens.perspective ? depth : 1;
      for (const double x : {low.x, high.x}) {
        for (const double y : {low.y, high.y}) vertices_.emplace_back(x * w, y * w, depth);
      }
    };
    if (slice) {
      add_end(slice->x, 1);
      add_end(slice->y, -1);
      return;
    }
    if (!lens.perspective) return;
    vertices_.emplace_back(0);
    if (std::isfinite(lens.far)) add_end(lens.far, -1);
  }

  // Calls `add` for points whose hull holds all that is seen of the box.
  template <typename Add>
  void bound_seen(const BoxCorners& corners, const Add& add) const {
    bool whole = true;
    for (const glm::dvec4& plane : planes_) {
      const auto inside =
          std::ranges::count_if(corners, [&](const glm::dvec3& p) { return height_above(plane, p) >= 0; });
      if (inside == 0) return;
      whole = whole && inside == 8;
    }
    if (whole) {
      std::ranges::for_each(corners, add);
      return;
    }
    constexpr int kFaces[6][4] = {{0, 1, 3, 2}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 3, 7, 5}};
    for (const auto& face : kFaces) {
      std::ranges::for_each(
          clip_polygon({corners[face[0]], corners[face[1]], corners[face[2]], corners[face[3]]}, planes_), add);
    }
    for (const glm::dvec3& vertex : vertices_) {
      if (holds(corners, vertex)) add(vertex);
    }
  }

 private:
  static bool holds(const BoxCorners& corners, const glm::dvec3& point) {
    const glm::dvec3 sides[3] = {corners[1] - corners[0], corners[2] - corners[0], corners[4] - corners[0]};
    for (int i = 0; i < 3; ++i) {
      const glm::dvec3 normal = glm::cross(sides[(i + 1) % 3], sides[(i + 2) % 3]);
      const double share = glm::dot(normal, point - corners[0]) / glm::dot(normal, sides[i]);
      if (!(share >= 0 && share <= 1)) return false;
    }
    return true;
  }

  std::vector<glm::dvec4> planes_;
  std::vector<glm::dvec3> vertices_;
};

// Whether a draw is flat, or is convex and seen from outside. A mesh of many triangles is not examined.
bool never_shadows_itself(const Geometry& geometry) {
  constexpr uint32_t kMostTriangles = 256;
  constexpr double kRounding = 1e-6;
  const MeshPart& part = *geometry.part;
  const glm::dvec3 size = part.bounds.size();
  if (std::min({size.x, size.y, size.z}) == 0) return true;
  if (part.topology != Topology::triangles || part.primitive_count > kMostTriangles) return false;

  std::vector<glm::dvec3> corners;
  for (uint32_t i = 0; i < part.primitive_count; ++i) {
    for (const glm::vec3& corner : corner_positions(*geometry.mesh, part.first_primitive + i)) {
      corners.push_back(glm::dvec3(corner) / size);
    }
  }
  const bool shows_outside =
      geometry.cull == Cull::back && geometry.clockwise_front == mirrors(Affine(geometry.view_from_mesh));
  for (size_t i = 0; i < corners.size(); i += 3) {
    const glm::dvec3 normal = glm::cross(corners[i + 1] - corners[i], corners[i + 2] - corners[i]);
    const double slack = kRounding * glm::length(normal);
    const auto is_in_the_way = [&](const glm::dvec3& corner) {
      const double height = glm::dot(normal, corner - corners[i]);
      return (shows_outside ? height : std::abs(height)) > slack;
    };
    if (std::ranges::any_of(corners, is_in_the_way)) return false;
  }
  return true;
}

// A draw's extent as the light sees it, and that of the part of it in the picture that can be shadowed.
struct LitExtent {
  DoubleBox whole, seen;

  double area() const { return whole.size().x * whole.size().y; }
};

// The part of `box` that lies before or behind `other`.
DoubleBox in_line_with(DoubleBox box, const DoubleBox& other) {
  for (int axis = 0; axis < 2; ++axis) {
    box.low[axis] = std::max(box.low[axis], other.low[axis]);
    box.high[axis] = std::min(box.high[axis], other.high[axis]);
    if (box.low[axis] > box.high[axis]) return {};
  }
  return box;
}

std::vector<LitExtent> lit_extents(const ShadowSubject& subject, const glm::dmat3& light_from_view,
                                   ThreadPool& threads) {
  const ViewVolume volume(subject.lens, subject.picture_size, subject.slice);
  std::vector<LitExtent> extents(subject.draws.size());
  threads.for_ranges(extents.size(), kPlanGrain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const Draw& draw = subject.draws[i];
      BoxCorners corners;
      for (int k = 0; k < 8; ++k) {
        corners[k] = transform_point(draw.geometry.view_from_mesh, draw.geometry.part->bounds.corner(k));
      }
      const bool receives = draw.material->type != MaterialType::unlit;
      if (!receives && subject.casts[i] == 0) continue;
      for (const glm::dvec3& corner : corners) extents[i].whole.add(light_from_view * corner);
      if (receives) volume.bound_seen(corners, [&](const glm::dvec3& p) { extents[i].seen.add(light_from_view * p); });
    }
  });
  return extents;
}

}  // namespace

SeenTexels::SeenTexels(const ShadowMap& map, const Lens& camera, glm::ivec2 picture_size) {
  if (map.lens.perspective || !camera.perspective) return;
  const Affine light_from_view(map.light_from_view);
  std::array<glm::dvec2, 4> rays;
  for (int i = 0; i < 4; ++i) {
    const glm::dvec2 corner(i % 2 == 0 ? -1 : picture_size.x + 1, i / 2 == 0 ? -1 : picture_size.y + 1);
    rays[i] =
        transform_vector(light_from_view, {(corner.x - camera.cx) / camera.fx, (corner.y - camera.cy) / camera.fy, 1});
  }
  // A point is lifted by up to 2 + size / 32 texels and compared with those within 3 of it. The rest is for rounding.
  const glm::dvec2 apex = light_from_view[3];
  const glm::dvec2 scale(map.lens.fx, map.lens.fy);
  const double margin = (8 + map.size / 32.0) / std::min(scale.x, scale.y) + 1e-5 * glm::length(light_from_view[3]);
  for (const glm::dvec2& ray : rays) {
    if (!(glm::length(ray) > 1e-3)) continue;
    for (const double turn : {1.0, -1.0}) {
      const glm::dvec2 inward = glm::dvec2(-ray.y, ray.x) * (turn / glm::length(ray));
      const auto is_inside = [&](const glm::dvec2& other) { return &other == &ray || glm::dot(inward, other) >= 0; };
      if (!std::ranges::all_of(rays, is_inside)) continue;
      const glm::dvec2 per_texel = inward / scale;
      sides_.emplace_back(per_texel,
                          margin - glm::dot(inward, apex) - glm::dot(per_texel, glm::dvec2(map.lens.cx, map.lens.cy)));
    }
  }
}

bool SeenTexels::may_include(const Rect& texels) const {
  return std::ranges::none_of(sides_, [&](const glm::dvec3& side) {
    return side.x * (texels.x + (side.x > 0 ? texels.width : 0)) +
               side.y * (texels.y + (side.y > 0 ? texels.height : 0)) + side.z <
           0;
  });
}

DoubleBox receiving_space(const ShadowSubject& subject, ThreadPool& threads) {
  DoubleBox seen;
  for (const LitExtent& extent : lit_extents(subject, glm::dmat3(1), threads)) seen.add(extent.seen);
  return seen;
}

DoubleBox shadowed_space(const ShadowSubject& subject, const glm::dmat3& light_from_view, ThreadPool& threads) {
  if (subject.draws.empty()) return {};
  const std::vector<LitExtent> extents = lit_extents(subject, light_from_view, threads);

  // The largest draw is often a floor. If it can't shadow itself, every shadow is cast by or falls on another draw.
  const auto largest = static_cast<size_t>(
      std::ranges::max_element(extents, {}, [](const LitExtent& e) { return e.whole.empty() ? 0 : e.area(); }) -
      extents.begin());
  const bool is_floor = never_shadows_itself(subject.draws[largest].geometry);
  DoubleBox seen;
  for (const LitExtent& extent : extents) seen.add(extent.seen);
  DoubleBox casters;
  DoubleBox involved;
  for (size_t i = 0; i < extents.size(); ++i) {
    const bool casts = subject.casts[i] != 0;
    const DoubleBox relevant = casts ? in_line_with(extents[i].whole, seen) : extents[i].seen;
    if (casts) casters.add(relevant);
    if (i != largest || !is_floor) involved.add(relevant);
  }
  const DoubleBox space = in_line_with(involved, casters);
  return space.low.x < space.high.x && space.low.y < space.high.y ? space : DoubleBox{};
}

}  // namespace tessera
