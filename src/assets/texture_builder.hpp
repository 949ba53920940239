// Making textures and heights of decoded images, on several threads.
#pragma once

#include <memory>

#include "assets/texels.hpp"
#include "base/memory.hpp"
#include "image/sample_rows.hpp"
#include "tessera/texture.hpp"
#include "tessera/threads.hpp"

namespace tessera {

/// With all of its levels filled.
std::shared_ptr<const TextureImage> make_texture_image(const SampleGrid& samples, const TexelOptions& options,
                                                       ThreadPool& threads);

/// Each pixel's brightness in 0..1, never colour-decoded, row by row from the top.
Buffer<float> heights_of(const SampleGrid& samples, ThreadPool& threads);

// The steps of `make_texture_image`, for PendingLevels to take one at a time.

/// Everything but the texels.
std::shared_ptr<TextureImage> lay_out_texture(ImageSize size, const TexelOptions& options);
/// Of all levels and their borders, whether or not they are allocated yet.
size_t texel_count(const TextureImage& image);
/// Unless it has them.
void allocate_texels(TextureImage& image);
BorderedGrid level_grid(TextureImage& image, int level);

void fill_all_levels(TextureImage& image, const SampleRows& rows, const TexelOptions& options, ThreadPool& threads);

/// Whether each row of the second level follows from two rows of samples alone. The next two functions need that.
bool can_skip_first_level(const TextureImage& image, const TexelOptions& options);
void fill_coarser_levels(TextureImage& image, const SampleRows& rows, TexelKind kind, ThreadPool& threads);
/// With their borders. The rows count from the bottom, where the border is row -1. It neither allocates nor throws.
void fill_first_level_rows(TextureImage& image, const SampleRows& rows, TexelKind kind, int begin, int end);

}  // namespace tessera
