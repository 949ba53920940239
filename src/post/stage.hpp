// Whole-picture stages. They come after a pass that has kept its colours linear, and may look at a pixel's neighbours,
// which no tile can. Each declares how far it looks, as the stages of libjxl's render pipeline do.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstdlib>
#include <span>

#include "base/thread_pool.hpp"
#include "render/linear_image.hpp"

namespace tessera {

/// The pixels around one row. Past the picture's edge, they repeat those at the edge.
class Neighborhood {
 public:
  Neighborhood(const LinearImage& image, int y, int border) : image_(image), y_(y), border_(border) {}

  int y() const { return y_; }
  /// `x` and `dy` reach no more than the stage's border beyond the row.
  const glm::vec4& at(int x, int dy) const {
    assert(std::abs(dy) <= border_ && x >= -border_ && x < image_.width() + border_);
    return image_.row(std::clamp(y_ + dy, 0, image_.height() - 1))[std::clamp(x, 0, image_.width() - 1)];
  }

 private:
  const LinearImage& image_;
  int y_;
  [[maybe_unused]] int border_;
};

class PostStage {
 public:
  virtual ~PostStage() = default;

  /// How many pixels it reads on each side of the one that it writes.
  virtual int border() const = 0;
  /// Writes one row. It is called from any thread, and for the rows in any order.
  virtual void run(const Neighborhood& in, std::span<glm::vec4> out) const = 0;
};

/// Takes `picture` through the stages in turn. Each sees all of what the one before has written.
void run_stages(std::span<const PostStage* const> stages, LinearImage& picture, ThreadPool& threads);

}  // namespace tessera
