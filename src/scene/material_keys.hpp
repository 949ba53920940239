// The keys of a material.
#pragma once

#include <array>

#include "model/words.hpp"
#include "scene/materials.hpp"
#include "scene/record.hpp"

namespace tessera::form {

struct LayerKeys {
  static std::string_view noun() { return "a layer"; }
  static constexpr auto kRequired = std::to_array<std::string_view>({"texture"});
  TextureForm texture;

  void list(auto& key) const {
    key("texture", &SplatLayer::texture, texture, "The layer's picture.");
    key("uv_scale", &SplatLayer::uv_scale, Factors<2>{}, "How often it repeats. Default 1.");
  }
};

struct MaterialKeys {
  static std::string_view noun() { return "a material"; }
  TextureReader* textures = nullptr;
  bool used = false;

  OrNull<TextureForm> map(TexelKind kind) const { return {{textures, used, kind}}; }

  void list(auto& key) const {
    const List<Record<LayerKeys>> layers{.item = {LayerKeys{{textures, used}}}, .most = kMaxSplatLayers};
    key("extends", kItself, Elsewhere<MaterialForm>{}, "The material that gives every key that this one leaves out.");
    key("type", &Material::type, Choice<MaterialType>{kMaterialTypeWords}, "How it is lit. Default `phong`.");
    key("color", &Material::color, Colour{}, "Multiplies the vertex colour and the texel. Default white.");
    key("texture", &Material::texture, map(TexelKind::color), "The base colour's picture; null for none.");
    key("opacity", &Material::opacity, Number{rule::kAlpha}, "Multiplies the texel's alpha. Default 1.");
    key("uv_scale", &Material::uv_scale, Factors<2>{}, "Multiplies the uvs. Default 1.");
    key("uv_offset", &Material::uv_offset, Factors<2>{}, "Added to the scaled uvs. Default 0.");
    key("vertex_colors", &Material::vertex_colors, Flag{}, "False ignores the mesh's colours. Default true.");
    key("double_sided", &Material::double_sided, Flag{}, "True makes `cull` default to `none`. Default false.");
    key("specular", &Material::specular, Colour{}, "The colour of Phong highlights. Default black.");
    key("shininess", &Material::shininess, Number{rule::kShininess}, "The Phong exponent. Default 32.");
    key("emissive", &Material::emissive, Colour{}, "Light that the surface gives off. Default black.");
    key("blend", &Material::blend, OrNull<Choice<Blend>>{{kBlendWords}},
        "How it mixes with what is behind. Absent or null: `alpha` if `opacity` is below 1, else `none`.");
    key("alpha_cutoff", &Material::alpha_cutoff, OrNull<Number>{{rule::kAlpha}},
        "A fragment with less alpha is dropped. Absent or null: 0.5 with a key colour or an `alpha_map`, else 0.");
    key("alpha_map", &Material::alpha_map, map(TexelKind::mask),
        "Multiplies alpha by its own alpha or, if it is opaque, by its brightness.");
    key("normal_map", &Material::normal_map, map(TexelKind::data), "Normals in tangent space, with +Y up.");
    key("normal_scale", &Material::normal_scale, Number{}, "Multiplies the normal map's x and y. Default 1.");
    key("layers", &Material::layers, OrNull<List<Record<LayerKeys>>>{layers},
        "Up to four textures that `splat` mixes, in place of `texture`.");
    key("splat", &Material::splat, map(TexelKind::data), "Its red, green, blue and alpha weigh the layers.");
    key("metallic", &Material::metallic, Number{rule::kPbrFactor}, "For `pbr`. Default 0.");
    key("roughness", &Material::roughness, Number{rule::kPbrFactor}, "For `pbr`. Default 0.5.");
    key("metallic_roughness_map", &Material::metallic_roughness_map, map(TexelKind::data),
        "Its blue multiplies `metallic`, and its green `roughness`.");
    key("occlusion_map", &Material::occlusion_map, map(TexelKind::data), "Its red dims ambient and sky light.");
    key("occlusion_strength", &Material::occlusion_strength, Number{rule::kPbrFactor},
        "How much of that dimming applies. Default 1.");
    key("emissive_map", &Material::emissive_map, map(TexelKind::color), "Multiplies `emissive`.");
  }
};

}  // namespace tessera::form
