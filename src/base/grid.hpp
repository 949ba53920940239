#pragma once

#include <algorithm>
#include <cassert>

#include "base/memory.hpp"
#include "base/thread_pool.hpp"

namespace tessera {

/// A value for each pixel, row by row from the top. They start as zero.
template <typename T>
class Grid {
 public:
  Grid() = default;
  Grid(int width, int height) : width_(width), height_(height), values_(static_cast<size_t>(width) * height) {}

  int width() const { return width_; }
  int height() const { return height_; }
  bool contains(int x, int y) const { return x >= 0 && x < width_ && y >= 0 && y < height_; }
  const T* data() const { return values_.data(); }

  T& at(int x, int y) { return values_[index(x, y)]; }
  const T& at(int x, int y) const { return values_[index(x, y)]; }
  /// Past its edge, the values at the edge.
  const T& nearest(int x, int y) const { return at(std::clamp(x, 0, width_ - 1), std::clamp(y, 0, height_ - 1)); }

 private:
  size_t index(int x, int y) const {
    assert(contains(x, y));
    return static_cast<size_t>(y) * width_ + x;
  }

  int width_ = 0, height_ = 0;
  Buffer<T> values_;
};

/// A grid of `value(x, y)`, which is called on all threads.
template <typename Value>
auto make_grid(int width, int height, ThreadPool& threads, const Value& value) {
  constexpr size_t kRowsPerTask = 16;
  Grid<decltype(value(0, 0))> grid(width, height);
  threads.for_ranges(height, kRowsPerTask, [&](size_t begin, size_t end) {
    for (auto y = static_cast<int>(begin); y < static_cast<int>(end); ++y) {
      for (int x = 0; x < width; ++x) grid.at(x, y) = value(x, y);
    }
  });
  return grid;
}

}  // namespace tessera
