#include "assets/pending_levels.hpp"

#include <algorithm>
#include <cassert>
#include <string>
#include <utility>

#include "assets/texture_builder.hpp"
#include "base/thread_pool.hpp"
#include "image/decode.hpp"

namespace tessera {
namespace {

// Up to this size, the first level is quick to fill and likely to be read.
constexpr int64_t kMostTexelsFilledAtOnce = int64_t{1024} * 1024;
constexpr int kTexelsPerStrip = 1 << 17;
// A request for footprints costs about as much as filling some dozens of texels. Filling the rest once requests have
// cost a fair part of that keeps a picture that reads much, or many frames that read little, from paying for ever.
constexpr int kTexelsPerRequest = 256;

template <typename Action>
auto blaming(const Place& place, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    throw Error(place, error.diagnostic().message);
  }
}

}  // namespace

std::shared_ptr<const TextureImage> defer_texture_image(EncodedImage encoded, const TexelOptions& options,
                                                        ThreadPool& threads) {
  const ImageSize size = blaming(encoded.place, [&] { return measure_image(encoded.bytes); });
  const std::shared_ptr<TextureImage> image = lay_out_texture(size, options);
  // Waiting must not cost more memory than it saves.
  const bool waits = encoded.bytes.size() < texel_count(*image) * sizeof(Texel);
  if (waits && !encoded.owner) {
    const auto copy = std::make_shared<const std::string>(encoded.bytes);
    encoded.bytes = *copy;
    encoded.owner = copy;
  }
  image->pending = std::make_shared<PendingLevels>(*image, std::move(encoded), options);
  if (!waits) image->pending->decode(threads);
  return image;
}

void decode_texture(const TextureImage& image, ThreadPool& threads) {
  if (image.pending) image.pending->decode(threads);
}

void TextureImage::require_level(int level) const noexcept {
  assert(level >= 0);
  if (std::min(level, level_count - 1) < finest_ready_level()) pending->require_level(level);
}

void require_footprints(const TextureImage& image, std::span<const int32_t> firsts) noexcept {
  if (image.finest_ready_level() > 0) image.pending->require_footprints(firsts);
}

PendingLevels::PendingLevels(TextureImage& image, EncodedImage encoded, const TexelOptions& options)
    : image_(image), options_(options), strip_rows_(kTexelsPerStrip / image.width[0]), encoded_(std::move(encoded)) {
  image_.ready_level = image_.level_count;
}

void PendingLevels::reserve() {
  const std::lock_guard lock(decoding_);
  allocate_texels(image_);
}

void PendingLevels::decompress() {
  const std::lock_guard lock(decoding_);
  decompress_while_locked();
}

void PendingLevels::decompress_while_locked() {
  if (encoded_.bytes.empty()) return;
  SampleRows rows = blaming(encoded_.place, [&] { return decode_rows(encoded_.bytes); });
  if (rows.width() != image_.width[0] || rows.height() != image_.height[0]) {
    throw Error(encoded_.place, "the image is damaged: its headers disagree about its size");
  }
  rows_ = std::move(rows);
  encoded_ = {};
}

void PendingLevels::decode(ThreadPool& threads) {
  const std::lock_guard lock(decoding_);
  if (is_decoded_) return;
  decompress_while_locked();
  allocate_texels(image_);
  const int64_t texels = int64_t{rows_.width()} * rows_.height();
  // Samples of more than 8 bits would take nearly as much memory as the level that they stand in for.
  const bool first_level_waits =
      texels > kMostTexelsFilledAtOnce && rows_.type() == SampleType::uint8 && can_skip_first_level(image_, options_);
  if (first_level_waits) {
    fill_coarser_levels(image_, rows_, options_.kind, threads);
    strips_left_ = (rows_.height() + 2 + strip_rows_ - 1) / strip_rows_;
    strips_ = std::vector<std::atomic<Strip>>(strips_left_);
    requests_left_ = static_cast<int>(texels / kTexelsPerRequest);
  } else {
    fill_all_levels(image_, rows_, options_, threads);
    rows_ = {};
  }
  is_decoded_ = true;
  image_.ready_level.store(first_level_waits ? 1 : 0, std::memory_order_release);
}

// Loading decodes all that it expects to be sampled, and reports what is broken. This is for the unexpected.
void PendingLevels::decode_if_nobody_has() noexcept {
  if (image_.finest_ready_level() < image_.level_count) return;
  try {
    ThreadPool calling_thread(1);
    decode(calling_thread);
  } catch (const std::exception&) {
    is_known_broken = true;
    image_.ready_level.store(0, std::memory_order_release);
  }
}

void PendingLevels::require_level(int level) noexcept {
  decode_if_nobody_has();
  if (level >= image_.finest_ready_level()) return;
  for (int strip = 0; strip < std::ssize(strips_); ++strip) fill_strip(strip);
  for (int strip = 0; strip < std::ssize(strips_); ++strip) wait_for_strip(strip);
}

void PendingLevels::require_footprints(std::span<const int32_t> firsts) noexcept {
  decode_if_nobody_has();
  const auto is_in_first_level = [&](int32_t first) { return first < image_.offset[1]; };
  if (image_.finest_ready_level() == 0 || std::ranges::none_of(firsts, is_in_first_level)) return;
  if (--requests_left_ < 0) return require_level(0);
  const int stride = image_.width[0] + 2;
  for (const int32_t first : firsts) {
    if (!is_in_first_level(first)) continue;
    // A footprint's two rows may lie in two strips.
    for (const int32_t index : {first, std::min(first + stride, image_.offset[1] - 1)}) {
      const int strip = index / (stride * strip_rows_);
      if (strips_[strip].load(std::memory_order_acquire) == Strip::filled) continue;
      fill_strip(strip);
      wait_for_strip(strip);
    }
  }
}

void PendingLevels::fill_strip(int strip) {
  if (Strip empty = Strip::empty; !strips_[strip].compare_exchange_strong(empty, Strip::filling)) return;
  const int begin = strip * strip_rows_ - 1;
  fill_first_level_rows(image_, rows_, options_.kind, begin, std::min(begin + strip_rows_, image_.height[0] + 1));
  if (--strips_left_ == 0) {
    rows_ = {};
    image_.ready_level.store(0, std::memory_order_release);
  }
  strips_[strip] = Strip::filled;
  strips_[strip].notify_all();
}

void PendingLevels::wait_for_strip(int strip) const { strips_[strip].wait(Strip::filling); }

}  // namespace tessera
