// The extensions of `pbr` that reflect, against the formulas of their specifications.
#include <complex>

#include "plan/pbr_reference.hpp"

namespace tessera::test {
namespace {

constexpr glm::dvec3 kToCamera{0, 0, 1};

double schlick_weight(double cosine) { return std::pow(1 - std::abs(cosine), 5); }

// A white metal's BRDF is the specular lobe alone.
double specular_lobe(float roughness, const glm::dvec3& n, const glm::dvec3& l) {
  return gltf_brdf(pbr(Color(1), 1, roughness), n, l, kToCamera).r;
}

using Brdf = std::function<glm::dvec3(const glm::dvec3& n, const glm::dvec3& l)>;

double error_under_a_light(const Material& material, const Brdf& brdf) {
  const glm::dvec3 l = glm::normalize(glm::dvec3(0.7, 0.4, 0.6));
  Scene scene = pbr_ball(material);
  scene.lights = {Light{.intensity = 0.8F, .direction = -l}};
  return worst_error(scene, [&](const glm::dvec3& n) {
    return glm::dot(n, l) > 0 ? brdf(n, l) * (0.8 * pi * glm::dot(n, l)) : glm::dvec3(0);
  });
}

Brdf dielectric_brdf(const glm::dvec3& base, float roughness, const glm::dvec3& reflectance, double weight) {
  return [=](const glm::dvec3& n, const glm::dvec3& l) {
    const glm::dvec3 fresnel =
        weight * glm::mix(reflectance, glm::dvec3(1), schlick_weight(glm::normalize(l + kToCamera).z));
    return base / pi * (1 - std::max({fresnel.r, fresnel.g, fresnel.b})) + fresnel * specular_lobe(roughness, n, l);
  };
}

TEST_CASE("the index of refraction and the specular keys set what a non-metal reflects") {
  Material material = pbr({0.6, 0.3, 0.1}, 0, 0.35F);
  material.ior = 3;
  material.specular_color = {0.2, 1, 0.6};
  material.specular_weight_map = one_texel({0, 0, 0, 204});
  const glm::dvec3 reflectance = glm::dvec3(material.specular_color) / 4.0;
  CHECK(error_under_a_light(material, dielectric_brdf(material.color, 0.35F, reflectance, 0.8)) < 1);
}

TEST_CASE("specular-glossiness takes its reflectance as given, whatever `metallic` and `roughness` say") {
  Material material = pbr({0.6, 0.3, 0.1}, 1, 1);
  material.glossiness = 0.75F;
  material.specular_color = {0.5, 0.2, 0.4};
  material.specular_color_map = one_texel({255, 255, 255, 204});
  CHECK(error_under_a_light(material, dielectric_brdf(material.color, 0.4F, material.specular_color, 1)) < 1);
}

TEST_CASE("a clear coat is a second lobe, mixed in by its Fresnel term") {
  Material material = pbr({0.6, 0.3, 0.1}, 0.5F, 0.8F);
  material.clearcoat = material.clearcoat_roughness = 1;
  material.clearcoat_map = material.clearcoat_roughness_map = one_texel({204, 51, 0, 255});
  const Brdf brdf = [&](const glm::dvec3& n, const glm::dvec3& l) {
    return glm::mix(gltf_brdf(material, n, l, kToCamera), glm::dvec3(specular_lobe(0.2F, n, l)),
                    0.8 * (0.04 + 0.96 * schlick_weight(n.z)));
  };
  CHECK(error_under_a_light(material, brdf) < 1);
}

TEST_CASE("anisotropy widens the lobe along the direction that its rotation gives") {
  for (const float degrees : {0.0F, 30.0F, 90.0F}) {
    CAPTURE(degrees);
    Material material = pbr(Color(1), 1, 0.4F);
    material.anisotropy = 0.7F;
    material.anisotropy_rotation = degrees;
    Scene scene = pbr_ball(material);
    scene.objects[0].mesh = make_shape(Shape::quad);
    const glm::dvec3 l = glm::normalize(glm::dvec3(0.5, 0.3, 0.8));
    scene.lights = {Light{.intensity = 0.3F, .direction = -l}};
    const glm::dvec3 along(std::cos(degrees * pi / 180), std::sin(degrees * pi / 180), 0);
    const glm::dvec3 across = glm::cross(kToCamera, along);
    const glm::dvec3 alpha(std::lerp(0.16, 1.0, 0.49), 0.16, 1);
    const auto local = [&](const glm::dvec3& w) { return glm::dvec3(glm::dot(w, along), glm::dot(w, across), w.z); };
    const double ndf =
        1 / (pi * alpha.x * alpha.y * std::pow(glm::length(local(glm::normalize(l + kToCamera)) / alpha), 4));
    const double visibility = 1 / (2 * (l.z + glm::length(local(l) * alpha)));
    CHECK(worst_error(scene, [&](const glm::dvec3&) { return glm::dvec3(ndf * visibility * 0.3 * pi * l.z); }) < 1);
  }
}

TEST_CASE("sheen reflects as much of an even sky as it does of lights from all around") {
  for (const float roughness : {0.5F, 0.9F}) {
    CAPTURE(roughness);
    Material material = pbr(Color(0), 0, 1);
    material.specular_weight = 0;
    material.sheen_color = {1, 0.5, 0};
    material.sheen_roughness = roughness;
    Scene scene = pbr_ball(material);
    scene.objects[0].mesh = make_shape(Shape::quad);
    scene.objects[0].rotation = {0, 55, 0};
    scene.lights = {Light{.type = LightType::ambient}};
    const Rgba8 from_the_sky = Renderer().render(scene).at(16, 16);
    scene.lights->clear();
    constexpr int kCount = 500;
    for (int i = 0; i < kCount; ++i) {  // A Fibonacci sphere.
      const double z = 1 - (2 * i + 1.0) / kCount;
      const glm::dvec2 around = glm::dvec2(std::cos(2.39996 * i), std::sin(2.39996 * i)) * std::sqrt(1 - z * z);
      scene.lights->push_back({.intensity = 4.0F / kCount, .direction = {around, z}});
    }
    const Rgba8 from_lights = Renderer().render(scene).at(16, 16);
    CHECK(from_the_sky.r > 80);
    CHECK(std::abs(from_the_sky.r - from_lights.r) <= 4);
    CHECK(std::abs(from_the_sky.g - from_lights.g) <= 4);
    CHECK(from_lights.b == 0);
  }
}

// The colour of a reflectance spectrum. The eye's responses are the fit of Wyman, Sloan and Shirley (2013).
glm::dvec3 color_of(const std::function<double(double nanometres)>& spectrum) {
  glm::dvec3 seen(0);
  glm::dvec3 white(0);
  for (int wavelength = 380; wavelength <= 780; wavelength += 5) {
    const auto lobe = [&](double peak, double below, double above) {
      return std::exp(-0.5 * std::pow((wavelength - peak) / (wavelength < peak ? below : above), 2));
    };
    const glm::dvec3 xyz(1.056 * lobe(599.8, 37.9, 31) + 0.362 * lobe(442, 16, 26.7) - 0.065 * lobe(501.1, 20.4, 26.2),
                         0.821 * lobe(568.8, 46.9, 40.5) + 0.286 * lobe(530.9, 16.3, 31.1),
                         1.217 * lobe(437, 11.8, 36) + 0.681 * lobe(459, 26, 13.8));
    const glm::dvec3 rgb = xyz * glm::dmat3(3.2405, -1.5371, -0.4985, -0.9693, 1.876, 0.0416, 0.0556, -0.204, 1.0572);
    seen += rgb * spectrum(wavelength);
    white += rgb;
  }
  return seen / white;
}

TEST_CASE("a thin film reflects each colour as two waves that interfere") {
  constexpr double kFilm = 2;
  const auto reflected = [](double nanometres, double wavelength) {  // Airy's formula, for a film on glass.
    const double top = (1 - kFilm) / (1 + kFilm);
    const std::complex bottom =
        (kFilm - 1.5) / (kFilm + 1.5) * std::polar(1.0, 4 * pi * kFilm * nanometres / wavelength);
    return std::norm((top + bottom) / (1.0 + top * bottom));
  };
  for (const float nanometres : {40.0F, 68.0F, 110.0F, 170.0F}) {
    CAPTURE(nanometres);
    Material material = pbr(Color(0), 0, 1);
    material.iridescence = 1;
    material.iridescence_ior = kFilm;
    material.iridescence_thickness = {0, nanometres};
    Scene scene = pbr_ball(material);
    scene.objects[0].mesh = make_shape(Shape::quad);
    scene.lights = {Light{.intensity = 4, .direction = -kToCamera}};  // Head-on, the lobe is a quarter.
    const Rgba8 pixel = Renderer().render(scene).at(16, 16);
    const Color seen = srgb(pixel.r / 255.0, pixel.g / 255.0, pixel.b / 255.0);
    const glm::dvec3 expected = color_of([&](double wavelength) { return reflected(nanometres, wavelength); });
    // The model takes each response of the eye as one or two Gaussians, which costs a seventh of the peak of 0.21.
    for (int c = 0; c < 3; ++c) CHECK(std::abs(seen[c] - expected[c]) < 0.03);
  }
}

TEST_CASE("a white surface under every coating returns what it gets") {
  Material material = pbr(Color(1), 0.3F, 0.4F);
  material.ior = 1.9F;
  material.clearcoat = material.anisotropy = 0.8F;
  material.sheen_color = Color(1);
  material.sheen_roughness = 0.5F;
  Scene scene = pbr_ball(material);
  scene.lights = {Light{.type = LightType::ambient, .intensity = 0.5F}};
  CHECK(worst_error(scene, [](const glm::dvec3&) { return glm::dvec3(0.5); }) < 1);
}

}  // namespace
}  // namespace tessera::test
