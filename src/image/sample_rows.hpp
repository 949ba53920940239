// A decoded image, read a row at a time. A JPEG stays in its luma and chroma planes, which take under half the memory
// of its pixels, and each row becomes RGBA on whichever thread wants it, while it is in cache.
#pragma once

#include <array>
#include <functional>
#include <utility>

#include "image/sample_grid.hpp"

namespace tessera {

class SampleRows {
 public:
  /// Writes row `y` as 8-bit RGBA. Several threads may call it at once, and it never throws.
  using MakeRow = std::function<void(int y, uint8_t* out)>;
  using Scratch = std::array<uint8_t, kMaxImageSide * sizeof(Rgba8)>;

  SampleRows() = default;
  explicit SampleRows(SampleGrid grid) : grid_(std::move(grid)) {}
  SampleRows(int width, int height, MakeRow make_row)
      : grid_{.width = width, .height = height}, make_row_(std::move(make_row)) {}

  int width() const { return grid_.width; }
  int height() const { return grid_.height; }
  SampleType type() const { return grid_.type; }

  /// Row `y` as a grid of its own, which lasts while this and `scratch` do.
  SampleGrid row(int y, Scratch& scratch) const;
  /// All rows at once.
  SampleGrid grid() const;

 private:
  SampleGrid grid_;  ///< Without samples if there is a `make_row_`.
  MakeRow make_row_;
};

}  // namespace tessera
