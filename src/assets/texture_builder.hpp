// Making textures and heights of decoded images, on several threads.
#pragma once

#include <memory>

#include "base/memory.hpp"
#include "image/sample_grid.hpp"
#include "tessera/texture.hpp"
#include "tessera/threads.hpp"

namespace tessera {

std::shared_ptr<const TextureImage> make_texture_image(const SampleGrid& samples, const TexelOptions& options,
                                                       ThreadPool& threads);

/// Each pixel's brightness in 0..1, never colour-decoded, row by row from the top.
Buffer<float> heights_of(const SampleGrid& samples, ThreadPool& threads);

}  // namespace tessera
