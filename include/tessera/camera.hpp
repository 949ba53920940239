// Where a picture is taken from. The members are named as the scene file's keys are.
#pragma once

#include <optional>
#include <string>

#include "tessera/animation.hpp"
#include "tessera/glm_layout.hpp"
#include "tessera/predicate.hpp"

namespace tessera {

enum class Projection { perspective, orthographic };

/// OpenCV's pinhole model, with pixel centres at whole numbers, for a picture of this size.
struct Intrinsics {
  double fx = 0, fy = 0, cx = 0, cy = 0;
  int width = 0, height = 0;
};

/// Angles are degrees.
struct Camera {
  /// Absent (and without `extrinsics`), the camera frames what is visible, from `view`.
  std::optional<glm::dvec3> position;
  /// Absent: the origin, or the middle of what is framed.
  std::optional<glm::dvec3> target;
  glm::dvec3 up{0, 1, 0};
  glm::dvec2 view{30, 20};  ///< Azimuth and elevation.
  /// Camera from world in OpenCV's conventions (+Z forward, +Y down), in place of the pose above. It must be rigid.
  std::optional<glm::dmat4> extrinsics;

  Projection projection = Projection::perspective;
  double fov = 45;
  /// Of the orthographic view. Absent: 2, or fitted if the camera frames the scene.
  std::optional<double> height;
  std::optional<double> near, far;
  std::optional<Intrinsics> intrinsics;  ///< In place of `fov`.

  std::string parent;  ///< The name of the object in whose space the pose is given; empty for the world.
  Tracks animate;
  std::string sector;  ///< The one that it stands in; empty for "main".
  Predicate frame;     ///< What a camera with no position frames. Empty takes all that is visible.
  /// The name of a camera in the file of the `parent`'s model, or with no parent, of the first model that has one. It
  /// takes the place of the pose and the lens.
  std::string model_camera;
};

}  // namespace tessera
