#include "raster/pieces.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <limits>

namespace tessera {
namespace {

// Past the guard band, so that rounding never puts a corner inside the one and outside the other.
constexpr double kClipBand = kGuardBand + 100;
// Front, back, and the four sides of the guard band. A lens may add one more.
constexpr int kFrustumPlanes = 6;

struct ViewCorner {
  glm::dvec3 view;
  const ScreenVertex* settled;  // Null unless the corner is inside.
};

// In double precision: rounding the far corners of a vast floor would lift or sink it under the camera.
ViewCorner in_view(const ProjectedCorner& corner, const glm::dmat4x3& view_from_mesh) {
  const glm::dvec3 at(corner.position);
  return {view_from_mesh[0] * at.x + view_from_mesh[1] * at.y + view_from_mesh[2] * at.z + view_from_mesh[3],
          corner.inside ? &corner.screen : nullptr};
}

// Shading works in single precision, so it can do nothing with a corner that doesn't.
bool fits_floats(const ViewCorner& corner) {
  const auto fits = [](double value) { return std::abs(value) <= std::numeric_limits<float>::max(); };
  return fits(corner.view.x) && fits(corner.view.y) && fits(corner.view.z);
}

// x and y are pixels from the middle of the picture, times w.
struct ClipVertex {
  double x, y, z;
  const ScreenVertex* settled;
};

class Clipper {
 public:
  Clipper(const Geometry& geometry, const Viewport& viewport)
      : viewport_(viewport), front_(viewport.front_plane(geometry)), back_(viewport.back_plane(geometry)) {}

  int plane_count() const { return kFrustumPlanes + (viewport_.clip_plane ? 1 : 0); }

  ClipVertex vertex(const ViewCorner& corner) const {
    const glm::dvec3& view = corner.view;
    const glm::dvec2 shift = axis_from_middle() * weight(view.z);
    return {view.x * viewport_.fx + shift.x, view.y * viewport_.fy + shift.y, view.z, corner.settled};
  }

  bool is_inside(const ClipVertex& v, int plane) const { return v.settled != nullptr || distance(v, plane) >= 0; }

  // Always from the inside outward, so that both triangles on an edge cut it at the same point.
  ClipVertex cut(const ClipVertex& in, const ClipVertex& out, int plane) const {
    const double before = std::max(distance(in, plane), 0.0);
    const double t = before / (before - distance(out, plane));
    const double z = plane == 0 ? front_ : plane == 1 ? back_ : std::clamp(in.z + t * (out.z - in.z), front_, back_);
    return {in.x + t * (out.x - in.x), in.y + t * (out.y - in.y), z, nullptr};
  }

  ScreenVertex project(const ClipVertex& v) const {
    if (v.settled != nullptr) return *v.settled;
    const auto subpixels = [&](double position) {
      return std::min(kClipBand, std::max(-kClipBand, position / weight(v.z))) * kSubpixels;
    };
    const glm::dvec2 exact(subpixels(v.x), subpixels(v.y));
    const glm::ivec2 snapped(glm::floor(exact + 0.5));
    return {{viewport_.middle.x + snapped.x, viewport_.middle.y + snapped.y},
            viewport_.window_z(v.z),
            exact - glm::dvec2(snapped)};
  }

 private:
  double weight(double z) const { return viewport_.perspective ? z : 1; }
  glm::dvec2 axis_from_middle() const {
    return {viewport_.cx - viewport_.middle.x / double{kSubpixels},
            viewport_.cy - viewport_.middle.y / double{kSubpixels}};
  }

  double above_clip_plane(const ClipVertex& v) const {
    const glm::dvec2 shift = axis_from_middle() * weight(v.z);
    return glm::dot(glm::dvec4(*viewport_.clip_plane),
                    glm::dvec4((v.x - shift.x) / viewport_.fx, (v.y - shift.y) / viewport_.fy, v.z, 1));
  }

  double distance(const ClipVertex& v, int plane) const {
    switch (plane) {
      case 0: return v.z - front_;
      case 1: return back_ - v.z;
      case 2: return kClipBand * weight(v.z) + v.x;
      case 3: return kClipBand * weight(v.z) - v.x;
      case 4: return kClipBand * weight(v.z) + v.y;
      case 5: return kClipBand * weight(v.z) - v.y;
      default: return above_clip_plane(v);
    }
  }

  const Viewport& viewport_;
  double front_, back_;
};

// A depth plane is evaluated from the first vertex. From one far out in the guard band, the rounding of its slopes
// would grow to a percent of the depth.
void start_nearest_to(Subpixel middle, Piece& piece) {
  const auto distance = [&](const ScreenVertex& v) {
    return std::abs(v.at.x - middle.x) + std::abs(v.at.y - middle.y);
  };
  std::ranges::rotate(piece.vertices, std::ranges::min_element(piece.vertices, {}, distance));
}

// Sutherland and Hodgman, "Reentrant Polygon Clipping" (1974), then a fan.
void add_clipped_triangle(const std::array<ViewCorner, 3>& corners, const Clipper& clipper, Pieces& pieces) {
  std::array<std::array<ClipVertex, Pieces::kMaxCorners>, 2> polygons;
  int count = 0;
  for (const ViewCorner& corner : corners) polygons[0][count++] = clipper.vertex(corner);
  for (int plane = 0; plane < clipper.plane_count(); ++plane) {
    const auto& polygon = polygons[plane % 2];
    auto& kept = polygons[(plane + 1) % 2];
    int kept_count = 0;
    for (int i = 0; i < count && kept_count + 2 <= Pieces::kMaxCorners; ++i) {
      const ClipVertex& from = polygon[i];
      const ClipVertex& to = polygon[i + 1 < count ? i + 1 : 0];
      const bool from_inside = clipper.is_inside(from, plane);
      if (from_inside) kept[kept_count++] = from;
      if (from_inside != clipper.is_inside(to, plane)) {
        kept[kept_count++] = from_inside ? clipper.cut(from, to, plane) : clipper.cut(to, from, plane);
      }
    }
    count = kept_count;
  }
  std::array<ScreenVertex, Pieces::kMaxCorners> fan;
  for (int i = 0; i < count; ++i) fan[i] = clipper.project(polygons[clipper.plane_count() % 2][i]);
  for (int i = 2; i < count; ++i) pieces.items[pieces.count++] = {{fan[0], fan[i - 1], fan[i]}};
}

// Draws the lines or points of one primitive.
class Stroker {
 public:
  Stroker(const Geometry& geometry, const Viewport& viewport, float slope, int32_t facing, Pieces& pieces)
      : clipper_(geometry, viewport),
        bias_(geometry.depth_bias, viewport),
        slope_(slope),
        facing_(facing),
        reach_(stroke_subpixels(geometry)),
        round_(has_round_points(geometry)),
        pieces_(pieces) {}

  // As OpenGL's aliased lines, a parallelogram whose ends are upright if it runs across, and level if it runs down.
  void add_line(const ViewCorner& start, const ViewCorner& end, int32_t corner) {
    ClipVertex a = clipper_.vertex(start);
    ClipVertex b = clipper_.vertex(end);
    for (int plane = 0; plane < clipper_.plane_count(); ++plane) {
      const bool a_inside = clipper_.is_inside(a, plane);
      const bool b_inside = clipper_.is_inside(b, plane);
      if (!a_inside && !b_inside) return;
      if (!a_inside) a = clipper_.cut(b, a, plane);
      if (!b_inside) b = clipper_.cut(a, b, plane);
    }
    const ScreenVertex from = clipper_.project(a);
    const ScreenVertex to = clipper_.project(b);
    const bool steep = std::abs(to.at.y - from.at.y) > std::abs(to.at.x - from.at.x);
    add_band(from, to, steep ? Subpixel{reach_, 0} : Subpixel{0, reach_}, corner | (steep ? origin::kSteep : 0));
  }

  void add_point(const ViewCorner& point, int32_t corner) {
    if (point.settled == nullptr) return;
    const Subpixel at = point.settled->at;
    const float z = point.settled->z;
    if (round_) return add_octagon(at, z, corner);
    add_band({{at.x - reach_, at.y}, z}, {{at.x + reach_, at.y}, z}, {0, reach_}, corner);
  }

 private:
  float biased(float z) const { return z * bias_.scale + (bias_.offset + bias_.per_slope * slope_); }

  void add_octagon(Subpixel at, float z, int32_t corner) {
    const int32_t r = reach_;
    const int32_t s = r * 53 / 128;  // r tan(22.5 degrees)
    const std::array<Subpixel, 8> rim{{{r, s}, {s, r}, {-s, r}, {-r, s}, {-r, -s}, {-s, -r}, {s, -r}, {r, -s}}};
    const auto vertex = [&](size_t i) { return ScreenVertex{{at.x + rim[i].x, at.y + rim[i].y}, biased(z)}; };
    for (size_t i = 2; i < rim.size(); ++i)
      pieces_.items[pieces_.count++] = {{vertex(0), vertex(i - 1), vertex(i)}, corner | facing_};
  }

  void add_band(const ScreenVertex& from, const ScreenVertex& to, Subpixel aside, int32_t source) {
    const auto moved = [&](const ScreenVertex& v, int side) {
      return ScreenVertex{{v.at.x + side * aside.x, v.at.y + side * aside.y}, biased(v.z)};
    };
    pieces_.items[pieces_.count++] = {{moved(from, -1), moved(from, 1), moved(to, -1)}, source | facing_};
    pieces_.items[pieces_.count++] = {{moved(to, -1), moved(from, 1), moved(to, 1)}, source | facing_};
  }

  Clipper clipper_;
  ZBias bias_;
  float slope_;
  int32_t facing_, reach_;
  bool round_;
  Pieces& pieces_;
};

// The edges or corners of a triangle, which face the way it does and take their depth bias from its slope.
void add_strokes(const std::array<ViewCorner, 3>& corners, const Geometry& geometry, const Viewport& viewport,
                 Pieces& pieces) {
  const glm::dvec3& first = corners[0].view;
  const glm::dvec3 normal = glm::cross(corners[1].view - first, corners[2].view - first);
  const double turning = viewport.perspective ? glm::dot(normal, first) : normal.z;  // Positive is clockwise.
  const bool back = turning != 0 && (turning > 0) != geometry.clockwise_front;
  if (geometry.cull == (back ? Cull::back : Cull::front)) return;

  const double rise = std::max(std::abs(normal.x) / viewport.fx, std::abs(normal.y) / viewport.fy);
  const double slope = turning == 0 ? 0 : std::min(1e30, rise / std::abs(turning));
  Stroker stroker(geometry, viewport, static_cast<float>(slope), back ? origin::kBackFace : 0, pieces);
  for (int corner = 0; corner < 3; ++corner) {
    if (geometry.fill == Fill::point) {
      stroker.add_point(corners[corner], corner);
    } else {
      stroker.add_line(corners[corner], corners[(corner + 1) % 3], corner);
    }
  }
}

}  // namespace

void cut_into_pieces(const std::array<ProjectedCorner, 3>& projected, const Geometry& geometry,
                     const Viewport& viewport, Pieces& pieces) {
  pieces.count = 0;
  const glm::dmat4x3 view_from_mesh(geometry.view_from_mesh);
  const std::array corners{in_view(projected[0], view_from_mesh), in_view(projected[1], view_from_mesh),
                           in_view(projected[2], view_from_mesh)};
  if (!std::ranges::all_of(corners, fits_floats)) return;
  const Fill fill = effective_fill(geometry);
  if (fill == Fill::solid) {
    add_clipped_triangle(corners, Clipper(geometry, viewport), pieces);
    if (std::ranges::all_of(projected, &ProjectedCorner::inside)) return;  // It must stay as the kernels would draw it.
    for (int i = 0; i < pieces.count; ++i) start_nearest_to(viewport.middle, pieces.items[i]);
  } else if (geometry.part->topology == Topology::triangles) {
    add_strokes(corners, geometry, viewport, pieces);
  } else if (fill == Fill::wireframe) {
    Stroker(geometry, viewport, 0, 0, pieces).add_line(corners[0], corners[1], 0);
  } else {
    Stroker stroker(geometry, viewport, 0, 0, pieces);
    stroker.add_point(corners[0], 0);
    if (geometry.part->topology == Topology::lines) stroker.add_point(corners[1], 1);
  }
}

}  // namespace tessera
