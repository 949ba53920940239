#include "loaders/gltf/extensions.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/glob.hpp"
#include "base/text.hpp"

namespace tessera::gltf {
namespace {

constexpr std::string_view kSupportedExtensions[] = {
    "CESIUM_RTC",
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_transform",
};

// Metadata, sound, physics and hints, which no picture shows.
constexpr std::string_view kInvisibleExtensions[] = {"*_audio*",
                                                     "*_collision_*",
                                                     "*_features",
                                                     "*_metadata",
                                                     "*_physics_*",
                                                     "AGI_*",
                                                     "EXT_mesh_manifold",
                                                     "FB_ngon_encoding",
                                                     "KHR_implicit_*",
                                                     "KHR_xmp*",
                                                     "MSFT_lod",
                                                     "MSFT_packing_*",
                                                     "OMI_*",
                                                     "KHR_node_hoverability",
                                                     "KHR_node_selectability"};

// These add to a model that can be read without them.
constexpr std::string_view kAdditiveExtensions[] = {
    "*_lights_*", "*_materials_*",          "*_outline",         "*_edge_visibility",    "KHR_animation_pointer",
    "KHR_blend",  "KHR_gaussian_splatting", "KHR_interactivity", "KHR_techniques_webgl", "MOZ_*",
    "VRM*"};

// Images that cannot be decoded. A texture may name a PNG or JPEG beside one.
constexpr std::string_view kImageExtensions[] = {"KHR_texture_basisu", "EXT_texture_astc", "EXT_texture_avif",
                                                 "MSFT_texture_dds"};

bool is_among(std::span<const std::string_view> globs, std::string_view name) {
  return std::ranges::any_of(globs, [&](std::string_view glob) { return glob_matches(glob, name); });
}

[[noreturn]] void refuse_extensions(const Value& root, const std::vector<std::string>& names) {
  const bool has_ktx2 = std::ranges::count(names, "KHR_texture_basisu") > 0;
  root["extensionsRequired"].fail("the model requires " + quoted_list(names) +
                                  ", which Tessera does not support; export it " +
                                  (has_ktx2 ? "with PNG, JPEG or WebP images in place of KTX2" : "without"));
}

}  // namespace

bool is_required(const Value& root, std::string_view extension) {
  return std::ranges::any_of(root["extensionsRequired"].items(),
                             [&](const Value& name) { return name.text() == extension; });
}

void check_required_extensions(const Value& root) {
  std::set<std::string> names;
  for (const Value& required : root["extensionsRequired"].items()) names.emplace(required.text());
  std::vector<std::string> unsupported;
  for (const std::string& name : names) {
    const bool is_readable = is_among(kSupportedExtensions, name) || is_among(kInvisibleExtensions, name) ||
                             is_among(kAdditiveExtensions, name) || is_among(kImageExtensions, name);
    if (!is_readable) unsupported.push_back(name);
    const auto has_it = [&](const Value& texture) { return static_cast<bool>(texture.extension(name)); };
    if (is_among(kImageExtensions, name) && std::ranges::none_of(root["textures"].items(), has_it)) {
      root["extensionsRequired"].forgive(quoted(name) + " is required, but no texture uses it");
    }
  }
  if (!unsupported.empty()) refuse_extensions(root, unsupported);
}

void check_required_image(const Value& root, const Value& texture) {
  for (const std::string_view name : kImageExtensions) {
    if (texture.extension(name) && is_required(root, name)) refuse_extensions(root, {std::string(name)});
  }
}

void warn_of_skipped_extensions(const Value& item) {
  for (const std::string& name : item.unseen_extension_names()) {
    if (is_among(kSupportedExtensions, name) || is_among(kInvisibleExtensions, name) ||
        is_among(kImageExtensions, name)) {
      continue;
    }
    item["extensions"].forgive("the extension " + quoted(name) + " is not supported, so what it adds is not drawn");
  }
}

}  // namespace tessera::gltf
