// What the rasterizer is given. View space has +X right, +Y down and +Z forward, so z is the view depth.
#pragma once

#include <glm/mat4x3.hpp>
#include <glm/vec4.hpp>
#include <limits>
#include <optional>

#include "assets/mesh.hpp"
#include "tessera/raster_state.hpp"

namespace tessera {

/// Takes view space to pixels, whose centres are at halves: x goes to cx + fx x / z, or to cx + fx x if orthographic.
struct Lens {
  bool perspective = true;
  double fx = 1, fy = 1, cx = 0, cy = 0;  ///< fx and fy are positive.
  double near = 0;                        ///< 0 cuts off nothing in front of the camera.
  double far = std::numeric_limits<double>::infinity();
  /// Whether the scene gave both planes, which decides the unit of a depth bias.
  bool has_both_planes = false;
  /// In view space. Only points with dot(clip_plane, (x, y, z, 1)) >= 0 are drawn, as beyond a portal or a mirror.
  std::optional<glm::dvec4> clip_plane;

  bool is_in_front(const glm::dvec3& point) const { return !perspective || point.z > 0; }
  /// The pixel that shows a point in front.
  glm::dvec2 project(const glm::dvec3& point) const {
    const double w = perspective ? point.z : 1;
    return {cx + fx * point.x / w, cy + fy * point.y / w};
  }
};

/// One part of a mesh, placed in view space, with every default of its state settled.
struct Geometry {
  const Mesh* mesh = nullptr;
  const MeshPart* part = nullptr;
  glm::mat4x3 view_from_mesh{1};  ///< For positions relative to the mesh's origin.
  Cull cull = Cull::back;
  /// Whether front faces run clockwise in the picture. A transform that mirrors has already flipped it.
  bool clockwise_front = false;
  Fill fill = Fill::solid;
  bool depth_clamp = false;
  bool round_points = false;
  float line_width = 1, point_size = 1;  ///< Above 0, up to kMaxStrokeSize.
  DepthBias depth_bias;
  /// Only a user's shader asks where in the world it is. An object that follows the camera is `carried_by` that.
  glm::vec3 carried_by{0};
  const glm::dmat4x3* world_from_object = nullptr;
};

}  // namespace tessera
