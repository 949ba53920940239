#include "plan/view.hpp"

#include <algorithm>
#include <cassert>
#include <glm/matrix.hpp>

#include "base/portable_math.hpp"

namespace tessera {
namespace {

constexpr double kDefaultOrthographicHeight = 2;

bool are_parallel(const glm::dvec3& a, const glm::dvec3& b) {
  return glm::length(glm::cross(direction_of(a), direction_of(b))) < 1e-9;
}

}  // namespace

glm::dvec3 direction_of(const glm::dvec3& vector) {
  assert(vector != glm::dvec3(0));
  const glm::dvec3 scaled = vector / std::max({std::abs(vector.x), std::abs(vector.y), std::abs(vector.z)});
  return scaled / glm::length(scaled);
}

glm::dvec3 toward_camera(const glm::dvec2& view) {
  const portable::SinCos azimuth = portable::sin_cos_degrees(view.x);
  const portable::SinCos elevation = portable::sin_cos_degrees(view.y);
  return {azimuth.sin * elevation.cos, elevation.sin, azimuth.cos * elevation.cos};
}

glm::dvec3 up_for_view(const glm::dvec3& up, const glm::dvec2& view) {
  return are_parallel(up, toward_camera(view)) ? toward_camera({view.x, view.y + 90}) : up;
}

glm::dmat3 camera_axes(const glm::dvec3& forward, const glm::dvec3& up) {
  const glm::dvec3 ahead = direction_of(forward);
  glm::dvec3 top = direction_of(up);
  if (are_parallel(ahead, top)) top = std::abs(ahead.y) > 0.5 ? glm::dvec3(0, 0, ahead.y) : glm::dvec3(0, 1, 0);
  const glm::dvec3 right = direction_of(glm::cross(ahead, top));
  return {right, glm::cross(ahead, right), ahead};
}

Lens lens_of(const Camera& camera, const glm::ivec2& picture_size) {
  const glm::dvec2 size = picture_size;
  Lens lens{.perspective = camera.projection == Projection::perspective, .cx = size.x / 2, .cy = size.y / 2};
  lens.near = camera.near.value_or(lens.near);
  lens.far = camera.far.value_or(lens.far);
  lens.has_both_planes = camera.near && camera.far;
  if (const std::optional<Intrinsics>& k = camera.intrinsics) {
    const glm::dvec2 scale = size / glm::dvec2(k->width, k->height);
    lens.fx = k->fx * scale.x;
    lens.fy = k->fy * scale.y;
    // OpenCV has pixel centres at whole numbers, and rescaling keeps the picture's corner in place.
    lens.cx = (k->cx + 0.5) * scale.x;
    lens.cy = (k->cy + 0.5) * scale.y;
  } else {
    const double height = lens.perspective ? 2 * portable::tan_degrees(camera.fov / 2)
                                           : camera.height.value_or(kDefaultOrthographicHeight);
    lens.fx = lens.fy = size.y / height;
  }
  return lens;
}

View view_of(const Camera& camera, const glm::ivec2& picture_size) {
  assert(camera.position || camera.extrinsics);
  View view{.lens = lens_of(camera, picture_size)};
  if (camera.extrinsics) {
    // A rounded rotation is used as it stands, so that points land where OpenCV puts them.
    view.view_from_world = glm::dmat3(*camera.extrinsics);
    view.world_from_view = glm::inverse(view.view_from_world);
    view.eye = -(view.world_from_view * glm::dvec3((*camera.extrinsics)[3]));
  } else {
    view.eye = *camera.position;
    view.world_from_view = camera_axes(camera.target.value_or(glm::dvec3(0)) - view.eye, camera.up);
    view.view_from_world = glm::transpose(view.world_from_view);
  }
  return view;
}

Lens lens_in(const Camera& camera, const Rect& viewport) {
  Lens lens = lens_of(camera, {viewport.width, viewport.height});
  lens.cx += viewport.x;
  lens.cy += viewport.y;
  return lens;
}

View view_in(const Camera& camera, const Rect& viewport) {
  View view = view_of(camera, {viewport.width, viewport.height});
  view.lens = lens_in(camera, viewport);
  return view;
}

View clipped(View view, const WorldPlane& plane) {
  const glm::dvec3 normal = direction_of(plane.normal);
  view.lens.clip_plane = glm::dvec4(normal * view.world_from_view, glm::dot(normal, view.eye - plane.point));
  return view;
}

// Reflecting the camera by Householder's I - 2 n n^T shows what reflecting the world would.
View mirrored(View view, const WorldPlane& plane) {
  const glm::dvec3 normal = direction_of(plane.normal);
  const glm::dmat3 reflection = glm::dmat3(1) - 2.0 * glm::outerProduct(normal, normal);
  view.eye = plane.point + reflection * (view.eye - plane.point);
  view.view_from_world = view.view_from_world * reflection;
  view.world_from_view = reflection * view.world_from_view;
  return clipped(view, plane);
}

}  // namespace tessera
