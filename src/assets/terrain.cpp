#include <algorithm>
#include <string>

#include "assets/mesh_access.hpp"
#include "assets/mesh_builder.hpp"
#include "assets/mesh_check.hpp"

namespace tessera {
namespace {

void check_terrain(size_t height_count, int columns, int rows, const glm::dvec3& size) {
  const std::string dimensions = std::to_string(columns) + "x" + std::to_string(rows);
  if (columns < 2 || rows < 2) throw Error("a heightmap must be at least 2x2, and this one is " + dimensions);
  check_mesh_limit(2 * static_cast<uint64_t>(columns - 1) * static_cast<uint64_t>(rows - 1), "terrain triangles");
  if (height_count != static_cast<size_t>(columns) * static_cast<size_t>(rows)) {
    throw Error(std::to_string(height_count) + " heights do not fill a terrain of " + dimensions);
  }
  if (!is_position(size)) throw Error("a terrain's size must be numbers within -1e30..1e30");
}

HeightGrid height_grid(std::span<const float> heights, int columns, int rows, const glm::dvec3& size,
                       ThreadPool& pool) {
  HeightGrid grid{.columns = static_cast<uint32_t>(columns),
                  .rows = static_cast<uint32_t>(rows),
                  .heights = Buffer<float>(heights.size() + kPacketSize),
                  .cell = {size.x / (columns - 1), size.z / (rows - 1)}};
  pool.for_ranges(heights.size(), 16 * kMeshGrain, [&](size_t begin, size_t end) {
    // Without a branch, so that it is vectorised.
    const auto is_outside = [](float height) {
      return static_cast<int>(!(height >= 0)) | static_cast<int>(height > 1);
    };
    int any_outside = 0;
    for (size_t i = begin; i < end; ++i) any_outside |= is_outside(heights[i]);
    if (any_outside != 0) {
      const auto first = std::ranges::find_if(heights, is_outside) - heights.begin();
      throw Error("height " + std::to_string(first) + " is not within 0..1");
    }
    std::ranges::transform(heights.subspan(begin, end - begin), &grid.heights[begin],
                           [scale = size.y](float height) { return static_cast<float>(height * scale); });
  });
  return grid;
}

// A run goes on into the next row where its row ends, so it is bounded a stretch of one row at a time.
Box bounds_of_cells(const HeightGrid& grid, uint32_t begin, uint32_t end) {
  Box bounds;
  while (begin < end) {
    const uint32_t row = begin / (grid.columns - 1), column = begin % (grid.columns - 1);
    const uint32_t count = std::min(end - begin, grid.columns - 1 - column);
    bounds.add(grid_position(grid, column, row));
    bounds.add(grid_position(grid, column + count, row + 1));
    const float* heights = &grid.heights[size_t{row} * grid.columns + column];
    float low = bounds.low.y, high = bounds.high.y;
    for (uint32_t i = 0; i <= count; ++i) {
      low = std::min(low, std::min(heights[i], heights[i + grid.columns]));
      high = std::max(high, std::max(heights[i], heights[i + grid.columns]));
    }
    bounds.low.y = low;
    bounds.high.y = high;
    begin += count;
  }
  return bounds;
}

}  // namespace

std::shared_ptr<const Mesh> make_terrain(std::span<const float> heights, int columns, int rows, const glm::dvec3& size,
                                         ThreadPool& pool) {
  check_terrain(heights.size(), columns, rows, size);
  auto mesh = std::make_shared<Mesh>();
  const HeightGrid& grid = mesh->grid.emplace(height_grid(heights, columns, rows, size, pool));
  MeshPart& part = mesh->parts.emplace_back();
  part.primitive_count = 2 * (grid.columns - 1) * (grid.rows - 1);
  part.packet_count = grid.packets_per_row() * (grid.rows - 1);
  mesh->sources = {{.first_triangle = 0}};

  mesh->meshlet_bounds.resize(part.meshlet_count());
  pool.for_ranges(part.meshlet_count(), kMeshGrain / 8, [&](size_t begin, size_t end) {
    for (size_t meshlet = begin; meshlet < end; ++meshlet) {
      const PrimitiveRange range = meshlet_primitives(*mesh, part, static_cast<uint32_t>(meshlet));
      mesh->meshlet_bounds[meshlet] = bounds_of_cells(grid, range.begin / 2, range.end / 2);
    }
  });
  for (const Box& bounds : mesh->meshlet_bounds) part.bounds.add(bounds);
  mesh->bounds = part.bounds;
  return mesh;
}

std::shared_ptr<const Mesh> make_terrain(std::span<const float> heights, int columns, int rows,
                                         const glm::dvec3& size) {
  ThreadPool pool(1);
  return make_terrain(heights, columns, rows, size, pool);
}

}  // namespace tessera
