// The metallic-roughness model of glTF 2.0, appendix B. A light's intensity is its irradiance over pi.
#include "shade/incoming_light.hpp"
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
};

TESSERA_LANEWISE Vec3 grey(const Floats& level) { return {level, level, level}; }

TESSERA_LANEWISE Vec3 reflect_light(const PbrSurface& s, const IncomingLight& incoming) {
  const Floats facing = max(dot(s.normal, incoming.toward), 0.0F);
  const Vec3 halfway = normalize(incoming.toward + s.view);
  const Floats roughness = max(s.roughness, kSmoothestHighlight);
  const Floats a2 = (roughness * roughness) * (roughness * roughness);

  // The cross product gives 1 - (N.H)^2 without the cancellation that would wreck a sharp highlight.
  const Vec3 sine = cross(s.normal, halfway);
  const Floats cosine = dot(s.normal, halfway);
  const Floats spread = dot(sine, sine) + a2 * cosine * cosine;
  const Floats masking = (facing + sqrt(a2 + (1.0F - a2) * facing * facing)) *
                         (s.facing_view + sqrt(a2 + (1.0F - a2) * s.facing_view * s.facing_view));
  const Floats microfacets = select(cosine > 0.0F, a2 / (spread * spread * masking), Floats(0.0F));

  const Floats away = saturate(1.0F - dot(s.view, halfway));
  const Floats grazing = (away * away) * (away * away) * away;
  const Vec3 dielectric = mix(s.base, grey(microfacets), mix(kDielectricReflectance, 1.0F, grazing));
  const Vec3 metal = mix(s.base, grey(1.0F), grazing) * microfacets;
  return mix(dielectric, metal, s.metallic) * (facing * incoming.strength);
}

// The share of light from all around that microfacets reflect. `scale` and `bias` are those of the split sum, which
// counts one bounce. The later ones follow Fdez-Aguera (2019): with them, a white surface under even light returns
// exactly what it gets.
TESSERA_LANEWISE Floats specular_albedo(const Floats& reflectance, const Floats& scale, const Floats& bias) {
  const Floats again = (1.0F - (scale + bias)) * mix(reflectance, 1.0F, 1.0F / 21);
  return max(reflectance * scale + bias, 0.0F) / (1.0F - again);
}

TESSERA_LANEWISE Vec3 reflect_surroundings(const PbrSurface& s, const Lighting& lighting) {
  Vec3 mirrored = splat(lighting.ambient);
  Vec3 diffuse = mirrored;
  if (lighting.sky != nullptr) {
    // A rough surface's lobe leans from the mirror direction toward the normal.
    const Vec3 bounce = s.normal * (dot(s.normal, s.view) * 2.0F) - s.view;
    const Vec3 lobe = mix(bounce, s.normal, s.roughness * s.roughness);
    Vec3 sky;
    sample_sky_light(*lighting.sky, transform(lighting.world_from_view, lobe), s.roughness, sky);
    mirrored = mirrored + sky;
    sample_sky_light(*lighting.sky, transform(lighting.world_from_view, s.normal), 1.0F, sky);
    diffuse = diffuse + sky;
  }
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

}  // namespace

void light_pbr(const Batch& batch, const Lighting& lighting, const Vec3* normals, Rgba* colors) {
  const Material& material = *batch.shader.material;
  Rgba finish[kBatchSize];
  Rgba occlusion[kBatchSize];
  if (material.metallic_roughness_map) sample(material.metallic_roughness_map, batch, finish);
  if (material.occlusion_map) sample(material.occlusion_map, batch, occlusion);
  for (size_t i = 0; i < batch.size(); ++i) {
    const Fragments& f = batch.blocks[i];
    const Vec3& normal = normals[i];
    const Vec3 view = toward_camera(f, batch.viewport);
    const Vec3 factors = material.metallic_roughness_map ? finish[i].rgb : grey(1.0F);
    const PbrSurface surface{saturate(colors[i].rgb),
                             normal,
                             view,
                             saturate(factors.z * material.metallic),
                             saturate(factors.y * material.roughness),
                             saturate(abs(dot(normal, view)))};
    Vec3 sum = reflect_surroundings(surface, lighting);
    if (material.occlusion_map) sum = sum * mix(1.0F, occlusion[i].rgb.x, material.occlusion_strength);
    for (const ViewLight& light : lighting.lights) {
      sum = sum + reflect_light(surface, incoming_light(light, f, normal, batch.viewport)) * splat(light.color);
    }
    colors[i].rgb = sum;
  }
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
