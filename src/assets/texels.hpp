// Turning an image's samples into texels.
#pragma once

#include "assets/texture_image.hpp"
#include "base/thread_pool.hpp"
#include "image/sample_grid.hpp"

namespace tessera {

/// For a `value` in 0..kTexelOne.
constexpr int16_t nearest_texel_value(float value) { return static_cast<int16_t>(static_cast<int>(2 * value + 1) / 2); }

/// Row `y` of `samples`, decoded from sRGB. Radiance is linear already, and only clamped.
void convert_color_row(const SampleGrid& samples, int y, Texel* out);
/// Row `y` of `samples`, only rescaled.
void convert_data_row(const SampleGrid& samples, int y, Texel* out);

/// How many texels are worth a task of their own.
inline constexpr int kTexelsPerTask = 32768;

/// Runs `work(y)` for each row of `grid`, in tasks that are large enough to be worth sharing.
template <typename Grid, typename Work>
void for_each_row(const Grid& grid, ThreadPool& threads, const Work& work) {
  threads.for_ranges(grid.height, 1 + kTexelsPerTask / grid.width, [&](size_t begin, size_t end) {
    for (size_t y = begin; y < end; ++y) work(static_cast<int>(y));
  });
}

/// A grid of texels inside a border: columns run from -1 to `width`, and rows from -1 to `height`.
struct BorderedGrid {
  Texel* corner;  ///< The border's first texel.
  int width, height;

  size_t size() const { return static_cast<size_t>(width + 2) * (height + 2); }
  Texel* row(int y) const { return corner + static_cast<size_t>(y + 1) * (width + 2) + 1; }

  /// Fills the border at both ends of each row with the texel from the row's other end.
  void wrap_columns() const;
  /// Fills all of the border from the opposite side.
  void wrap_around() const;
  /// Both rows include their borders.
  void copy_row(int from, int to) const;
};

}  // namespace tessera
