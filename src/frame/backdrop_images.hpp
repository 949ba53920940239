#pragma once

#include <vector>

#include "base/thread_pool.hpp"
#include "render/linear_image.hpp"
#include "shade/backdrop.hpp"

namespace tessera {

/// The memory of a Backdrop. A pass draws the first level, and `blur` makes the others from it.
class BackdropImages {
 public:
  BackdropImages(int width, int height, bool is_opaque);

  const Backdrop& backdrop() const { return backdrop_; }
  LinearImage& first() { return levels_.front(); }
  void blur(ThreadPool& threads);

 private:
  std::vector<LinearImage> levels_;
  Backdrop backdrop_;
};

}  // namespace tessera
