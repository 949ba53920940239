#include "loaders/gltf/outliers.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "assets/mesh_builder.hpp"
#include "assets/posed_shapes.hpp"
#include "loaders/strays.hpp"

namespace tessera::gltf {
namespace {

constexpr size_t kOutlierSampleSize = 1024;

// Of the points that it is shown, the lowest and the highest on each axis.
template <typename Label>
struct Outermost {
  std::array<Label, 6> labels{};
  std::array<double, 6> reach{-INFINITY, -INFINITY, -INFINITY, -INFINITY, -INFINITY, -INFINITY};

  void add(const glm::dvec3& point, const Label& label) {
    for (int side = 0; side < 6; ++side) {
      const double distance = side < 3 ? -point[side] : point[side - 3];
      if (distance > reach[side]) {
        reach[side] = distance;
        labels[side] = label;
      }
    }
  }
};

struct PlacedVertex {
  const RigShape* shape = nullptr;
  uint32_t vertex = 0;
  glm::dvec3 position{0};
};

std::array<uint32_t, 6> outermost_vertices(const RigShape& shape) {
  const std::vector<glm::vec3>& positions = shape.vertices.positions;
  Outermost<uint32_t> outermost;
  for (uint32_t vertex = 0; vertex < positions.size(); ++vertex) outermost.add(positions[vertex], vertex);
  return outermost.labels;
}

}  // namespace

void advise_of_outliers(const Rig& rig, ModelSource& source) {
  std::vector<std::array<uint32_t, 6>> of_shapes(rig.shapes.size());
  std::ranges::transform(rig.shapes, of_shapes.begin(), outermost_vertices);
  std::vector<uint32_t> all(rig.pieces.size());
  std::iota(all.begin(), all.end(), 0);
  const PiecePoser pieces(rig, rig.rest, all);
  size_t count = 0;
  for (const uint32_t piece : all) count += pieces.shape(piece).vertices.positions.size();
  const size_t step = 1 + count / kOutlierSampleSize;

  std::vector<glm::dvec3> sample;
  Outermost<PlacedVertex> of_model;
  size_t first = 0;
  for (const uint32_t piece : all) {
    const ShapePose pose = pieces[piece];
    const std::vector<glm::vec3>& positions = pose.shape->vertices.positions;
    const auto place = [&](size_t vertex) {
      return glm::dvec3(pose.matrix_at(vertex) * glm::dvec4(positions[vertex], 1));
    };
    for (const uint32_t vertex : of_shapes[pieces.piece(piece).shape]) {
      const glm::dvec3 position = place(vertex);
      of_model.add(position, {pose.shape, vertex, position});
    }
    for (size_t next = sample.size() * step; next < first + positions.size(); next += step) {
      sample.push_back(place(next - first));
    }
    first += positions.size();
  }

  if (!std::ranges::all_of(sample, is_position)) return;
  const Bulk bulk(sample);
  for (const auto& [shape, vertex, position] : of_model.labels) {
    const bool is_far = shape != nullptr && is_position(position) && bulk.is_far_from(position);
    // A vertex that nothing uses is not framed.
    if (is_far && std::ranges::count(shape->corners, vertex) > 0) return advise_of_stray(position, source);
  }
}

}  // namespace tessera::gltf
