#include <algorithm>
#include <cmath>
#include <utility>

#include "model/looping.hpp"
#include "model/rules.hpp"
#include "tessera/animation.hpp"
#include "tessera/error.hpp"

namespace tessera {
namespace {

/// One component of a track's values, as a curve through its keys.
class SmoothCurve {
 public:
  SmoothCurve(std::span<const Keyframe> keys, size_t component, bool loops)
      : keys_(keys), component_(component), loops_(loops) {}

  /// A cubic Hermite spline, at the share `u` of the way from `key` to the next.
  double at(size_t key, double u) const {
    const double from = value(key), to = value(key + 1), rise = to - from;
    const double out = slope(key) * span(key), in = slope(key + 1) * span(key);
    const double curve = from + u * (out + u * ((3 * rise - 2 * out - in) + u * (out + in - 2 * rise)));
    return std::clamp(curve, std::min(from, to), std::max(from, to));  // Only rounding can pass them.
  }

 private:
  double value(size_t key) const { return keys_[key].value[component_]; }
  double span(size_t key) const { return keys_[key + 1].time - keys_[key].time; }
  double secant(size_t key) const { return (value(key + 1) - value(key)) / span(key); }

  /// A weighted harmonic mean of the secants on either side, which keeps the curve between its keys (Fritsch and
  /// Butland, "A Method for Constructing Local Monotone Piecewise Cubic Interpolants", 1984). So an opacity stays in
  /// 0..1, and a pause stays still.
  double slope(size_t key) const {
    const size_t last = keys_.size() - 1;
    if (!loops_ && (key == 0 || key == last)) return 0;
    const size_t before = (key + last - 1) % last, after = key % last;
    const double left = secant(before), right = secant(after);
    if (!(left * right > 0)) return 0;
    const double left_weight = 2 * span(after) + span(before), right_weight = span(after) + 2 * span(before);
    return (left_weight + right_weight) / (left_weight / left + right_weight / right);
  }

  std::span<const Keyframe> keys_;
  size_t component_;
  bool loops_;
};

void check_keyframes(const std::vector<Keyframe>& keys) {
  if (keys.empty()) throw Error("a track needs at least one key");
  const auto usable = [](double number) { return is_usable(number); };
  for (size_t i = 0; i < keys.size(); ++i) {
    const auto refuse = [i](const char* problem) { throw Error("a track's key " + std::to_string(i) + problem); };
    if (!usable(keys[i].time) || !std::ranges::all_of(keys[i].value, usable)) refuse(" must be finite");
    if (keys[i].value.size() != keys[0].value.size()) refuse(" must have as many numbers as the first");
    if (i > 0 && !(keys[i].time - keys[i - 1].time >= kLeastPositive)) refuse(" must be later than the one before");
  }
}

}  // namespace

Track::Track(std::vector<Keyframe> keys, Interpolation interpolation, bool loop)
    : keys_(std::make_shared<const std::vector<Keyframe>>(std::move(keys))),
      interpolation_(interpolation),
      loop_(loop) {
  check_keyframes(*keys_);
}

std::vector<double> Track::at(double time, Interpolation interpolation) const {
  const std::span<const Keyframe> all = keys();
  if (all.empty()) return {};
  if (loop_) time = looped(time, all.front().time, all.back().time);
  if (!(time > all.front().time)) return all.front().value;
  if (time >= all.back().time) return all.back().value;

  const size_t key = std::ranges::upper_bound(all, time, {}, &Keyframe::time) - all.begin() - 1;
  std::vector<double> value = all[key].value;
  if (interpolation == Interpolation::step) return value;
  const double u = (time - all[key].time) / (all[key + 1].time - all[key].time);
  for (size_t i = 0; i < value.size(); ++i) {
    value[i] = interpolation == Interpolation::smooth ? SmoothCurve(all, i, loop_).at(key, u)
                                                      : value[i] + (all[key + 1].value[i] - value[i]) * u;
  }
  return value;
}

}  // namespace tessera
