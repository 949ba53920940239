// Filling vectors with a mesh's or a terrain's primitives.
#pragma once

#include <algorithm>
#include <cassert>

#include "assets/shared_shapes.hpp"
#include "base/simd_math.hpp"
#include "base/simd_moves.hpp"
#include "raster/screen.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

static_assert(kPacketSize == kWide && kBlockSide * kBlockSide == kWide);

/// Each lane's place among the sixteen, and in a square of 4x4.
TESSERA_LANEWISE Ints wide_index(int part) { return lane_index() + part * kLanes; }
TESSERA_LANEWISE Ints lane_column(int part) { return wide_index(part) & (kBlockSide - 1); }
TESSERA_LANEWISE Ints lane_row(int part) { return shift_right<2>(wide_index(part)); }

constexpr WideBits first_lanes(uint32_t count) { return (1U << std::min(count, kPacketSize)) - 1; }

/// A view of up to sixteen primitives of one draw, in the order of drawing and in the mesh's space.
struct Primitives {
  const float* positions;  ///< A row of sixteen for each axis of each corner.
  size_t axis_step, corner_step;
  WideBits lanes;                    ///< Those that hold one.
  int32_t first_index;               ///< In the mesh, if they are consecutive.
  const int32_t* indices = nullptr;  ///< If they are not.

  const float* row(int corner, int axis) const { return positions + corner * corner_step + axis * axis_step; }
  TESSERA_LANEWISE Vec3 corner(int corner, int part) const {
    const int lane = part * kLanes;
    return {Floats::load(row(corner, 0) + lane), Floats::load(row(corner, 1) + lane),
            Floats::load(row(corner, 2) + lane)};
  }
  TESSERA_LANEWISE Ints index(int part) const {
    return indices != nullptr ? Ints::load(indices + part * kLanes) : wide_index(part) + first_index;
  }
};

/// The x or z of a terrain's vertices, from their columns or rows.
TESSERA_LANEWISE Floats grid_coordinate(const Ints& index, uint32_t count, float cell) {
  return (to_floats(index) - static_cast<float>(count - 1) * 0.5F) * cell;
}

/// Where a corner lies in its cell, for triangles that are the cell's first or `second` half: they are (top left,
/// bottom left, top right) and (top right, bottom left, bottom right).
TESSERA_LANEWISE Ints cell_column(int corner, const Ints& second) { return corner == 0 ? second : Ints(corner - 1); }
TESSERA_LANEWISE Ints cell_row(int corner, const Ints& second) { return corner == 2 ? second : Ints(corner); }

/// Where a packet is made, for a mesh that stores none.
using PacketRoom = PacketCorner[3];

TESSERA_LANEWISE Primitives make_grid_packet(const HeightGrid& grid, uint32_t packet, PacketRoom& out) {
  const uint32_t row = packet / grid.packets_per_row();
  const uint32_t column = packet % grid.packets_per_row() * (kPacketSize / 2);
  const float* heights = &grid.heights[size_t{row} * grid.columns + column];
  for (int part = 0; part < kParts; ++part) {
    const Ints second = wide_index(part) & 1;
#pragma GCC unroll 3
    for (int k = 0; k < 3; ++k) {
      const Ints across = shift_right<1>(wide_index(part)) + cell_column(k, second);
      const Ints down = cell_row(k, second);
      grid_coordinate(across + static_cast<int32_t>(column), grid.columns, grid.cell.x)
          .store(out[k].position[0] + part * kLanes);
      select(down > 0, look_up(heights + grid.columns, across), look_up(heights, across))
          .store(out[k].position[1] + part * kLanes);
      grid_coordinate(down + static_cast<int32_t>(row), grid.rows, grid.cell.y)
          .store(out[k].position[2] + part * kLanes);
    }
  }
  return {reinterpret_cast<const float*>(&out), kWide, size_t{3} * kWide, first_lanes(2 * (grid.columns - 1 - column)),
          static_cast<int32_t>(2 * (row * (grid.columns - 1) + column))};
}

/// The packets of one part. They count from its start.
class PacketSource {
 public:
  PacketSource() = default;
  explicit PacketSource(const Geometry& geometry)
      : grid_(geometry.mesh->grid ? &*geometry.mesh->grid : nullptr),
        shared_(geometry.mesh->shared.get()),
        first_primitive_(geometry.part->first_primitive),
        primitive_count_(geometry.part->primitive_count) {
    if (grid_ != nullptr || shared_ != nullptr) return;
    const PrimitivePacket first = geometry.mesh->packet(*geometry.part, 0);
    first_ = reinterpret_cast<const float*>(first.first);
    corner_step_ = first.corner_step * kPerCorner;
    packet_step_ = geometry.part->stored_corners() * kPerCorner;
  }

  /// The result may refer to `room`.
  TESSERA_LANEWISE Primitives load(uint32_t packet, PacketRoom& room) const {
    if (first_ == nullptr) {
      return grid_ != nullptr ? make_grid_packet(*grid_, packet, room) : place_copies(packet, room);
    }
    assert(packet * kPacketSize < primitive_count_);
    return {first_ + packet * packet_step_, kWide, corner_step_, first_lanes(primitive_count_ - packet * kPacketSize),
            static_cast<int32_t>(first_primitive_ + packet * kPacketSize)};
  }

  TESSERA_LANEWISE void prefetch(uint32_t packet) const {
    if (first_ == nullptr) return;
    const float* corner = first_ + packet * packet_step_;
#pragma GCC unroll 3
    for (int k = 0; k < 3; ++k, corner += corner_step_) {
      __builtin_prefetch(corner);
      __builtin_prefetch(corner + kWide);
      __builtin_prefetch(corner + 2 * kWide);
    }
  }

  /// Copies one stored primitive, which counts through the whole mesh, to a lane of nine rows.
  TESSERA_LANEWISE void copy_primitive(uint32_t primitive, Wide<float> (&rows)[3][3], int lane) const {
    const uint32_t index = primitive - first_primitive_;
    const float* corner = first_ + index / kPacketSize * packet_step_ + index % kPacketSize;
#pragma GCC unroll 3
    for (int k = 0; k < 3; ++k, corner += corner_step_) {
#pragma GCC unroll 3
      for (int axis = 0; axis < 3; ++axis) rows[k][axis][lane] = corner[axis * kWide];
    }
  }

 private:
  static constexpr size_t kPerCorner = 3 * kWide;

  TESSERA_LANEWISE Primitives place_copies(uint32_t packet, PacketRoom& room) const {
    const uint32_t first = first_primitive_ + packet * kPacketSize;
    const uint32_t count = std::min(primitive_count_ - packet * kPacketSize, kPacketSize);
    make_packet(*shared_, first, count, room);
    return {reinterpret_cast<const float*>(&room), kWide, kPerCorner, first_lanes(count), static_cast<int32_t>(first)};
  }

  const HeightGrid* grid_ = nullptr;
  const SharedShapes* shared_ = nullptr;
  const float* first_ = nullptr;  ///< Null if the mesh stores no packets.
  size_t corner_step_ = 0, packet_step_ = 0;
  uint32_t first_primitive_ = 0, primitive_count_ = 0;
};

/// Collects primitives from several packets. A tile often gets only two or three of each, and setting those up would
/// leave most lanes idle.
class PrimitiveQueue {
 public:
  bool empty() const { return count_ == 0; }
  bool has_room_for(WideBits lanes) const { return count_ + std::popcount(lanes) <= kWide; }

  TESSERA_LANEWISE void add(const Primitives& packet, WideBits lanes) {
    assert(has_room_for(lanes));
    if (std::has_single_bit(lanes)) {
      add_one(packet, first_lane(lanes));
      return;
    }
    for (int part = 0; part < kParts; ++part) {
      const LaneBits chosen = part_of(lanes, part);
      const int to = count_;
#pragma GCC unroll 9
      for (int row = 0; row < kRows; ++row) {
        compress(Floats::load(packet.row(row / 3, row % 3) + part * kLanes), chosen).store(&rows_[row * kRoom + to]);
      }
      compress(packet.index(part), chosen).store(&indices_[to]);
      count_ = to + std::popcount(chosen);
    }
  }

  /// Empties the queue. The view lasts until the next `add`.
  Primitives take() {
    const WideBits lanes = first_lanes(count_);
    count_ = 0;
    return {rows_, kRoom, size_t{3} * kRoom, lanes, 0, indices_};
  }

 private:
  static constexpr int kRows = 9;
  static constexpr int kRoom = 2 * kWide;  ///< A whole register may be stored after the last primitive.

  TESSERA_LANEWISE void add_one(const Primitives& packet, int lane) {
    const int to = count_++;
#pragma GCC unroll 9
    for (int row = 0; row < kRows; ++row) rows_[row * kRoom + to] = packet.row(row / 3, row % 3)[lane];
    indices_[to] = packet.first_index + lane;
  }

  alignas(64) float rows_[kRows * kRoom] = {};
  int32_t indices_[kRoom] = {};
  int count_ = 0;
};

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
