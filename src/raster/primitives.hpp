// Filling vectors with a mesh's or a terrain's primitives.
#pragma once

#include <algorithm>

#include "base/simd_math.hpp"
#include "raster/screen.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

static_assert(kPacketSize == kLanes && kBlockSide * kBlockSide == kLanes);

/// Where each lane's pixel is in a block.
TESSERA_LANEWISE Ints lane_column() { return lane_index() & (kBlockSide - 1); }
TESSERA_LANEWISE Ints lane_row() { return shift_right<2>(lane_index()); }

/// Up to sixteen primitives of one draw, in the order of drawing and in the mesh's space.
struct Primitives {
  Vec3 corner[3];
  Ints index;      ///< In the mesh.
  LaneBits lanes;  ///< Those that hold one.
};

/// The x or z of a terrain's vertices, from their columns or rows.
TESSERA_LANEWISE Floats grid_coordinate(const Ints& index, uint32_t count, float cell) {
  return (to_floats(index) - static_cast<float>(count - 1) * 0.5F) * cell;
}

/// Where a corner lies in its cell, for triangles that are the cell's first or `second` half: they are (top left,
/// bottom left, top right) and (top right, bottom left, bottom right).
template <typename Index>
TESSERA_LANEWISE Index cell_column(int corner, const Index& second) {
  return corner == 0 ? second : Index(corner - 1);
}
template <typename Index>
TESSERA_LANEWISE Index cell_row(int corner, const Index& second) {
  return corner == 2 ? second : Index(corner);
}

TESSERA_LANEWISE LaneBits first_lanes(uint32_t count) { return (1U << std::min(count, kPacketSize)) - 1; }

TESSERA_LANEWISE void load_grid_packet(const HeightGrid& grid, uint32_t packet, Primitives& out) {
  const uint32_t row = packet / grid.packets_per_row();
  const uint32_t column = packet % grid.packets_per_row() * (kPacketSize / 2);
  out.index = lane_index() + static_cast<int32_t>(2 * (row * (grid.columns - 1) + column));
  out.lanes = first_lanes(2 * (grid.columns - 1 - column));

  const float* heights = &grid.heights[size_t{row} * grid.columns + column];
  const Floats top = Floats::load(heights);
  const Floats bottom = Floats::load(heights + grid.columns);
  const Ints second = lane_index() & 1;
#pragma GCC unroll 3
  for (int k = 0; k < 3; ++k) {
    const Ints across = shift_right<1>(lane_index()) + cell_column(k, second);
    const Ints down = cell_row(k, second);
    out.corner[k] = {grid_coordinate(across + static_cast<int32_t>(column), grid.columns, grid.cell.x),
                     select(down > 0, permute(bottom, across), permute(top, across)),
                     grid_coordinate(down + static_cast<int32_t>(row), grid.rows, grid.cell.y)};
  }
}

/// `packet` counts from the start of the geometry's part.
TESSERA_LANEWISE void load_packet(const Geometry& geometry, uint32_t packet, Primitives& out) {
  if (geometry.mesh->grid) {
    load_grid_packet(*geometry.mesh->grid, packet, out);
    return;
  }
  const MeshPart& part = *geometry.part;
  out.index = lane_index() + static_cast<int32_t>(part.first_primitive + packet * kPacketSize);
  out.lanes = first_lanes(part.primitive_count - packet * kPacketSize);
  const PrimitivePacket stored = geometry.mesh->packet(part, packet);
#pragma GCC unroll 3
  for (int k = 0; k < 3; ++k) {
    out.corner[k] = {Floats::load(stored.row(k, 0)), Floats::load(stored.row(k, 1)), Floats::load(stored.row(k, 2))};
  }
}

/// Copies one lane of a packet to lane `to` of `corners`.
TESSERA_LANEWISE void copy_lane(const PrimitivePacket& packet, uint32_t from, int to, Vec3& a, Vec3& b, Vec3& c) {
  Vec3* const corners[3] = {&a, &b, &c};
#pragma GCC unroll 3
  for (int k = 0; k < 3; ++k) {
    corners[k]->x.set(to, packet.row(k, 0)[from]);
    corners[k]->y.set(to, packet.row(k, 1)[from]);
    corners[k]->z.set(to, packet.row(k, 2)[from]);
  }
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
