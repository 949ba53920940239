#pragma once

#include "render/pass_runner.hpp"

namespace tessera {

/// Gives each pixel in `rows` of `picture` the mean of its `factor` x `factor` pixels in `large`.
void downsample(const LinearImage& large, int factor, const Rect& rows, bool opaque, PassRunner& runner,
                Image& picture);

}  // namespace tessera
