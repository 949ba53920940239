#include "loaders/gltf/materials.hpp"

#include <algorithm>
#include <bitset>
#include <glm/common.hpp>
#include <map>

#include "base/text.hpp"
#include "loaders/gltf/extensions.hpp"
#include "loaders/gltf/material_extensions.hpp"
#include "loaders/gltf/textures.hpp"
#include "loaders/gltf/variants.hpp"

namespace tessera::gltf {
namespace {

using UvSets = std::bitset<2>;

float unit_factor(const Value& value) { return static_cast<float>(std::clamp(value.number(1), 0.0, 1.0)); }

// Exporters mix up colours that have an alpha and those that have none.
glm::dvec4 color_in(const Value& value, size_t count, double fallback) {
  if (const size_t found = value.is_array() ? value.size() : 0; found != count && (found == 3 || found == 4)) {
    value.forgive("a colour of " + std::to_string(found) + " numbers should have " + std::to_string(count));
    count = found;
  }
  const glm::dvec4 color =
      count == 4 ? value.vector(glm::dvec4(fallback)) : glm::dvec4(value.vector(glm::dvec3(fallback)), 1);
  return glm::clamp(color, 0.0, 1.0);
}

void read_alpha_mode(const Value& json, double alpha, Material& material) {
  const std::string_view written = json["alphaMode"].text("OPAQUE");
  const std::string mode = lower_case(written);
  if (mode != "opaque" && mode != "mask" && mode != "blend") {
    json.fail("\"alphaMode\" must be OPAQUE, MASK or BLEND, not " + quoted(written));
  }
  if (std::ranges::any_of(written, [](char c) { return c == lower_case(c); })) {
    json["alphaMode"].forgive("\"alphaMode\" should be in capitals");
  }
  if (mode == "opaque") return;
  material.opacity = static_cast<float>(alpha);
  material.blend = mode == "blend" ? Blend::alpha : Blend::none;
  material.sort_fragments = mode == "blend";
  if (mode == "mask") material.alpha_cutoff = static_cast<float>(std::max(json["alphaCutoff"].number(0.5), 0.0));
}

// Returns the uv sets that its textures need.
UvSets read_material(Document& document, const Value& json, TextureSet& textures, Material& material) {
  UvSets uv_sets;
  const auto reader = [&](bool is_extra) -> TextureReader {
    return [&, is_extra](const Value& info, TexelKind kind, Texture& texture) {
      if (textures.read(info, kind, is_extra, texture)) uv_sets.set(texture.uv_set);
    };
  };
  const TextureReader read_texture = reader(false), read_extra = reader(true);
  warn_of_skipped_extensions(json);
  const Value pbr = json["pbrMetallicRoughness"], glossy = json.extension("KHR_materials_pbrSpecularGlossiness");
  material.type = json.extension("KHR_materials_unlit") ? MaterialType::unlit : MaterialType::pbr;
  const bool is_glossy = glossy && (material.type == MaterialType::pbr || !pbr);
  warn_of_skipped_extensions(pbr);
  glm::dvec4 color = is_glossy ? glm::dvec4(1) : color_in(pbr["baseColorFactor"], 4, 1);
  if (is_glossy) document.read_optional("a diffuse colour", [&] { color = color_in(glossy["diffuseFactor"], 4, 1); });
  material.color = glm::dvec3(color);
  material.double_sided = json["doubleSided"].flag(false);
  read_alpha_mode(json, color.a, material);
  if (is_glossy) read_extra(glossy["diffuseTexture"], TexelKind::color, material.texture);
  if (!is_glossy) read_texture(pbr["baseColorTexture"], TexelKind::color, material.texture);
  if (material.type == MaterialType::unlit) return uv_sets;

  const double strength = json.extension("KHR_materials_emissive_strength")["emissiveStrength"].number(1);
  material.emissive = glm::dvec3(color_in(json["emissiveFactor"], 3, 0)) * std::max(strength, 0.0);
  material.normal_scale = static_cast<float>(json["normalTexture"]["scale"].number(1));
  material.occlusion_strength = unit_factor(json["occlusionTexture"]["strength"]);
  if (!is_glossy) {
    material.metallic = unit_factor(pbr["metallicFactor"]);
    material.roughness = unit_factor(pbr["roughnessFactor"]);
    read_texture(pbr["metallicRoughnessTexture"], TexelKind::data, material.metallic_roughness_map);
  }
  read_texture(json["normalTexture"], TexelKind::data, material.normal_map);
  read_texture(json["occlusionTexture"], TexelKind::data, material.occlusion_map);
  read_texture(json["emissiveTexture"], TexelKind::color, material.emissive_map);
  read_material_extensions(document, json, read_extra, material);
  return uv_sets;
}

void warn_of_missing_uvs(const Value& primitive, const VertexArrays& vertices, UvSets needed) {
  for (const int set : {0, 1}) {
    if (!needed[set] || !(set == 0 ? vertices.uvs : vertices.second_uvs).empty()) continue;
    primitive.forgive("the primitive has no TEXCOORD_" + std::to_string(set) +
                      ", which a texture of its material needs");
  }
}

}  // namespace

void read_materials(Document& document, std::span<const Value> primitives, int variant, Rig& rig, ThreadPool& pool) {
  const Value list = document.root()["materials"];
  rig.materials.resize(list.size());
  for (size_t i = 0; i < rig.materials.size(); ++i) rig.materials[i].name = list.at(i).name_or(i);

  std::map<int, UvSets> used;
  for (size_t i = 0; i < primitives.size(); ++i) {
    rig.shapes[i].material = material_of(document.root(), primitives[i], variant);
    used.try_emplace(rig.shapes[i].material);
  }
  TextureSet textures(document);
  for (auto& [index, uv_sets] : used) {
    if (index >= 0) uv_sets = read_material(document, list.at(index), textures, rig.materials[index].material);
  }
  for (size_t i = 0; i < primitives.size(); ++i) {
    warn_of_missing_uvs(primitives[i], rig.shapes[i].vertices, used[rig.shapes[i].material]);
  }
  textures.load_images(pool);
}

}  // namespace tessera::gltf
