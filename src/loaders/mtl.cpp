#include "loaders/mtl.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <tuple>

#include "base/text.hpp"

// Renamed, so that a program may link its own copy of tinyobjloader beside this library.
#define tinyobj tessera_tinyobj  // NOLINT(readability-identifier-naming)
#define TINYOBJLOADER_IMPLEMENTATION
#include <tiny_obj_loader.h>

namespace tessera {
namespace {

// An image that some materials use. Each is asked for once.
struct MtlImage {
  std::string name;
  Place named_at;
  TexelKind kind;
  std::shared_ptr<const TextureImage> image;
};

class MtlReader {
 public:
  MtlReader(size_t count, ModelSource& source) : source_(source) { materials_.reserve(count); }

  void add(const MtlEntry& entry) {
    const TidyMtl tidy = tidy_mtl(entry, [&](const Diagnostic& warning) {
      if (warned_.emplace(warning.place.file, warning.message).second) source_.warn(warning);
    });
    const tinyobj::material_t read = parse(tidy.text);
    Material& material = materials_.emplace_back();
    material.color = color_of(read.diffuse);
    const bool is_textured = !read.diffuse_texname.empty();
    if (!tidy.has_color || (is_textured && material.color == Color(0))) material.color = Color(1);
    material.specular = read.shininess > 0 && tidy.has_highlight ? color_of(read.specular) : Color(0);
    material.shininess = std::max(read.shininess, 1.0F);
    material.emissive = color_of(read.emission);
    material.opacity = std::clamp(read.dissolve, 0.0F, 1.0F);
    if (material.opacity == 0) {
      source_.warn(advisory(
          {.file = entry.file, .line = tidy.opacity_line},
          "the material " + quoted(entry.name) + " is invisible: \"d\" is opacity, so 1 is solid and 0 is clear"));
    }
    add_maps(read, tidy, entry.file, material);
  }

  std::vector<Material> finish(ThreadPool& pool) && {
    pool.for_each(images_.size(), [&](size_t i, int) {
      images_[i].image = source_.texture(images_[i].name, images_[i].named_at, {.kind = images_[i].kind});
    });
    for (const auto& [texture, image] : uses_) texture->image = images_[image].image;
    for (Material& material : materials_) {
      if (material.emissive_map && material.emissive == Color(0)) material.emissive = Color(1);
    }
    return std::move(materials_);
  }

 private:
  static tinyobj::material_t parse(const std::string& text) {
    std::istringstream stream(text);
    std::map<std::string, int> numbers;
    std::vector<tinyobj::material_t> materials;
    tinyobj::LoadMtl(&numbers, &materials, &stream, nullptr, nullptr);
    return std::move(materials.front());
  }

  Color color_of(const float* channels) const {
    if (source_.color_space() == ColorSpace::linear) return {channels[0], channels[1], channels[2]};
    return srgb(channels[0], channels[1], channels[2]);
  }

  void add_maps(const tinyobj::material_t& read, const TidyMtl& tidy, const std::string& file, Material& material) {
    const auto at = [&](MtlMap map) { return Place{.file = file, .line = tidy.map_lines[map]}; };
    use(material.texture, {read.diffuse_texname, at(kMtlColorMap), TexelKind::color}, read.diffuse_texopt);
    use(material.emissive_map, {read.emissive_texname, at(kMtlEmissiveMap), TexelKind::color}, read.emissive_texopt);

    // Naming the colour map again is how exporters say that its alpha counts. As a mask too, it would count twice.
    if (!read.alpha_texname.empty() && read.alpha_texname == read.diffuse_texname) {
      material.alpha_cutoff = 0.5F * material.opacity;
    } else {
      use(material.alpha_map, {read.alpha_texname, at(kMtlMask), TexelKind::mask}, read.alpha_texopt);
      if (!read.alpha_texname.empty() && material.opacity < 1) material.alpha_cutoff = 0.5F * material.opacity;
    }

    if (read.normal_texname.empty()) {
      use(material.normal_map, {read.bump_texname, at(kMtlBumpMap), TexelKind::relief}, read.bump_texopt);
      material.normal_scale = read.bump_texopt.bump_multiplier;
    } else {
      use(material.normal_map, {read.normal_texname, at(kMtlNormalMap), TexelKind::data}, read.normal_texopt);
      material.normal_scale = read.normal_texopt.bump_multiplier;
    }
  }

  void use(Texture& texture, MtlImage image, const tinyobj::texture_option_t& options) {
    if (image.name.empty()) return;
    if (options.clamp) texture.wrap_u = texture.wrap_v = Wrap::clamp;
    texture.transform = {options.scale[0], 0, 0, options.scale[1], options.origin_offset[0], options.origin_offset[1]};
    const auto [known, is_new] = numbers_.try_emplace({image.name, image.named_at.file, image.kind}, images_.size());
    if (is_new) images_.push_back(std::move(image));
    uses_.emplace_back(&texture, known->second);
  }

  ModelSource& source_;
  std::vector<Material> materials_;  // Never reallocated: `uses_` point into it.
  std::vector<MtlImage> images_;
  std::map<std::tuple<std::string, std::string, TexelKind>, size_t> numbers_;
  std::vector<std::pair<Texture*, size_t>> uses_;
  std::set<std::pair<std::string, std::string>> warned_;
};

}  // namespace

std::vector<Material> read_mtl_materials(std::span<const MtlEntry* const> entries, ModelSource& source,
                                         ThreadPool& pool) {
  MtlReader reader(entries.size(), source);
  for (const MtlEntry* entry : entries) reader.add(*entry);
  return std::move(reader).finish(pool);
}

}  // namespace tessera

#undef tinyobj
#undef TINYOBJLOADER_IMPLEMENTATION
