// A photographer's studio: a grey room with five softboxes. It is laid out for a camera on +Z that looks at the origin.
#include <algorithm>
#include <array>
#include <cstring>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "assets/cube_faces.hpp"
#include "assets/sky_builder.hpp"
#include "base/portable_math.hpp"
#include "base/thread_pool.hpp"

namespace tessera {
namespace {

constexpr int kStudioSide = 128;

/// A rectangle that faces the origin from a distance of 1.
class Softbox {
 public:
  Softbox(double azimuth, double elevation, const glm::vec2& half_size, const glm::vec3& radiance)
      : half_size_(half_size), radiance_(radiance) {
    const portable::SinCos a = portable::sin_cos_degrees(azimuth);
    const portable::SinCos e = portable::sin_cos_degrees(elevation);
    middle_ = glm::dvec3(a.sin * e.cos, e.sin, a.cos * e.cos);
    across_ = glm::dvec3(a.cos, 0, -a.sin);
    up_ = glm::cross(middle_, across_);
  }

  /// It is brightest in the middle, so that a flat mirror shows a gradient and not one tone.
  glm::vec3 along(const glm::vec3& direction) const {
    constexpr float kRim = 0.14F;
    const float ahead = glm::dot(direction, middle_);
    if (ahead <= 0) return glm::vec3(0);
    const glm::vec2 at = glm::abs(glm::vec2(glm::dot(direction, across_), glm::dot(direction, up_))) / ahead;
    const glm::vec2 inside = glm::smoothstep(0.0F, kRim, half_size_ - at);
    const glm::vec2 share = glm::min(at / half_size_, 1.0F);
    return radiance_ * (inside.x * inside.y * (1 - 0.25F * glm::dot(share, share)));
  }

 private:
  glm::vec3 middle_, across_, up_;
  glm::vec2 half_size_;
  glm::vec3 radiance_;
};

/// The camera looks down a little, so the room is tilted toward it. A dark band at the horizon, as where a sweep of
/// paper ends, is what makes metal read as metal.
float room_radiance(const glm::vec3& direction) {
  const float height = glm::dot(direction, glm::vec3(0, 0.94F, 0.34F));
  const float floor = glm::mix(0.13F, 0.4F, glm::smoothstep(-1.0F, -0.15F, height));
  const float wall = glm::mix(0.1F, 0.36F, glm::smoothstep(0.0F, 0.7F, height));
  return glm::mix(floor, wall, glm::smoothstep(-0.14F, 0.02F, height));
}

std::shared_ptr<const SkyImage> make_studio_sky() {
  const std::array softboxes{
      Softbox(-44, 32, {0.36F, 0.42F}, {5.6F, 5.5F, 5.35F}),  // The key, over the camera's left shoulder.
      Softbox(52, 6, {0.22F, 0.5F}, {1.15F, 1.2F, 1.3F}),     // The fill.
      Softbox(172, 48, {0.6F, 0.4F}, {1.5F, 1.5F, 1.5F}),     // Overhead and behind, for level faces to mirror.
      Softbox(-146, 4, {0.2F, 0.7F}, {2.2F, 2.25F, 2.35F}),   // Two rims, which part a dark subject from a dark page.
      Softbox(144, 0, {0.2F, 0.7F}, {2.6F, 2.6F, 2.6F})};
  std::array<SkyPicture, 6> faces;
  for (size_t face = 0; face < faces.size(); ++face) {
    const CubeFaceAxes& axes = kCubeFaceAxes[face];
    const SampleGrid& samples = faces[face].samples =
        SampleGrid::allocate(kStudioSide, kStudioSide, 3, SampleType::float32);
    for (int y = 0; y < kStudioSide; ++y) {
      for (int x = 0; x < kStudioSide; ++x) {
        const glm::ivec3 on_cube = kStudioSide * axes.outward + (2 * x + 1 - kStudioSide) * axes.across +
                                   (2 * y + 1 - kStudioSide) * axes.down;
        const glm::vec3 direction = glm::normalize(glm::vec3(on_cube.x, on_cube.y, -on_cube.z));
        glm::vec3 radiance(room_radiance(direction));
        for (const Softbox& softbox : softboxes) radiance += softbox.along(direction);
        std::memcpy(samples.row(y) + x * sizeof radiance, &radiance, sizeof radiance);
      }
    }
  }
  ThreadPool calling_thread(1);
  return make_cube_sky(faces, calling_thread);
}

}  // namespace

std::shared_ptr<const SkyImage> studio_sky() {
  static const std::shared_ptr<const SkyImage> sky = make_studio_sky();
  return sky;
}

}  // namespace tessera
