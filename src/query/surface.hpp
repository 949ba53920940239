// Points on a draw's primitives, worked out again in double precision from the unsnapped corners.
#pragma once

#include <cstdint>

#include "plan/draw_list.hpp"
#include "raster/ray_plane.hpp"
#include "render/visible.hpp"
#include "tessera/query.hpp"

namespace tessera {

/// The ray through a place in the picture, in view space. Its direction has a z of 1, so its parameter is the depth.
Ray view_ray(const Lens& lens, const glm::dvec2& place);
inline Ray pixel_ray(const Lens& lens, const glm::ivec2& pixel) { return view_ray(lens, glm::dvec2(pixel) + 0.5); }

/// The corners of a primitive, transformed.
PlacedTriangle placed_corners(const Affine& transform, const Mesh& mesh, uint32_t primitive);

struct SurfacePoint {
  uint32_t draw = 0, primitive = 0;
  glm::dvec3 barycentric{1, 0, 0};
  bool back_face = false;
  Ray ray;       ///< The one that found it, in the draw's view space.
  double t = 0;  ///< Where on that ray it lies.

  glm::dvec3 in_view() const { return ray.origin + t * ray.direction; }
  double distance() const { return t * glm::length(ray.direction); }
};

class Surface {
 public:
  Surface(const PreparedScene& prepared, const DrawList& list, uint32_t draw);

  uint32_t draw() const { return draw_; }
  const Geometry& geometry() const { return *geometry_; }
  const View& view() const { return *view_; }
  const Affine& view_from_mesh() const { return view_from_mesh_; }

  /// Where the ray through a pixel's centre meets what the rasterizer found there.
  SurfacePoint under(const Ray& ray, const Visible& fragment, const PlacedTriangle& placed) const;
  SurfacePoint under(const glm::ivec2& pixel, const Visible& fragment) const {
    const PlacedTriangle placed = placed_corners(view_from_mesh_, *geometry_->mesh, fragment.primitive);
    return under(pixel_ray(view_->lens, pixel), fragment, placed);
  }

  /// In the world, of unit length, and reversed on a back face. Where the mesh has none, it faces the ray's origin.
  glm::dvec3 normal(const SurfacePoint& point) const;
  glm::dvec2 uv(const SurfacePoint& point) const;

 private:
  uint32_t draw_;
  const Geometry* geometry_;
  const View* view_;
  Pose pose_;
  Affine view_from_mesh_;
};

}  // namespace tessera
