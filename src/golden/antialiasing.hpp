// Telling the pixels that differ by how an edge was sampled from those that differ in what they show.
#pragma once

#include "golden/difference.hpp"
#include "golden/picture_pair.hpp"

namespace tessera {

/// For each pixel, whether `verdicts` has it as different and sampling explains that. `levels` is the tolerance. It
/// makes no odds which picture is which, and the result doesn't depend on the threads.
Buffer<bool> find_antialiasing(const PicturePair<Rgba8>& pair, std::span<const PixelVerdict> verdicts, double levels,
                               ThreadPool& threads);
Buffer<bool> find_antialiasing(const PicturePair<Rgba16>& pair, std::span<const PixelVerdict> verdicts, double levels,
                               ThreadPool& threads);

}  // namespace tessera
