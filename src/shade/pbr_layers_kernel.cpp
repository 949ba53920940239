#include "base/portable_math.hpp"
#include "shade/pbr_layers.hpp"
#include "shade/sampler.hpp"
#include "shade/sheen.hpp"
#include "shade/thin_film.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

// `factor` times the map, if there is one.
HWY_NOINLINE void sample_factor(const Texture& map, const glm::vec4& factor, const Batch& batch, Rgba* out) {
  if (map) return sample(map, batch, out, factor);
  for (const int i : batch.waves) out[i] = {splat(factor), factor.a};
}

HWY_NOINLINE void find_reflectance(const Receiver& receiver, PbrSurface* surfaces, PbrLayers* out) {
  const Batch& batch = receiver.batch;
  const Material& material = *batch.shader.material;
  const float amplitude = (material.ior - 1) / (material.ior + 1);
  const Color color = material.specular_color * (material.glossiness ? 1 : amplitude * amplitude);
  Rgba colors[kBatchSize];
  Rgba weights[kBatchSize];
  Rgba transmissions[kBatchSize];
  sample_factor(material.specular_color_map, {color, material.glossiness.value_or(0)}, batch, colors);
  sample_factor(material.specular_weight_map, glm::vec4(material.specular_weight), batch, weights);
  sample_factor(material.transmission_map, glm::vec4(material.transmission), batch, transmissions);
  for (const int i : batch.waves) {
    out[i].reflectance = saturate(colors[i].rgb);
    out[i].specular_weight = saturate(weights[i].alpha);
    out[i].transmission = saturate(transmissions[i].rgb.x);
    if (!material.glossiness) continue;
    surfaces[i].metallic = 0.0F;
    surfaces[i].set_roughness(saturate(1.0F - colors[i].alpha));
  }
}

HWY_NOINLINE void find_grain(const Batch& batch, const PbrSurface* surfaces, PbrLayers* out) {
  const Material& material = *batch.shader.material;
  const portable::SinCos turn = portable::sin_cos_degrees(material.anisotropy_rotation);
  const auto sin = static_cast<float>(turn.sin);
  const auto cos = static_cast<float>(turn.cos);
  Rgba texels[kBatchSize];
  sample_factor(material.anisotropy_map, material.anisotropy_map ? glm::vec4(1) : glm::vec4(1, 0.5F, 1, 1), batch,
                texels);
  for (const int i : batch.waves) {
    const Floats u = texels[i].rgb.x * 2.0F - 1.0F;
    const Floats v = texels[i].rgb.y * 2.0F - 1.0F;
    const Vec3& normal = surfaces[i].normal;
    const TangentFrame mesh = tangent_frame(batch.fragments[i], VaryingLayout(batch.shader).tangent, normal);
    const Vec3 along = normalize(mesh.along_u * (u * cos - v * sin) + mesh.along_v * (u * sin + v * cos));
    out[i].grain = {along, cross(normal, along)};
    // A surface with no uvs has no direction, and so stays isotropic.
    out[i].anisotropy = select(dot(along, along) > 0.5F, saturate(texels[i].rgb.z * material.anisotropy), Floats(0.0F));
  }
}

HWY_NOINLINE void find_film(const Batch& batch, const PbrSurface* surfaces, PbrLayers* out) {
  const Material& material = *batch.shader.material;
  Rgba strengths[kBatchSize];
  Rgba choices[kBatchSize];
  sample_factor(material.iridescence_map, glm::vec4(material.iridescence), batch, strengths);
  sample_factor(material.iridescence_thickness_map, glm::vec4(1), batch, choices);
  for (const int i : batch.waves) {
    const Floats thickness = mix(material.iridescence_thickness.x, material.iridescence_thickness.y, choices[i].rgb.y);
    const ThinFilm film(material.iridescence_ior, thickness, surfaces[i].facing_view);
    out[i].film = select(thickness > 0.0F, saturate(strengths[i].rgb.x), Floats(0.0F));
    film.reflect(out[i].reflectance, out[i].film_on_dielectric);
    film.reflect(surfaces[i].base, out[i].film_on_metal);
  }
}

HWY_NOINLINE void find_sheen(const Batch& batch, const PbrSurface* surfaces, PbrLayers* out) {
  const Material& material = *batch.shader.material;
  Rgba colors[kBatchSize];
  Rgba roughnesses[kBatchSize];
  sample_factor(material.sheen_color_map, {material.sheen_color, 1}, batch, colors);
  sample_factor(material.sheen_roughness_map, glm::vec4(material.sheen_roughness), batch, roughnesses);
  for (const int i : batch.waves) {
    out[i].sheen = saturate(colors[i].rgb);
    out[i].sheen_roughness = clamp(roughnesses[i].alpha, kSmoothestSheen, 1.0F);
    out[i].sheen_albedo = sheen_albedo(out[i].sheen_roughness, surfaces[i].facing_view);
  }
}

HWY_NOINLINE void find_coat(const Batch& batch, const PbrSurface* surfaces, PbrLayers* out) {
  const Material& material = *batch.shader.material;
  Rgba strengths[kBatchSize];
  Rgba roughnesses[kBatchSize];
  Vec3 normals[kBatchSize];
  sample_factor(material.clearcoat_map, glm::vec4(material.clearcoat), batch, strengths);
  sample_factor(material.clearcoat_roughness_map, glm::vec4(material.clearcoat_roughness), batch, roughnesses);
  for (const int i : batch.waves) normals[i] = batch.fragments[i].unit_direction(0);
  if (material.clearcoat_normal_map)
    map_normals(material.clearcoat_normal_map, material.clearcoat_normal_scale, batch, normals);
  for (const int i : batch.waves) {
    const Floats fresnel = mix(kDielectricReflectance, 1.0F, fresnel_weight(abs(dot(normals[i], surfaces[i].view))));
    out[i].coat_normal = normals[i];
    out[i].coat_roughness = saturate(roughnesses[i].rgb.y);
    out[i].coat = saturate(strengths[i].rgb.x) * fresnel;
  }
}

}  // namespace

void find_pbr_layers(const Receiver& receiver, PbrSurface* surfaces, PbrLayers* out) {
  const Batch& batch = receiver.batch;
  const Material& material = *batch.shader.material;
  find_reflectance(receiver, surfaces, out);
  if (material.anisotropy > 0) find_grain(batch, surfaces, out);
  if (material.iridescence > 0) find_film(batch, surfaces, out);
  if (material.sheen_color != Color(0)) find_sheen(batch, surfaces, out);
  if (material.clearcoat > 0) find_coat(batch, surfaces, out);
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
