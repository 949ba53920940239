// From a packet of a mesh to snapped triangles on the screen. Binning and the tiles both come through here, so they
// agree to the bit.
#pragma once

#include <algorithm>

#include "base/simd_math.hpp"
#include "raster/pieces.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

static_assert(kPacketSize == kLanes && kBlockSide * kBlockSide == kLanes);

/// A triangle in each lane, in sub-pixels.
struct ScreenTriangles {
  Ints x[3], y[3];
  Floats key[3];
};

struct ProjectedPacket {
  Vec3 view[3];
  ScreenTriangles screen;    ///< Meaningful only for corners that are inside.
  LaneBits inside[3];        ///< By corner: between the planes and within the guard band.
  LaneBits present;          ///< The lanes that hold a primitive.
  uint32_t first_primitive;  ///< Lane 0's.

  TESSERA_LANEWISE LaneBits unclipped() const { return inside[0] & inside[1] & inside[2]; }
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

TESSERA_LANEWISE void load_grid_packet(const HeightGrid& grid, uint32_t packet, ProjectedPacket& out) {
  const uint32_t row = packet / grid.packets_per_row();
  const uint32_t column = packet % grid.packets_per_row() * (kPacketSize / 2);
  out.first_primitive = 2 * (row * (grid.columns - 1) + column);
  out.present = first_lanes(2 * (grid.columns - 1 - column));

  const float* heights = &grid.heights[size_t{row} * grid.columns + column];
  const Floats top = Floats::load(heights);
  const Floats bottom = Floats::load(heights + grid.columns);
  const Ints second = lane_index() & 1;
#pragma GCC unroll 3
  for (int corner = 0; corner < 3; ++corner) {
    const Ints across = shift_right<1>(lane_index()) + cell_column(corner, second);
    const Ints down = cell_row(corner, second);
    out.view[corner] = {grid_coordinate(across + static_cast<int32_t>(column), grid.columns, grid.cell.x),
                        select(down > 0, permute(bottom, across), permute(top, across)),
                        grid_coordinate(down + static_cast<int32_t>(row), grid.rows, grid.cell.y)};
  }
}

TESSERA_LANEWISE void load_mesh_packet(const Mesh& mesh, const MeshPart& part, uint32_t packet, ProjectedPacket& out) {
  out.first_primitive = part.first_primitive + packet * kPacketSize;
  out.present = first_lanes(part.primitive_count - packet * kPacketSize);
  const auto& position = mesh.packets[part.first_packet + packet].position;
#pragma GCC unroll 3
  for (int k = 0; k < 3; ++k) {
    out.view[k] = {Floats::load(position[k][0]), Floats::load(position[k][1]), Floats::load(position[k][2])};
  }
}

/// `packet` counts from the start of the geometry's part.
TESSERA_LANEWISE void project_packet(const Geometry& geometry, const Viewport& viewport, uint32_t packet,
                                     ProjectedPacket& out) {
  if (geometry.mesh->grid) {
    load_grid_packet(*geometry.mesh->grid, packet, out);
  } else {
    load_mesh_packet(*geometry.mesh, *geometry.part, packet, out);
  }
  constexpr float kScale = kSubpixels;
  const float shift_x = viewport.cx * kScale - static_cast<float>(viewport.middle.x);
  const float shift_y = viewport.cy * kScale - static_cast<float>(viewport.middle.y);
#pragma GCC unroll 3
  for (int k = 0; k < 3; ++k) {
    const Vec3 view = transform(geometry.view_from_mesh, out.view[k]);
    const Floats inverse_w = viewport.perspective ? 1.0F / view.z : Floats(1.0F);
    const Floats x = view.x * (viewport.fx * kScale) * inverse_w + shift_x;
    const Floats y = view.y * (viewport.fy * kScale) * inverse_w + shift_y;
    out.view[k] = view;
    out.screen.x[k] = round_to_ints(x) + viewport.middle.x;
    out.screen.y[k] = round_to_ints(y) + viewport.middle.y;
    out.screen.key[k] = viewport.perspective ? inverse_w : -view.z;
    out.inside[k] = bits((abs(x) <= kGuardBand * kScale) & (abs(y) <= kGuardBand * kScale) &
                         (view.z >= viewport.front_plane(geometry)) & (view.z <= viewport.back_plane(geometry)));
  }
}

inline std::array<ProjectedCorner, 3> corners_of(const ProjectedPacket& packet, int lane) {
  std::array<ProjectedCorner, 3> corners;
  for (int k = 0; k < 3; ++k) {
    corners[k] = {{packet.view[k].x[lane], packet.view[k].y[lane], packet.view[k].z[lane]},
                  (packet.inside[k] >> lane & 1) != 0,
                  {{packet.screen.x[k][lane], packet.screen.y[k][lane]}, packet.screen.key[k][lane]}};
  }
  return corners;
}

/// Twice the area in square sub-pixels, positive if clockwise. Its sign is exact: a float tells whether the area fits
/// 32 bits, and if it does, integers that wrap on the way still arrive at it.
TESSERA_LANEWISE Floats signed_area(const ScreenTriangles& t) {
  const Ints dx1 = t.x[1] - t.x[0];
  const Ints dy1 = t.y[1] - t.y[0];
  const Ints dx2 = t.x[2] - t.x[0];
  const Ints dy2 = t.y[2] - t.y[0];
  const Floats estimate = to_floats(dx1) * to_floats(dy2) - to_floats(dx2) * to_floats(dy1);
  return select(abs(estimate) < 0x1p30F, to_floats(dx1 * dy2 - dx2 * dy1), estimate);
}

/// The solid triangles that have an area and aren't culled.
TESSERA_LANEWISE LaneBits unculled(const Floats& area, const Geometry& geometry) {
  if (geometry.cull == Cull::none) return bits(abs(area) > 0.0F);
  return bits((geometry.cull == Cull::back) == geometry.clockwise_front ? area > 0.0F : area < 0.0F);
}

/// A box in each lane. Both ends belong to it.
struct Boxes {
  Ints left, top, right, bottom;

  TESSERA_LANEWISE LaneBits occupied() const { return ~bits((left > right) | (top > bottom)) & kAllLanes; }
};

TESSERA_LANEWISE Boxes subpixel_bounds(const ScreenTriangles& t) {
  return {min(min(t.x[0], t.x[1]), t.x[2]), min(min(t.y[0], t.y[1]), t.y[2]),  //
          max(max(t.x[0], t.x[1]), t.x[2]), max(max(t.y[0], t.y[1]), t.y[2])};
}

/// The pixels of `scissor` that may have a sample within `reach` sub-pixels of `bounds`.
TESSERA_LANEWISE Boxes pixel_bounds(const Boxes& bounds, int reach, int samples, const Rect& scissor) {
  const int spread = reach + (samples == 1 ? 0 : kSubpixels * 3 / 8);
  const int before = kSubpixels / 2 + spread - (kSubpixels - 1);
  const int after = kSubpixels / 2 - spread + 1;  // A sample on the right or bottom of a box is never covered.
  return {max(shift_right<kSubpixelBits>(bounds.left - before), scissor.x),
          max(shift_right<kSubpixelBits>(bounds.top - before), scissor.y),
          min(shift_right<kSubpixelBits>(bounds.right - after), scissor.x + scissor.width - 1),
          min(shift_right<kSubpixelBits>(bounds.bottom - after), scissor.y + scissor.height - 1)};
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
