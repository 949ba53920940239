// What a texture is made from, for as long as some of it is still to be filled. At first it has only its size. Decoding
// fills it, except for a large one's first level, whose strips of rows are filled as they come to be read.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include "assets/texture_image.hpp"
#include "image/sample_rows.hpp"
#include "tessera/error.hpp"
#include "tessera/threads.hpp"

namespace tessera {

/// An image file's bytes.
struct EncodedImage {
  std::string_view bytes;
  std::shared_ptr<const void> owner;  ///< Of the bytes. If it is null, a texture that needs them later copies them.
  Place place;                        ///< For errors.
};

/// Reads no more than the header, and leaves the rest to `decode_texture`. Throws Error.
std::shared_ptr<const TextureImage> defer_texture_image(EncodedImage encoded, const TexelOptions& options,
                                                        ThreadPool& threads);

/// Throws Error if the image is broken. It does nothing to a texture that is decoded already.
void decode_texture(const TextureImage& image, ThreadPool& threads);

/// For a sampler, in place of `require_level`: returns once the 2x2 footprints that start at these indices into the
/// image's texels are filled, and every coarser level too. It fills less than a whole level if few pixels ask.
void require_footprints(const TextureImage& image, std::span<const int32_t> firsts) noexcept;

/// Belongs to one TextureImage. Any number of threads may use it at once.
class PendingLevels {
 public:
  PendingLevels(TextureImage& image, EncodedImage encoded, const TexelOptions& options);

  /// Gives the image its `texels`, so that a sampler may be pointed at it. They cost nothing until they are filled.
  void reserve();
  /// The part of `decode` that only one thread can do. Throws Error.
  void decompress();
  /// Throws Error.
  void decode(ThreadPool& threads);
  void require_level(int level) noexcept;
  void require_footprints(std::span<const int32_t> firsts) noexcept;

  /// Set once someone has been told that the image is broken: a model that uses it is then worth reading again.
  std::atomic<bool> is_known_broken = false;

 private:
  enum class Strip : int { empty, filling, filled };

  void decompress_while_locked();
  void decode_if_nobody_has() noexcept;
  /// Unless another thread has begun to.
  void fill_strip(int strip);
  void wait_for_strip(int strip) const;

  TextureImage& image_;
  const TexelOptions options_;
  const int strip_rows_;
  std::mutex decoding_;
  EncodedImage encoded_;  ///< Empty once it is decompressed.
  SampleRows rows_;       ///< From then until all is filled.
  bool is_decoded_ = false;
  std::vector<std::atomic<Strip>> strips_;  ///< Of the first level with its border, if that waits.
  std::atomic<int> strips_left_ = 0;
  std::atomic<int> requests_left_ = 0;  ///< Until all strips are filled, wanted or not.
};

}  // namespace tessera
