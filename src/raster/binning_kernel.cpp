#include "raster/binning.hpp"
#include "raster/projection.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

// The six planes around what a job can draw, one in each of the first lanes, in the mesh's space.
class Frustum {
 public:
  TESSERA_LANEWISE explicit Frustum(const BinJob& job) {
    const Viewport& viewport = job.viewport;
    const Rect& area = job.region.pixels;
    const float margin = stroke_reach(job.geometry) + 1;
    // A side is where f * position + room * w = 0, with w the view depth, or 1 if orthographic.
    Floats room = 0.0F;
    room = with_lane(room, 0, viewport.cx - static_cast<float>(area.x) + margin);
    room = with_lane(room, 1, static_cast<float>(area.x + area.width) + margin - viewport.cx);
    room = with_lane(room, 2, viewport.cy - static_cast<float>(area.y) + margin);
    room = with_lane(room, 3, static_cast<float>(area.y + area.height) + margin - viewport.cy);
    const Floats zero = 0.0F;
    const Vec3 normal{with_lane(with_lane(zero, 0, viewport.fx), 1, -viewport.fx),
                      with_lane(with_lane(zero, 2, viewport.fy), 3, -viewport.fy),
                      with_lane(with_lane(viewport.perspective ? room : zero, 4, 1), 5, -1)};
    Floats offset = with_lane(viewport.perspective ? zero : room, 4, -viewport.front_plane(job.geometry));
    offset = with_lane(offset, 5, viewport.back_plane(job.geometry));

    const glm::mat4x3& m = job.geometry.view_from_mesh;
    normal_ = {dot(normal, splat(m[0])), dot(normal, splat(m[1])), dot(normal, splat(m[2]))};
    // Vertices are rounded on their way to the screen, so a box has to be out by more than that.
    const Box& bounds = job.geometry.part->bounds;
    const glm::vec3 extent = glm::max(glm::abs(bounds.low), glm::abs(bounds.high));
    const glm::vec3 magnitude =
        glm::abs(m[0]) * extent.x + glm::abs(m[1]) * extent.y + glm::abs(m[2]) * extent.z + glm::abs(m[3]);
    const Floats rounding = dot({abs(normal.x), abs(normal.y), abs(normal.z)}, splat(magnitude)) * 2e-6F;
    offset_ = dot(normal, splat(m[3])) + offset + rounding;
  }

  TESSERA_LANEWISE bool excludes(const Box& box) const {
    const Vec3 low = normal_ * splat(box.low);
    const Vec3 high = normal_ * splat(box.high);
    return any(max(low.x, high.x) + max(low.y, high.y) + max(low.z, high.z) + offset_ < 0.0F);
  }

 private:
  static TESSERA_LANEWISE Floats with_lane(const Floats& values, int lane, float value) {
    return select(mask_of(1U << lane), Floats(value), values);
  }

  Vec3 normal_;
  Floats offset_;
};

// Gives `lanes` of `bounds` the extent of what is left of them after clipping, and returns those that have any.
HWY_NOINLINE LaneBits bound_clipped(const BinJob& job, uint32_t packet, LaneBits lanes, Boxes& bounds) {
  Primitives primitives;
  load_packet(job.geometry, packet, primitives);
  ProjectedPrimitives projected;
  project(primitives, job.geometry, job.viewport, projected);
  const float front = job.viewport.front_plane(job.geometry);
  lanes &= ~bits(max(max(projected.view_depth[0], projected.view_depth[1]), projected.view_depth[2]) < front);
  LaneBits kept = 0;
  Pieces pieces;
  for (; lanes != 0; lanes &= lanes - 1) {
    const int lane = first_lane(lanes);
    cut_into_pieces(corners_of(primitives, projected, lane), job.geometry, job.viewport, pieces);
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

// Returns the primitives that may cover something, and where.
TESSERA_LANEWISE LaneBits cull_packet(const BinJob& job, uint32_t packet, Boxes& pixels) {
  const Geometry& geometry = job.geometry;
  Primitives primitives;
  load_packet(geometry, packet, primitives);
  ProjectedPrimitives projected;
  project(primitives, geometry, job.viewport, projected);
  const bool solid = effective_fill(geometry) == Fill::solid;
  const Floats area = signed_area(projected.screen);
  LaneBits lanes = primitives.lanes & projected.unclipped() & (solid ? unculled(area, geometry) : kAllLanes);
  const LaneBits clipped = primitives.lanes & ~projected.unclipped();
  Boxes bounds = subpixel_bounds(projected.screen);
  if (HWY_UNLIKELY(clipped != 0)) {
    Boxes clipped_bounds = bounds;
    lanes |= bound_clipped(job, packet, clipped, clipped_bounds);
    bounds = clipped_bounds;
  }
  const int reach = solid ? 0 : static_cast<int>(stroke_reach(geometry) * kSubpixels) + 1;
  pixels = pixel_bounds(bounds, reach, job.samples, job.region.pixels);
  if (solid && job.samples == 1) lanes &= clipped | ~missing_their_pixel(projected.screen, area, pixels);
  return lanes & pixels.occupied();
}

// Adds one entry for each tile that any of `lanes` touches.
TESSERA_LANEWISE void add_entries(const BinJob& job, uint32_t packet, LaneBits lanes, const Boxes& pixels,
                                  BinChunk& chunk) {
  const TiledArea& region = job.region;
  const Boxes tiles{shift_right<kTileBits>(pixels.left) - region.first_column,
                    shift_right<kTileBits>(pixels.top) - region.first_row,
                    shift_right<kTileBits>(pixels.right) - region.first_column,
                    shift_right<kTileBits>(pixels.bottom) - region.first_row};
  const LaneBits in_one_tile = bits(equal(tiles.left, tiles.right) & equal(tiles.top, tiles.bottom));
  for (LaneBits waiting = lanes; waiting != 0;) {
    const int lane = first_lane(waiting);
    waiting &= waiting - 1;
    for (int row = tiles.top[lane]; row <= tiles.bottom[lane]; ++row) {
      for (int column = tiles.left[lane]; column <= tiles.right[lane]; ++column) {
        const LaneBits here =
            lanes & ~bits((tiles.left > column) | (tiles.right < column) | (tiles.top > row) | (tiles.bottom < row));
        if (first_lane(here) != lane) continue;  // An earlier lane has added this tile.
        chunk.add(job.draw, packet, here, row * region.columns + column);
        waiting &= ~(here & in_one_tile);
      }
    }
  }
}

}  // namespace

void bin_meshlets(const BinJob& job, BinChunk& chunk) {
  const MeshPart& part = *job.geometry.part;
  const Frustum frustum(job);
  if (frustum.excludes(part.bounds)) return;
  const Box* meshlet_bounds = &job.geometry.mesh->meshlet_bounds[part.first_meshlet];
  for (uint32_t meshlet = job.first_meshlet; meshlet < job.end_meshlet; ++meshlet) {
    if (part.packet_count > kPacketsPerMeshlet && frustum.excludes(meshlet_bounds[meshlet])) continue;
    // Adding entries is all unforeseeable branches, so it waits until the meshlet's arithmetic has streamed through.
    const uint32_t first = meshlet * kPacketsPerMeshlet;
    const uint32_t count = std::min(part.packet_count - first, kPacketsPerMeshlet);
    Boxes pixels[kPacketsPerMeshlet];
    LaneBits lanes[kPacketsPerMeshlet];
    for (uint32_t i = 0; i < count; ++i) lanes[i] = cull_packet(job, first + i, pixels[i]);
    for (uint32_t i = 0; i < count; ++i) {
      if (lanes[i] != 0) add_entries(job, first + i, lanes[i], pixels[i], chunk);
    }
  }
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
