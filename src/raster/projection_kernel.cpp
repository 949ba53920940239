#include "raster/projection.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

HWY_NOINLINE void project_again(const Primitives& primitives, int part, const Geometry& geometry,
                                const Viewport& viewport, ProjectedPrimitives& out) {
  Projector(geometry, viewport).project(primitives, part, out);
}

HWY_NOINLINE std::array<ProjectedCorner, 3> corners_of(const Primitives& primitives, int part,
                                                       const ProjectedPrimitives& projected, int lane) {
  const ScreenTriangles& t = projected.screen;
  const int at = part * kLanes + lane;
  std::array<ProjectedCorner, 3> corners;
  for (int k = 0; k < 3; ++k) {
    corners[k] = {{primitives.row(k, 0)[at], primitives.row(k, 1)[at], primitives.row(k, 2)[at]},
                  (bits(projected.inside[k]) >> lane & 1) != 0,
                  {{t.x[k][lane], t.y[k][lane]}, t.z[k][lane], {t.lost_x[k][lane], t.lost_y[k][lane]}}};
  }
  return corners;
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
