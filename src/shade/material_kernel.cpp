#include <algorithm>

#include "assets/material_maps.hpp"
#include "shade/glass.hpp"
#include "shade/material.hpp"
#include "shade/pbr.hpp"
#include "shade/pbr_traits.hpp"
#include "shade/phong.hpp"
#include "shade/sampler.hpp"
#include "shade/tangent_space.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

uint32_t uv_input(const Texture& texture) {
  if (!texture) return 0;
  return texture.uv_set == 1 ? Shader::kSecondUv : Shader::kUv;
}

uint32_t layered_inputs(const Material& material) {
  uint32_t inputs = material.transmission > 0 && material.thickness > 0 ? Shader::kScale : 0;
  for (const auto map : kExtensionMaps) inputs |= uv_input(material.*map);
  if (material.anisotropy > 0 || material.clearcoat_normal_map)
    inputs |= Shader::kTangent | (tangent_map(material).uv_set == 1 ? Shader::kSecondUv : Shader::kUv);
  return inputs;
}

TESSERA_LANEWISE Rgba white() { return {{1.0F, 1.0F, 1.0F}, 1.0F}; }

// Mixes the layers by the splat image's channels. Without one, or where it gives none any weight, the first shows.
HWY_NOINLINE void sample_layers(const Batch& batch, glm::vec4 tint, Rgba* out) {
  const Material& material = *batch.shader.material;
  const size_t layers = material.splat ? std::min<size_t>(material.layers.size(), kMaxSplatLayers) : 1;
  Rgba texels[kBatchSize];
  Floats weights[kBatchSize][kMaxSplatLayers];
  Floats totals[kBatchSize];
  if (material.splat) sample(material.splat, batch, texels);
  for (const int i : batch.waves) {
    const Rgba splat = material.splat ? texels[i] : white();
    const Floats channels[kMaxSplatLayers] = {splat.rgb.x, splat.rgb.y, splat.rgb.z, splat.alpha};
    Floats total = 0.0F;
    for (size_t layer = 0; layer < layers; ++layer) total = total + (weights[i][layer] = channels[layer]);
    weights[i][0] = select(total > 0.0F, weights[i][0], Floats(1.0F));
    totals[i] = select(total > 0.0F, total, Floats(1.0F));
    out[i] = {{0.0F, 0.0F, 0.0F}, 0.0F};
  }
  for (size_t layer = 0; layer < layers; ++layer) {
    Waves showing;
    for (const int i : batch.waves) showing.add_if(any(weights[i][layer] > 0.0F), i);
    if (showing.empty()) continue;
    const SplatLayer& source = material.layers[layer];
    if (source.texture) sample(source.texture, batch.only(showing), texels, glm::vec4(1), source.uv_scale);
    for (const int i : showing) {
      const Rgba texel = source.texture ? texels[i] : white();
      out[i] = {out[i].rgb + texel.rgb * weights[i][layer], out[i].alpha + texel.alpha * weights[i][layer]};
    }
  }
  for (const int i : batch.waves) {
    out[i] = {out[i].rgb * splat(tint) * (1.0F / totals[i]), out[i].alpha / totals[i] * tint.a};
  }
}

HWY_NOINLINE void apply_vertex_colors(const Batch& batch, Rgba* colors) {
  const VaryingLayout at(batch.shader);
  const bool colored = batch.shader.needs(Shader::kColor);
  for (const int i : batch.waves) {
    const Fragments& f = batch.fragments[i];
    if (colored) colors[i].rgb = colors[i].rgb * saturate(f.three_over_w(at.color) * f.w);
    // A division, so that an alpha of 1 at every corner is exactly 1 between them.
    const Floats over_w = f.at(f.varying(at.alpha));
    colors[i].alpha = colors[i].alpha * saturate(batch.viewport.perspective ? over_w / f.at(f.depth_plane()) : over_w);
  }
}

HWY_NOINLINE void add_emission(const Batch& batch, Rgba* colors) {
  const Material& material = *batch.shader.material;
  Rgba texels[kBatchSize];
  if (material.emissive_map) sample(material.emissive_map, batch, texels, glm::vec4(material.emissive, 1));
  for (const int i : batch.waves) {
    colors[i].rgb = colors[i].rgb + (material.emissive_map ? texels[i].rgb : splat(material.emissive));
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

HWY_NOINLINE void map_tones(const Lighting& lighting, Waves waves, Rgba* colors) {
  for (const int i : waves) {
    const Vec3 exposed = colors[i].rgb * lighting.exposure;
    colors[i].rgb = lighting.tone_map == ToneMap::neutral ? neutral_tone(exposed) : exposed;
  }
}

// The unlit base colour and the alpha, or for an `alpha_shader` perhaps only that.
TESSERA_LANEWISE void shade_base(const Batch& batch, bool alpha_only, Rgba* colors) {
  const Material& material = *batch.shader.material;
  const glm::vec4 tint(material.color, material.opacity);
  if (!material.layers.empty()) {
    sample_layers(batch, tint, colors);
  } else if (!material.texture) {
    for (const int i : batch.waves) colors[i] = {splat(tint), tint.a};
  } else if (alpha_only) {
    sample_alpha(material.texture, batch, colors, tint.a);
  } else {
    sample(material.texture, batch, colors, tint);
  }
  if (batch.shader.needs(Shader::kAlpha)) apply_vertex_colors(batch, colors);
  if (material.alpha_map) {
    Rgba mask[kBatchSize];
    sample_alpha(material.alpha_map, batch, mask);
    for (const int i : batch.waves) colors[i].alpha = colors[i].alpha * mask[i].alpha;
  }
}

// Turns base colours into the light that leaves the surface.
TESSERA_LANEWISE void shade_lit(const Batch& batch, const LightList& lights, bool blended, Rgba* colors) {
  const Material& material = *batch.shader.material;
  Vec3 normals[kBatchSize];
  for (const int i : batch.waves) normals[i] = batch.fragments[i].unit_direction(0);
  if (material.normal_map) map_normals(material.normal_map, material.normal_scale, batch, normals);
  Receiver receiver(batch, normals, lights);
  Vec3 unfilled[kBatchSize];
  if (material.type == MaterialType::phong) {
    light_phong(receiver, lights, colors);
  } else if (is_layered(material)) {
    light_layered_pbr(receiver, lights, colors, unfilled);
  } else {
    light_pbr(receiver, lights, colors);
  }
  if (material.emissive != Color(0)) add_emission(batch, colors);
  const Lighting& lighting = lights.lighting();
  if (lighting.exposure != 1 || lighting.tone_map != ToneMap::none) map_tones(lighting, batch.waves, colors);
  if (is_see_through(material, lighting)) make_see_through(batch.waves, unfilled, blended, colors);
}

}  // namespace

Shader alpha_shader(const Material& material, const Mesh& mesh) {
  uint32_t inputs =
      uv_input(material.alpha_map) | uv_input(material.layers.empty() ? material.texture : material.splat);
  for (const SplatLayer& layer : material.layers) inputs |= uv_input(layer.texture);
  if (material.vertex_colors && !mesh.colors.empty()) inputs |= Shader::kAlpha;
  return {&material, inputs};
}

Shader full_shader(const Material& material, const Mesh& mesh) {
  Shader shader = alpha_shader(material, mesh);
  if (shader.needs(Shader::kAlpha)) shader.inputs |= Shader::kColor;
  if (material.type == MaterialType::unlit) return shader;
  shader.inputs |= Shader::kNormal | uv_input(material.emissive_map);
  if (material.normal_map) shader.inputs |= Shader::kTangent | uv_input(material.normal_map);
  if (material.type == MaterialType::pbr) {
    shader.inputs |= uv_input(material.metallic_roughness_map) | uv_input(material.occlusion_map);
    if (is_layered(material)) shader.inputs |= layered_inputs(material);
  }
  return shader;
}

HWY_NOINLINE void shade_alpha(const Batch& batch, Rgba* colors) { shade_base(batch, true, colors); }

HWY_NOINLINE void shade(const Batch& batch, const LightList& lights, bool blended, Rgba* colors) {
  shade_base(batch, false, colors);
  if (batch.shader.material->type == MaterialType::unlit) return;
  Waves seen = blended ? Waves() : batch.waves;
  if (blended) {
    for (const int i : batch.waves) seen.add_if(any(colors[i].alpha > 0.0F), i);
  }
  if (!seen.empty()) shade_lit(batch.only(seen), lights, blended, colors);
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
