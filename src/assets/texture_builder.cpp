#include "assets/texture_builder.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <type_traits>
#include <vector>

#include "assets/mipmaps.hpp"
#include "tessera/error.hpp"

namespace tessera {
namespace {

// In a height map, white stands this many texels above black.
constexpr float kReliefHeight = 4;
// A grey picture that has been through JPEG is not quite grey.
constexpr int kGreyTolerance = kTexelOne / 32;

std::vector<BorderedGrid> allocate_levels(TextureImage& image, int width, int height) {
  image.level_count = static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(width, height))));
  std::vector<BorderedGrid> levels;
  size_t size = 0;
  for (int i = 0; i < kMaxMipLevels; ++i) {
    image.width[i] = std::max(width >> i, 1);
    image.height[i] = std::max(height >> i, 1);
    image.offset[i] = i < image.level_count ? static_cast<int32_t>(size) : image.offset[i - 1];
    if (i < image.level_count)
      size += levels.emplace_back(BorderedGrid{nullptr, image.width[i], image.height[i]}).size();
  }
  image.texels = Buffer<Texel>(size);
  for (size_t i = 0; i < levels.size(); ++i) levels[i].corner = &image.texels[image.offset[i]];
  return levels;
}

template <typename Test>
bool all_texels(const BorderedGrid& level, Test test) {
  for (int y = 0; y < level.height; ++y) {
    if (!std::all_of(level.row(y), level.row(y) + level.width, test)) return false;
  }
  return true;
}

bool is_grey(const Texel& texel) {
  return std::max({texel.r, texel.g, texel.b}) - std::min({texel.r, texel.g, texel.b}) <= kGreyTolerance;
}

void turn_into_mask(const SampleGrid& samples, const BorderedGrid& level, ThreadPool& threads) {
  const bool is_opaque = all_texels(level, [](const Texel& texel) { return texel.a == kTexelOne; });
  for_each_row(samples, threads, [&](int y) {
    samples.visit_row(y, [is_opaque, out = level.row(level.height - 1 - y)](int x, auto pixel) {
      out[x] = {kTexelOne, kTexelOne, kTexelOne,
                is_opaque ? nearest_texel_value(brightness(pixel) * kTexelOne) : out[x].a};
    });
  });
}

// The rise for each texel along one axis: a central difference, one-sided at the ends.
float relief_slope(const float* heights, size_t step, int index, int size) {
  const int before = std::max(index - 1, 0);
  const int after = std::min(index + 1, size - 1);
  if (before == after) return 0;
  return kReliefHeight * (heights[after * step] - heights[before * step]) / static_cast<float>(after - before);
}

void turn_heights_into_normals(const SampleGrid& samples, const BorderedGrid& level, ThreadPool& threads) {
  const Buffer<float> heights = heights_of(samples, threads);
  const size_t stride = samples.width;
  for_each_row(samples, threads, [&](int y) {
    for (int x = 0; x < samples.width; ++x) {
      const float rightward = relief_slope(&heights[y * stride], 1, x, samples.width);
      const float downward = relief_slope(&heights[x], stride, y, samples.height);
      const float length = std::sqrt(rightward * rightward + downward * downward + 1);
      const auto encode = [&](float part) { return nearest_texel_value((part / length + 1) * (0.5F * kTexelOne)); };
      level.row(level.height - 1 - y)[x] = {encode(-rightward), encode(downward), encode(1), kTexelOne};
    }
  });
}

template <typename Pixel>
bool is_key_color(Pixel pixel, Rgba8 key) {
  if constexpr (std::is_same_v<Pixel, RgbFloat>) {
    return false;
  } else {
    constexpr int kScale = std::is_same_v<Pixel, Rgba16> ? 257 : 1;
    return pixel.r == key.r * kScale && pixel.g == key.g * kScale && pixel.b == key.b * kScale;
  }
}

// Returns 0 for the texels that it cleared and 1 for the others.
Buffer<float> cut_out_key_color(const SampleGrid& samples, Rgba8 key, const BorderedGrid& level, ThreadPool& threads) {
  Buffer<float> coverage(static_cast<size_t>(level.width) * level.height);
  for_each_row(samples, threads, [&](int y) {
    const int row = level.height - 1 - y;
    samples.visit_row(y, [&](int x, auto pixel) {
      if (is_key_color(pixel, key)) {
        level.row(row)[x] = {};
      } else {
        coverage[static_cast<size_t>(row) * level.width + x] = 1;
      }
    });
  });
  return coverage;
}

}  // namespace

std::shared_ptr<const TextureImage> make_texture_image(const SampleGrid& samples, const TexelOptions& options,
                                                       ThreadPool& threads) {
  auto image = std::make_shared<TextureImage>();
  const std::vector<BorderedGrid> levels = allocate_levels(*image, samples.width, samples.height);
  const BorderedGrid& first = levels.front();
  const auto convert_row = options.kind == TexelKind::color ? convert_color_row : convert_data_row;
  for_each_row(samples, threads, [&](int y) { convert_row(samples, y, first.row(first.height - 1 - y)); });
  if (options.kind == TexelKind::mask) turn_into_mask(samples, first, threads);
  if (options.kind == TexelKind::relief && all_texels(first, is_grey))
    turn_heights_into_normals(samples, first, threads);

  image->has_key_color = options.key_color.has_value();
  if (options.key_color) {
    fill_keyed_mipmaps(levels, cut_out_key_color(samples, *options.key_color, first, threads), threads);
  } else {
    fill_mipmaps(levels, threads);
  }
  for (const BorderedGrid& level : levels) {
    level.wrap_columns();
    level.copy_row(level.height - 1, -1);
    level.copy_row(0, level.height);
  }
  return image;
}

std::shared_ptr<const TextureImage> make_texture_image(const Image& image, const TexelOptions& options) {
  if (image.pixels().empty()) throw Error("a texture needs an image that has pixels");
  ThreadPool calling_thread(1);
  return make_texture_image(SampleGrid::view_of(image), options, calling_thread);
}

Buffer<float> heights_of(const SampleGrid& samples, ThreadPool& threads) {
  Buffer<float> heights(static_cast<size_t>(samples.width) * samples.height);
  for_each_row(samples, threads, [&](int y) {
    float* const out = &heights[static_cast<size_t>(y) * samples.width];
    samples.visit_row(y, [out](int x, auto pixel) { out[x] = brightness(pixel); });
  });
  return heights;
}

}  // namespace tessera
