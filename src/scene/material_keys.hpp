// The keys of a material.
#pragma once

#include <array>

#include "model/words.hpp"
#include "scene/materials.hpp"
#include "scene/record.hpp"
#include "scene/tracks.hpp"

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
  ShaderReader* shaders = nullptr;  ///< Set if it is used.

  OrNull<TextureForm> map(TexelKind kind) const { return {{textures, used, kind}}; }

  void list(auto& key) const {
    const List<Record<LayerKeys>> layers{.item = {LayerKeys{{textures, used}}}, .most = kMaxSplatLayers};
    key("extends", kItself, Elsewhere<MaterialForm>{}, "The material that gives every key that this one leaves out.");
    key(kAnimate, &Material::animate, Animate<Material>{"material_tracks"}, kAnimateHelp);
    key("type", &Material::type, Choice<MaterialType>{kMaterialTypeWords}, "How it is lit. Default `phong`.");
    key("shader", &Material::shader, OrNull<ShaderForm>{{shaders}}, "GLSL that moves, colours or lights it.");
    key(kParameters, &Material::parameters, OrNull<ParametersForm>{{{textures, used}}},
        "The values of the shader's uniforms. Instances and overrides merge them name by name.");
    key("color", &Material::color, Colour{}, "Multiplies the vertex colour and the texel. Default white.");
    key("texture", &Material::texture, map(TexelKind::color), "The base colour's picture; null for none.");
    key("opacity", &Material::opacity, Number{rule::kAlpha}, "Multiplies the texel's alpha. Default 1.");
    key("uv_scale", &Material::uv_scale, Factors<2>{}, "Multiplies the uvs. Default 1.");
    key("uv_offset", &Material::uv_offset, Factors<2>{}, "Added to the scaled uvs. Default 0.");
    key("vertex_colors", &Material::vertex_colors, Flag{}, "False ignores the mesh's colours. Default true.");
    key("double_sided", &Material::double_sided, Flag{}, "True makes `cull` default to `none`. Default false.");
    key("fog", &Material::fog, Flag{}, "False keeps it clear of fog. Default true.");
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
    key("sort_fragments", &Material::sort_fragments, Flag{},
        "True composites the blended parts of one object from far to near at each sample. Default false.");
    list_reflection(key);
    list_volume(key);
    list_coats(key);
  }

  void list_reflection(auto& key) const {
    key("ior", &Material::ior, Number{rule::kIor}, "For `pbr`: the index of refraction. Default 1.5.");
    key("specular_weight", &Material::specular_weight, Number{rule::kPbrFactor},
        "For `pbr`: how strongly a non-metal reflects. Default 1.");
    key("specular_weight_map", &Material::specular_weight_map, map(TexelKind::data),
        "Its alpha multiplies `specular_weight`.");
    key("specular_color", &Material::specular_color, Colour{},
        "For `pbr`: tints what a non-metal reflects head-on. Default white.");
    key("specular_color_map", &Material::specular_color_map, map(TexelKind::color),
        "Multiplies `specular_color`, and its alpha `glossiness`.");
    key("glossiness", &Material::glossiness, OrNull<Number>{{rule::kPbrFactor}},
        "For `pbr`: 1 - roughness. With it, `specular_color` is the reflectance and `metallic` is not used.");
    key("anisotropy", &Material::anisotropy, Number{rule::kPbrFactor},
        "For `pbr`: stretches highlights along the way that u grows, as on brushed metal. Default 0.");
    key("anisotropy_rotation", &Material::anisotropy_rotation, Number{},
        "Turns that direction from u toward v, in degrees. Default 0.");
    key("anisotropy_map", &Material::anisotropy_map, map(TexelKind::data),
        "Its red and green are a direction, and its blue multiplies `anisotropy`.");
  }

  void list_volume(auto& key) const {
    key("transmission", &Material::transmission, Number{rule::kPbrFactor},
        "For `pbr`: the share of light that passes through, as through glass. Default 0.");
    key("transmission_map", &Material::transmission_map, map(TexelKind::data), "Its red multiplies `transmission`.");
    key("thickness", &Material::thickness, Number{rule::kThickness},
        "How far that light travels inside, in the mesh's units. Default 0, a thin sheet that bends no light.");
    key("thickness_map", &Material::thickness_map, map(TexelKind::data), "Its green multiplies `thickness`.");
    key("attenuation_color", &Material::attenuation_color, Colour{},
        "What white light turns into after `attenuation_distance`. Default white.");
    key("attenuation_distance", &Material::attenuation_distance, OrNull<Number>{{rule::kAttenuationDistance}},
        "In the world's units. Absent or null: nothing is absorbed.");
  }

  void list_coats(auto& key) const {
    key("clearcoat", &Material::clearcoat, Number{rule::kPbrFactor}, "For `pbr`: a varnish on top. Default 0.");
    key("clearcoat_map", &Material::clearcoat_map, map(TexelKind::data), "Its red multiplies `clearcoat`.");
    key("clearcoat_roughness", &Material::clearcoat_roughness, Number{rule::kPbrFactor}, "Default 0.");
    key("clearcoat_roughness_map", &Material::clearcoat_roughness_map, map(TexelKind::data),
        "Its green multiplies `clearcoat_roughness`.");
    key("clearcoat_normal_map", &Material::clearcoat_normal_map, map(TexelKind::data),
        "The varnish's own normals. Without it, the varnish is as smooth as the mesh.");
    key("clearcoat_normal_scale", &Material::clearcoat_normal_scale, Number{},
        "Multiplies that map's x and y. Default 1.");
    key("sheen_color", &Material::sheen_color, Colour{}, "For `pbr`: the soft rim of velvet. Default black.");
    key("sheen_color_map", &Material::sheen_color_map, map(TexelKind::color), "Multiplies `sheen_color`.");
    key("sheen_roughness", &Material::sheen_roughness, Number{rule::kPbrFactor},
        "How far the sheen spreads from the rim. Default 0.");
    key("sheen_roughness_map", &Material::sheen_roughness_map, map(TexelKind::data),
        "Its alpha multiplies `sheen_roughness`.");
    key("iridescence", &Material::iridescence, Number{rule::kPbrFactor},
        "For `pbr`: a thin film with the colours of a soap bubble. Default 0.");
    key("iridescence_map", &Material::iridescence_map, map(TexelKind::data), "Its red multiplies `iridescence`.");
    key("iridescence_ior", &Material::iridescence_ior, Number{rule::kIor},
        "The film's index of refraction. Default 1.3.");
    key("iridescence_thickness", &Material::iridescence_thickness, Vector<2>{{rule::kThickness}},
        "The film's least and greatest thickness, in nanometres. Default [100, 400].");
    key("iridescence_thickness_map", &Material::iridescence_thickness_map, map(TexelKind::data),
        "Its green chooses between the two. Without it, the film has the second.");
  }
};

}  // namespace tessera::form
