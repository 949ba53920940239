// The metallic-roughness model of glTF 2.0, appendix B. A light's intensity is its irradiance over pi.
#include "shade/pbr.hpp"
#include "shade/sampler.hpp"
#include "shade/sky.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

constexpr float kDielectricReflectance = 0.04F;
// Any smoother, and the highlight of a light with no size would fall between the pixels.
constexpr float kSmoothestHighlight = 0.05F;

struct PbrSurface {
  Vec3 base, normal, view;
  Floats metallic, roughness;
  Floats facing_view;
  Floats a2, view_masking;  // Roughness to the fourth, and the view's side of the visibility term.
};

TESSERA_LANEWISE Vec3 grey(const Floats& level) { return {level, level, level}; }

// One side of the Smith-GGX visibility term, whose whole is V = 1 / (masking(N.L) masking(N.V)).
TESSERA_LANEWISE Floats smith_masking(const Floats& a2, const Floats& cosine) {
  return cosine + sqrt(a2 + (1.0F - a2) * cosine * cosine);
}

// The GGX normal distribution function (NDF) is D = a2 / (pi spread^2), with spread = 1 + (a2 - 1) (N.H)^2 (Walter and
// others, "Microfacet Models for Refraction through Rough Surfaces", 2007). The cross product gives 1 - (N.H)^2 without
// the cancellation that would wreck a sharp highlight.
TESSERA_LANEWISE Floats ggx_spread(const Floats& a2, const Vec3& normal, const Vec3& halfway) {
  const Vec3 sine = cross(normal, halfway);
  const Floats cosine = dot(normal, halfway);
  return dot(sine, sine) + a2 * cosine * cosine;
}

// Schlick's Fresnel is F = mix(F0, 1, (1 - V.H)^5). This is the weight.
TESSERA_LANEWISE Floats fresnel_weight(const Floats& cosine) {
  const Floats away = saturate(1.0F - cosine);
  return (away * away) * (away * away) * away;
}

TESSERA_LANEWISE Vec3 reflect_light(const PbrSurface& s, const IncomingLight& incoming) {
  const Vec3 halfway = normalize(incoming.toward + s.view);
  const Floats spread = ggx_spread(s.a2, s.normal, halfway);
  const Floats masking = smith_masking(s.a2, incoming.facing) * s.view_masking;
  const Floats ndf_times_visibility =
      select(dot(s.normal, halfway) > 0.0F, s.a2 / (spread * spread * masking), Floats(0.0F));
  const Floats fresnel = fresnel_weight(dot(s.view, halfway));
  const Vec3 dielectric = mix(s.base, grey(ndf_times_visibility), mix(kDielectricReflectance, 1.0F, fresnel));
  const Vec3 metal = mix(s.base, grey(1.0F), fresnel) * ndf_times_visibility;
  return mix(dielectric, metal, s.metallic) * (incoming.facing * incoming.strength);
}

// The share of light from all around that microfacets reflect. `scale` and `bias` are those of the split sum, which
// counts one bounce. The later ones follow Fdez-Aguera (2019): with them, a white surface under even light returns
// exactly what it gets.
TESSERA_LANEWISE Floats specular_albedo(const Floats& reflectance, const Floats& scale, const Floats& bias) {
  const Floats again = (1.0F - (scale + bias)) * mix(reflectance, 1.0F, 1.0F / 21);
  return max(reflectance * scale + bias, 0.0F) / (1.0F - again);
}

// `mirrored` is the light from around the mirror direction, and `diffuse` that from around the normal.
TESSERA_LANEWISE Vec3 reflect_surroundings(const PbrSurface& s, const Vec3& mirrored, const Vec3& diffuse) {
  // Karis's fit to the split sum's table (2014).
  const Floats gloss = 1.0F - s.roughness;
  const Floats edge = min(gloss * gloss, exp2(s.facing_view * -9.28F)) * gloss + (0.0425F - s.roughness * 0.0275F);
  const Floats scale = (1.04F - s.roughness * 0.572F) - edge * 1.04F;
  const Floats bias = (s.roughness * 0.022F - 0.04F) + edge * 1.04F;

  const Vec3 dielectric = mix(diffuse * s.base, mirrored, specular_albedo(kDielectricReflectance, scale, bias));
  const Vec3 metal = mirrored * Vec3{specular_albedo(s.base.x, scale, bias), specular_albedo(s.base.y, scale, bias),
                                     specular_albedo(s.base.z, scale, bias)};
  return mix(dielectric, metal, s.metallic);
}

HWY_NOINLINE void find_surfaces(const Receiver& receiver, const Rgba* colors, PbrSurface* out) {
  const Batch& batch = receiver.batch;
  const Material& material = *batch.shader.material;
  Rgba finish[kBatchSize];
  if (material.metallic_roughness_map) sample(material.metallic_roughness_map, batch, finish);
  for (const int i : batch.waves) {
    const Vec3 normal = receiver.normals[i];
    const Vec3 view = toward_camera(batch.fragments[i], batch.viewport);
    const Vec3 factors = material.metallic_roughness_map ? finish[i].rgb : grey(1.0F);
    const Floats roughness = saturate(factors.y * material.roughness);
    const Floats facing_view = saturate(abs(dot(normal, view)));
    const Floats bounded = max(roughness, kSmoothestHighlight);
    const Floats a2 = (bounded * bounded) * (bounded * bounded);
    out[i] = {saturate(colors[i].rgb),
              normal,
              view,
              saturate(factors.z * material.metallic),
              roughness,
              facing_view,
              a2,
              smith_masking(a2, facing_view)};
  }
}

HWY_NOINLINE void light_from_surroundings(const Batch& batch, const Lighting& lighting, const PbrSurface* surfaces,
                                          Rgba* colors) {
  const Material& material = *batch.shader.material;
  Vec3 mirrored[kBatchSize];
  Vec3 diffuse[kBatchSize];
  if (lighting.sky != nullptr) {
    SkyRay rays[kBatchSize];
    for (const int i : batch.waves) {
      // A rough surface's lobe leans from the mirror direction toward the normal.
      const PbrSurface& s = surfaces[i];
      const Vec3 bounce = s.normal * (dot(s.normal, s.view) * 2.0F) - s.view;
      rays[i] = {transform(lighting.world_from_view, mix(bounce, s.normal, s.roughness * s.roughness)), s.roughness};
    }
    sample_sky_light(*lighting.sky, batch.waves, rays, mirrored);
    for (const int i : batch.waves) rays[i] = {transform(lighting.world_from_view, surfaces[i].normal), 1.0F};
    sample_sky_light(*lighting.sky, batch.waves, rays, diffuse);
  }
  for (const int i : batch.waves) {
    const Vec3 ambient = splat(lighting.ambient);
    colors[i].rgb = reflect_surroundings(surfaces[i], lighting.sky != nullptr ? ambient + mirrored[i] : ambient,
                                         lighting.sky != nullptr ? ambient + diffuse[i] : ambient);
  }
  if (!material.occlusion_map) return;
  Rgba occlusion[kBatchSize];
  sample(material.occlusion_map, batch, occlusion);
  for (const int i : batch.waves)
    colors[i].rgb = colors[i].rgb * mix(1.0F, occlusion[i].rgb.x, material.occlusion_strength);
}

}  // namespace

void light_pbr(const Receiver& receiver, const LightList& lights, Rgba* colors) {
  PbrSurface surfaces[kBatchSize];
  find_surfaces(receiver, colors, surfaces);
  light_from_surroundings(receiver.batch, lights.lighting(), surfaces, colors);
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
