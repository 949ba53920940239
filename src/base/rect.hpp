#pragma once

#include <algorithm>
#include <cmath>

#include "tessera/image.hpp"

namespace tessera {

inline bool is_empty(const Rect& rect) { return rect.width <= 0 || rect.height <= 0; }

inline bool contains(const Rect& rect, int x, int y) {
  return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

/// All zero if they have no pixel in common.
inline Rect intersection(const Rect& a, const Rect& b) {
  const int x = std::max(a.x, b.x);
  const int y = std::max(a.y, b.y);
  const Rect common{x, y, std::min(a.x + a.width, b.x + b.width) - x, std::min(a.y + a.height, b.y + b.height) - y};
  return is_empty(common) ? Rect{} : common;
}

/// The least rectangle that holds the pixels of both.
inline Rect enclosing(const Rect& a, const Rect& b) {
  if (is_empty(a)) return b;
  if (is_empty(b)) return a;
  const int x = std::min(a.x, b.x);
  const int y = std::min(a.y, b.y);
  return {x, y, std::max(a.x + a.width, b.x + b.width) - x, std::max(a.y + a.height, b.y + b.height) - y};
}

/// The pixels of `within` that a box touches, however far out its sides are. None is NaN.
inline Rect pixels_touched(double left, double top, double right, double bottom, const Rect& within) {
  const auto column = [&](double x) {
    return static_cast<int>(std::clamp<double>(x, within.x, within.x + within.width));
  };
  const auto row = [&](double y) {
    return static_cast<int>(std::clamp<double>(y, within.y, within.y + within.height));
  };
  const int x = column(std::floor(left));
  const int y = row(std::floor(top));
  return intersection({x, y, column(std::ceil(right)) - x, row(std::ceil(bottom)) - y}, within);
}

}  // namespace tessera
