#include <algorithm>

#include "shade/sampler.hpp"
#include "shade/surface_stage.hpp"
#include "shade/tangent_space.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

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

}  // namespace

void find_base(const Batch& batch, bool alpha_only, Rgba* colors) {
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

void find_normals(const Batch& batch, Vec3* normals) {
  const Material& material = *batch.shader.material;
  for (const int i : batch.waves) normals[i] = batch.fragments[i].unit_direction(0);
  if (material.normal_map) map_normals(material.normal_map, material.normal_scale, batch, normals);
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
