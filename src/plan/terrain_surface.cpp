#include "plan/terrain_surface.hpp"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

#include "assets/mesh_access.hpp"
#include "model/rules.hpp"

namespace tessera {
namespace {

constexpr double kMostGroundSteps = 4.0 * kMaxImageSide;
constexpr int kGroundBisections = 52;

struct CellOffset {
  uint32_t cell;
  double fraction;
};

CellOffset locate(double coordinate, double cell_size, uint32_t vertices) {
  const double last = vertices - 1;
  const double unbounded = coordinate / cell_size + last / 2;
  const double place = unbounded > 0 ? std::min(unbounded, last) : 0;
  const double cell = std::min(std::floor(place), last - 1);
  return {static_cast<uint32_t>(cell), place - cell};
}

}  // namespace

TerrainSurface::TerrainSurface(const Mesh& terrain, const Affine& world_from_object)
    : terrain_(&terrain), world_origin_(transform_point(world_from_object, terrain.origin)) {
  const glm::dmat3 world_from_mesh(world_from_object);
  if (glm::determinant(world_from_mesh) != 0) mesh_from_world_ = glm::inverse(world_from_mesh);
}

double TerrainSurface::height_at(double x, double z) const {
  const HeightGrid& grid = *terrain_->grid;
  const auto [column, across] = locate(x, grid.cell.x, grid.columns);
  const auto [row, down] = locate(z, grid.cell.y, grid.rows);
  const double top_right = grid_position(grid, column + 1, row).y;
  const double bottom_left = grid_position(grid, column, row + 1).y;
  // Those two corners make the diagonal that the cell's triangles share.
  if (across + down <= 1) {
    const double top_left = grid_position(grid, column, row).y;
    return top_left + across * (top_right - top_left) + down * (bottom_left - top_left);
  }
  const double bottom_right = grid_position(grid, column + 1, row + 1).y;
  return bottom_right + (1 - across) * (bottom_left - bottom_right) + (1 - down) * (top_right - bottom_right);
}

double TerrainSurface::meet(const glm::dvec3& point, const glm::dvec3& up) const {
  const glm::dvec3 start = mesh_from_world_ * (point - world_origin_);
  const glm::dvec3 step = mesh_from_world_ * up;
  if (step.y == 0 || !is_usable(start) || !is_usable(step)) return 0;
  const auto reaching = [&](double height) { return (height - start.y) / step.y; };
  const auto surface_by = [&](double t) { return reaching(height_at(start.x + t * step.x, start.z + t * step.z)); };
  if (step.x == 0 && step.z == 0) return surface_by(0);

  // The line is slanted. Walk down it, half a cell at a time, from where it passes the terrain's highest point.
  const double at_low = reaching(terrain_->bounds.low.y);
  const double at_high = reaching(terrain_->bounds.high.y);
  const double top = std::max(at_low, at_high);
  const double span = std::abs(at_high - at_low);
  const glm::dvec2 cell = terrain_->grid->cell;
  const double cells = span * (std::abs(step.x / cell.x) + std::abs(step.z / cell.y));
  const int steps = 1 + static_cast<int>(2 * cells < kMostGroundSteps ? 2 * cells : kMostGroundSteps);
  double above = top;
  double below = top;
  for (int i = 1; i <= steps && below > surface_by(below); ++i) {
    above = below;
    below = top - span * i / steps;
  }
  for (int i = 0; i < kGroundBisections; ++i) {
    const double middle = (above + below) / 2;
    (middle > surface_by(middle) ? above : below) = middle;
  }
  return below;
}

}  // namespace tessera
