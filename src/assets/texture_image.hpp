// Textures and skies as the sampler reads them.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <glm/vec3.hpp>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "base/memory.hpp"
#include "tessera/texture.hpp"

namespace tessera {

/// A texel's 1. Fifteen bits of linear light tell all sRGB values apart, and let texels be filtered as 16-bit integers.
inline constexpr int kTexelOne = 32767;

/// Linear, with straight alpha. A mask has its coverage in alpha.
struct alignas(8) Texel {
  int16_t r, g, b, a;
};

/// Enough for kMaxImageSide, and as many as a vector has lanes, so that a level's numbers are one permutation away.
inline constexpr int kMaxMipLevels = 16;

class PendingLevels;

/// One of the scene's named cameras, and the size of its picture.
struct CameraFeed {
  std::string camera;
  int width = 0, height = 0;

  auto operator<=>(const CameraFeed&) const = default;
};

/// Each level runs from the bottom row up inside a border one texel wide, so it takes (width + 2) x (height + 2) texels
/// and any 2x2 footprint is two pairs of neighbours in memory. The border repeats the opposite side; clamped and
/// mirrored lookups give it no weight.
struct TextureImage {
  Buffer<Texel> texels;
  int level_count = 0;  ///< Down to 1x1; a side halves, rounding down. Entries past it repeat the last level's.
  std::array<int32_t, kMaxMipLevels> width{}, height{};
  std::array<int32_t, kMaxMipLevels> offset{};  ///< Of each level's first border texel.
  bool has_key_color = false;
  /// If set, this is one black texel, and a frame puts the camera's picture in its place.
  std::optional<CameraFeed> feed;

  /// The levels from this one to the coarsest are filled. A finer one may be read only after `require_level`.
  int finest_ready_level() const { return ready_level.load(std::memory_order_acquire); }
  /// Returns once `level` and all coarser ones are filled. Threads that call it at once share the work.
  void require_level(int level) const noexcept;

  mutable std::atomic<int> ready_level = 0;
  std::shared_ptr<PendingLevels> pending;  ///< Fills the levels below `ready_level`. Null if there never were any.
};

struct SkyLight;

enum class SkyLayout { cube, panorama };

struct SkyImage {
  SkyLayout layout = SkyLayout::cube;
  int width = 0, height = 0;  ///< Of a face, or of the panorama.
  /// Clamped to 0..1, opaque, from the top row down, inside a border one texel wide that holds what lies beyond each
  /// edge. A cube's faces follow one another in OpenGL's order; a corner of the border is the mean of the three texels
  /// that meet there. A panorama's middle is -Z, with +X to its right; its border wraps sideways and repeats the poles.
  Buffer<Texel> texels;
  /// The same picture unclamped and without borders, from the top row down. Only HDR files have it.
  Buffer<glm::vec3> radiance;

  /// Made by `light_of`, if a scene ever asks.
  mutable std::mutex light_mutex;
  mutable std::shared_ptr<const SkyLight> light;
};

}  // namespace tessera
