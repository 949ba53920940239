#include "model/slips.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "base/text.hpp"
#include "model/rules.hpp"

namespace tessera {
namespace {

/// Whether R R^T = I and det R > 0. Calibration files round, some to three decimals.
bool is_rounded_rotation(const glm::dmat3& matrix) {
  constexpr double kTolerance = 0.005;
  const glm::dmat3 products = matrix * glm::transpose(matrix);
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      if (std::abs(products[i][j] - (i == j ? 1 : 0)) > kTolerance) return false;
    }
  }
  return glm::determinant(matrix) > 0;
}

}  // namespace

std::optional<Slip> slip_in_pose(const Camera& camera) {
  if (!camera.position) return std::nullopt;
  const glm::dvec3 forward = camera.target.value_or(glm::dvec3(0)) - *camera.position;
  if (!has_direction(forward)) {
    return Slip{"", std::string("the camera's position is its target") + (camera.target ? "" : ", the origin") +
                        ", so it looks in no direction; move one of them"};
  }
  constexpr double kLeastSine = 1e-9;
  const glm::dvec3 up = glm::normalize(camera.up);
  if (up != Camera{}.up && glm::length(glm::cross(up, glm::normalize(forward))) < kLeastSine) {
    return Slip{"up", "the camera looks along its up direction; give one that lies across the view"};
  }
  return std::nullopt;
}

std::optional<Slip> slip_in_planes(const Camera& camera) {
  if (camera.projection == Projection::perspective) {
    const Range& ahead = rule::kPerspectivePlane.written;
    if (camera.near && !ahead.contains(*camera.near)) {
      return Slip{"near", "a perspective camera's near must be above 0; without one, nothing in front is cut off"};
    }
    if (camera.far && !ahead.contains(*camera.far)) return Slip{"far", "a perspective camera's far must be above 0"};
  }
  if (!camera.near || !camera.far || *camera.near < *camera.far) return std::nullopt;
  return Slip{"near",
              "near (" + number_text(*camera.near) + ") must be less than far (" + number_text(*camera.far) + ")"};
}

std::optional<Slip> slip_in_extrinsics(const glm::dmat4& camera_from_world) {
  if (!is_affine(camera_from_world)) {
    return Slip{"", "the last row must be [0, 0, 0, 1]; the translation goes in the last column"};
  }
  if (is_rounded_rotation(glm::dmat3(camera_from_world))) return std::nullopt;
  return Slip{"", "extrinsics must be rigid: their top left 3x3 must be a rotation, with no scale, shear or mirroring"};
}

std::optional<Slip> slip_in_cone(const Light& light) {
  if (light.inner_angle <= light.outer_angle) return std::nullopt;
  return Slip{"inner_angle", "inner_angle (" + number_text(light.inner_angle) + ") may not exceed outer_angle (" +
                                 number_text(light.outer_angle) + ")"};
}

}  // namespace tessera
