// Box-filtered mipmaps. docs/images.md has the formulas.
#pragma once

#include <span>

#include "assets/texels.hpp"
#include "base/thread_pool.hpp"

namespace tessera {

/// Fills a row of `width` texels from two rows of twice as many.
void halve_rows(const Texel* lower, const Texel* upper, int width, Texel* out);

/// Fills each of `levels` from the one before it, leaving the borders alone.
void fill_mipmaps(std::span<const BorderedGrid> levels, ThreadPool& threads);

/// The same where some texels are cut out: `coverage` is 0 for those and 1 for the others, row by row of the first
/// level. They give no colour to any level, and take one from their surroundings so that filtering can't tint an edge.
void fill_keyed_mipmaps(std::span<const BorderedGrid> levels, Buffer<float> coverage, ThreadPool& threads);

}  // namespace tessera
