// Images prepared for sampling, and the ways to sample them.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "tessera/glm_layout.hpp"
#include "tessera/image.hpp"

namespace tessera {

/// Immutable texels with their mipmaps. Any number of textures share one.
struct TextureImage;

/// What an image's values mean.
enum class TexelKind {
  color,   ///< sRGB-encoded colour with alpha.
  data,    ///< Plain numbers: normal, splat, occlusion and metallic-roughness maps.
  mask,    ///< Coverage: the alpha channel if any texel is see-through, else the brightness.
  relief,  ///< A normal map if coloured, a height map to derive one from if grey.
};

struct TexelOptions {
  TexelKind kind = TexelKind::color;
  /// Texels of exactly this red, green and blue get alpha 0 and don't tint their neighbours.
  std::optional<Rgba8> key_color;
};

std::shared_ptr<const TextureImage> make_texture_image(const Image& image, const TexelOptions& options = {});

/// Stands for what one of the scene's `cameras` sees, which each picture draws anew. Throws Error for a bad size.
std::shared_ptr<const TextureImage> make_camera_image(std::string camera, int width, int height);

enum class Wrap { repeat, clamp, mirror };
enum class Filter { trilinear, bilinear, nearest };

struct Texture {
  std::shared_ptr<const TextureImage> image;  ///< Null for no texture.
  Wrap wrap_u = Wrap::repeat, wrap_v = Wrap::repeat;
  Filter filter = Filter::trilinear;
  int anisotropy = 1;  ///< 1..16.
  int uv_set = 0;      ///< 0 or 1.
  /// Applied to (u, v, 1), after the material's `uv_scale` and `uv_offset`.
  glm::mat3x2 transform{1};
  /// For a normal map on a mesh without tangents: its slopes turn with `transform`, as its image does.
  bool turns_tangents = false;

  explicit operator bool() const { return image != nullptr; }
};

/// An immutable picture of every direction.
struct SkyImage;

/// From six square faces of one size: right, left, top, bottom, front, back. Throws Error.
std::shared_ptr<const SkyImage> make_sky_image(const std::array<Image, 6>& faces);

/// The built-in photographer's studio.
std::shared_ptr<const SkyImage> studio_sky();

}  // namespace tessera
