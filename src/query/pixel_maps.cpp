#include "query/pixel_maps.hpp"

#include <cstring>
#include <memory>
#include <unordered_map>

namespace tessera {
namespace {

Rect enclosing(const Rect& a, const Rect& b) {
  const int x = std::min(a.x, b.x);
  const int y = std::min(a.y, b.y);
  return {x, y, std::max(a.x + a.width, b.x + b.width) - x, std::max(a.y + a.height, b.y + b.height) - y};
}

/// The first place after `x` that has another id, or `width`.
int run_end(const uint32_t* row, int x, int width) {
  constexpr int kAtOnce = 8;
  int end = x + 1;
  while (end + kAtOnce <= width && std::memcmp(row + end, row + end - 1, kAtOnce * sizeof *row) == 0) end += kAtOnce;
  while (end < width && row[end] == row[x]) ++end;
  return end;
}

/// One thread's way through tiles. A triangle shows in many rows, and is placed once for all of them.
class alignas(64) SurfaceReader {
 public:
  void read(const Inspection& inspection, const VisibleTile& tile, PixelMap<float>* depth,
            PixelMap<glm::vec3>* normals) {
    shown_.clear();
    slot_of_handle_.assign(tile.sets.size() * kHandlesPerSet, 0);
    view_ = nullptr;
    const Rect& area = tile.area;
    const size_t width = inspection.prepared().picture_size().x;
    tile.for_each_run([&](int x, int y, int count, int32_t handle) {
      const int column = x - area.x;
      glm::vec3* directions = normals != nullptr ? &normals->values[y * width + x] : nullptr;
      if (handle >= kHandlesPerSet) {
        const Shown& shown = shown_by(inspection, tile, handle);
        if (&shown.surface.view() != view_) aim(shown.surface.view(), area);
        read_run(inspection.runner().kernels(), shown, column, count, down_[y - area.y], directions);
      } else {
        std::fill_n(&depths_[column], count, 0.0F);
        if (directions != nullptr) std::fill_n(directions, count, glm::vec3(0));
      }
      if (depth != nullptr && column + count == area.width)
        std::copy_n(depths_.data(), area.width, &depth->values[y * width + area.x]);
    });
  }

 private:
  struct Shown {
    Visible fragment;
    Surface surface;
    PlacedTriangle placed;
  };

  const Shown& shown_by(const Inspection& inspection, const VisibleTile& tile, int32_t handle) {
    uint16_t& slot = slot_of_handle_[handle];
    if (slot == 0) {
      const Visible fragment = visible_of(tile.sets, handle);
      const bool same_draw = !shown_.empty() && shown_.back().fragment.draw == fragment.draw;
      const Surface surface = same_draw ? shown_.back().surface : inspection.surface(fragment.draw);
      shown_.push_back({fragment, surface, surface.place(fragment.primitive)});
      slot = static_cast<uint16_t>(shown_.size());
    }
    return shown_[slot - 1];
  }

  void aim(const View& view, const Rect& area) {
    view_ = &view;
    for (int x = 0; x < area.width; ++x) across_[x] = (area.x + x + 0.5 - view.lens.cx) / view.lens.fx;
    for (int y = 0; y < area.height; ++y) down_[y] = (area.y + y + 0.5 - view.lens.cy) / view.lens.fy;
  }

  void read_run(const Kernels& kernels, const Shown& shown, int column, int count, double down, glm::vec3* normals) {
    const Surface& surface = shown.surface;
    const bool perspective = surface.view().lens.perspective;
    if (normals == nullptr && surface.geometry().part->topology == Topology::triangles &&
        kernels.plane_depths(shown.placed, perspective, &across_[column], down, count, &depths_[column])) {
      return;
    }
    for (int i = 0; i < count; ++i) {
      const SurfacePoint point =
          surface.under(ray_at(perspective, {across_[column + i], down}), shown.fragment, shown.placed);
      depths_[column + i] = static_cast<float>(point.t);
      if (normals != nullptr) normals[i] = surface.normal(point);
    }
  }

  std::vector<Shown> shown_;
  std::vector<uint16_t> slot_of_handle_;  ///< From 1.
  const View* view_ = nullptr;
  std::array<double, kTileSide + kRaysAtOnce> across_{}, down_{};  ///< The rays of that view, by column and row.
  std::array<float, kTileSide + kRaysAtOnce> depths_{};            ///< Of the row at hand.
};

}  // namespace

VisibilityTarget id_target(const Inspection& inspection, DrawMask group, const Rect& area, PixelMap<uint32_t>& map) {
  return primitive_target(group, area, map, 0U, [&](const Visible& seen) { return inspection.part(seen.draw).id; });
}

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

std::vector<Region> regions_of(const PixelMap<uint32_t>& ids, const glm::ivec2& corner) {
  std::vector<Region> regions;
  std::unordered_map<uint32_t, size_t> index_of;
  for (int y = 0; y < ids.height; ++y) {
    const uint32_t* row = &ids.at(0, y);
    for (int x = 0, end = 0; x < ids.width; x = end) {
      const uint32_t id = row[x];
      end = run_end(row, x, ids.width);
      if (id == 0) continue;
      const Rect run{corner.x + x, corner.y + y, end - x, 1};
      const auto [entry, is_new] = index_of.try_emplace(id, regions.size());
      if (is_new) regions.push_back({.id = id, .box = run});
      Region& region = regions[entry->second];
      region.pixels += run.width;
      region.box = enclosing(region.box, run);
    }
  }
  std::ranges::sort(regions, {}, &Region::id);
  return regions;
}

}  // namespace tessera
