// The metallic-roughness model of glTF 2.0, appendix B.
#include "shade/pbr.hpp"
#include "shade/pbr_surface.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

TESSERA_LANEWISE Vec3 reflect_light(const PbrSurface& s, const IncomingLight& incoming) {
  const Vec3 halfway = normalize(incoming.toward + s.view);
  const Floats lobe = ggx_lobe(s.a2, s.normal, halfway, smith_masking(s.a2, incoming.facing) * s.view_masking);
  const Floats fresnel = fresnel_weight(dot(s.view, halfway));
  const Vec3 dielectric = mix(s.base, grey(lobe), mix(kDielectricReflectance, 1.0F, fresnel));
  const Vec3 metal = mix(s.base, grey(1.0F), fresnel) * lobe;
  return mix(dielectric, metal, s.metallic) * (incoming.facing * incoming.strength);
}

// `mirrored` is the light from around the mirror direction, and `diffuse` that from around the normal.
TESSERA_LANEWISE Vec3 reflect_surroundings(const PbrSurface& s, const Vec3& mirrored, const Vec3& diffuse) {
  const SplitSum sum = split_sum(s.roughness, s.facing_view);
  const Vec3 dielectric = mix(diffuse * s.base, mirrored, specular_albedo(kDielectricReflectance, sum));
  return mix(dielectric, mirrored * specular_albedo(s.base, sum), s.metallic);
}

HWY_NOINLINE void light_from_surroundings(const Batch& batch, const Lighting& lighting, const PbrSurface* surfaces,
                                          Rgba* colors) {
  if (lighting.sky == nullptr) {
    const Vec3 ambient = splat(lighting.ambient);
    for (const int i : batch.waves) colors[i].rgb = reflect_surroundings(surfaces[i], ambient, ambient);
    return;
  }
  SkyRay rays[kBatchSize];
  Vec3 mirrored[kBatchSize];
  Vec3 diffuse[kBatchSize];
  for (const int i : batch.waves) {
    const PbrSurface& s = surfaces[i];
    rays[i] = {lobe_direction(s.normal, s.view, s.roughness), s.roughness};
  }
  gather_surroundings(lighting, batch.waves, rays, mirrored);
  for (const int i : batch.waves) rays[i] = {surfaces[i].normal, 1.0F};
  gather_surroundings(lighting, batch.waves, rays, diffuse);
  for (const int i : batch.waves) colors[i].rgb = reflect_surroundings(surfaces[i], mirrored[i], diffuse[i]);
}

}  // namespace

void light_pbr(const Receiver& receiver, const LightList& lights, Rgba* colors) {
  PbrSurface surfaces[kBatchSize];
  find_pbr_surfaces(receiver, colors, surfaces);
  light_from_surroundings(receiver.batch, lights.lighting(), surfaces, colors);
  if (receiver.batch.shader.material->occlusion_map) occlude(receiver.batch, colors);
  for (const ViewLight* light : lights) {
    if (receiver.is_out_of_reach(*light)) continue;
    IncomingLight incoming[kBatchSize];
    const Color color = light->color;
    for (const int i : receive_light(*light, receiver, incoming)) {
      // A normal that has all but vanished gives 0 times infinity, and that must not hang on which waves are skipped.
      const Vec3 sum = colors[i].rgb + reflect_light(surfaces[i], incoming[i]) * splat(color);
      colors[i].rgb = select(incoming[i].arrives(), sum, colors[i].rgb);
    }
  }
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
