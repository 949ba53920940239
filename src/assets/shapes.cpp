// The built-in shapes. docs/models.md has their formulas. Seams repeat the very same numbers, so they are watertight.
#include <algorithm>
#include <glm/geometric.hpp>
#include <string>
#include <utility>

#include "base/portable_math.hpp"
#include "tessera/error.hpp"
#include "tessera/mesh.hpp"

namespace tessera {
namespace {

// A circle about the Y axis. `normal` is away from the axis, then up.
struct ShapeRing {
  double radius, y;
  glm::dvec2 normal;
};

class ShapeMaker {
 public:
  explicit ShapeMaker(int segments) : segments_(static_cast<uint32_t>(segments)) {}

  MeshData make(Shape shape) && {
    constexpr glm::dvec3 kX(1, 0, 0), kY(0, 1, 0), kZ(0, 0, 1);
    switch (shape) {
      case Shape::quad: add_square(kX, kY, 0); break;
      case Shape::plane: add_square(kX, -kZ, 0); break;
      case Shape::cube:
        for (const auto& [right, up] : {std::pair{-kZ, kY}, {kZ, kY}, {kX, -kZ}, {kX, kZ}, {kX, kY}, {-kX, kY}}) {
          add_square(right, up, 0.5);
        }
        break;
      case Shape::sphere: add_sphere(); break;
      case Shape::cylinder:
        add_rings({{0.5, 0.5, {1, 0}}, {0.5, -0.5, {1, 0}}});
        add_cap(1);
        add_cap(-1);
        break;
      case Shape::cone:
        add_cone_side();
        add_cap(-1);
        break;
      case Shape::torus: add_torus(); break;
    }
    return std::move(data_);
  }

 private:
  uint32_t next_vertex() const { return static_cast<uint32_t>(data_.positions.size()); }

  void add_vertex(const glm::dvec3& position, const glm::dvec3& normal, const glm::dvec2& uv) {
    data_.positions.push_back(position);
    data_.normals.values.emplace_back(normal);
    data_.uvs.values.emplace_back(uv);
  }

  void add_triangle(uint32_t a, uint32_t b, uint32_t c) { data_.indices.insert(data_.indices.end(), {a, b, c}); }

  // Over the vertices just added, which go row by row from the image's top left.
  void add_cells(uint32_t columns, uint32_t rows) {
    const uint32_t first = next_vertex() - (columns + 1) * (rows + 1);
    for (uint32_t row = 0; row < rows; ++row) {
      for (uint32_t column = 0; column < columns; ++column) {
        const uint32_t top_left = first + row * (columns + 1) + column, bottom_left = top_left + columns + 1;
        add_triangle(top_left, bottom_left, top_left + 1);
        add_triangle(top_left + 1, bottom_left, bottom_left + 1);
      }
    }
  }

  void add_square(const glm::dvec3& right, const glm::dvec3& up, double distance) {
    const glm::dvec3 normal = glm::cross(right, up);
    for (const double v : {1, 0}) {
      for (const double u : {0, 1}) add_vertex(normal * distance + right * (u - 0.5) + up * (v - 0.5), normal, {u, v});
    }
    add_cells(1, 1);
  }

  // From +Z through +X, and exactly +Z again after the last column.
  glm::dvec3 outward(double column) const {
    const portable::SinCos angle = portable::sin_cos_degrees(360 * column / segments_);
    return {angle.sin, 0, angle.cos};
  }

  void add_ring_vertex(const ShapeRing& ring, double column, double v) {
    const glm::dvec3 out = outward(column), up(0, 1, 0);
    add_vertex(out * ring.radius + up * ring.y, out * ring.normal.x + up * ring.normal.y, {column / segments_, v});
  }

  void add_rings(const std::vector<ShapeRing>& rings) {
    const auto rows = static_cast<uint32_t>(rings.size() - 1);
    for (uint32_t row = 0; row <= rows; ++row) {
      for (uint32_t column = 0; column <= segments_; ++column) {
        add_ring_vertex(rings[row], column, 1 - static_cast<double>(row) / rows);
      }
    }
    add_cells(segments_, rows);
  }

  void add_sphere() {
    const uint32_t rows = std::max(segments_ / 2, 2U);
    std::vector<ShapeRing> rings;
    for (uint32_t row = 0; row <= rows; ++row) {
      const portable::SinCos down = portable::sin_cos_degrees(180.0 * row / rows);
      rings.push_back({down.sin / 2, down.cos / 2, {down.sin, down.cos}});
    }
    add_rings(rings);
  }

  void add_torus() {
    constexpr double kTubeRadius = 0.125;
    const uint32_t rows = std::max(segments_ / 2, 4U);
    std::vector<ShapeRing> rings;
    for (uint32_t row = 0; row <= rows; ++row) {
      const portable::SinCos over = portable::sin_cos_degrees(360.0 * row / rows);
      rings.push_back({0.5 - kTubeRadius * (1 + over.cos), kTubeRadius * over.sin, {-over.cos, over.sin}});
    }
    add_rings(rings);
  }

  // The tip has a vertex for each triangle, with the normal of that triangle's middle.
  void add_cone_side() {
    const glm::dvec2 normal(2, 1);
    const uint32_t rim = next_vertex();
    for (uint32_t column = 0; column <= segments_; ++column) add_ring_vertex({0.5, -0.5, normal}, column, 0);
    for (uint32_t column = 0; column < segments_; ++column) {
      add_triangle(next_vertex(), rim + column, rim + column + 1);
      add_ring_vertex({0, 0.5, normal}, column + 0.5, 1);
    }
  }

  // `side` is 1 for the top and -1 for the bottom. The image lies as on the cube's.
  void add_cap(double side) {
    const uint32_t center = next_vertex();
    const glm::dvec3 normal(0, side, 0);
    add_vertex(normal / 2.0, normal, {0.5, 0.5});
    for (uint32_t column = 0; column < segments_; ++column) {
      const glm::dvec3 position = (outward(column) + normal) / 2.0;
      add_vertex(position, normal, {0.5 + position.x, 0.5 - side * position.z});
      const uint32_t here = center + 1 + column, next = center + 1 + (column + 1) % segments_;
      add_triangle(center, side > 0 ? here : next, side > 0 ? next : here);
    }
  }

  uint32_t segments_;
  MeshData data_;
};

}  // namespace

std::shared_ptr<const Mesh> make_shape(Shape shape, int segments) {
  if (segments < kMinSegments || segments > kMaxSegments) {
    throw Error("a shape has " + std::to_string(kMinSegments) + " to " + std::to_string(kMaxSegments) +
                " segments, not " + std::to_string(segments));
  }
  return make_mesh(ShapeMaker(segments).make(shape));
}

}  // namespace tessera
