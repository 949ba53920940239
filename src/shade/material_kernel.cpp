#include <algorithm>

#include "shade/material.hpp"
#include "shade/pbr.hpp"
#include "shade/phong.hpp"
#include "shade/sampler.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

uint32_t uv_input(const Texture& texture) {
  if (!texture) return 0;
  return texture.uv_set == 1 ? Shader::kSecondUv : Shader::kUv;
}

TESSERA_LANEWISE Rgba white() { return {{1.0F, 1.0F, 1.0F}, 1.0F}; }

// Mixes the layers by the splat image's channels. Without one, or where it gives none any weight, the first shows.
HWY_NOINLINE void sample_layers(const Material& material, std::span<const Fragments> batch, Rgba* out) {
  const size_t layers = material.splat ? std::min<size_t>(material.layers.size(), kMaxSplatLayers) : 1;
  Rgba texels[kBatchSize];
  Floats weights[kBatchSize][kMaxSplatLayers];
  Floats totals[kBatchSize];
  if (material.splat) sample(material.splat, batch, texels);
  for (size_t i = 0; i < batch.size(); ++i) {
    const Rgba splat = material.splat ? texels[i] : white();
    const Floats channels[kMaxSplatLayers] = {splat.rgb.x, splat.rgb.y, splat.rgb.z, splat.alpha};
    Floats total = 0.0F;
    for (size_t layer = 0; layer < layers; ++layer) total = total + (weights[i][layer] = channels[layer]);
    weights[i][0] = select(total > 0.0F, weights[i][0], Floats(1.0F));
    totals[i] = select(total > 0.0F, total, Floats(1.0F));
    out[i] = {{0.0F, 0.0F, 0.0F}, 0.0F};
  }
  for (size_t layer = 0; layer < layers; ++layer) {
    bool shows = false;
    for (size_t i = 0; i < batch.size(); ++i) shows = shows || any(weights[i][layer] > 0.0F);
    if (!shows) continue;
    const SplatLayer& source = material.layers[layer];
    if (source.texture) sample(source.texture, batch, texels, source.uv_scale);
    for (size_t i = 0; i < batch.size(); ++i) {
      const Rgba texel = source.texture ? texels[i] : white();
      out[i] = {out[i].rgb + texel.rgb * weights[i][layer], out[i].alpha + texel.alpha * weights[i][layer]};
    }
  }
  for (size_t i = 0; i < batch.size(); ++i) out[i] = {out[i].rgb * (1.0F / totals[i]), out[i].alpha / totals[i]};
}

HWY_NOINLINE void apply_normal_map(const Material& material, std::span<Fragments> batch) {
  Rgba texels[kBatchSize];
  sample(material.normal_map, batch, texels);
  for (size_t i = 0; i < batch.size(); ++i) {
    Fragments& f = batch[i];
    const Vec3 bump = texels[i].rgb * 2.0F - Vec3{1.0F, 1.0F, 1.0F};
    const Vec3 along_u = normalize(f.tangent - f.normal * dot(f.normal, f.tangent));
    const Vec3 along_v = cross(f.normal, along_u) * select(f.tangent_sign < 0.0F, Floats(-1.0F), Floats(1.0F));
    f.normal = normalize((along_u * bump.x + along_v * bump.y) * material.normal_scale + f.normal * bump.z);
  }
}

HWY_NOINLINE void add_emission(const Material& material, std::span<Fragments> batch) {
  Rgba texels[kBatchSize];
  if (material.emissive_map) sample(material.emissive_map, batch, texels);
  for (size_t i = 0; i < batch.size(); ++i) {
    const Vec3 emission = splat(material.emissive);
    batch[i].color.rgb = batch[i].color.rgb + (material.emissive_map ? emission * texels[i].rgb : emission);
  }
}

// Khronos PBR Neutral: colours up to 0.8 lose only the 4% that a dielectric reflects; brighter ones roll off to white.
TESSERA_LANEWISE Vec3 neutral_tone(const Vec3& color) {
  constexpr float kReflectance = 0.04F;
  constexpr float kKnee = 0.8F - kReflectance;
  constexpr float kDesaturation = 0.15F;
  const Floats darkest = min(min(color.x, color.y), color.z);
  const Floats toe =
      select(darkest < 2 * kReflectance, darkest - darkest * darkest * (1 / (4 * kReflectance)), Floats(kReflectance));
  const Vec3 lowered = color - Vec3{toe, toe, toe};
  const Floats peak = max(max(lowered.x, lowered.y), lowered.z);
  const Floats new_peak = 1.0F - (1 - kKnee) * (1 - kKnee) / (peak + (1 - 2 * kKnee));
  const Floats kept = 1.0F / ((peak - new_peak) * kDesaturation + 1.0F);
  return select(peak > kKnee, mix({new_peak, new_peak, new_peak}, lowered * (new_peak / peak), kept), lowered);
}

HWY_NOINLINE void map_tones(const Lighting& lighting, std::span<Fragments> batch) {
  for (Fragments& f : batch) {
    const Vec3 exposed = f.color.rgb * lighting.exposure;
    f.color.rgb = lighting.tone_map == ToneMap::neutral ? neutral_tone(exposed) : exposed;
  }
}

}  // namespace

Shader base_shader(const Material& material, const Mesh& mesh) {
  uint32_t inputs =
      uv_input(material.alpha_map) | uv_input(material.layers.empty() ? material.texture : material.splat);
  for (const SplatLayer& layer : material.layers) inputs |= uv_input(layer.texture);
  if (material.vertex_colors && !mesh.colors.empty()) inputs |= Shader::kColor;
  return {&material, inputs};
}

Shader full_shader(const Material& material, const Mesh& mesh) {
  Shader shader = base_shader(material, mesh);
  if (material.type == MaterialType::unlit) return shader;
  shader.inputs |= Shader::kNormal | uv_input(material.emissive_map);
  if (material.normal_map) shader.inputs |= Shader::kTangent | uv_input(material.normal_map);
  if (material.type == MaterialType::pbr) {
    shader.inputs |= uv_input(material.metallic_roughness_map) | uv_input(material.occlusion_map);
  }
  return shader;
}

void shade_base(const Shader& shader, std::span<Fragments> batch) {
  const Material& material = *shader.material;
  const bool textured = material.texture || !material.layers.empty();
  Rgba texels[kBatchSize];
  if (!material.layers.empty()) {
    sample_layers(material, batch, texels);
  } else if (textured) {
    sample(material.texture, batch, texels);
  }
  for (size_t i = 0; i < batch.size(); ++i) {
    Rgba base{splat(material.color), material.opacity};
    if (shader.needs(Shader::kColor)) base = {base.rgb * batch[i].color.rgb, base.alpha * batch[i].color.alpha};
    if (textured) base = {base.rgb * texels[i].rgb, base.alpha * texels[i].alpha};
    batch[i].color = base;
  }
  if (material.alpha_map) {
    sample(material.alpha_map, batch, texels);
    for (size_t i = 0; i < batch.size(); ++i) batch[i].color.alpha = batch[i].color.alpha * texels[i].alpha;
  }
}

void shade(const Shader& shader, const Lighting& lighting, const Viewport& viewport, std::span<Fragments> batch) {
  const Material& material = *shader.material;
  shade_base(shader, batch);
  if (material.type == MaterialType::unlit) return;
  for (Fragments& f : batch) f.normal = normalize(f.normal);
  if (material.normal_map) apply_normal_map(material, batch);
  if (material.type == MaterialType::pbr) {
    light_pbr(material, lighting, viewport, batch);
  } else {
    light_phong(material, lighting, viewport, batch);
  }
  if (material.emissive != Color(0)) add_emission(material, batch);
  if (lighting.exposure != 1 || lighting.tone_map != ToneMap::none) map_tones(lighting, batch);
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
