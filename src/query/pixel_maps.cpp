#include "query/pixel_maps.hpp"

#include <cstring>
#include <memory>
#include <unordered_map>

namespace tessera {
namespace {

/// The first place after `x` that has another id, or `width`.
int run_end(const uint32_t* row, int x, int width) {
  constexpr int kAtOnce = 8;
  int end = x + 1;
  while (end + kAtOnce <= width && std::memcmp(row + end, row + end - 1, kAtOnce * sizeof *row) == 0) end += kAtOnce;
  while (end < width && row[end] == row[x]) ++end;
  return end;
}

/// Where a tile's row goes. A map's rows lie too far apart for the processor to foresee, so this fetches a later one.
template <typename T>
T* row_to_write(PixelMap<T>& map, int x, int y, int count) {
  constexpr int kRowsAhead = 8, kPerCacheLine = 64 / sizeof(T);
  const auto at = [&](int row) { return &map.values[static_cast<size_t>(row) * map.width + x]; };
  const T* const ahead = at(std::min(y + kRowsAhead, map.height - 1));
  for (int i = 0; i < count; i += kPerCacheLine) __builtin_prefetch(ahead + i, 1);
  return at(y);
}

/// All triangles of a set have one id, so this need not find where their runs end. `corner` is the tile's, in `map`.
void read_ids(const Inspection& inspection, const VisibleTile& tile, const glm::ivec2& corner,
              PixelMap<uint32_t>& map) {
  const auto write_rows = [&](const auto& id_of) {
    const int width = tile.area.width;
    for (int y = 0; y < tile.area.height; ++y) {
      const int32_t* const handles = tile.handles + y * kTileSide;
      std::transform(handles, handles + width, row_to_write(map, corner.x, corner.y + y, width), id_of);
    }
  };
  std::vector<uint32_t> id_of_set = {0};
  id_of_set.reserve(tile.sets.size());
  for (size_t set = 1; set < tile.sets.size(); ++set) id_of_set.push_back(inspection.part(tile.sets[set].draw).id);
  const uint32_t last = id_of_set.back();
  // Many tiles hold only one object, and a choice becomes vector code where a lookup does not.
  if (std::all_of(id_of_set.begin() + 1, id_of_set.end(), [&](uint32_t id) { return id == last; })) {
    write_rows([last](int32_t handle) { return handle < kHandlesPerSet ? 0 : last; });
  } else {
    write_rows([&](uint32_t handle) { return id_of_set[handle / kHandlesPerSet]; });
  }
}

/// One thread's way through tiles. A triangle shows in many rows, and is placed once for all of them.
class alignas(64) SurfaceReader {
 public:
  void read(const Inspection& inspection, const VisibleTile& tile, PixelMap<float>* depth,
            PixelMap<glm::vec3>* normals) {
    shown_.clear();
    surfaces_.clear();
    slot_of_handle_.assign(tile.sets.size() * kHandlesPerSet, 0);
    view_ = nullptr;
    const Rect& area = tile.area;
    const size_t width = inspection.prepared().picture_size().x;
    tile.for_each_run([&](int x, int y, int count, int32_t handle) {
      const int column = x - area.x;
      glm::vec3* directions = normals != nullptr ? &normals->values[y * width + x] : nullptr;
      if (handle >= kHandlesPerSet) {
        const Shown& shown = shown_by(inspection, tile, handle);
        if (const View& view = surfaces_[shown.surface].view(); &view != view_) aim(view, area);
        read_run(inspection.runner().kernels(), shown, column, count, down_[y - area.y], directions);
      } else {
        std::fill_n(&depths_[column], count, 0.0F);
        if (directions != nullptr) std::fill_n(directions, count, glm::vec3(0));
      }
      if (depth != nullptr && column + count == area.width)
        std::copy_n(depths_.data(), area.width, row_to_write(*depth, area.x, y, area.width));
    });
  }

 private:
  struct Shown {
    Visible fragment;
    uint32_t surface;  ///< Into `surfaces_`.
    PlacedTriangle placed;
  };

  const Shown& shown_by(const Inspection& inspection, const VisibleTile& tile, int32_t handle) {
    uint16_t& slot = slot_of_handle_[handle];
    if (slot == 0) {
      const Visible fragment = visible_of(tile.sets, handle);
      if (surfaces_.empty() || surfaces_.back().draw() != fragment.draw)
        surfaces_.push_back(inspection.surface(fragment.draw));
      shown_.push_back(
          {fragment, static_cast<uint32_t>(surfaces_.size() - 1), surfaces_.back().place(fragment.primitive)});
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
    const Surface& surface = surfaces_[shown.surface];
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
  std::vector<Surface> surfaces_;
  std::vector<uint16_t> slot_of_handle_;  ///< From 1.
  const View* view_ = nullptr;
  std::array<double, kTileSide + kRaysAtOnce> across_{}, down_{};  ///< The rays of that view, by column and row.
  std::array<float, kTileSide + kRaysAtOnce> depths_{};            ///< Of the row at hand.
};

}  // namespace

VisibilityTarget id_target(const Inspection& inspection, DrawMask group, const Rect& area, PixelMap<uint32_t>& map) {
  resize(map, area.width, area.height);
  return {group, [&inspection, &map, area](const VisibleTile& tile, int /*worker*/) {
            read_ids(inspection, tile, {tile.area.x - area.x, tile.area.y - area.y}, map);
          }};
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

Rect enclosing(const Rect& a, const Rect& b) {
  const int x = std::min(a.x, b.x);
  const int y = std::min(a.y, b.y);
  return {x, y, std::max(a.x + a.width, b.x + b.width) - x, std::max(a.y + a.height, b.y + b.height) - y};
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
