// What a visibility buffer holds (Burns and Hunt, "The Visibility Buffer", 2013): for each sample, a handle that names
// a triangle.
#pragma once

#include <cstdint>
#include <span>

#include "base/set_bits.hpp"
#include "raster/screen.hpp"

namespace tessera {

/// The last fragment drawn at a pixel.
struct Visible {
  static constexpr uint32_t kNothing = UINT32_MAX, kSky = UINT32_MAX - 1;

  uint32_t draw = kNothing;  ///< Into the pass's draws, or one of the two above.
  uint32_t primitive = 0;    ///< Into the mesh's primitives. In a trace, a sky or a background has its layer here.
  /// Of a wireframe, the edge from this corner to the next; of point fill, this corner. Otherwise 0.
  uint8_t corner = 0;
  bool back_face = false;

  bool is_a_draw() const { return draw < kSky; }
  bool operator==(const Visible&) const = default;
};

/// Handle 16 n + i is lane i of a tile's set n. They rise in the order of drawing, and set 0 has only these two.
inline constexpr int32_t kNoHandle = 0, kSkyHandle = 1;
inline constexpr int kHandlesPerSet = kPacketSize;

/// What the handles of one set of triangles stand for.
struct SourceSet {
  int32_t primitive[kHandlesPerSet], origin[kHandlesPerSet];
  uint32_t draw;
  uint32_t lanes;  ///< Those that hold a triangle.
};

inline Visible visible_of(std::span<const SourceSet> sets, int32_t handle) {
  if (handle < kHandlesPerSet) return {handle == kSkyHandle ? Visible::kSky : Visible::kNothing};
  const SourceSet& set = sets[handle / kHandlesPerSet];
  const int32_t made_from = set.origin[handle % kHandlesPerSet];
  return {set.draw, static_cast<uint32_t>(set.primitive[handle % kHandlesPerSet]),
          static_cast<uint8_t>(made_from & origin::kCornerMask), (made_from & origin::kBackFace) != 0};
}

/// The finished visibility buffer of a part of one tile, at the pixels' centres.
struct VisibleTile {
  Rect area;
  const int32_t* handles;    ///< From the top left of `area`, in rows that are kTileSide apart.
  const uint64_t* run_ends;  ///< For each row, a bit for each pixel that is the last of its handle's in a row.
  std::span<const SourceSet> sets;

  Visible at(int x, int y) const { return visible_of(sets, handles[(y - area.y) * kTileSide + (x - area.x)]); }

  /// Calls `visit(x, y, count, handle)` for each run of pixels in a row that share a handle.
  template <typename Visit>
  void for_each_run(const Visit& visit) const {
    static_assert(kTileSide == 64);
    for (int row = 0; row < area.height; ++row) {
      int first = 0;
      for (const int last : SetBits(run_ends[row])) {
        visit(area.x + first, area.y + row, last + 1 - first, handles[row * kTileSide + last]);
        first = last + 1;
      }
    }
  }
};

}  // namespace tessera
