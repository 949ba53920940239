#include "twin/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numbers>

#include "assets/texture_image.hpp"

namespace tessera::twin {
namespace {

// `x` and `y` are -1 in the border.
glm::dvec4 bordered_texel(const Texel* first, int width, int x, int y) {
  const Texel& texel = first[(y + 1) * (width + 2) + x + 1];
  return glm::dvec4(texel.r, texel.g, texel.b, texel.a) / double{kTexelOne};
}

int wrapped(double index, int size, Wrap wrap) {
  if (wrap == Wrap::clamp) return static_cast<int>(std::clamp(index, 0.0, size - 1.0));
  const int period = wrap == Wrap::mirror ? 2 * size : size;
  const auto place = static_cast<int>(index - std::floor(index / period) * period);
  return place < size ? place : period - 1 - place;
}

glm::dvec4 wrapped_texel(const Texture& texture, int level, double x, double y) {
  const TextureImage& image = *texture.image;
  image.require_level(level);
  return bordered_texel(&image.texels[image.offset[level]], image.width[level],
                        wrapped(x, image.width[level], texture.wrap_u),
                        wrapped(y, image.height[level], texture.wrap_v));
}

// `position` is in texels, whose centres are at halves.
template <typename Fetch>
glm::dvec4 bilinear(const glm::dvec2& position, const Fetch& fetch) {
  const glm::dvec2 first = glm::floor(position - 0.5);
  const glm::dvec2 t = position - 0.5 - first;
  const auto row = [&](double y) { return glm::mix(fetch(first.x, y), fetch(first.x + 1, y), t.x); };
  return glm::mix(row(first.y), row(first.y + 1), t.y);
}

glm::dvec4 sample_level(const Texture& texture, const glm::dvec2& uv, int level) {
  const glm::dvec2 position = uv * glm::dvec2(texture.image->width[level], texture.image->height[level]);
  const auto fetch = [&](double x, double y) { return wrapped_texel(texture, level, x, y); };
  if (texture.filter == Filter::nearest) return fetch(std::floor(position.x), std::floor(position.y));
  return bilinear(position, fetch);
}

glm::dvec4 trilinear(const Texture& texture, const glm::dvec2& uv, double texels_per_pixel) {
  const double level = std::min(std::log2(std::max(texels_per_pixel, 1.0)), texture.image->level_count - 1.0);
  const auto finer = static_cast<int>(level);
  if (level == finer) return sample_level(texture, uv, finer);
  return glm::mix(sample_level(texture, uv, finer), sample_level(texture, uv, finer + 1), level - finer);
}

// 0..1 across and down, and the face, as in the table of OpenGL's specification.
glm::dvec3 on_cube_map(const glm::dvec3& r) {
  const glm::dvec3 size = glm::abs(r);
  const auto place = [](int face, double sc, double tc, double ma) {
    return glm::dvec3((sc / ma + 1) / 2, (tc / ma + 1) / 2, face);
  };
  if (size.x >= size.y && size.x >= size.z) return r.x > 0 ? place(0, -r.z, -r.y, size.x) : place(1, r.z, -r.y, size.x);
  if (size.y >= size.z) return r.y > 0 ? place(2, r.x, r.z, size.y) : place(3, r.x, -r.z, size.y);
  return r.z > 0 ? place(4, r.x, -r.y, size.z) : place(5, -r.x, -r.y, size.z);
}

glm::dvec3 on_panorama(const glm::dvec3& r) {
  return {0.5 + std::atan2(r.x, -r.z) / (2 * std::numbers::pi), std::acos(r.y / glm::length(r)) / std::numbers::pi, 0};
}

}  // namespace

glm::dvec4 sample_texture(const Texture& texture, glm::dvec2 uv, glm::dvec2 per_column, glm::dvec2 per_row) {
  if (texture.filter != Filter::trilinear) return sample_level(texture, uv, 0);
  const glm::dvec2 size(texture.image->width[0], texture.image->height[0]);
  const double across = glm::length(per_column * size);
  const double down = glm::length(per_row * size);
  const double longer = std::max(across, down);
  const double ratio = longer / std::max(std::min(across, down), 1.0);
  const auto taps = static_cast<int>(std::clamp<double>(std::ceil(ratio - 0.01), 1, texture.anisotropy));
  glm::dvec4 sum(0);
  for (int i = 0; i < taps; ++i) {
    sum += trilinear(texture, uv + (across > down ? per_column : per_row) * ((i + 0.5) / taps - 0.5), longer / taps);
  }
  return sum / static_cast<double>(taps);
}

glm::dvec4 sample_sky(const SkyImage& sky, const glm::dvec3& direction) {
  const glm::dvec3 place =
      sky.layout == SkyLayout::cube ? on_cube_map({direction.x, direction.y, -direction.z}) : on_panorama(direction);
  const Texel* face = &sky.texels[static_cast<size_t>(place.z) * (sky.width + 2) * (sky.height + 2)];
  return bilinear({place.x * sky.width, place.y * sky.height}, [&](double x, double y) {
    return bordered_texel(face, sky.width, static_cast<int>(x), static_cast<int>(y));
  });
}

}  // namespace tessera::twin
