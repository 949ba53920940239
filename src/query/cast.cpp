#include "query/cast.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "assets/mesh_access.hpp"
#include "plan/affine.hpp"

namespace tessera {
namespace {

/// Bounds grow by this share of their coordinates, which is far more than their rounding.
constexpr double kBoundsSlack = 1e-12;

/// A shear that makes the ray the +Z axis, with its parameter as z, and keeps handedness. In that space the test of a
/// triangle is flat (Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013).
Affine ray_from_view(const Ray& ray) {
  const int z = longest_axis(glm::abs(ray.direction));
  int x = (z + 1) % 3;
  int y = (z + 2) % 3;
  if (ray.direction[z] < 0) std::swap(x, y);
  Affine shear(0);
  shear[x].x = 1;
  shear[y].y = 1;
  shear[z] = glm::dvec3(-ray.direction[x], -ray.direction[y], 1) / ray.direction[z];
  shear[3] = -transform_vector(shear, ray.origin);
  return shear;
}

class RayWalk {
 public:
  RayWalk(const Surface& surface, const Ray& ray, RaySpan span, Faces faces)
      : surface_(surface),
        geometry_(surface.geometry()),
        ray_(ray),
        span_(span),
        faces_(faces),
        ray_from_mesh_(compose(ray_from_view(ray), surface.view_from_mesh())) {}

  std::optional<SurfacePoint> run() {
    const Mesh& mesh = *geometry_.mesh;
    const MeshPart& part = *geometry_.part;
    if (!meets_sphere_around(mesh.bounds) || !meets(part.bounds)) return std::nullopt;
    for (uint32_t meshlet = 0; meshlet < part.meshlet_count(); ++meshlet) {
      if (!meets(mesh.meshlet_bounds[part.first_meshlet + meshlet])) continue;
      const PrimitiveRange primitives = meshlet_primitives(mesh, part, meshlet);
      for (uint32_t primitive = primitives.begin; primitive < primitives.end; ++primitive) try_triangle(primitive);
    }
    return drawn_ ? drawn_ : culled_;
  }

 private:
  bool meets_sphere_around(const Box& box) const {
    const Affine& m = ray_from_mesh_;
    const glm::dvec3 center = transform_point(m, widened(box).center());
    const double stretch = std::sqrt(glm::dot(m[0], m[0]) + glm::dot(m[1], m[1]) + glm::dot(m[2], m[2]));
    const double radius = stretch * glm::length(widened(box).size()) / 2;
    return glm::length(glm::dvec2(center)) <= radius + kBoundsSlack * (radius + glm::length(center));
  }

  bool meets(const Box& box) const {
    const Affine& m = ray_from_mesh_;
    const glm::dvec3 center = transform_point(m, widened(box).center());
    glm::dvec3 reach = half_extent(m, widened(box).size() / 2.0);
    reach += kBoundsSlack * (reach + glm::abs(center) + glm::abs(m[3]));
    return std::abs(center.x) <= reach.x && std::abs(center.y) <= reach.y && center.z + reach.z >= span_.from &&
           center.z - reach.z <= span_.to;
  }

  void try_triangle(uint32_t primitive) {
    const auto [a, b, c] = placed_corners(ray_from_mesh_, *geometry_.mesh, primitive);
    // Two triangles that share an edge get the same number for it, with opposite signs.
    const glm::dvec3 weights(b.x * c.y - b.y * c.x, c.x * a.y - c.y * a.x, a.x * b.y - a.y * b.x);
    const double least = std::min({weights.x, weights.y, weights.z});
    const double most = std::max({weights.x, weights.y, weights.z});
    const double area = weights.x + weights.y + weights.z;
    if ((least < 0 && most > 0) || area == 0) return;

    const glm::dvec3 barycentric = weights / area;
    const double t = a.z + barycentric.y * (b.z - a.z) + barycentric.z * (c.z - a.z);
    if (!(t >= span_.from && t <= span_.to)) return;
    const bool back_face = (area > 0) != geometry_.clockwise_front;
    const SurfacePoint point{surface_.draw(), primitive, barycentric, back_face, ray_, t};
    if (faces_ == Faces::any || !is_culled(geometry_, back_face)) {
      // As in the depth test, the later of two equals wins.
      drawn_ = point;
      span_.to = t;
    } else if (!culled_ || t <= culled_->t) {
      culled_ = point;
    }
  }

  const Surface& surface_;
  const Geometry& geometry_;
  Ray ray_;
  RaySpan span_;
  Faces faces_;
  Affine ray_from_mesh_;
  std::optional<SurfacePoint> drawn_, culled_;
};

}  // namespace

std::optional<SurfacePoint> first_crossing(const Surface& surface, const Ray& ray, RaySpan span, Faces faces) {
  if (surface.geometry().part->topology != Topology::triangles) return std::nullopt;
  return RayWalk(surface, ray, span, faces).run();
}

}  // namespace tessera
