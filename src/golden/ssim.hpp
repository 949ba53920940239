// The structural similarity index of Wang, Bovik, Sheikh and Simoncelli (2004), with scikit-image's defaults: the mean
// over the channels and over every 7x7 window that lies inside the picture, with equal weights and sample variances.
#pragma once

#include "base/thread_pool.hpp"
#include "golden/picture_pair.hpp"

namespace tessera {

/// `changed` bounds the pixels that differ at all. A picture too small for the window gets the largest odd one that
/// fits. The result doesn't depend on the threads.
template <typename Pixel>
double structural_similarity(const PicturePair<Pixel>& pair, const Rect& changed, ThreadPool& threads);

}  // namespace tessera
