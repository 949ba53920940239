// A camera with everything settled. View space has +X right, +Y down and +Z forward.
#pragma once

#include <glm/mat3x3.hpp>

#include "plan/affine.hpp"
#include "plan/poses.hpp"
#include "raster/geometry.hpp"
#include "tessera/camera.hpp"

namespace tessera {

/// The default one takes a sprite's pixels to themselves.
struct View {
  glm::dvec3 eye{0};
  glm::dmat3 view_from_world{1};  ///< For positions relative to `eye`.
  glm::dmat3 world_from_view{1};
  Lens lens{.perspective = false};

  /// Whether it shows the world as a mirror does, in which triangles wind the other way.
  bool is_mirrored() const {
    return glm::dot(glm::cross(view_from_world[0], view_from_world[1]), view_from_world[2]) < 0;
  }
  glm::dvec3 to_view(const glm::dvec3& point) const { return view_from_world * (point - eye); }
  glm::dvec3 to_world(const glm::dvec3& point) const { return eye + world_from_view * point; }
};

/// Unit length, however short or long `vector` is. It is not zero.
glm::dvec3 direction_of(const glm::dvec3& vector);

/// The unit vector toward a camera at this azimuth and elevation.
glm::dvec3 toward_camera(const glm::dvec2& view);
/// `up`, unless a camera at `view` looks straight along it; then the one that nearby views tend to.
glm::dvec3 up_for_view(const glm::dvec3& up, const glm::dvec2& view);

/// The columns are right, down and forward. Looking straight down has -Z at the top, and straight up +Z.
glm::dmat3 camera_axes(const glm::dvec3& forward, const glm::dvec3& up);

Lens lens_of(const Camera& camera, const glm::ivec2& picture_size);

/// `camera` has passed its checks, and has a position or extrinsics.
View view_of(const Camera& camera, const glm::ivec2& picture_size);

/// The same two for a camera that fills only a part of the picture.
Lens lens_in(const Camera& camera, const Rect& viewport);
View view_in(const Camera& camera, const Rect& viewport);

/// A plane in the world. Its front is the side that `normal` points to.
struct WorldPlane {
  glm::dvec3 point{0};
  glm::dvec3 normal{0, 1, 0};  ///< Not zero.
};

/// `view` with all that lies behind `plane` cut away.
View clipped(View view, const WorldPlane& plane);
/// What `view` sees in a mirror: each pixel shows what its ray meets once it has been reflected in `plane`.
View mirrored(View view, const WorldPlane& plane);

/// A mesh placed in the world, but with `eye` as the origin. Subtracting the eye first, in double precision, is what
/// lets far coordinates keep their detail.
inline Affine around_eye(const glm::dvec3& eye, const Pose& pose, const Mesh& mesh) {
  Affine placed = pose.world_from_object;
  placed[3] = (placed[3] + eye * (pose.camera_followers - 1.0)) + transform_vector(placed, mesh.origin);
  return placed;
}

inline Affine view_from_mesh(const View& view, const Pose& pose, const Mesh& mesh) {
  const Affine placed = around_eye(view.eye, pose, mesh);
  const glm::dmat3& turn = view.view_from_world;
  return {turn * placed[0], turn * placed[1], turn * placed[2], turn * placed[3]};
}

}  // namespace tessera
