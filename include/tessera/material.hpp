// How a surface looks. The members are named as the scene file's keys are. The formulas are in
// docs/cameras-and-lights.md and docs/shadows-and-pbr.md.
#pragma once

#include <glm/vec2.hpp>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tessera/animation.hpp"
#include "tessera/color.hpp"
#include "tessera/shader.hpp"
#include "tessera/texture.hpp"

namespace tessera {

enum class MaterialType { unlit, phong, pbr };
enum class Blend { none, alpha, add, multiply };

inline constexpr int kMaxSplatLayers = 4;

struct SplatLayer {
  Texture texture;
  glm::vec2 uv_scale{1};
};

/// A copy shares its textures' images, so an edited copy is a cheap instance. For one that follows later edits of its
/// base, see `extends`.
struct Material {
  MaterialType type = MaterialType::phong;
  Color color{1};
  Texture texture;
  float opacity = 1;
  glm::vec2 uv_scale{1}, uv_offset{0};
  bool vertex_colors = true;
  bool double_sided = false;

  Color specular{0};
  float shininess = 32;
  Color emissive{0};

  /// Absent: `alpha` if `opacity` < 1, else `none`.
  std::optional<Blend> blend;
  /// Absent: 0.5 with a key colour or an `alpha_map`, else 0.
  std::optional<float> alpha_cutoff;
  Texture alpha_map;  ///< Of TexelKind::mask; multiplies alpha.

  Texture normal_map;
  float normal_scale = 1;

  /// Up to kMaxSplatLayers, mixed by `splat`, in place of `texture`.
  std::vector<SplatLayer> layers;
  Texture splat;

  float metallic = 0, roughness = 0.5F;
  Texture metallic_roughness_map, occlusion_map, emissive_map;
  float occlusion_strength = 1;

  /// The blended parts of one object that have this are composited from far to near at each sample.
  bool sort_fragments = false;

  // From here to `anisotropy_map` they are for `pbr`, and follow glTF's material extensions. docs/glass-and-coatings.md
  // describes them.
  float ior = 1.5F;
  float specular_weight = 1;
  Color specular_color{1};
  Texture specular_weight_map, specular_color_map;
  /// If set, it takes the place of `roughness` and `metallic`, and `specular_color` is the reflectance itself.
  std::optional<float> glossiness;

  float transmission = 0, thickness = 0;
  Texture transmission_map, thickness_map;
  Color attenuation_color{1};
  std::optional<float> attenuation_distance;  ///< Absent: nothing is absorbed.

  float clearcoat = 0, clearcoat_roughness = 0, clearcoat_normal_scale = 1;
  Texture clearcoat_map, clearcoat_roughness_map, clearcoat_normal_map;

  Color sheen_color{0};
  float sheen_roughness = 0;
  Texture sheen_color_map, sheen_roughness_map;

  float iridescence = 0, iridescence_ior = 1.3F;
  glm::vec2 iridescence_thickness{100, 400};  ///< In nanometres. The map goes from the first to the second.
  Texture iridescence_map, iridescence_thickness_map;

  float anisotropy = 0, anisotropy_rotation = 0;
  Texture anisotropy_map;

  Tracks animate;
  /// Makes it a live instance: each picture takes from this base all but `own_keys` and the keys of `animate`.
  std::shared_ptr<const Material> extends;
  std::vector<std::string> own_keys;  ///< Such as "color".

  bool fog = true;  ///< Whether fog hides it.

  std::shared_ptr<const ShaderProgram> shader;  ///< Null for none.
  /// The values of its uniforms, by name. A live instance needs no `own_keys` for them, and takes the rest from its
  /// base.
  std::map<std::string, Parameter> parameters;
};

}  // namespace tessera
