#include "plan/framing.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace tessera {
namespace {

/// The share of the picture's width or height that the subject takes.
constexpr double kFramedShare = 0.9;
/// The least gap between the near plane and the subject, as a share of the subject's size.
constexpr double kClearance = 0.05;
/// A subject smaller than this, relative to its distance from the origin, is a point as far as doubles can tell.
constexpr double kLeastRelativeSize = 0x1p-40;
constexpr double kLeastSize = 1e-25;
/// Centring stops once this share of the size is left to spare.
constexpr double kCenteringTolerance = 1e-3;
constexpr int kMostCenteringSteps = 6;

/// The reach along a direction and against it.
struct Extent {
  double along = 0, against = 0;

  double width() const { return along + against; }
  double middle() const { return (along - against) / 2; }
};

/// Works in coordinates along the camera's axes. The first two are sheared so that the middle of the picture is
/// straight ahead even if the lens is off centre.
class Framer {
 public:
  Framer(const Camera& camera, const glm::ivec2& picture_size, const Reach& subject)
      : camera_(camera), reach_(subject), lens_(lens_of(camera, picture_size)), picture_(picture_size) {
    camera_.up = up_for_view(camera.up, camera.view);
    axes_ = camera_axes(-toward_camera(camera.view), camera_.up);
    const glm::dvec2 focal(lens_.fx, lens_.fy);
    shear_ = (picture_ / 2.0 - glm::dvec2(lens_.cx, lens_.cy)) / focal;
    slope_ = kFramedShare * picture_ / (2.0 * focal);
  }

  std::vector<glm::dvec3> directions() const {
    std::vector<glm::dvec3> all = {axes_[2], -axes_[2]};
    for (int axis = 0; axis < 2; ++axis) {
      const glm::dvec3 opening = slope_[axis] * axes_[2];
      all.insert(all.end(), {side(axis), -side(axis), side(axis) - opening, -side(axis) - opening});
    }
    return all;
  }

  Camera frame() {
    measure();
    const double farthest_forward = -extents_[2].against - std::max(lens_.near, 0.0) - kClearance * size_;
    if (camera_.target) {
      aim_at(*camera_.target, farthest_forward);
    } else {
      const glm::dvec3 eye = lens_.perspective ? fit_perspective(farthest_forward) : fit_orthographic(farthest_forward);
      const glm::dvec2 across = glm::dvec2(eye) + shear_ * eye.z;
      camera_.position = axes_ * glm::dvec3(across, eye.z);
      camera_.target = axes_ * glm::dvec3(across, extents_[2].middle());
    }
    return camera_;
  }

 private:
  glm::dvec3 side(int axis) const { return axes_[axis] - shear_[axis] * axes_[2]; }

  /// The reach across the two planes that open at `slope` on either side of an axis.
  Extent wedge(int axis, double slope) const {
    const std::vector<double> reach = reach_({side(axis) - slope * axes_[2], -side(axis) - slope * axes_[2]});
    return {reach[0], reach[1]};
  }

  void measure() {
    take_extents();
    const glm::dvec3 middle(extents_[0].middle(), extents_[1].middle(), extents_[2].middle());
    const bool empty = !std::isfinite(size_);
    const double least = empty ? 0 : std::max(kLeastSize, kLeastRelativeSize * glm::length(middle));
    if (!empty && size_ > least) return;

    // With nothing to measure, frame a ball of radius 1 about the point, or about the origin.
    const glm::dvec3 center = empty ? camera_.target.value_or(glm::dvec3(0)) : bounds_of(reach_).center();
    reach_ = [center, radius = std::max(1.0, least)](const std::vector<glm::dvec3>& directions) {
      std::vector<double> reach;
      reach.reserve(directions.size());
      for (const glm::dvec3& d : directions) reach.push_back(glm::dot(d, center) + radius * glm::length(d));
      return reach;
    };
    take_extents();
  }

  void take_extents() {
    const std::vector<double> r = reach_({side(0), -side(0), side(1), -side(1), axes_[2], -axes_[2]});
    extents_ = {{{r[0], r[1]}, {r[2], r[3]}, {r[4], r[5]}}};
    size_ = std::max({extents_[0].width(), extents_[1].width(), extents_[2].width()});
  }

  glm::dvec3 fit_perspective(double farthest_forward) const {
    const std::array<Extent, 2> wedges{wedge(0, slope_.x), wedge(1, slope_.y)};
    glm::dvec3 eye(0, 0, farthest_forward);
    for (int axis = 0; axis < 2; ++axis) eye.z = std::min(eye.z, -wedges[axis].width() / (2 * slope_[axis]));
    for (int axis = 0; axis < 2; ++axis) eye[axis] = centered(axis, wedges[axis], eye.z);
    return eye;
  }

  /// Where there is room to spare, the subject is centred by the narrower wedge that touches it on both sides. The
  /// spare room is concave in the slope, so a secant from slope 0 never overshoots and cuts into the subject.
  double centered(int axis, Extent reach, double forward) const {
    const double width = extents_[axis].width();
    double slope = slope_[axis];
    for (int step = 0; step < kMostCenteringSteps; ++step) {
      const double spare = -2 * slope * forward - reach.width();
      if (spare <= kCenteringTolerance * size_) break;
      slope *= width / (width + spare);
      reach = wedge(axis, slope);
    }
    return reach.middle();
  }

  glm::dvec3 fit_orthographic(double farthest_forward) {
    fit_height({extents_[0].width(), extents_[1].width()});
    return {extents_[0].middle(), extents_[1].middle(), farthest_forward - size_};
  }

  void fit_height(const glm::dvec2& needed) {
    if (camera_.height) return;
    camera_.height = std::max({needed.x * picture_.y / picture_.x, needed.y, kClearance * size_}) / kFramedShare;
  }

  /// Looks straight at the target and backs away from it until everything fits.
  void aim_at(const glm::dvec3& target, double farthest_forward) {
    const glm::dvec3 aim(glm::dot(target, side(0)), glm::dot(target, side(1)), glm::dot(target, axes_[2]));
    double distance =
        std::max({aim.z - farthest_forward, kClearance * size_, kLeastRelativeSize * glm::length(target)});
    if (lens_.perspective) {
      for (int axis = 0; axis < 2; ++axis) {
        const Extent reach = wedge(axis, slope_[axis]);
        for (const auto& [past, sign] : {std::pair(reach.along, 1.0), std::pair(reach.against, -1.0)}) {
          const double opening = slope_[axis] + sign * shear_[axis];
          if (opening > 0) distance = std::max(distance, (past - sign * aim[axis] + slope_[axis] * aim.z) / opening);
        }
      }
    } else {
      const auto needed = [&](int axis) {
        return extents_[axis].width() + 2 * std::abs(extents_[axis].middle() - aim[axis]);
      };
      fit_height({needed(0), needed(1)});
      distance += size_;
    }
    camera_.position = target - distance * axes_[2];
  }

  Camera camera_;
  Reach reach_;
  Lens lens_;
  glm::dvec2 picture_, shear_{0}, slope_{0};
  glm::dmat3 axes_{1};
  std::array<Extent, 3> extents_;
  double size_ = 0;
};

std::vector<uint32_t> parts_before_camera(const PreparedScene& prepared, const TreeScreen& screen) {
  const SectorIndex sector = *prepared.sectors().find(screen.camera->sector);
  std::vector<uint32_t> parts;
  const auto add = [&](const TreeScreen& owner) {
    for (const IndexRange run : prepared.sectors().parts(sector, owner.object_parts)) {
      for (uint32_t index = run.begin; index < run.end; ++index) parts.push_back(index);
    }
  };
  if (screen.shows_scene) add(prepared.tree().screens().front());
  add(screen);
  return parts;
}

}  // namespace

bool counts_in_framing(const PreparedScene& prepared, uint32_t part) {
  if (!prepared.flags(part).is_in(kEveryDraw)) return false;
  const Pose& pose = prepared.pose(prepared.part(part).id);
  // Scaling to nothing is a common way to hide an object.
  return pose.camera_followers == 0 && glm::dmat3(pose.world_from_object) != glm::dmat3(0);
}

std::vector<uint32_t> framed_parts(const PreparedScene& prepared, const Camera& camera, const Predicate& terms) {
  const std::vector<bool> chosen = terms ? prepared.accepted_by(terms) : std::vector<bool>();
  std::vector<uint32_t> parts;
  for (const TreeScreen& screen : prepared.tree().screens()) {
    if (!screen.shown || screen.camera != &camera) continue;
    for (const uint32_t index : parts_before_camera(prepared, screen)) {
      if (counts_in_framing(prepared, index) && (!terms || chosen[index])) parts.push_back(index);
    }
  }
  return parts;
}

Reach subject_of(const PreparedScene& prepared, const Camera& camera, ThreadPool& threads) {
  return reach_without_strays(prepared, framed_parts(prepared, camera, camera.frame), threads);
}

Camera framed(const Camera& camera, const glm::ivec2& picture_size, const Reach& subject) {
  return Framer(camera, picture_size, subject).frame();
}

std::vector<glm::dvec3> framing_directions(const Camera& camera, const glm::ivec2& picture_size) {
  return Framer(camera, picture_size, {}).directions();
}

bool shows_whole(const View& view, const glm::ivec2& picture_size, const Reach& subject) {
  const Lens& lens = view.lens;
  // Each is (a, b, c, d) such that a x + b y + c z <= d in view space. A pixel is kept free along each edge.
  std::vector<glm::dvec4> planes{{0, 0, -1, -lens.near}};
  const auto add_edge = [&](const glm::dvec2& scaled_normal, double pixels) {
    planes.push_back(lens.perspective ? glm::dvec4(scaled_normal, 1 - pixels, 0)
                                      : glm::dvec4(scaled_normal, 0, pixels - 1));
  };
  add_edge({-lens.fx, 0}, lens.cx);
  add_edge({lens.fx, 0}, picture_size.x - lens.cx);
  add_edge({0, -lens.fy}, lens.cy);
  add_edge({0, lens.fy}, picture_size.y - lens.cy);

  std::vector<glm::dvec3> normals;
  normals.reserve(planes.size());
  for (const glm::dvec4& plane : planes) normals.push_back(glm::dvec3(plane) * view.view_from_world);
  const std::vector<double> reach = subject(normals);
  for (size_t i = 0; i < planes.size(); ++i) {
    if (reach[i] - glm::dot(normals[i], view.eye) > planes[i].w) return false;
  }
  return true;
}

}  // namespace tessera
