#pragma once

#include <cmath>

namespace tessera {

/// The moment in `first`..`last` that `time` falls on if that stretch repeats for ever, both ways. `last` itself is the
/// next round's `first`.
inline double looped(double time, double first, double last) {
  if (time >= first && time < last) return time;
  if (!(last > first)) return first;
  const double past = std::fmod(time - first, last - first);
  return past < 0 ? last + past : first + past;
}

}  // namespace tessera
