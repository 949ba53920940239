#pragma once

#include <cassert>
#include <glm/vec4.hpp>
#include <span>

#include "base/memory.hpp"

namespace tessera {

/// Premultiplied linear light, row by row from the top.
class LinearImage {
 public:
  LinearImage() = default;
  LinearImage(int width, int height) : LinearImage(width, height, height) {}
  /// Holds only `kept_rows` rows at a time, for a picture that is drawn and used up in strips.
  LinearImage(int width, int height, int kept_rows)
      : width_(width), height_(height), kept_rows_(kept_rows), pixels_(static_cast<size_t>(width) * kept_rows) {}

  int width() const { return width_; }
  int height() const { return height_; }
  std::span<glm::vec4> row(int y) { return {&pixels_[start(y)], static_cast<size_t>(width_)}; }
  std::span<const glm::vec4> row(int y) const { return {&pixels_[start(y)], static_cast<size_t>(width_)}; }

 private:
  size_t start(int y) const {
    assert(y >= 0 && y < height_);
    return static_cast<size_t>(y < kept_rows_ ? y : y % kept_rows_) * width_;
  }

  int width_ = 0, height_ = 0, kept_rows_ = 0;
  Buffer<glm::vec4> pixels_;
};

}  // namespace tessera
