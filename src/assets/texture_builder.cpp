#include "assets/texture_builder.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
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

std::vector<BorderedGrid> level_grids(TextureImage& image, int first) {
  std::vector<BorderedGrid> levels;
  for (int level = first; level < image.level_count; ++level) levels.push_back(level_grid(image, level));
  return levels;
}

// `y` counts from the bottom, as a level's rows do.
void convert_row(const SampleRows& rows, TexelKind kind, int y, Texel* out) {
  SampleRows::Scratch scratch;
  (kind == TexelKind::color ? convert_color_row : convert_data_row)(rows.row(rows.height() - 1 - y, scratch), 0, out);
}

// Halves each pair of rows while it is in cache. Without `keeps_first`, that is all the first level's texels are for.
void fill_by_row_pairs(TextureImage& image, const SampleRows& rows, TexelKind kind, bool keeps_first,
                       ThreadPool& threads) {
  const BorderedGrid first = level_grid(image, 0);
  const std::vector<BorderedGrid> coarser = level_grids(image, 1);
  const BorderedGrid& second = coarser.front();
  threads.for_ranges(second.height, 1 + kTexelsPerTask / second.width, [&](size_t begin, size_t end) {
    const auto pair = std::make_unique_for_overwrite<Texel[]>(keeps_first ? 0 : 2 * first.width);
    // From the top down, as the samples lie in memory, or the processor would not fetch them ahead.
    for (auto y = static_cast<int>(end) - 1; y >= static_cast<int>(begin); --y) {
      Texel* const lower = keeps_first ? first.row(2 * y) : pair.get();
      Texel* const upper = keeps_first ? first.row(2 * y + 1) : pair.get() + first.width;
      convert_row(rows, kind, 2 * y + 1, upper);
      convert_row(rows, kind, 2 * y, lower);
      halve_rows(lower, upper, second.width, second.row(y));
    }
  });
  fill_mipmaps(coarser, threads);
  if (keeps_first) first.wrap_around();
  for (const BorderedGrid& level : coarser) level.wrap_around();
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

std::shared_ptr<TextureImage> lay_out_texture(ImageSize size, const TexelOptions& options) {
  assert(size.width > 0 && size.height > 0);
  auto image = std::make_shared<TextureImage>();
  image->has_key_color = options.key_color.has_value();
  image->level_count = static_cast<int>(std::bit_width(static_cast<uint64_t>(std::max(size.width, size.height))));
  assert(image->level_count <= kMaxMipLevels);
  size_t offset = 0;
  for (int i = 0; i < kMaxMipLevels; ++i) {
    image->width[i] = std::max(static_cast<int32_t>(size.width >> i), 1);
    image->height[i] = std::max(static_cast<int32_t>(size.height >> i), 1);
    image->offset[i] = static_cast<int32_t>(offset);
    if (i + 1 < image->level_count) offset += BorderedGrid{nullptr, image->width[i], image->height[i]}.size();
  }
  return image;
}

size_t texel_count(const TextureImage& image) { return image.offset.back() + BorderedGrid{nullptr, 1, 1}.size(); }

void allocate_texels(TextureImage& image) {
  if (image.texels.empty()) image.texels = Buffer<Texel>(texel_count(image));
}

BorderedGrid level_grid(TextureImage& image, int level) {
  assert(!image.texels.empty() && level < image.level_count);
  return {&image.texels[image.offset[level]], image.width[level], image.height[level]};
}

bool can_skip_first_level(const TextureImage& image, const TexelOptions& options) {
  return image.width[0] % 2 == 0 && image.height[0] % 2 == 0 && !options.key_color &&
         (options.kind == TexelKind::color || options.kind == TexelKind::data);
}

void fill_coarser_levels(TextureImage& image, const SampleRows& rows, TexelKind kind, ThreadPool& threads) {
  assert(can_skip_first_level(image, {.kind = kind}));
  fill_by_row_pairs(image, rows, kind, false, threads);
}

void fill_first_level_rows(TextureImage& image, const SampleRows& rows, TexelKind kind, int begin, int end) {
  const BorderedGrid first = level_grid(image, 0);
  assert(begin >= -1 && end <= first.height + 1);
  for (int y = begin; y < end; ++y) {
    Texel* const row = first.row(y);
    convert_row(rows, kind, (y + first.height) % first.height, row);
    row[-1] = row[first.width - 1];
    row[first.width] = row[0];
  }
}

void fill_all_levels(TextureImage& image, const SampleRows& rows, const TexelOptions& options, ThreadPool& threads) {
  assert(rows.width() == image.width[0] && rows.height() == image.height[0]);
  if (can_skip_first_level(image, options)) return fill_by_row_pairs(image, rows, options.kind, true, threads);

  const bool reads_samples_again =
      options.key_color || options.kind == TexelKind::mask || options.kind == TexelKind::relief;
  const SampleGrid samples = reads_samples_again ? rows.grid() : SampleGrid();
  const SampleRows source = reads_samples_again ? SampleRows(samples) : rows;
  const std::vector<BorderedGrid> levels = level_grids(image, 0);
  const BorderedGrid& first = levels.front();
  for_each_row(first, threads, [&](int y) { convert_row(source, options.kind, y, first.row(y)); });
  if (options.kind == TexelKind::mask) turn_into_mask(samples, first, threads);
  if (options.kind == TexelKind::relief && all_texels(first, is_grey)) {
    turn_heights_into_normals(samples, first, threads);
  }
  if (options.key_color) {
    fill_keyed_mipmaps(levels, cut_out_key_color(samples, *options.key_color, first, threads), threads);
  } else {
    fill_mipmaps(levels, threads);
  }
  for (const BorderedGrid& level : levels) level.wrap_around();
}

std::shared_ptr<const TextureImage> make_texture_image(const SampleGrid& samples, const TexelOptions& options,
                                                       ThreadPool& threads) {
  const std::shared_ptr<TextureImage> image = lay_out_texture({samples.width, samples.height}, options);
  allocate_texels(*image);
  fill_all_levels(*image, SampleRows(samples), options, threads);
  return image;
}

std::shared_ptr<const TextureImage> make_texture_image(const Image& image, const TexelOptions& options) {
  if (image.pixels().empty()) throw Error("a texture needs an image that has pixels");
  ThreadPool calling_thread(1);
  return make_texture_image(SampleGrid::view_of(image), options, calling_thread);
}

std::shared_ptr<const TextureImage> make_camera_image(std::string camera, int width, int height) {
  if (std::min(width, height) < 1 || std::max(width, height) > kMaxImageSide) {
    throw Error("a camera texture's width and height must be in 1.." + std::to_string(kMaxImageSide));
  }
  const std::shared_ptr<TextureImage> image = lay_out_texture({1, 1}, {});
  allocate_texels(*image);
  std::fill_n(image->texels.data(), image->texels.size(), Texel{0, 0, 0, kTexelOne});
  image->feed = CameraFeed{std::move(camera), width, height};
  return image;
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
