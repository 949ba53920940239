#include "loaders/gltf/materials.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <numbers>
#include <utility>

#include "assets/pending_levels.hpp"
#include "base/portable_math.hpp"
#include "base/text.hpp"
#include "base/thread_pool.hpp"
#include "loaders/gltf/uri.hpp"

namespace tessera::gltf {
namespace {

float unit_factor(double value) { return static_cast<float>(std::clamp(value, 0.0, 1.0)); }

double number_in(const tinygltf::Value& object, const std::string& key, double fallback) {
  return object.Has(key) ? object.Get(key).GetNumberAsDouble() : fallback;
}

glm::dvec2 pair_in(const tinygltf::Value& object, const std::string& key, double fallback) {
  if (!object.Has(key)) return glm::dvec2(fallback);
  return {object.Get(key).Get(0).GetNumberAsDouble(), object.Get(key).Get(1).GetNumberAsDouble()};
}

tinygltf::Value extension_in(const tinygltf::ExtensionMap& extensions, const std::string& name) {
  const auto found = extensions.find(name);
  return found == extensions.end() ? tinygltf::Value() : found->second;
}

// KHR_texture_transform scales, turns and then moves a uv whose v runs down the image. Ours runs up, so v is flipped
// before and after.
glm::mat3x2 uv_transform(const tinygltf::Value& transform) {
  const glm::dvec2 offset = pair_in(transform, "offset", 0);
  const glm::dvec2 scale = pair_in(transform, "scale", 1);
  const auto [sin, cos] = portable::sin_cos_degrees(number_in(transform, "rotation", 0) * (180 / std::numbers::pi));
  return glm::dmat3x2(glm::dvec2(cos, sin) * scale.x, glm::dvec2(-sin, cos) * scale.y,
                      glm::dvec2(offset.x + sin * scale.y, 1 - offset.y - cos * scale.y));
}

Wrap wrap_of(int mode) {
  if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::clamp;
  return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::mirror : Wrap::repeat;
}

Filter filter_of(const tinygltf::Sampler& sampler) {
  if (sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST) return Filter::nearest;
  const bool has_no_mipmaps =
      sampler.minFilter == TINYGLTF_TEXTURE_FILTER_NEAREST || sampler.minFilter == TINYGLTF_TEXTURE_FILTER_LINEAR;
  return has_no_mipmaps ? Filter::bilinear : Filter::trilinear;
}

class MaterialReader {
 public:
  MaterialReader(const Document& document, ModelSource& source) : document_(document), source_(source) {}

  /// Its textures get their images from `load_images`, so it must stay where it is until then.
  void read(int index, Material& material) {
    const tinygltf::Material& from = document_.model().materials[index];
    const tinygltf::PbrMetallicRoughness& pbr = from.pbrMetallicRoughness;
    place_ = place_of("materials", index);
    material.type = from.extensions.contains("KHR_materials_unlit") ? MaterialType::unlit : MaterialType::pbr;
    material.color = glm::clamp(glm::make_vec3(pbr.baseColorFactor.data()), 0.0, 1.0);
    material.double_sided = from.doubleSided;
    read_alpha_mode(from, material);
    read_texture(pbr.baseColorTexture, TexelKind::color, material.texture);
    if (material.type == MaterialType::unlit) return;

    const double strength =
        number_in(extension_in(from.extensions, "KHR_materials_emissive_strength"), "emissiveStrength", 1);
    material.emissive = glm::clamp(glm::make_vec3(from.emissiveFactor.data()), 0.0, 1.0) * std::max(strength, 0.0);
    material.metallic = unit_factor(pbr.metallicFactor);
    material.roughness = unit_factor(pbr.roughnessFactor);
    material.normal_scale = static_cast<float>(from.normalTexture.scale);
    material.occlusion_strength = unit_factor(from.occlusionTexture.strength);
    read_texture(pbr.metallicRoughnessTexture, TexelKind::data, material.metallic_roughness_map);
    read_texture(from.normalTexture, TexelKind::data, material.normal_map);
    read_texture(from.occlusionTexture, TexelKind::data, material.occlusion_map);
    read_texture(from.emissiveTexture, TexelKind::color, material.emissive_map);
  }

  void load_images(ThreadPool& pool) const {
    const std::vector<std::pair<ImageUse, std::vector<Texture*>>> uses(users_.begin(), users_.end());
    pool.for_each(uses.size(), [&](size_t i, int) {
      const auto& [use, textures] = uses[i];
      const std::shared_ptr<const TextureImage> image = load_image(use.first, {.kind = use.second}, pool);
      for (Texture* const texture : textures) texture->image = image;
    });
  }

 private:
  using ImageUse = std::pair<int, TexelKind>;

  void read_alpha_mode(const tinygltf::Material& from, Material& material) const {
    if (from.alphaMode == "OPAQUE") return;
    if (from.alphaMode != "MASK" && from.alphaMode != "BLEND") {
      throw Error(place_, "\"alphaMode\" must be OPAQUE, MASK or BLEND, not " + quoted(from.alphaMode));
    }
    material.opacity = unit_factor(from.pbrMetallicRoughness.baseColorFactor[3]);
    material.blend = from.alphaMode == "BLEND" ? Blend::alpha : Blend::none;
    if (from.alphaMode == "MASK") material.alpha_cutoff = static_cast<float>(std::max(from.alphaCutoff, 0.0));
  }

  template <typename Slot>
  void read_texture(const Slot& slot, TexelKind kind, Texture& texture) {
    if (slot.index < 0) return;
    const tinygltf::Texture& from = document_.model().textures[slot.index];
    const tinygltf::Value transform = extension_in(slot.extensions, "KHR_texture_transform");
    const double uv_set = number_in(transform, "texCoord", slot.texCoord);
    if (from.source < 0 || uv_set > 1) {
      const std::string reason =
          uv_set > 1 ? "only the first two uv sets are supported" : "it has no PNG or JPEG image";
      return source_.warn({place_, "texture " + std::to_string(slot.index) + " is left out: " + reason});
    }
    texture.uv_set = static_cast<int>(uv_set);
    texture.transform = uv_transform(transform);
    if (from.sampler >= 0) {
      const tinygltf::Sampler& sampler = document_.model().samplers[from.sampler];
      texture.wrap_u = wrap_of(sampler.wrapS);
      texture.wrap_v = wrap_of(sampler.wrapT);
      texture.filter = filter_of(sampler);
    }
    users_[{from.source, kind}].push_back(&texture);
  }

  std::shared_ptr<const TextureImage> load_image(int index, const TexelOptions& options, ThreadPool& pool) const {
    const ImageOrigin& origin = document_.images()[index];
    const Place place = place_of("images", index);
    if (origin.view < 0 && !is_data_uri(origin.uri)) {
      return source_.texture(file_of_uri(origin.uri, source_, place), place, options);
    }
    const std::string data = origin.view < 0 ? data_of_uri(origin.uri, place) : "";
    const std::string_view bytes = origin.view < 0 ? data : document_.view(origin.view);
    return defer_texture_image({bytes, nullptr, {.file = source_.path().string(), .pointer = place.pointer}}, options,
                               pool);
  }

  const Document& document_;
  ModelSource& source_;
  Place place_;
  std::map<ImageUse, std::vector<Texture*>> users_;
};

}  // namespace

std::vector<NamedMaterial> read_materials(const Document& document, std::span<const MeshSection> sections,
                                          ModelSource& source, ThreadPool& pool) {
  std::vector<NamedMaterial> materials(document.model().materials.size());
  std::vector<bool> used(materials.size());
  for (const MeshSection& section : sections) {
    if (section.material >= 0) used[section.material] = true;
  }
  MaterialReader reader(document, source);
  for (size_t i = 0; i < materials.size(); ++i) {
    const std::string& name = document.model().materials[i].name;
    materials[i].name = name.empty() ? std::to_string(i) : name;
    if (used[i]) reader.read(static_cast<int>(i), materials[i].material);
  }
  reader.load_images(pool);
  return materials;
}

}  // namespace tessera::gltf
