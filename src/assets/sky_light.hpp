// The sky as a light: its picture blurred by the GGX lobe of each of several roughnesses.
#pragma once

#include <array>
#include <glm/vec4.hpp>

#include "assets/texture_image.hpp"
#include "base/thread_pool.hpp"

namespace tessera {

/// Level n is for roughness n / 5. The last one's lobe is a cosine, so it is the diffuse light too. The first holds
/// only what an HDR sky has above 1; a mirror sees the rest in the sky's own picture.
struct SkyLight {
  static constexpr int kLevels = 6;
  /// By level, the cells along a side of each cube face. Values stand at the cells' corners, so faces meet with no
  /// seam.
  static constexpr std::array<int32_t, kMaxMipLevels> kCells{64, 64, 32, 16, 16, 16};

  const SkyImage* image = nullptr;
  std::array<int32_t, kMaxMipLevels> first_node{};  ///< By level.
  Buffer<glm::vec4> nodes;                          ///< By level, face, row and column.
};

/// Made on the first call, and kept as long as `sky`.
const SkyLight& light_of(const SkyImage& sky, ThreadPool& threads);

}  // namespace tessera
