// Depth and normal buffers, which hold what a pick would work out at each pixel.
#include <cmath>
#include <memory>

#include "query/pixel_maps.hpp"

namespace tessera {
namespace {

/// It has no area, so no depth on it is believable.
const PlacedTriangle kDoubtfulTriangle{};

/// Writes the triangles in some `lanes` of a set, one after another.
void place_set(const Kernels& kernels, const Surface& surface, const SourceSet& set, uint32_t lanes,
               PlacedTriangle* out) {
  const Mesh& mesh = *surface.geometry().mesh;
  if (mesh.grid || mesh.shared) {
    for (const int lane : SetBits(lanes)) *out++ = placed_corners(surface.view_from_mesh(), mesh, set.primitive[lane]);
  } else {
    kernels.place_triangles({mesh, *surface.geometry().part, surface.view_from_mesh(), set.primitive, lanes}, out);
  }
}

/// One thread's way through tiles. A triangle shows in many pixels, and is placed once for all of them.
class alignas(64) SurfaceReader {
 public:
  void read(const Inspection& inspection, const VisibleTile& tile, PixelMap<float>* depth,
            PixelMap<glm::vec3>* normals) {
    if (tile.sets.size() <= 1) return;
    place_shown(inspection, tile);
    if (surfaces_.empty()) return;
    const Rect& area = tile.area;
    const bool is_in_vectors = normals == nullptr && area.width >= kRaysAtOnce;
    const int done = is_in_vectors ? area.width / kRaysAtOnce * kRaysAtOnce : 0;
    const uint64_t doubtful_rows = is_in_vectors ? read_in_vectors(inspection, tile, done, *depth) : 0;
    std::array<float, kTileSide> unwanted{};
    for (int row = 0; row < area.height; ++row) {
      if (done == area.width && (doubtful_rows >> row & 1) == 0) continue;
      const int y = area.y + row;
      float* const depths = depth != nullptr ? row_to_write(*depth, area.x, y, area.width) : unwanted.data();
      read_one_by_one(tile, y, done, depths,
                      normals != nullptr ? row_to_write(*normals, area.x, y, area.width) : nullptr);
    }
  }

 private:
  void place_shown(const Inspection& inspection, const VisibleTile& tile) {
    surfaces_.clear();
    is_shown_.assign(tile.sets.size() * kHandlesPerSet, 0);
    tile.for_each_run(
        [marks = is_shown_.data()](int /*x*/, int /*y*/, int /*count*/, int32_t handle) { marks[handle] = 1; });
    surface_of_set_.resize(tile.sets.size());
    placed_of_handle_.resize(is_shown_.size());
    planes_.assign(is_shown_.size(), &kDoubtfulTriangle);
    PlacedTriangle* next = placed_.get();
    for (size_t set = 1; set < tile.sets.size(); ++set) {
      uint32_t lanes = 0;
      for (int lane = 0; lane < kHandlesPerSet; ++lane)
        lanes |= uint32_t{is_shown_[set * kHandlesPerSet + lane]} << lane;
      if (lanes == 0) continue;
      const SourceSet& source = tile.sets[set];
      if (surfaces_.empty() || surfaces_.back().draw() != source.draw)
        surfaces_.push_back(inspection.surface(source.draw));
      const Surface& surface = surfaces_.back();
      surface_of_set_[set] = surfaces_.size() - 1;
      // The vector code knows only triangles, and one view.
      const bool is_plain =
          surface.geometry().part->topology == Topology::triangles && &surface.view() == &surfaces_.front().view();
      place_set(inspection.runner().kernels(), surface, source, lanes, next);
      for (const int lane : SetBits(lanes)) {
        if (is_plain) planes_[set * kHandlesPerSet + lane] = next;
        placed_of_handle_[set * kHandlesPerSet + lane] = next++;
      }
    }
  }

  /// The first `width` columns. Returns a bit for each row in which it has left a NaN.
  uint64_t read_in_vectors(const Inspection& inspection, const VisibleTile& tile, int width,
                           PixelMap<float>& depth) const {
    const Lens& lens = surfaces_.front().view().lens;
    std::array<double, kTileSide> across{}, down{};
    for (int i = 0; i < kTileSide; ++i) {
      across[i] = (tile.area.x + i + 0.5 - lens.cx) / lens.fx;
      down[i] = (tile.area.y + i + 0.5 - lens.cy) / lens.fy;
    }
    const TileOfRays rays{tile.handles, tile.run_ends, kHandlesPerSet,   planes_.data(),  across.data(),
                          down.data(),  width,         tile.area.height, lens.perspective};
    return inspection.runner().kernels().plane_depths(rays, row_to_write(depth, tile.area.x, tile.area.y, width),
                                                      depth.width);
  }

  /// The pixels of a row that show something. Of the first `done`, only those whose depth is NaN.
  void read_one_by_one(const VisibleTile& tile, int y, int done, float* depths, glm::vec3* normals) const {
    for (int x = 0; x < tile.area.width; ++x) {
      const int32_t handle = tile.handles[(y - tile.area.y) * kTileSide + x];
      if (handle < kHandlesPerSet || (x < done && !std::isnan(depths[x]))) continue;
      const Surface& surface = surfaces_[surface_of_set_[handle / kHandlesPerSet]];
      const SurfacePoint point = surface.under(pixel_ray(surface.view().lens, {tile.area.x + x, y}),
                                               visible_of(tile.sets, handle), *placed_of_handle_[handle]);
      depths[x] = static_cast<float>(point.t);
      if (normals != nullptr) normals[x] = surface.normal(point);
    }
  }

  std::vector<Surface> surfaces_;
  std::vector<size_t> surface_of_set_;
  std::unique_ptr<PlacedTriangle[]> placed_ =
      std::make_unique_for_overwrite<PlacedTriangle[]>(size_t{kTileSide} * kTileSide);
  // By handle.
  std::vector<uint8_t> is_shown_;
  std::vector<const PlacedTriangle*> placed_of_handle_, planes_;
};

}  // namespace

VisibilityTarget surface_target(const Inspection& inspection, PixelMap<float>* depth, PixelMap<glm::vec3>* normals) {
  assert(depth != nullptr || normals != nullptr);
  const glm::ivec2 size = inspection.prepared().picture_size();
  if (depth != nullptr) resize_and_clear(*depth, size.x, size.y, inspection.threads());
  if (normals != nullptr) resize_and_clear(*normals, size.x, size.y, inspection.threads());
  const auto readers = std::make_shared<std::vector<SurfaceReader>>(inspection.threads().size());
  return {kSpatialDraws, [&inspection, depth, normals, readers](const VisibleTile& tile, int worker) {
            (*readers)[worker].read(inspection, tile, depth, normals);
          }};
}

}  // namespace tessera
