// The `pbr` material, against glTF's formulas and against integrals over the sky.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "plan/pbr_reference.hpp"
#include "support/scratch_folder.hpp"
#include "tessera/assets.hpp"

namespace tessera::test {
namespace {

using Radiance = std::function<glm::dvec3(const glm::dvec3& direction)>;

glm::dvec3 panorama_direction(int x, int y, int height) {
  const double azimuth = ((x + 0.5) / height - 1) * pi;
  const double elevation = (0.5 - (y + 0.5) / height) * pi;
  return {std::sin(azimuth) * std::cos(elevation), std::sin(elevation), -std::cos(azimuth) * std::cos(elevation)};
}

// Through a Radiance file. No value may be black.
std::shared_ptr<const SkyImage> hdr_panorama(const Radiance& radiance, int height) {
  std::string bytes =
      "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y " + std::to_string(height) + " +X " + std::to_string(2 * height) + "\n";
  for (int i = 0; i < 2 * height * height; ++i) {
    const glm::dvec3 value = radiance(panorama_direction(i % (2 * height), i / (2 * height), height));
    const int exponent = std::ilogb(std::max({value.r, value.g, value.b})) + 1;
    for (int c = 0; c < 3; ++c) bytes += static_cast<char>(static_cast<int>(std::ldexp(value[c], 8 - exponent)));
    bytes += static_cast<char>(exponent + 128);
  }
  const ScratchFolder folder;
  return AssetCache().sky(folder.write("sky.hdr", bytes));
}

glm::dvec3 mirrored_view(const glm::dvec3& normal) { return glm::reflect(glm::dvec3(0, 0, -1), normal); }

TEST_CASE("a light is reflected as glTF's BRDF says") {
  Dice dice(3);
  for (const float metallic : {0.0F, 0.4F, 1.0F}) {
    for (const float roughness : {0.1F, 0.3F, 0.6F, 1.0F}) {
      CAPTURE(metallic);
      CAPTURE(roughness);
      const Material material = pbr(dice.point(0, 1), metallic, roughness);
      const glm::dvec3 toward = glm::normalize(dice.point(-1, 1) + glm::dvec3(0, 0, 0.5));
      Scene scene = pbr_ball(material);
      scene.lights = {Light{.intensity = 0.8F, .direction = -toward}};
      const auto expected = [&](const glm::dvec3& n) {
        return gltf_brdf(material, n, toward, {0, 0, 1}) * (0.8 * pi * std::max(glm::dot(n, toward), 0.0));
      };
      CHECK(worst_error(scene, expected) < 1);
    }
  }
}

TEST_CASE("maps scale roughness by their green and metal by their blue, and occlusion dims only ambient light") {
  Material material = pbr({0.8, 0.5, 0.2}, 1, 1);
  material.metallic_roughness_map = one_texel({0, 102, 204, 255});
  material.occlusion_map = one_texel({0, 255, 255, 255});
  Scene scene = pbr_ball(material);
  scene.lights = {Light{.direction = {0, 0, -1}}, Light{.type = LightType::ambient}};
  const auto expected = [&](const glm::dvec3& n) {
    return gltf_brdf(pbr(material.color, 0.8F, 0.4F), n, {0, 0, 1}, {0, 0, 1}) * (pi * n.z);
  };
  CHECK(worst_error(scene, expected) < 1);
}

TEST_CASE("in a white furnace a white surface neither gains nor loses energy") {
  const Rgba8 grey{188, 188, 188, 255};
  const Color level = srgb(188 / 255.0, 188 / 255.0, 188 / 255.0);
  const Skybox plain{plain_sky(grey), true};
  const Skybox bright{hdr_panorama([](const glm::dvec3&) { return glm::dvec3(4); }, 1), true};
  for (const float metallic : {0.0F, 0.5F, 1.0F}) {
    for (const float roughness : {0.0F, 0.1F, 0.25F, 0.5F, 0.75F, 0.9F, 1.0F}) {
      CAPTURE(metallic);
      CAPTURE(roughness);
      Scene scene = pbr_ball(pbr(Color(1), metallic, roughness));
      const auto expected = [&](const glm::dvec3&) { return glm::dvec3(level); };
      scene.lights = {Light{.type = LightType::ambient, .color = level}};
      CHECK(worst_error(scene, expected) < 0.5);
      scene.lights->clear();
      scene.skybox = plain;
      CHECK(worst_error(scene, expected) < 0.5);
      scene.skybox = bright;
      scene.image.exposure = level.r / 4;
      CHECK(worst_error(scene, expected) < 1.5);
    }
  }
}

TEST_CASE("metal keeps its colour under the default rig") {
  for (const float roughness : {0.0F, 0.5F, 1.0F}) {
    Scene scene = pbr_ball(pbr({1, 0.77, 0.34}, 1, roughness));
    scene.lights.reset();
    const Rgba8 pixel = Renderer().render(scene).at(kMiddle.x, kMiddle.y);
    CHECK(pixel.r > 100);
    CHECK(pixel.r > pixel.b + 30);
  }
}

TEST_CASE("a mirror shows each face of a cube sky where it is, if the sky is a light") {
  std::array<Image, 6> faces;
  for (int i = 0; i < 6; ++i) {
    faces[i] = Image(32, 32);
    std::ranges::fill(faces[i].pixels(), Rgba8{static_cast<uint8_t>(40 * i + 30), 0, 0, 255});
  }
  const std::shared_ptr<const SkyImage> sky = make_sky_image(faces);
  const glm::dvec3 outward[6] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, -1}, {0, 0, 1}};
  Renderer renderer;
  for (int i = 0; i < 6; ++i) {
    for (const float roughness : {0.0F, 0.2F}) {
      Scene scene = pbr_ball(pbr(Color(1), 1, roughness));
      scene.camera.position = outward[i] * 10.0;
      scene.skybox = {sky, true};
      CHECK(std::abs(renderer.render(scene).at(16, 16).r - (40 * i + 30)) <= (roughness == 0 ? 0 : 12));
      scene.skybox->lighting = false;
      CHECK(renderer.render(scene).at(16, 16).r == 0);
    }
  }
}

TEST_CASE("a mirror shows a panorama the right way round, beyond white too") {
  const Radiance radiance = [](const glm::dvec3& direction) { return 2.0 + direction * 1.5; };
  Scene scene = pbr_ball(pbr(Color(1), 1, 0));
  scene.skybox = {hdr_panorama(radiance, 64), true};
  scene.image.exposure = 0.25F;
  CHECK(worst_error(scene, [&](const glm::dvec3& n) { return radiance(mirrored_view(n)) / 4.0; }) < 2.5);
}

TEST_CASE("a rough surface under a sky with a small sun shows the integral of its lobe") {
  constexpr int kHeight = 64;
  const glm::dvec3 sun = panorama_direction(110, 20, kHeight);
  const Radiance radiance = [&](const glm::dvec3& direction) {
    return glm::dot(direction, sun) > 0.9999 ? glm::dvec3(512, 256, 128) : glm::dvec3(0.125);
  };
  const Skybox skybox{hdr_panorama(radiance, kHeight), true};
  for (const float roughness : {0.2F, 0.4F, 0.6F, 0.8F, 1.0F}) {
    CAPTURE(roughness);
    Scene scene = pbr_ball(pbr(Color(1), 1, roughness));
    scene.skybox = skybox;
    const double alpha = std::pow(roughness, 2);
    const auto expected = [&](const glm::dvec3& n) {
      const glm::dvec3 lobe = glm::normalize(glm::mix(mirrored_view(n), n, alpha));
      glm::dvec4 sum(0);
      for (int i = 0; i < 2 * kHeight * kHeight; ++i) {
        const glm::dvec3 l = panorama_direction(i % (2 * kHeight), i / (2 * kHeight), kHeight);
        const double cosine = glm::dot(l, lobe);
        if (cosine <= 0) continue;
        sum += glm::dvec4(radiance(l), 1) * (ggx(alpha, std::sqrt((1 + cosine) / 2)) * cosine * std::hypot(l.x, l.z));
      }
      return glm::dvec3(sum) / sum.w;
    };
    CHECK(worst_error(scene, expected, 7) < 6);
  }
}

}  // namespace
}  // namespace tessera::test
