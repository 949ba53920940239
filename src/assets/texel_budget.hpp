// The limit on the textures of one scene or model together. A few kilobytes of PNG can stand for gigabytes of texels,
// so images are counted by their headers before they are decoded.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <unordered_set>
#include <vector>

#include "tessera/mesh.hpp"
#include "tessera/threads.hpp"

namespace tessera {

/// Of first levels. With their mipmaps, that many take 46 GB.
inline constexpr uint64_t kMaxTexelsTogether = uint64_t{1} << 32;

using TextureImages = std::vector<std::shared_ptr<const TextureImage>>;

/// Appends the image of each of the material's textures.
void add_images_of(const Material& material, TextureImages& images);
/// Each once.
TextureImages images_of(std::span<const NamedMaterial> materials);

class TexelBudget {
 public:
  /// Counts those of `images` that it has not seen before, and returns them.
  TextureImages add(const TextureImages& images);
  uint64_t texels() const { return texels_; }
  /// Throws Error, with no place, if the count is past the limit.
  void check() const;

 private:
  std::unordered_set<std::shared_ptr<const TextureImage>> seen_;
  uint64_t texels_ = 0;
};

/// Side by side. Throws the Error of the first that is broken.
void decode_textures(const TextureImages& images, ThreadPool& threads);
/// The same, but it leaves any error for `decode_textures` to find again.
void try_to_decode_textures(const TextureImages& images, ThreadPool& threads);
/// As `decode_textures`, once they have been held against the limit.
void check_and_decode_textures(const TextureImages& images, ThreadPool& threads);

}  // namespace tessera
