#include "loaders/gltf/material_extensions.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <numbers>

#include "model/ranges.hpp"

namespace tessera::gltf {
namespace {

float share_in(const Value& value, double fallback) {
  return static_cast<float>(std::clamp(value.number(fallback), 0.0, 1.0));
}

float length_in(const Value& value, double fallback) {
  return static_cast<float>(std::max(value.number(fallback), 0.0));
}

Color tint_in(const Value& value, double fallback) { return glm::clamp(value.vector(glm::dvec3(fallback)), 0.0, 1.0); }

// An index of 0 stands for one so great that all light is reflected.
float ior_in(const Value& value, double fallback) {
  constexpr double kGreatest = 1000;
  const double ior = value.number(fallback);
  return static_cast<float>(ior == 0 ? kGreatest : std::clamp(ior, 1.0, kGreatest));
}

void read_ior(const Value& from, const TextureReader& /*read_texture*/, Material& material) {
  material.ior = ior_in(from["ior"], 1.5);
}

void read_specular(const Value& from, const TextureReader& read_texture, Material& material) {
  material.specular_weight = share_in(from["specularFactor"], 1);
  material.specular_color = glm::max(from["specularColorFactor"].vector(glm::dvec3(1)), 0.0);
  read_texture(from["specularTexture"], TexelKind::data, material.specular_weight_map);
  read_texture(from["specularColorTexture"], TexelKind::color, material.specular_color_map);
}

void read_glossiness(const Value& from, const TextureReader& read_texture, Material& material) {
  material.glossiness = share_in(from["glossinessFactor"], 1);
  material.specular_color = tint_in(from["specularFactor"], 1);
  read_texture(from["specularGlossinessTexture"], TexelKind::color, material.specular_color_map);
}

void read_transmission(const Value& from, const TextureReader& read_texture, Material& material) {
  material.transmission = share_in(from["transmissionFactor"], 0);
  if (material.transmission > 0) read_texture(from["transmissionTexture"], TexelKind::data, material.transmission_map);
}

void read_volume(const Value& from, const TextureReader& read_texture, Material& material) {
  material.thickness = length_in(from["thicknessFactor"], 0);
  if (material.thickness == 0) return;
  read_texture(from["thicknessTexture"], TexelKind::data, material.thickness_map);
  material.attenuation_color = tint_in(from["attenuationColor"], 1);
  // Exporters write the largest float or double for no limit.
  const double distance = from["attenuationDistance"].unbounded_number(0);
  if (distance >= kLeastPositive && distance < kMaxMagnitude)
    material.attenuation_distance = static_cast<float>(distance);
}

void read_clearcoat(const Value& from, const TextureReader& read_texture, Material& material) {
  material.clearcoat = share_in(from["clearcoatFactor"], 0);
  if (material.clearcoat == 0) return;
  material.clearcoat_roughness = share_in(from["clearcoatRoughnessFactor"], 0);
  material.clearcoat_normal_scale = static_cast<float>(from["clearcoatNormalTexture"]["scale"].number(1));
  read_texture(from["clearcoatTexture"], TexelKind::data, material.clearcoat_map);
  read_texture(from["clearcoatRoughnessTexture"], TexelKind::data, material.clearcoat_roughness_map);
  read_texture(from["clearcoatNormalTexture"], TexelKind::data, material.clearcoat_normal_map);
}

void read_sheen(const Value& from, const TextureReader& read_texture, Material& material) {
  material.sheen_color = tint_in(from["sheenColorFactor"], 0);
  if (material.sheen_color == Color(0)) return;
  material.sheen_roughness = share_in(from["sheenRoughnessFactor"], 0);
  read_texture(from["sheenColorTexture"], TexelKind::color, material.sheen_color_map);
  read_texture(from["sheenRoughnessTexture"], TexelKind::data, material.sheen_roughness_map);
}

void read_iridescence(const Value& from, const TextureReader& read_texture, Material& material) {
  material.iridescence = share_in(from["iridescenceFactor"], 0);
  if (material.iridescence == 0) return;
  material.iridescence_ior = ior_in(from["iridescenceIor"], 1.3);
  material.iridescence_thickness = {length_in(from["iridescenceThicknessMinimum"], 100),
                                    length_in(from["iridescenceThicknessMaximum"], 400)};
  read_texture(from["iridescenceTexture"], TexelKind::data, material.iridescence_map);
  read_texture(from["iridescenceThicknessTexture"], TexelKind::data, material.iridescence_thickness_map);
}

void read_anisotropy(const Value& from, const TextureReader& read_texture, Material& material) {
  material.anisotropy = share_in(from["anisotropyStrength"], 0);
  if (material.anisotropy == 0) return;
  material.anisotropy_rotation = static_cast<float>(from["anisotropyRotation"].number(0) * (180 / std::numbers::pi));
  read_texture(from["anisotropyTexture"], TexelKind::data, material.anisotropy_map);
}

}  // namespace

void read_material_extensions(Document& document, const Value& from, const TextureReader& read_texture,
                              Material& material) {
  const auto read = [&](std::string_view name, const auto& read_keys) {
    const Value extension = from.extension(name);
    if (extension)
      document.read_optional("the rest of " + std::string(name), [&] { read_keys(extension, read_texture, material); });
  };
  read("KHR_materials_ior", read_ior);
  read("KHR_materials_pbrSpecularGlossiness", read_glossiness);
  if (!material.glossiness) read("KHR_materials_specular", read_specular);
  read("KHR_materials_transmission", read_transmission);
  if (material.transmission > 0) read("KHR_materials_volume", read_volume);
  read("KHR_materials_clearcoat", read_clearcoat);
  read("KHR_materials_sheen", read_sheen);
  read("KHR_materials_iridescence", read_iridescence);
  read("KHR_materials_anisotropy", read_anisotropy);
}

}  // namespace tessera::gltf
