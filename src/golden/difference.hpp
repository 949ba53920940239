// Finding where two pictures differ.
#pragma once

#include <glm/common.hpp>
#include <glm/vec2.hpp>
#include <span>
#include <utility>

#include "base/thread_pool.hpp"
#include "image/decode.hpp"
#include "tessera/compare.hpp"

namespace tessera {

/// A picture with 8 bits a channel, or with 16 if its file has more than 8.
class ComparedPicture {
 public:
  ComparedPicture() = default;
  explicit ComparedPicture(Image image) : narrow_(std::move(image)) {}
  explicit ComparedPicture(DecodedImage image);

  glm::ivec2 size() const { return {narrow_.width() + wide_.width, narrow_.height() + wide_.height}; }
  bool is_wide() const { return !wide_.pixels.empty(); }

  /// Empty if the picture is wide.
  const Image& narrow() const { return narrow_; }
  /// A copy with 8 bits a channel.
  Image rounded() const;
  /// `storage` holds them if they have to be converted.
  std::span<const Rgba16> wide_pixels(PixelGrid<Rgba16>& storage) const;

 private:
  Image narrow_;
  PixelGrid<Rgba16> wide_;
};

enum class PixelVerdict : uint8_t { equal, tolerated, different };

/// SSIM can cost as much as decoding. Unless it is wanted, it is measured only to judge by it.
enum class Ssim { if_needed, wanted };

struct Difference {
  Comparison comparison;
  glm::ivec2 actual_size{0}, expected_size{0};

  /// Large enough for both.
  glm::ivec2 full_size() const { return glm::max(actual_size, expected_size); }
};

struct MappedDifference : Difference {
  /// Of the full size, row by row from the top. What only one of the pictures covers is different.
  Buffer<PixelVerdict> verdicts;
};

/// Compares at 16 bits if either picture is wide.
MappedDifference find_difference(const ComparedPicture& actual, const ComparedPicture& expected,
                                 const Tolerances& tolerances, Ssim ssim, ThreadPool& threads);

}  // namespace tessera
