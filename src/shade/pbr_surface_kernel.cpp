#include "shade/pbr_surface.hpp"
#include "shade/sampler.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

HWY_NOINLINE void find_pbr_surfaces(const Receiver& receiver, const Rgba* colors, PbrSurface* out) {
  const Batch& batch = receiver.batch;
  const Material& material = *batch.shader.material;
  Rgba finish[kBatchSize];
  if (material.metallic_roughness_map) sample(material.metallic_roughness_map, batch, finish);
  for (const int i : batch.waves) {
    const Vec3 factors = material.metallic_roughness_map ? finish[i].rgb : grey(1.0F);
    PbrSurface s;
    s.base = saturate(colors[i].rgb);
    s.normal = receiver.normals[i];
    s.view = toward_camera(batch.fragments[i], batch.viewport);
    s.metallic = saturate(receiver.metallic != nullptr ? receiver.metallic[i] : factors.z * material.metallic);
    s.facing_view = saturate(abs(dot(s.normal, s.view)));
    s.set_roughness(saturate(receiver.roughness != nullptr ? receiver.roughness[i] : factors.y * material.roughness));
    out[i] = s;
  }
}

HWY_NOINLINE void gather_sky_light(const Lighting& lighting, Waves waves, SkyRay* rays, Vec3* out) {
  for (const int i : waves) rays[i].direction = transform(lighting.sky_from_view, rays[i].direction);
  sample_sky_light(*lighting.sky, waves, rays, out);
  for (const int i : lighting.sky_intensity != 1 ? waves : Waves()) out[i] = out[i] * lighting.sky_intensity;
}

HWY_NOINLINE void gather_surroundings(const Lighting& lighting, Waves waves, SkyRay* rays, Vec3* out) {
  if (lighting.sky != nullptr) gather_sky_light(lighting, waves, rays, out);
  for (const int i : waves)
    out[i] = lighting.sky != nullptr ? splat(lighting.ambient) + out[i] : splat(lighting.ambient);
}

HWY_NOINLINE void occlude(const Batch& batch, Rgba* colors) {
  const Material& material = *batch.shader.material;
  Rgba occlusion[kBatchSize];
  sample(material.occlusion_map, batch, occlusion);
  for (const int i : batch.waves)
    colors[i].rgb = colors[i].rgb * mix(1.0F, occlusion[i].rgb.x, material.occlusion_strength);
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
