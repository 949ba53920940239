// Depth and normal buffers, which hold what a pick would work out at each pixel.
#include <cmath>
#include <memory>

#include "query/pixel_maps.hpp"

namespace tessera {
namespace {

/// One thread's way through tiles. A triangle shows in many pixels, and is placed once for all of them.
class alignas(64) SurfaceReader {
 public:
  void read(const Inspection& inspection, const VisibleTile& tile, PixelMap<float>* depth,
            PixelMap<glm::vec3>* normals) {
    place_shown(inspection, tile);
    const Rect& area = tile.area;
    const Lens lens = surfaces_.empty() ? Lens() : surfaces_.front().view().lens;
    std::array<double, kTileSide> across{};
    for (int x = 0; x < area.width; ++x) across[x] = (area.x + x + 0.5 - lens.cx) / lens.fx;
    std::array<int32_t, kTileSide> padded{};
    std::array<float, kTileSide> spare{};
    for (int y = area.y; y < area.y + area.height; ++y) {
      const int32_t* handles = tile.handles + (y - area.y) * kTileSide;
      float* const row = depth != nullptr ? row_to_write(*depth, area.x, y, area.width) : spare.data();
      float* depths = row;
      if (area.width % kRaysAtOnce != 0) {
        std::copy_n(handles, area.width, padded.begin());
        handles = padded.data();
        depths = spare.data();
      }
      const RowOfRays rays{planes_.data(), handles,         across.data(), (y + 0.5 - lens.cy) / lens.fy,
                           area.width,     lens.perspective};
      if (normals != nullptr || !inspection.runner().kernels().plane_depths(rays, depths)) {
        read_one_by_one(tile, y, depths, normals != nullptr ? row_to_write(*normals, area.x, y, area.width) : nullptr);
      }
      if (depths != row) std::copy_n(depths, area.width, row);
    }
  }

 private:
  void place_shown(const Inspection& inspection, const VisibleTile& tile) {
    is_shown_.assign(tile.sets.size() * kHandlesPerSet, 0);
    tile.for_each_run(
        [marks = is_shown_.data()](int /*x*/, int /*y*/, int /*count*/, int32_t handle) { marks[handle] = 1; });
    surfaces_.clear();
    surface_of_set_.resize(tile.sets.size());
    placed_of_handle_.resize(is_shown_.size());
    planes_.assign(is_shown_.size(), &kNoTriangle);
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
      for (const int lane : SetBits(lanes)) {
        surface.place(source.primitive[lane], *next);
        planes_[set * kHandlesPerSet + lane] = is_plain ? next : &kDoubtfulTriangle;
        placed_of_handle_[set * kHandlesPerSet + lane] = next++;
      }
    }
  }

  /// All pixels of a row if `normals` are wanted, and otherwise those whose depth is NaN.
  void read_one_by_one(const VisibleTile& tile, int y, float* depths, glm::vec3* normals) const {
    for (int x = 0; x < tile.area.width; ++x) {
      const int32_t handle = tile.handles[(y - tile.area.y) * kTileSide + x];
      if (handle < kHandlesPerSet) {
        depths[x] = 0;
        if (normals != nullptr) normals[x] = glm::vec3(0);
      } else if (normals != nullptr || std::isnan(depths[x])) {
        const Surface& surface = surfaces_[surface_of_set_[handle / kHandlesPerSet]];
        const SurfacePoint point = surface.under(pixel_ray(surface.view().lens, {tile.area.x + x, y}),
                                                 visible_of(tile.sets, handle), *placed_of_handle_[handle]);
        depths[x] = static_cast<float>(point.t);
        if (normals != nullptr) normals[x] = surface.normal(point);
      }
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
  if (depth != nullptr) resize(*depth, size.x, size.y);
  if (normals != nullptr) resize(*normals, size.x, size.y);
  const auto readers = std::make_shared<std::vector<SurfaceReader>>(inspection.threads().size());
  return {kSpatialDraws, [&inspection, depth, normals, readers](const VisibleTile& tile, int worker) {
            (*readers)[worker].read(inspection, tile, depth, normals);
          }};
}

}  // namespace tessera
