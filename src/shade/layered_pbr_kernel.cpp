// The metallic-roughness model with glTF's material extensions. From the outside in, the layers are a clear coat,
// sheen, a thin film, and then either a metal or a dielectric that scatters or transmits what enters it.
#include "shade/glass.hpp"
#include "shade/pbr.hpp"
#include "shade/pbr_layers.hpp"
#include "shade/pbr_traits.hpp"
#include "shade/sheen.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

/// What each layer would return if it reflected all of one light, or of the surroundings.
struct Lobes {
  Vec3 diffuse, specular, sheen, coat;
};

/// The share of the light that each layer returns.
struct LayerWeights {
  Vec3 body;  ///< What enters the dielectric, and is scattered or transmitted.
  Vec3 specular, sheen;
};

// `dielectric` and `metal` are the Fresnel terms.
TESSERA_LANEWISE LayerWeights weigh_layers(const Material& material, const PbrSurface& s, const PbrLayers& layers,
                                           Vec3 dielectric, Vec3 metal) {
  dielectric = dielectric * layers.specular_weight;
  if (material.iridescence > 0) {
    dielectric = mix(dielectric, layers.film_on_dielectric, layers.film);
    metal = mix(metal, layers.film_on_metal, layers.film);
  }
  Floats reached = material.clearcoat > 0 ? 1.0F - layers.coat : Floats(1.0F);
  Vec3 sheen = grey(0.0F);
  if (material.sheen_color != Color(0)) {
    sheen = layers.sheen * reached;
    reached = reached * (1.0F - brightest(layers.sheen) * layers.sheen_albedo);
  }
  return {s.base * ((1.0F - brightest(dielectric)) * (1.0F - s.metallic) * reached),
          mix(dielectric, metal, s.metallic) * reached, sheen};
}

TESSERA_LANEWISE Vec3 sum_layers(const Material& material, const PbrLayers& layers, const LayerWeights& weights,
                                 const Lobes& lobes) {
  const Vec3 sum = weights.body * lobes.diffuse * (1.0F - layers.transmission) + weights.specular * lobes.specular +
                   weights.sheen * lobes.sheen;
  return material.clearcoat > 0 ? sum + lobes.coat * layers.coat : sum;
}

// GGX with one alpha along the grain and another across it (Burley, "Physically Based Shading at Disney", 2012). At no
// anisotropy it is `ggx_lobe`.
TESSERA_LANEWISE Floats stretched_lobe(const PbrSurface& s, const PbrLayers& layers, const Vec3& light,
                                       const Vec3& halfway, const Floats& round_lobe) {
  const Floats across = ggx_alpha(s.roughness);
  const Floats along = mix(across, 1.0F, layers.anisotropy * layers.anisotropy);
  const TangentFrame& grain = layers.grain;
  const Vec3 h{dot(grain.along_u, halfway) / along, dot(grain.along_v, halfway) / across, dot(s.normal, halfway)};
  const Vec3 l{dot(grain.along_u, light) * along, dot(grain.along_v, light) * across, abs(dot(s.normal, light))};
  const Vec3 v{dot(grain.along_u, s.view) * along, dot(grain.along_v, s.view) * across, s.facing_view};
  const Floats masking = (l.z + sqrt(dot(l, l))) * (v.z + sqrt(dot(v, v)));
  const Floats lobe = 1.0F / (along * across * dot(h, h) * dot(h, h) * masking);
  return select((layers.anisotropy > 0.0F) & (h.z > 0.0F), lobe, round_lobe);
}

// Reflections on a grain look as they would on a cylinder across it (KHR_materials_anisotropy's bent normal).
TESSERA_LANEWISE Vec3 bent_normal(const PbrSurface& s, const PbrLayers& layers) {
  const Vec3& axis = layers.grain.along_v;
  const Floats kept = 1.0F - layers.anisotropy * (1.0F - s.roughness);
  return normalize(mix(cross(cross(axis, s.view), axis), s.normal, (kept * kept) * (kept * kept)));
}

HWY_NOINLINE void add_layered_light(const Material& material, const PbrSurface& s, const PbrLayers& layers,
                                    const IncomingLight& incoming, const Color& color, Vec3& sum) {
  const Vec3 halfway = normalize(incoming.toward + s.view);
  Floats specular = ggx_lobe(s.a2, s.normal, halfway, smith_masking(s.a2, incoming.facing) * s.view_masking);
  if (material.anisotropy > 0) specular = stretched_lobe(s, layers, incoming.toward, halfway, specular);
  Lobes lobes{grey(incoming.facing), grey(specular * incoming.facing), grey(0.0F), grey(0.0F)};
  if (material.sheen_color != Color(0)) {
    const Floats facing = min(incoming.facing, 1.0F);
    lobes.sheen = grey(sheen_lobe(layers.sheen_roughness, dot(s.normal, halfway), facing, s.facing_view) * facing);
  }
  if (material.clearcoat > 0) {
    const Vec3& normal = layers.coat_normal;
    const Floats a2 = ggx_alpha(layers.coat_roughness) * ggx_alpha(layers.coat_roughness);
    const Floats facing = saturate(dot(normal, incoming.toward));
    const Floats masking = smith_masking(a2, facing) * smith_masking(a2, saturate(abs(dot(normal, s.view))));
    lobes.coat = grey(ggx_lobe(a2, normal, halfway, masking) * facing);
  }
  const Floats fresnel = fresnel_weight(dot(s.view, halfway));
  const LayerWeights weights =
      weigh_layers(material, s, layers, mix(layers.reflectance, grey(1.0F), fresnel), mix(s.base, grey(1.0F), fresnel));
  const Vec3 reflected = sum_layers(material, layers, weights, lobes) * incoming.strength;
  sum = select(incoming.arrives(), sum + reflected * splat(color), sum);
}

HWY_NOINLINE void gather_lobes(const Batch& batch, const Lighting& lighting, const PbrSurface* surfaces,
                               const PbrLayers* layers, Lobes* out) {
  const Material& material = *batch.shader.material;
  SkyRay rays[kBatchSize];
  Vec3 light[kBatchSize];
  for (const int i : batch.waves) rays[i] = {surfaces[i].normal, 1.0F};
  gather_surroundings(lighting, batch.waves, rays, light);
  for (const int i : batch.waves) {
    const PbrSurface& s = surfaces[i];
    out[i].diffuse = light[i];
    // Fibres scatter so widely that the light from around the normal stands for theirs.
    out[i].sheen = material.sheen_color != Color(0) ? light[i] * layers[i].sheen_albedo : grey(0.0F);
    const Vec3 normal = material.anisotropy > 0 ? bent_normal(s, layers[i]) : s.normal;
    rays[i] = {lobe_direction(normal, s.view, s.roughness), s.roughness};
  }
  gather_surroundings(lighting, batch.waves, rays, light);
  for (const int i : batch.waves) out[i].specular = light[i];
  if (!(material.clearcoat > 0)) return;
  for (const int i : batch.waves) {
    const Floats& roughness = layers[i].coat_roughness;
    rays[i] = {lobe_direction(layers[i].coat_normal, surfaces[i].view, roughness), roughness};
  }
  gather_surroundings(lighting, batch.waves, rays, light);
  for (const int i : batch.waves) out[i].coat = light[i];
}

HWY_NOINLINE void light_layers_from_surroundings(const Batch& batch, const Lighting& lighting,
                                                 const PbrSurface* surfaces, const PbrLayers* layers, Rgba* colors,
                                                 Vec3* unfilled) {
  const Material& material = *batch.shader.material;
  Lobes lobes[kBatchSize];
  gather_lobes(batch, lighting, surfaces, layers, lobes);
  Refraction refractions[kBatchSize];
  if (is_glass(material)) refract(batch, lighting, surfaces, refractions);
  for (const int i : batch.waves) {
    const PbrSurface& s = surfaces[i];
    const SplitSum sum = split_sum(s.roughness, s.facing_view);
    const LayerWeights weights =
        weigh_layers(material, s, layers[i], specular_albedo(layers[i].reflectance, sum), specular_albedo(s.base, sum));
    colors[i].rgb = sum_layers(material, layers[i], weights, lobes[i]);
    if (!is_glass(material)) continue;
    const auto& [behind, transmittance] = refractions[i];
    const Vec3 through = weights.body * transmittance * layers[i].transmission;
    // The backdrop has had its exposure already.
    colors[i].rgb = colors[i].rgb + through * behind.rgb * (1 / std::max(lighting.exposure, 1e-30F));
    unfilled[i] = through * (1.0F - behind.alpha);
  }
}

}  // namespace

void light_layered_pbr(const Receiver& receiver, const LightList& lights, Rgba* colors, Vec3* unfilled) {
  const Batch& batch = receiver.batch;
  const Material& material = *batch.shader.material;
  PbrSurface surfaces[kBatchSize];
  PbrLayers layers[kBatchSize];
  find_pbr_surfaces(receiver, colors, surfaces);
  find_pbr_layers(receiver, surfaces, layers);
  light_layers_from_surroundings(batch, lights.lighting(), surfaces, layers, colors, unfilled);
  if (material.occlusion_map) occlude(batch, colors);
  for (const ViewLight* light : lights) {
    if (receiver.is_out_of_reach(*light)) continue;
    IncomingLight incoming[kBatchSize];
    for (const int i : receive_light(*light, receiver, incoming))
      add_layered_light(material, surfaces[i], layers[i], incoming[i], light->color, colors[i].rgb);
  }
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
