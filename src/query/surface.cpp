#include "query/surface.hpp"

#include <algorithm>
#include <limits>

#include "assets/mesh_access.hpp"

namespace tessera {
namespace {

PixelRay flat(const Ray& ray) { return {ray.origin, ray.direction}; }
glm::dvec2 beside(const Ray& ray, const glm::dvec3& point) { return flat(ray).beside(point); }

/// The share of the way from `a` to `b` at which the segment comes nearest to the ray, as the picture shows them.
double nearest_in_picture(const Ray& ray, const glm::dvec3& a, const glm::dvec3& b, bool perspective) {
  const glm::dvec2 start = beside(ray, a);
  const glm::dvec2 step = beside(ray, b) - start;
  const double w = perspective ? a.z : 1;
  const double w_step = perspective ? b.z - a.z : 0;
  // Where the derivative of |start + s step|^2 / (w + s w_step)^2 is zero.
  const double divisor = glm::dot(step, step) * w - glm::dot(start, step) * w_step;
  if (divisor == 0) return a.z <= b.z && w > 0 ? 0 : 1;
  const double share = std::clamp((glm::dot(start, start) * w_step - glm::dot(start, step) * w) / divisor, 0.0, 1.0);
  if (w + share * w_step > 0) return share;
  return a.z > b.z ? 0 : 1;
}

/// Puts `point` at the depth of the nearest place on the first `edge_count` edges.
void meet_edges(const PlacedTriangle& corners, int edge_count, bool perspective, SurfacePoint& point) {
  double least_gap = std::numeric_limits<double>::infinity();
  point.t = corners[0].z;
  for (int from = 0; from < edge_count; ++from) {
    const int to = (from + 1) % 3;
    const double share = nearest_in_picture(point.ray, corners[from], corners[to], perspective);
    const glm::dvec3 place = corners[from] + share * (corners[to] - corners[from]);
    if (perspective && place.z <= 0) continue;
    const double gap = glm::length(beside(point.ray, place)) / (perspective ? place.z : 1);
    if (gap >= least_gap) continue;
    least_gap = gap;
    point.t = place.z;
    point.barycentric = glm::dvec3(0);
    point.barycentric[from] = 1 - share;
    point.barycentric[to] = share;
  }
}

template <glm::length_t N>
glm::vec<N, double> interpolate(const std::array<glm::vec<N, float>, 3>& corners, const glm::dvec3& weights) {
  using Value = glm::vec<N, double>;
  return Value(corners[0]) * weights.x + Value(corners[1]) * weights.y + Value(corners[2]) * weights.z;
}

}  // namespace

Ray view_ray(const Lens& lens, const glm::dvec2& place) {
  const glm::dvec2 across((place.x - lens.cx) / lens.fx, (place.y - lens.cy) / lens.fy);
  return lens.perspective ? Ray{{0, 0, 0}, {across, 1}} : Ray{{across, 0}, {0, 0, 1}};
}

PlacedTriangle placed_corners(const Affine& transform, const Mesh& mesh, uint32_t primitive) {
  const auto [a, b, c] = corner_positions(mesh, primitive);
  return {transform_point(transform, a), transform_point(transform, b), transform_point(transform, c)};
}

Surface::Surface(const PreparedScene& prepared, const DrawList& list, uint32_t draw)
    : draw_(draw),
      geometry_(&list.draws[draw].geometry),
      view_(&list.view_of(draw)),
      pose_(prepared.pose(prepared.part(list.parts[draw]).id, view_->eye)),
      // A window may have been moved out of the camera's way.
      view_from_mesh_(list.draws[draw].window != 0 ? Affine(geometry_->view_from_mesh)
                                                   : tessera::view_from_mesh(*view_, pose_, *geometry_->mesh)) {}

SurfacePoint Surface::under(const Ray& ray, const Visible& fragment, const PlacedTriangle& placed) const {
  const bool perspective = view_->lens.perspective;
  SurfacePoint point{.draw = draw_, .primitive = fragment.primitive, .back_face = fragment.back_face, .ray = ray};
  if (geometry_->part->topology != Topology::triangles) {
    point.back_face = false;
    meet_edges(placed, geometry_->part->topology == Topology::lines ? 1 : 0, perspective, point);
    return point;
  }
  const PlaneCrossing crossing = cross_plane(placed, flat(ray));
  if (!is_believable(placed, crossing.depth, perspective)) {
    meet_edges(placed, 3, perspective, point);
    return point;
  }
  point.barycentric = {1 - crossing.of_b - crossing.of_c, crossing.of_b, crossing.of_c};
  point.t = crossing.depth;
  if (geometry_->fill != Fill::solid) {
    // A stroke reaches well outside its triangle, where normals and uvs have no meaning.
    const glm::dvec3 inside = glm::max(point.barycentric, 0.0);
    point.barycentric = inside / (inside.x + inside.y + inside.z);
  }
  return point;
}

glm::dvec3 Surface::normal(const SurfacePoint& point) const {
  const glm::dvec3 in_mesh = interpolate(corner_normals(*geometry_->mesh, point.primitive), point.barycentric);
  const glm::dvec3 in_world = transform_normal(pose_.world_from_object, point.back_face ? -in_mesh : in_mesh);
  // Adding zero turns -0 into 0.
  return direction_of(in_world != glm::dvec3(0) ? in_world : view_->world_from_view * -point.ray.direction) + 0.0;
}

glm::dvec2 Surface::uv(const SurfacePoint& point) const {
  return interpolate(corner_uvs(*geometry_->mesh, point.primitive), point.barycentric);
}

}  // namespace tessera
