#include "assets/shared_bounds.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <vector>

#include "assets/mesh_access.hpp"
#include "assets/mesh_builder.hpp"
#include "assets/vertex_transform.hpp"

namespace tessera {
namespace {

bool is_within(const DoubleBox& inner, const DoubleBox& outer) {
  return glm::min(inner.low, outer.low) == outer.low && glm::max(inner.high, outer.high) == outer.high;
}

// A box for each shape and for each sixteen of its primitives, which spare moving most corners of most copies.
class ShapeBoxes {
 public:
  explicit ShapeBoxes(const SharedShapes& shared) : shared_(shared) {
    for (const ShapeCopy& copy : shared.copies) {
      const auto [known, is_new] = shapes_.try_emplace(copy.first_stored);
      if (!is_new) continue;
      Shape& shape = known->second;
      for (uint32_t first = 0; first < copy.primitive_count; first += kPacketSize) {
        shape.whole.add(shape.groups.emplace_back(exact_bounds(glm::dmat4x3(1), copy, first)));
      }
    }
  }

  // Adds exactly the copy's corners.
  void extend(const ShapeCopy& copy, DoubleBox& bounds) const {
    const Shape& shape = shapes_.at(copy.first_stored);
    const glm::dmat4x3 matrix = shared_.upright_from_shape(copy);
    if (is_within(moved_box(matrix, shape.whole), bounds)) return;
    for (uint32_t group = 0; group < shape.groups.size(); ++group) {
      if (is_within(moved_box(matrix, shape.groups[group]), bounds)) continue;
      bounds.add(exact_bounds(matrix, copy, group * kPacketSize));
    }
  }

  DoubleBox loose_bounds(const PrimitiveRange& range) const {
    DoubleBox bounds;
    const ShapeCopy* copy = &shared_.copy_holding(range.begin);
    for (uint32_t begin = range.begin; begin < range.end;
         begin = copy->first_primitive + copy->primitive_count, ++copy) {
      const std::vector<DoubleBox>& groups = shapes_.at(copy->first_stored).groups;
      const uint32_t last = std::min(range.end - copy->first_primitive, copy->primitive_count) - 1;
      DoubleBox box;
      for (uint32_t i = (begin - copy->first_primitive) / kPacketSize; i <= last / kPacketSize; ++i) box.add(groups[i]);
      bounds.add(moved_box(shared_.upright_from_shape(*copy), box));
    }
    return bounds;
  }

 private:
  struct Shape {
    DoubleBox whole;
    std::vector<DoubleBox> groups;
  };

  DoubleBox exact_bounds(const glm::dmat4x3& matrix, const ShapeCopy& copy, uint32_t first) const {
    DoubleBox bounds;
    const uint32_t end = copy.first_stored + std::min(first + kPacketSize, copy.primitive_count);
    for (int k = 0; k < 3; ++k) {
      const double *x = shared_.row(k, 0), *y = shared_.row(k, 1), *z = shared_.row(k, 2);
      for (uint32_t i = copy.first_stored + first; i < end; ++i) bounds.add(moved_point(matrix, {x[i], y[i], z[i]}));
    }
    return bounds;
  }

  const SharedShapes& shared_;
  std::map<uint32_t, Shape> shapes_;  // By their first stored primitive.
};

// Copies tend to come in rows, in which each would reach past the one before. Striding finds the far ones early.
DoubleBox bounds_of_part(const SharedShapes& shared, const ShapeBoxes& boxes, const MeshPart& part) {
  const ShapeCopy* const first = &shared.copy_holding(part.first_primitive);
  const size_t count = &shared.copy_holding(part.first_primitive + part.primitive_count - 1) - first + 1;
  DoubleBox bounds;
  boxes.extend(*first, bounds);
  for (size_t stride = std::bit_floor(count); stride > 0; stride /= 2) {
    for (size_t i = stride; i < count; i += 2 * stride) boxes.extend(first[i], bounds);
  }
  return bounds;
}

}  // namespace

DoubleBox moved_box(const glm::dmat4x3& matrix, const DoubleBox& box) {
  DoubleBox moved;
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec4 row = row_of(matrix, axis);
    const int highest = (row.x > 0 ? 1 : 0) | (row.y > 0 ? 2 : 0) | (row.z > 0 ? 4 : 0);
    const glm::dvec3 low = box.corner(7 - highest), high = box.corner(highest);
    moved.low[axis] = moved_coordinate(row, low.x, low.y, low.z);
    moved.high[axis] = moved_coordinate(row, high.x, high.y, high.z);
  }
  return moved;
}

void bound_copies(SharedShapes& shared, const MeshOptions& options, std::optional<MeshPlacement>& placement, Mesh& mesh,
                  ThreadPool& pool) {
  const ShapeBoxes boxes(shared);
  std::vector<DoubleBox> of_parts(mesh.parts.size());
  pool.for_each(of_parts.size(), [&](size_t i, int) { of_parts[i] = bounds_of_part(shared, boxes, mesh.parts[i]); });
  DoubleBox whole;
  for (const DoubleBox& bounds : of_parts) whole.add(bounds);
  if (!placement) placement = placement_of(whole, options);
  shared.placement = *placement;
  mesh.origin = placement->origin;

  const auto stored = [&](const DoubleBox& box) {
    return Box{placement->stored(box.low), placement->stored(box.high)};
  };
  mesh.bounds = stored(whole);
  mesh.meshlet_bounds.resize(mesh.parts.back().first_meshlet + mesh.parts.back().meshlet_count());
  for (size_t i = 0; i < mesh.parts.size(); ++i) {
    MeshPart& part = mesh.parts[i];
    part.bounds = stored(of_parts[i]);
    pool.for_ranges(part.meshlet_count(), kMeshGrain / kPacketsPerMeshlet, [&](size_t begin, size_t end) {
      for (auto meshlet = static_cast<uint32_t>(begin); meshlet < end; ++meshlet) {
        const DoubleBox loose = boxes.loose_bounds(meshlet_primitives(mesh, part, meshlet));
        mesh.meshlet_bounds[part.first_meshlet + meshlet] =
            stored({glm::max(loose.low, of_parts[i].low), glm::min(loose.high, of_parts[i].high)});
      }
    });
  }
}

}  // namespace tessera
