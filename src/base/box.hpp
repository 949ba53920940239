#pragma once

#include <glm/common.hpp>
#include <glm/vec3.hpp>
#include <limits>

namespace tessera {

/// An axis-aligned box, empty until something is added.
template <typename T>
struct BoxOf {
  using Point = glm::vec<3, T>;

  Point low{std::numeric_limits<T>::max()};
  Point high{std::numeric_limits<T>::lowest()};

  bool empty() const { return low.x > high.x; }
  Point center() const { return (low + high) * T{0.5}; }
  Point size() const { return high - low; }
  /// Bits 0, 1 and 2 of `index` choose the high x, y and z.
  Point corner(int index) const {
    return {(index & 1) != 0 ? high.x : low.x, (index & 2) != 0 ? high.y : low.y, (index & 4) != 0 ? high.z : low.z};
  }

  void add(const Point& point) { add(BoxOf{point, point}); }
  void add(const BoxOf& other) {
    low = glm::min(low, other.low);
    high = glm::max(high, other.high);
  }
};

using Box = BoxOf<float>;
using DoubleBox = BoxOf<double>;

}  // namespace tessera
