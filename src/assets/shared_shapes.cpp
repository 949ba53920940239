#include "assets/shared_shapes.hpp"

#include <algorithm>
#include <cassert>
#include <cstring>

#include "assets/vertex_transform.hpp"
#include "base/wide_loops.hpp"

namespace tessera {
namespace {

// Compilers turn the inner loop into vectors of doubles.
[[gnu::always_inline]] inline void place_run(const SharedShapes& shared, const ShapeCopy& copy, size_t stored,
                                             size_t lane, size_t count, PacketCorner* corners) {
  const glm::dmat4x3 matrix = shared.upright_from_shape(copy);
  const double scale = shared.placement.scale;
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec4 row = row_of(matrix, axis);
    const double anchor = shared.placement.anchor[axis];
    for (int k = 0; k < 3; ++k) {
      const double *x = shared.row(k, 0) + stored, *y = shared.row(k, 1) + stored, *z = shared.row(k, 2) + stored;
      float* __restrict const out = corners[k].position[axis] + lane;
#pragma GCC unroll 4
      for (size_t i = 0; i < count; ++i) {
        out[i] = static_cast<float>((moved_coordinate(row, x[i], y[i], z[i]) - anchor) * scale);
      }
    }
  }
}

void place_packet(const SharedShapes* shared, uint32_t first, uint32_t count, PacketCorner* corners) {
  const ShapeCopy* copy = &shared->copy_holding(first);
  uint32_t offset = first - copy->first_primitive;
  if (offset + kPacketSize <= copy->primitive_count) {
    return place_run(*shared, *copy, copy->first_stored + offset, 0, kPacketSize, corners);
  }
  std::memset(corners, 0, 3 * sizeof(PacketCorner));
  for (uint32_t lane = 0; lane < count; ++copy, offset = 0) {
    const uint32_t run = std::min(copy->primitive_count - offset, count - lane);
    place_run(*shared, *copy, copy->first_stored + offset, lane, run, corners);
    lane += run;
  }
}

}  // namespace

const ShapeCopy& SharedShapes::copy_holding(uint32_t primitive) const {
  return *(std::ranges::upper_bound(copies, primitive, {}, &ShapeCopy::first_primitive) - 1);
}

void make_packet(const SharedShapes& shared, uint32_t first, uint32_t count, PacketCorner* corners) {
  assert(count > 0 && count <= kPacketSize);
  run_wide<place_packet>(&shared, first, count, corners);
}

CopiedPrimitive::CopiedPrimitive(const Mesh& mesh, uint32_t primitive)
    : mesh_(mesh),
      shared_(*mesh.shared),
      copy_(shared_.copy_holding(primitive)),
      stored_(copy_.first_stored + (primitive - copy_.first_primitive)) {
  const glm::dmat4x3 matrix = shared_.upright_from_shape(copy_);
  for (int k = 0; k < 3; ++k) {
    upright_corners_[k] =
        moved_point(matrix, {shared_.row(k, 0)[stored_], shared_.row(k, 1)[stored_], shared_.row(k, 2)[stored_]});
  }
}

std::array<glm::vec3, 3> CopiedPrimitive::positions() const {
  const MeshPlacement& placement = shared_.placement;
  const auto& [a, b, c] = upright_corners_;
  return {placement.stored(a), placement.stored(b), placement.stored(c)};
}

// The steps of `pose_shapes` and then of `mesh_normals`, each of which rounds.
std::array<glm::vec3, 3> CopiedPrimitive::normals() const {
  std::array normals{glm::vec3(0), glm::vec3(0), glm::vec3(0)};
  if (!mesh_.normals.empty() && !(shared_.is_flat && copy_.is_triangles)) {
    const DirectionMover directions{glm::dmat3(copy_.model_from_shape)};
    for (int k = 0; k < 3; ++k) {
      const glm::vec3& normal = mesh_.normals.at(stored_, k);
      normals[k] = unit_or_zero(upright(copy_.is_in_place ? normal : directions.normal(normal), shared_.up));
    }
  }
  if (!copy_.is_triangles || std::ranges::count(normals, glm::vec3(0)) == 0) return normals;
  const auto& [a, b, c] = upright_corners_;
  const glm::dvec3 area_normal = glm::cross(b - a, c - a);
  normals.fill(unit_or_zero(shared_.is_flat ? area_normal : area_normal + 0.0));  // A sum of faces has no -0.
  return normals;
}

std::array<glm::vec4, 3> CopiedPrimitive::tangents() const {
  std::array tangents{glm::vec4(0), glm::vec4(0), glm::vec4(0)};
  if (mesh_.tangents.empty()) return tangents;
  const DirectionMover directions{glm::dmat3(copy_.model_from_shape)};
  for (int k = 0; k < 3; ++k) {
    const glm::vec4& tangent = mesh_.tangents.at(stored_, k);
    const bool is_kept = copy_.is_in_place || tangent == glm::vec4(0);
    tangents[k] = upright(is_kept ? tangent : directions.tangent(tangent), shared_.up);
  }
  return tangents;
}

}  // namespace tessera
