// The rules that only a written scene must keep, where they span several numbers. Like the `written` ranges, they catch
// what is most likely a slip of the hand.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tessera/scene.hpp"

namespace tessera {

struct Slip {
  std::string_view key;  ///< The one to blame; empty for the whole.
  std::string message;
};

std::optional<Slip> slip_in_pose(const Camera& camera);
std::optional<Slip> slip_in_planes(const Camera& camera);
std::optional<Slip> slip_in_extrinsics(const glm::dmat4& camera_from_world);
std::optional<Slip> slip_in_cone(const Light& light);

/// Whether a vector is not zero, even as floats.
inline bool has_direction(const glm::dvec3& vector) { return glm::vec3(vector) != glm::vec3(0); }

}  // namespace tessera
