// Comparing pictures. docs/comparing.md defines the measures.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "tessera/image.hpp"
#include "tessera/scene.hpp"

namespace tessera {

/// The defaults ask for equal pixels. A level is 1/255 of a channel's range at any bit depth.
struct Tolerances {
  double levels = 0;                 ///< How far a channel may be off before its pixel counts as different.
  PixelBudget max_pixels;            ///< How many pixels may be different.
  std::vector<Rect> ignore;          ///< Pixels in these count as equal.
  std::optional<double> min_ssim;    ///< Judges by SSIM in place of `max_pixels`.
  bool ignore_antialiasing = false;  ///< Pixels that differ only by how an edge was sampled count as equal.
};

/// A fully transparent pixel counts as transparent black. If the sizes differ, nothing is measured.
struct Comparison {
  bool match = false;
  bool same_size = false;
  uint64_t different_pixels = 0;
  std::optional<Rect> bounds;  ///< Of the different pixels.
  double max_difference = 0;   ///< In levels, tolerated or not.
  double psnr = 0;             ///< In decibels; infinite for equal pictures.
  std::optional<double> ssim;
  uint64_t antialiased_pixels = 0;  ///< Those that `ignore_antialiasing` let pass.
};

Comparison compare_images(const Image& actual, const Image& expected, const Tolerances& tolerances = {});

/// Reads any supported format, and keeps all of a 16-bit file's precision. Throws Error.
Comparison compare_image_files(const std::filesystem::path& actual, const std::filesystem::path& expected,
                               const Tolerances& tolerances = {});

}  // namespace tessera
