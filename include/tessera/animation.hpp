// How things change with a scene's time. docs/animation.md has the formulas.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace tessera {

enum class Interpolation { linear, step, smooth };

struct Keyframe {
  double time = 0;  ///< Seconds.
  /// A number, a vector's components, a colour in linear light, or 0 or 1 for a boolean.
  std::vector<double> value;
};

/// A value for every moment. It cannot be changed, so copies share their keys.
class Track {
 public:
  /// Only for a place that is about to be assigned to: it has no value.
  Track() = default;
  /// Throws Error unless there is a key, the times rise, and the values are finite and of one size.
  explicit Track(std::vector<Keyframe> keys, Interpolation interpolation = Interpolation::linear, bool loop = false);
  explicit Track(std::initializer_list<Keyframe> keys, Interpolation interpolation = Interpolation::linear,
                 bool loop = false)
      : Track(std::vector(keys), interpolation, loop) {}

  std::span<const Keyframe> keys() const { return keys_ ? *keys_ : std::span<const Keyframe>(); }
  Interpolation interpolation() const { return interpolation_; }
  bool loops() const { return loop_; }

  std::vector<double> at(double time) const { return at(time, interpolation_); }
  std::vector<double> at(double time, Interpolation interpolation) const;

 private:
  std::shared_ptr<const std::vector<Keyframe>> keys_;
  Interpolation interpolation_ = Interpolation::linear;
  bool loop_ = false;
};

/// By the scene file's name for what each one sets, such as "position".
using Tracks = std::map<std::string, Track>;

/// Which of its model's clips an object plays, and how. The clip's own time is `offset + speed * time`.
struct Playback {
  std::string name;  ///< Empty chooses by `index`.
  int index = 0;
  double speed = 1, offset = 0;
  bool loop = true;
};

struct Mesh;

struct ClipSummary {
  std::string name;     ///< Empty if it has none.
  double duration = 0;  ///< The time of its last key, in seconds.
};

/// The animations of the model that `mesh` was made from, in the file's order.
std::vector<ClipSummary> clips_of(const Mesh& mesh);

}  // namespace tessera
