#include "scene/cut_outs.hpp"

#include "assets/mesh.hpp"
#include "assets/texel_budget.hpp"
#include "assets/texture_image.hpp"

namespace tessera {
namespace {

bool fades(const Material& material) {
  return material.animate.contains("opacity") || material.animate.contains("alpha_cutoff");
}

void add_cut_outs(const Material& material, bool may_fade, TextureImages& images) {
  // A shader may move vertices or discard by any of them.
  if (material.shader) return add_images_of(material, images);
  const bool reads_alpha = may_fade || material.opacity < 1 || material.blend.value_or(Blend::none) != Blend::none ||
                           material.alpha_cutoff.value_or(0) > 0 || material.alpha_map ||
                           (material.texture && material.texture.image->has_key_color);
  if (!reads_alpha) return;
  for (const Texture* texture : {&material.texture, &material.alpha_map, &material.splat}) {
    if (*texture) images.push_back(texture->image);
  }
  for (const SplatLayer& layer : material.layers) {
    if (layer.texture) images.push_back(layer.texture.image);
  }
}

void add_cut_outs(const std::vector<Object>& objects, TextureImages& images) {
  const Material plain;
  for (const Object& object : objects) {
    add_cut_outs(object.children, images);
    if (!object.mesh) continue;
    for (const MeshPart& part : object.mesh->parts) {
      const auto named = object.parts.find(part.name);
      const auto& chosen =
          named != object.parts.end() ? named->second : (object.material ? object.material : part.material);
      Material material = chosen ? *chosen : plain;
      const bool base_fades = fades(material);
      if (object.override) object.override(material);
      add_cut_outs(material, base_fades || fades(material), images);
    }
  }
}

void add_cut_outs(const std::vector<Sprite>& sprites, TextureImages& images) {
  for (const Sprite& sprite : sprites) {
    if (sprite.texture) images.push_back(sprite.texture.image);
  }
}

}  // namespace

TextureImages images_that_cut_out(const Scene& scene) {
  TextureImages images;
  add_cut_outs(scene.objects, images);
  add_cut_outs(scene.sprites, images);
  for (const Screen& screen : scene.screens) {
    add_cut_outs(screen.objects, images);
    add_cut_outs(screen.sprites, images);
  }
  return images;
}

}  // namespace tessera
