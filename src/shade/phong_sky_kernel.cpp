#include <cmath>

#include "shade/pbr_surface.hpp"
#include "shade/phong.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

// base E(N) + k max(E(R) - E(N), 0), where E is the sky's light from around a direction. So an even sky acts just as an
// ambient light does, and what is brighter than the rest shows as a highlight. k is the 2 / (n + 2) of the specular
// colour that Phong's lobe reflects, and what any dielectric does. Neutral tone mapping takes a dielectric's share off
// again, so under it that share is given in full, or a black thing would have no shape.
HWY_NOINLINE void reflect_sky_phong(const Receiver& receiver, const Lighting& lighting, const Rgba* bases, Vec3* out) {
  constexpr float kMatteRoughness = 0.45F;
  const Batch& batch = receiver.batch;
  const Material& material = *batch.shader.material;
  const bool shiny = material.specular != Color(0);
  // Phong's exponent n is Blinn's 4 n, which is GGX's alpha of sqrt(2 / (4 n + 2)) (Walter and others, 2007).
  const float roughness = shiny ? std::sqrt(std::sqrt(2 / (4 * material.shininess + 2))) : kMatteRoughness;
  const Color lobe = material.specular * (2 / (material.shininess + 2));
  SkyRay rays[kBatchSize];
  Vec3 views[kBatchSize];
  Vec3 diffuse[kBatchSize];
  for (const int i : batch.waves) {
    views[i] = toward_camera(batch.fragments[i], batch.viewport);
    rays[i] = {lobe_direction(receiver.normals[i], views[i], roughness), roughness};
  }
  gather_sky_light(lighting, batch.waves, rays, out);
  for (const int i : batch.waves) rays[i] = {receiver.normals[i], 1.0F};
  gather_sky_light(lighting, batch.waves, rays, diffuse);
  for (const int i : batch.waves) {
    const SplitSum sum = split_sum(roughness, saturate(abs(dot(receiver.normals[i], views[i]))));
    const Vec3 k = splat(lobe) + grey(specular_albedo(kDielectricReflectance, sum));
    const Vec3 excess = out[i] - diffuse[i];
    const Vec3 highlight{max(excess.x, 0.0F), max(excess.y, 0.0F), max(excess.z, 0.0F)};
    out[i] = lighting.tone_map == ToneMap::neutral
                 ? mix(bases[i].rgb, grey(1.0F), kDielectricReflectance) * diffuse[i] + out[i] * k
                 : bases[i].rgb * diffuse[i] + highlight * k;
  }
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
