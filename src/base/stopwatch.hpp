#pragma once

#include <chrono>
#include <utility>

namespace tessera {

class Stopwatch {
 public:
  /// The wall-clock time since the last lap, or since it was made.
  double lap_ms() {
    const auto before = std::exchange(start_, std::chrono::steady_clock::now());
    return std::chrono::duration<double, std::milli>(start_ - before).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace tessera
