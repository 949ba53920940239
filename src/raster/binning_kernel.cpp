#include "base/set_bits.hpp"
#include "raster/binning.hpp"
#include "raster/frustum.hpp"
#include "raster/projection.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

// A rough count of what an entry costs its tile, in small triangles.
constexpr uint32_t kEntryCost = 1, kLargeEntryCost = 48;

// A packet on its way through binning.
struct BinnedPacket {
  Wide<int32_t> x[3], y[3];                // Its corners, in sub-pixels.
  Wide<float> turning;                     // Twice the signed area, rounded. Its sign is right, or it is 0.
  Wide<int32_t> left, top, right, bottom;  // The tiles that each primitive may touch, from the region's corner.
  WideBits lanes;                          // Those that may cover something.
  WideBits clipped;                        // Those whose corners above mean nothing.
  WideBits crossing;                       // Those in more than one tile.
  WideBits large;                          // Those whose box is so large that many of its tiles may be empty.
};

// Gives `lanes` of `bounds` the extent of what is left of them after clipping, and returns those that have any.
HWY_NOINLINE LaneBits bound_clipped(const BinJob& job, uint32_t packet, int part, LaneBits lanes, Boxes& bounds) {
  PacketRoom room;
  const Primitives primitives = PacketSource(job.geometry).load(packet, room);
  ProjectedPrimitives projected;
  project_again(primitives, part, job.geometry, job.viewport, projected);
  const float front = job.viewport.front_plane(job.geometry);
  lanes &= ~bits(max(max(projected.view_depth[0], projected.view_depth[1]), projected.view_depth[2]) < front);
  LaneBits kept = 0;
  Pieces pieces;
  for (const int lane : SetBits(lanes)) {
    cut_into_pieces(corners_of(primitives, part, projected, lane), job.geometry, job.viewport, pieces);
    if (pieces.count == 0) continue;
    Subpixel low = pieces.items[0].vertices[0].at;
    Subpixel high = low;
    for (int i = 0; i < pieces.count; ++i) {
      for (const ScreenVertex& vertex : pieces.items[i].vertices) {
        low = {std::min(low.x, vertex.at.x), std::min(low.y, vertex.at.y)};
        high = {std::max(high.x, vertex.at.x), std::max(high.y, vertex.at.y)};
      }
    }
    bounds.left.set(lane, low.x);
    bounds.top.set(lane, low.y);
    bounds.right.set(lane, high.x);
    bounds.bottom.set(lane, high.y);
    kept |= 1U << lane;
  }
  return kept;
}

// The triangles whose box holds one pixel centre, which they plainly miss. Rounding the products can hide a miss, but
// never invent one.
TESSERA_LANEWISE LaneBits missing_their_pixel(const ScreenTriangles& t, const Floats& area, const Boxes& pixels) {
  const Mask single = equal(pixels.left, pixels.right) & equal(pixels.top, pixels.bottom);
  Floats x[3];
  Floats y[3];
#pragma GCC unroll 3
  for (int k = 0; k < 3; ++k) {
    x[k] = to_floats(t.x[k] - (shift_left<kSubpixelBits>(pixels.left) + kSubpixels / 2));
    y[k] = to_floats(t.y[k] - (shift_left<kSubpixelBits>(pixels.top) + kSubpixels / 2));
  }
  const Floats worst = min(min((x[0] * y[1] - x[1] * y[0]) * area, (x[1] * y[2] - x[2] * y[1]) * area),
                           (x[2] * y[0] - x[0] * y[2]) * area);
  return bits(single & (worst < 0.0F));
}

// Culls one job's packets, in two steps that are each one long chain of arithmetic. A meshlet's packets go through one
// before the next, so that their chains overlap. It only saves the tiles work, so it keeps what it is unsure of.
class PacketCuller {
 public:
  TESSERA_LANEWISE explicit PacketCuller(const BinJob& job)
      : job_(job),
        source_(job.geometry),
        solid_(effective_fill(job.geometry) == Fill::solid),
        culled_sign_(!solid_ || job.geometry.cull == Cull::none                          ? 0.0F
                     : (job.geometry.cull == Cull::back) == job.geometry.clockwise_front ? -1.0F
                                                                                         : 1.0F) {}

  // Projects `count` packets and drops the triangles that face away. Returns the packets that have any left.
  template <bool kInside>
  HWY_NOINLINE SetBits<> project(uint32_t first, int count, BinnedPacket* packets) const {
    const Geometry geometry = job_.geometry;  // No store can be thought to change a copy.
    const Viewport viewport = job_.viewport;
    const PacketSource source = source_;
    const float culled_sign = culled_sign_;
    const Projector projector(geometry, viewport);
    const bool keeps_clipped = geometry.part->topology != Topology::points;
    SetBits kept;
    for (int i = 0; i < count; ++i) {
      PacketRoom room;
      const Primitives primitives = source.load(first + i, room);
      BinnedPacket& out = packets[i];
      WideBits away = 0;
      WideBits inside = kInside ? kAllWide : 0;
      for (int part = 0; part < kParts; ++part) {
        ProjectedPrimitives projected;
        projector.project(primitives, part, projected);
        const ScreenTriangles& t = projected.screen;
        const Floats turning = to_floats(t.x[1] - t.x[0]) * to_floats(t.y[2] - t.y[0]) -
                               to_floats(t.x[2] - t.x[0]) * to_floats(t.y[1] - t.y[0]);
#pragma GCC unroll 3
        for (int k = 0; k < 3; ++k) {
          out.x[k].set_part(part, t.x[k]);
          out.y[k].set_part(part, t.y[k]);
        }
        out.turning.set_part(part, turning);
        away |= as_part(bits(turning * culled_sign > 0.0F), part);
        if constexpr (!kInside) inside |= as_part(projected.unclipped(), part);
      }
      const WideBits lanes = primitives.lanes & inside & ~away;
      const WideBits clipped = keeps_clipped ? primitives.lanes & ~inside : 0;
      out.lanes = lanes;
      out.clipped = clipped;
      kept.add_if((lanes | clipped) != 0, i);
    }
    return kept;
  }

  // Drops the primitives that cover no sample of the region, and finds the tiles of the others.
  HWY_NOINLINE SetBits<> place(uint32_t first, SetBits<> chosen, BinnedPacket* packets) const {
    const TiledArea region = job_.region;
    const int samples = job_.samples;
    const bool tests_centers = solid_ && samples == 1;
    const int reach = solid_ ? 0 : static_cast<int>(stroke_reach(job_.geometry) * kSubpixels) + 1;
    SetBits kept;
    for (const int i : chosen) {
      BinnedPacket& packet = packets[i];
      WideBits all = 0;
      WideBits crossing = 0;
      WideBits large = 0;
      for (int part = 0; part < kParts; ++part) {
        ScreenTriangles t;
#pragma GCC unroll 3
        for (int k = 0; k < 3; ++k) t.x[k] = packet.x[k].part(part), t.y[k] = packet.y[k].part(part);
        LaneBits lanes = part_of(packet.lanes, part);
        const LaneBits clipped = part_of(packet.clipped, part);
        Boxes bounds = subpixel_bounds(t);
        if (HWY_UNLIKELY(clipped != 0)) {
          Boxes clipped_bounds = bounds;
          lanes |= bound_clipped(job_, first + i, part, clipped, clipped_bounds);
          bounds = clipped_bounds;
        }
        const Boxes pixels = pixel_bounds(bounds, reach, samples, region.pixels);
        lanes &= pixels.occupied();
        if (tests_centers) lanes &= clipped | ~missing_their_pixel(t, packet.turning.part(part), pixels);
        const Ints borders = store_tiles(pixels, region, part, packet);
        all |= as_part(lanes, part);
        crossing |= as_part(lanes & bits(borders > 0), part);
        large |= as_part(lanes & bits(borders > 2), part);
      }
      packet.lanes = all;
      packet.crossing = crossing;
      packet.large = large;
      kept.add_if(all != 0, i);
    }
    return kept;
  }

 private:
  // Returns how many borders between tiles each box crosses.
  static TESSERA_LANEWISE Ints store_tiles(const Boxes& pixels, const TiledArea& region, int part, BinnedPacket& out) {
    const Boxes tiles{shift_right<kTileBits>(pixels.left) - region.first_column,
                      shift_right<kTileBits>(pixels.top) - region.first_row,
                      shift_right<kTileBits>(pixels.right) - region.first_column,
                      shift_right<kTileBits>(pixels.bottom) - region.first_row};
    out.left.set_part(part, tiles.left);
    out.top.set_part(part, tiles.top);
    out.right.set_part(part, tiles.right);
    out.bottom.set_part(part, tiles.bottom);
    return (tiles.right - tiles.left) + (tiles.bottom - tiles.top);
  }

  const BinJob& job_;
  const PacketSource source_;
  const bool solid_;
  const float culled_sign_;  // Of the areas that are culled, or 0.
};

// The lanes whose range of columns holds `column`.
TESSERA_LANEWISE WideBits spanning(const Wide<int32_t>& first, const Wide<int32_t>& last, int column) {
  WideBits outside = 0;
  for (int part = 0; part < kParts; ++part) {
    outside |= as_part(bits((first.part(part) > column) | (last.part(part) < column)), part);
  }
  return ~outside;
}

// Adds one entry for each tile, if no primitive is in two.
TESSERA_LANEWISE void add_whole_entries(uint32_t draw, uint32_t packet, const BinnedPacket& tiles, int columns,
                                        BinChunk& chunk) {
  for (WideBits waiting = tiles.lanes; waiting != 0;) {
    const int column = tiles.left[first_lane(waiting)];
    const int row = tiles.top[first_lane(waiting)];
    WideBits here = 0;
    for (int part = 0; part < kParts; ++part) {
      here |= as_part(bits(equal(tiles.left.part(part), column) & equal(tiles.top.part(part), row)), part);
    }
    here &= waiting;
    chunk.add(draw, packet, here, row * columns + column, kEntryCost + std::popcount(here));
    waiting &= ~here;
  }
}

// Adds one entry for each tile that any primitive's box touches.
TESSERA_LANEWISE void add_small_entries(const BinJob& job, uint32_t packet, const BinnedPacket& tiles,
                                        BinChunk& chunk) {
  for (WideBits waiting = tiles.lanes; waiting != 0;) {
    const int lane = first_lane(waiting);
    waiting &= waiting - 1;
    for (int row = tiles.top[lane]; row <= tiles.bottom[lane]; ++row) {
      const WideBits in_row = tiles.lanes & spanning(tiles.top, tiles.bottom, row);
      for (int column = tiles.left[lane]; column <= tiles.right[lane]; ++column) {
        const WideBits here = in_row & spanning(tiles.left, tiles.right, column);
        if (first_lane(here) != lane) continue;  // An earlier lane has added this tile.
        chunk.add(job.draw, packet, here, row * job.region.columns + column, kEntryCost + std::popcount(here));
        waiting &= ~here | tiles.crossing;
      }
    }
  }
}

// Beyond any picture, in sub-pixels.
constexpr float kFarAway = 0x1p24F;

// How far left and right the edges of triangles reach between two heights. All are in sub-pixels.
TESSERA_LANEWISE void span_between(const ScreenTriangles& t, float top, float bottom, Floats& left, Floats& right) {
  left = kFarAway;
  right = -kFarAway;
  for (int from = 0; from < 3; ++from) {
    const int to = (from + 1) % 3;
    const Floats y = to_floats(t.y[from]);
    const Floats rise = to_floats(t.y[to] - t.y[from]);
    const Mask level = equal(t.y[to], t.y[from]);
    const Mask meets = (max(y, y + rise) >= top) & (min(y, y + rise) <= bottom);
    const Floats per_rise = 1.0F / rise;
    const Floats shares[2] = {select(level, Floats(0.0F), saturate((top - y) * per_rise)),
                              select(level, Floats(1.0F), saturate((bottom - y) * per_rise))};
    for (const Floats& share : shares) {
      const Floats x = to_floats(t.x[from]) + to_floats(t.x[to] - t.x[from]) * share;
      left = select(meets, min(x, left), left);
      right = select(meets, max(x, right), right);
    }
  }
}

// Goes through the rows of tiles, and takes in each only the columns that a primitive's edges reach there. A long thin
// triangle is then in a line of tiles, and not in all of its box.
HWY_NOINLINE void add_large_entries(const BinJob& job, uint32_t packet, const BinnedPacket& tiles, BinChunk& chunk) {
  constexpr int kSubpixelsPerTile = kTileSide * kSubpixels;
  const TiledArea& region = job.region;
  const float margin = (stroke_reach(job.geometry) + 1) * kSubpixels;
  PacketRoom room;
  const Primitives primitives = PacketSource(job.geometry).load(packet, room);
  ProjectedPrimitives projected[kParts];
  for (int part = 0; part < kParts; ++part)
    project_again(primitives, part, job.geometry, job.viewport, projected[part]);
  int first_row = region.rows;
  int last_row = 0;
  for (const int lane : SetBits(tiles.lanes)) {
    first_row = std::min(first_row, tiles.top[lane]);
    last_row = std::max(last_row, tiles.bottom[lane]);
  }
  for (int row = first_row; row <= last_row; ++row) {
    const WideBits in_row = tiles.lanes & spanning(tiles.top, tiles.bottom, row);
    const auto top = static_cast<float>((region.first_row + row) * kSubpixelsPerTile);
    Wide<int32_t> first{};
    Wide<int32_t> last{};
    int first_column = region.columns;
    int last_column = -1;
    for (int part = 0; part < kParts; ++part) {
      if (part_of(in_row, part) == 0) continue;
      Floats left;
      Floats right;
      span_between(projected[part].screen, top - margin, top + kSubpixelsPerTile + margin, left, right);
      const Ints from = shift_right<kTileBits + kSubpixelBits>(truncate(clamp(left - margin, 0.0F, kFarAway)));
      const Ints to = shift_right<kTileBits + kSubpixelBits>(truncate(clamp(right + margin, 0.0F, kFarAway)));
      const Mask whole = mask_of(projected[part].unclipped());
      const Mask wanted = mask_of(part_of(in_row, part));
      first.set_part(part, max(tiles.left.part(part), select(whole, from - region.first_column, Ints(0))));
      last.set_part(part, min(tiles.right.part(part), select(whole, to - region.first_column, Ints(region.columns))));
      first_column = std::min(first_column, least(select(wanted, first.part(part), Ints(region.columns))));
      last_column = std::max(last_column, greatest(select(wanted, last.part(part), Ints(-1))));
    }
    for (int column = first_column; column <= last_column; ++column) {
      if (const WideBits here = in_row & spanning(first, last, column); here != 0) {
        chunk.add(job.draw, packet, here, row * region.columns + column, kLargeEntryCost + 4 * std::popcount(here));
      }
    }
  }
}

}  // namespace

void bin_meshlets(const BinJob& job, BinChunk& chunk) {
  const MeshPart& part = *job.geometry.part;
  assert(job.first_meshlet <= job.end_meshlet && job.end_meshlet <= part.meshlet_count());
  const Frustum frustum(job.geometry, job.viewport, job.region.pixels);
  if (frustum.excludes(part.bounds)) return;
  const bool all_inside = frustum.contains(part.bounds);
  const PacketCuller culler(job);
  const Box* meshlet_bounds = &job.geometry.mesh->meshlet_bounds[part.first_meshlet];
  for (uint32_t meshlet = job.first_meshlet; meshlet < job.end_meshlet; ++meshlet) {
    const Box& bounds = meshlet_bounds[meshlet];
    const bool inside = all_inside || frustum.contains(bounds);
    if (!inside && frustum.excludes(bounds)) continue;
    const uint32_t first = meshlet * kPacketsPerMeshlet;
    const auto count = static_cast<int>(std::min(part.packet_count - first, kPacketsPerMeshlet));
    BinnedPacket packets[kPacketsPerMeshlet];
    const SetBits facing =
        inside ? culler.project<true>(first, count, packets) : culler.project<false>(first, count, packets);
    // Adding entries is all unforeseeable branches, so it waits until the meshlet's arithmetic has streamed through.
    for (const int i : culler.place(first, facing, packets)) {
      if (packets[i].crossing == 0) {
        add_whole_entries(job.draw, first + i, packets[i], job.region.columns, chunk);
      } else if (packets[i].large == 0) {
        add_small_entries(job, first + i, packets[i], chunk);
      } else {
        add_large_entries(job, first + i, packets[i], chunk);
      }
    }
  }
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
