#include "animate/clip_pose.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/portable_math.hpp"

namespace tessera {
namespace {

/// A channel at one moment.
class ChannelSample {
 public:
  ChannelSample(const Channel& channel, double time) : channel_(channel) {
    // Keys are floats. Searching with one lets frame k of 30 find the step that was keyed at k / 30.
    const std::vector<float>& times = *channel.times;
    const size_t next = std::ranges::upper_bound(times, static_cast<float>(time)) - times.begin();
    key_ = std::max<size_t>(next, 1) - 1;
    if (next == 0 || next == times.size() || channel.interpolation == KeyInterpolation::step) return;
    span_ = double{times[next]} - times[key_];
    u_ = std::clamp((time - times[key_]) / span_, 0.0, 1.0);
  }

  double component(size_t i) const {
    const double from = value(key_, i);
    if (u_ == 0) return from;
    const double rise = value(key_ + 1, i) - from;
    if (!is_cubic()) return from + rise * u_;
    const double out = span_ * number(3 * key_ + 2, i), in = span_ * number(3 * key_ + 3, i);
    return from + u_ * (out + u_ * ((3 * rise - 2 * out - in) + u_ * (out + in - 2 * rise)));
  }

  glm::dvec3 vector() const { return {component(0), component(1), component(2)}; }

  /// Of any length.
  glm::dquat rotation() const {
    if (u_ == 0 || is_cubic()) return {component(3), component(0), component(1), component(2)};
    // Spherical, the shorter way round.
    const glm::dquat from = unit_key(key_), to = unit_key(key_ + 1);
    const double dot = glm::dot(from, to), cosine = std::abs(dot), sign = dot < 0 ? -1 : 1;
    if (cosine > 1 - 1e-9) return from * (1 - u_) + to * (sign * u_);
    const double sine = std::sqrt(1 - cosine * cosine);
    const portable::SinCos part = portable::sin_cos_degrees(u_ * portable::atan2_degrees(sine, cosine));
    return from * (part.cos * sine - part.sin * cosine) + to * (sign * part.sin);
  }

 private:
  bool is_cubic() const { return channel_.interpolation == KeyInterpolation::cubic_spline; }
  double number(size_t row, size_t i) const { return (*channel_.values)[row * channel_.width + i]; }
  double value(size_t key, size_t i) const { return number(is_cubic() ? 3 * key + 1 : key, i); }
  glm::dquat unit_key(size_t key) const {
    return glm::normalize(glm::dquat(value(key, 3), value(key, 0), value(key, 1), value(key, 2)));
  }

  const Channel& channel_;
  size_t key_ = 0;
  double span_ = 0, u_ = 0;  ///< To the next key, and the share of that which has passed.
};

/// glTF forbids animating a node that has a matrix, but exporters do it.
NodeTransform taken_apart(const glm::dmat4& matrix) {
  NodeTransform transform{.translation = matrix[3]};
  glm::dmat3 axes(matrix);
  const double mirror = glm::determinant(axes) < 0 ? -1 : 1;
  for (int axis = 0; axis < 3; ++axis) {
    transform.scale[axis] = glm::length(axes[axis]) * (axis == 0 ? mirror : 1);
    axes[axis] = transform.scale[axis] != 0 ? axes[axis] / transform.scale[axis] : glm::dmat3(1)[axis];
  }
  transform.rotation = glm::quat_cast(axes);
  return transform;
}

}  // namespace

RigPose pose_at(const Rig& rig, const Clip& clip, double time) {
  RigPose pose{.morph_weights = rig.rest.morph_weights};
  std::vector<std::optional<NodeTransform>> moved(rig.nodes.size());
  for (const Channel& channel : clip.channels) {
    const ChannelSample sample(channel, time);
    if (channel.target == ChannelTarget::morph_weights) {
      std::vector<double>& weights = pose.morph_weights[channel.node];
      weights.resize(channel.width);
      for (size_t i = 0; i < weights.size(); ++i) weights[i] = sample.component(i);
      continue;
    }
    const RigNode& node = rig.nodes[channel.node];
    std::optional<NodeTransform>& transform = moved[channel.node];
    if (!transform) transform = node.matrix ? taken_apart(*node.matrix) : node.transform;
    if (channel.target == ChannelTarget::rotation) {
      transform->rotation = sample.rotation();
    } else {
      (channel.target == ChannelTarget::scale ? transform->scale : transform->translation) = sample.vector();
    }
  }

  std::vector<glm::dmat4> parent_from_node(rig.nodes.size());
  for (size_t i = 0; i < rig.nodes.size(); ++i) {
    const RigNode& node = rig.nodes[i];
    parent_from_node[i] = node.matrix && !moved[i] ? *node.matrix : matrix_of(moved[i].value_or(node.transform));
  }
  pose.model_from_node = chain_transforms(rig, std::move(parent_from_node));
  return pose;
}

}  // namespace tessera
