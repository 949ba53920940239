// Shading has three stages: surface, light and finish. A user's shader joins in the first two.
#include "assets/material_maps.hpp"
#include "shade/finish_stage.hpp"
#include "shade/glass.hpp"
#include "shade/light_stage.hpp"
#include "shade/material.hpp"
#include "shade/occlusion.hpp"
#include "shade/pbr_traits.hpp"
#include "shade/programmed_surface.hpp"
#include "shade/surface_stage.hpp"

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

uint32_t alpha_inputs(const Material& material, const Mesh& mesh) {
  uint32_t inputs =
      uv_input(material.alpha_map) | uv_input(material.layers.empty() ? material.texture : material.splat);
  for (const SplatLayer& layer : material.layers) inputs |= uv_input(layer.texture);
  if (material.vertex_colors && !mesh.colors.empty()) inputs |= Shader::kAlpha;
  return inputs;
}

uint32_t normal_inputs(const Material& material) {
  return Shader::kNormal | (material.normal_map ? Shader::kTangent | uv_input(material.normal_map) : 0);
}

// Adds what one of the routines of the material's shader reads.
HWY_NOINLINE void add_routine_inputs(glsl::Stage stage, Shader& shader) {
  namespace slot = glsl::slot;
  const Material& material = *shader.material;
  const std::optional<glsl::Routine>& routine = material.shader->code->routines[stage];
  if (!routine) return;
  const glsl::SlotSet read = routine->inputs.slots_anywhere();
  shader.inputs |= Shader::kProgram;
  shader.slots |= static_cast<uint32_t>(read & slot::kAtCorners);
  if (slot::kBaseColor.is_in(read) && shader.needs(Shader::kAlpha)) shader.inputs |= Shader::kColor;
  if (slot::kNormal.is_in(read)) shader.inputs |= Shader::kNormal;
  if (slot::kSurfaceNormal.is_in(read)) shader.inputs |= normal_inputs(material);
  if (slot::kEmissive.is_in(read)) shader.inputs |= uv_input(material.emissive_map);
  if (slot::kPbrFactors.is_in(read)) shader.inputs |= uv_input(material.metallic_roughness_map);
}

TESSERA_LANEWISE Waves waves_to_light(const Batch& batch, bool blended, const Rgba* colors) {
  if (!blended) return batch.waves;
  Waves seen;
  for (const int i : batch.waves) seen.add_if(any(colors[i].alpha > 0.0F), i);
  return seen;
}

TESSERA_LANEWISE void shade_lit(const Batch& batch, const LightList& lights, bool blended, Rgba* colors) {
  Vec3 normals[kBatchSize];
  Vec3 unfilled[kBatchSize];
  find_normals(batch, normals);
  reflect_lights(Receiver(batch, normals, lights), lights, colors, unfilled);
  if (const OcclusionMap* map = lights.lighting().occlusion) apply_occlusion(*map, batch, colors);
  if (batch.shader.material->emissive != Color(0)) add_emission(batch, colors);
  finish_lit(batch, lights.lighting(), unfilled, blended, colors);
}

HWY_NOINLINE void show_normals(const Batch& batch, Rgba* colors) {
  for (const int i : batch.waves)
    colors[i] = {batch.fragments[i].unit_direction(0) * 0.5F + Vec3{0.5F, 0.5F, 0.5F}, 1.0F};
}

TESSERA_LANEWISE void shade_built_in(const Batch& batch, const LightList& lights, bool blended, Rgba* colors) {
  find_base(batch, false, colors);
  if (batch.shader.material->type == MaterialType::unlit) return;
  const Waves seen = waves_to_light(batch, blended, colors);
  if (!seen.empty()) shade_lit(batch.only(seen), lights, blended, colors);
}

HWY_NOINLINE void shade_programmed(const Batch& batch, const LightList& lights, bool blended, Rgba* colors) {
  const ProgrammedSurface surface(batch, lights.lighting(), glsl::kSurfaceStage, colors);
  if (batch.shader.material->type == MaterialType::unlit) return;
  const Waves seen = waves_to_light(batch, blended, colors);
  if (seen.empty()) return;
  Vec3 unfilled[kBatchSize];
  surface.light(seen, lights, blended, colors, unfilled);
  finish_lit(batch.only(seen), lights.lighting(), unfilled, blended, colors);
}

}  // namespace

Shader alpha_shader(const Material& material, const Mesh& mesh) {
  Shader shader{&material, alpha_inputs(material, mesh)};
  if (material.shader) add_routine_inputs(glsl::kCoverageStage, shader);
  return shader;
}

Shader full_shader(const Material& material, const Mesh& mesh) {
  Shader shader{&material, alpha_inputs(material, mesh)};
  if (shader.needs(Shader::kAlpha)) shader.inputs |= Shader::kColor;
  if (material.shader) add_routine_inputs(glsl::kSurfaceStage, shader);
  if (material.type == MaterialType::unlit) return shader;
  if (material.shader) add_routine_inputs(glsl::kLightStage, shader);
  shader.inputs |= normal_inputs(material) | uv_input(material.emissive_map);
  if (material.type == MaterialType::pbr) {
    shader.inputs |= uv_input(material.metallic_roughness_map) | uv_input(material.occlusion_map);
    if (is_layered(material)) shader.inputs |= layered_inputs(material);
  }
  return shader;
}

HWY_NOINLINE void shade_alpha(const Batch& batch, const Lighting& lighting, Rgba* colors) {
  if (batch.shader.needs(Shader::kProgram)) return find_programmed_alpha(batch, lighting, colors);
  find_base(batch, true, colors);
}

HWY_NOINLINE void shade(const Batch& batch, const LightList& lights, bool blended, Rgba* colors) {
  const Lighting& lighting = lights.lighting();
  if (HWY_UNLIKELY(lighting.shows_normals)) return show_normals(batch, colors);
  if (batch.shader.needs(Shader::kProgram)) {
    shade_programmed(batch, lights, blended, colors);
  } else {
    shade_built_in(batch, lights, blended, colors);
  }
  // Points with no normals are unlit, and this gives them their depth shading.
  if (lighting.occlusion != nullptr && batch.shader.needs(Shader::kDepth) &&
      batch.shader.material->type == MaterialType::unlit)
    apply_occlusion(*lighting.occlusion, batch, colors);
  if (batch.shader.needs(Shader::kFog)) add_fog(batch, lighting, colors);
  if (batch.shader.needs(Shader::kPeeled)) peel_before_glass(*lighting.glass, batch, colors);
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
