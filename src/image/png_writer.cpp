// The picture is cut into bands by its size alone. Each is filtered and compressed on its own, while it is in cache,
// and becomes one chunk of the file.
#include "image/png_writer.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <functional>
#include <memory>
#include <optional>

#include "base/files.hpp"
#include "base/thread_pool.hpp"
#include "image/fast_deflate.hpp"
#include "image/opacity.hpp"
#include "image/png_filters.hpp"
#include "tessera/error.hpp"

namespace tessera {
namespace {

constexpr int kPixelsPerBand = 65536;

// A deflate stream with the smallest window, since no match reaches further back than one byte.
constexpr std::string_view kZlibHeader = "\x08\x1d";

constexpr size_t most_deflated_bytes(size_t size) { return kZlibHeader.size() + deflate_piece_bound(size); }

struct EncodedBand {
  std::string_view chunk;
  uint32_t adler = 0;  // Of the filtered rows.
  size_t filtered_size = 0;
};

bool is_opaque_row(const Image& image, int y) { return is_opaque_rgba8(&image.at(0, y), image.width()); }

// One thread's working memory.
class BandEncoder {
 public:
  BandEncoder(const Image& image, size_t pixel_bytes, size_t most_bytes)
      : image_(image),
        pixel_bytes_(pixel_bytes),
        row_bytes_(image.width() * pixel_bytes),
        row_(row_bytes_ + 2 * kPngRowMargin),
        above_(row_.size()),
        filtered_(std::make_unique_for_overwrite<uint8_t[]>(most_bytes + kPngRowMargin)),
        deflated_(std::make_unique_for_overwrite<char[]>(most_deflated_bytes(most_bytes))) {}

  // The chunk lasts until the next call. There is none if the band needs an alpha channel and has none.
  std::optional<EncodedBand> encode(int first_row, int end_row) {
    std::ranges::fill(row_, 0);
    if (first_row > 0) load_row(first_row - 1);
    uint8_t* out = filtered_.get();
    for (int y = first_row; y < end_row; ++y, out += 1 + row_bytes_) {
      if (pixel_bytes_ < sizeof(Rgba8) && !is_opaque_row(image_, y)) return std::nullopt;
      std::swap(row_, above_);
      load_row(y);
      out[0] = static_cast<uint8_t>(PngFilter::paeth);
      apply_paeth_filter(&row_[kPngRowMargin], &above_[kPngRowMargin], row_bytes_, pixel_bytes_, out + 1);
    }
    const std::span<const uint8_t> filtered(filtered_.get(), out);
    EncodedBand band{.adler = libdeflate_adler32(1, filtered.data(), filtered.size()),
                     .filtered_size = filtered.size()};
    char* const start = deflated_.get() + (first_row == 0 ? kZlibHeader.copy(deflated_.get(), kZlibHeader.size()) : 0);
    chunk_.clear();
    append_png_chunk(chunk_, {"IDAT", {deflated_.get(), deflate_piece(filtered, end_row == image_.height(), start)}});
    band.chunk = chunk_;
    return band;
  }

 private:
  void load_row(int y) {
    const Rgba8* const pixels = &image_.at(0, y);
    const size_t width = image_.width();
    uint8_t* const out = &row_[kPngRowMargin];
    if (pixel_bytes_ == sizeof(Rgba8)) {
      std::memcpy(out, pixels, row_bytes_);
      return;
    }
    // Each pixel's alpha is overwritten by the next pixel.
#pragma GCC unroll 8
    for (size_t x = 0; x < width; ++x) std::memcpy(out + 3 * x, pixels + x, sizeof(Rgba8));
  }

  const Image& image_;
  const size_t pixel_bytes_, row_bytes_;
  std::vector<uint8_t> row_, above_;
  std::unique_ptr<uint8_t[]> filtered_;
  std::unique_ptr<char[]> deflated_;
  std::string chunk_;
};

// The chunks are kept in `storage` in the order that they finish. Its huge pages are far cheaper to touch than the
// heap, and cost nothing where they stay untouched. There are no bands if the picture needs an alpha channel that
// `pixel_bytes` leaves no room for.
std::vector<EncodedBand> encode_bands(const Image& image, size_t pixel_bytes, ThreadPool& threads,
                                      Buffer<char>& storage) {
  const int band_rows = std::clamp(kPixelsPerBand / image.width(), 1, image.height());
  const size_t band_bytes = band_rows * (1 + image.width() * pixel_bytes);
  std::vector<EncodedBand> bands((image.height() + band_rows - 1) / band_rows);
  storage = Buffer<char>(bands.size() * (kPngChunkFraming + most_deflated_bytes(band_bytes)));
  std::atomic<size_t> stored = 0;
  std::atomic<bool> needs_alpha = false;
  std::vector<std::optional<BandEncoder>> encoders(threads.size());
  threads.for_each(bands.size(), [&](size_t i, int worker) {
    if (needs_alpha) return;
    std::optional<BandEncoder>& encoder = encoders[worker];
    if (!encoder) encoder.emplace(image, pixel_bytes, band_bytes);
    const int first_row = static_cast<int>(i) * band_rows;
    const auto band = encoder->encode(first_row, std::min(first_row + band_rows, image.height()));
    if (!band) {
      needs_alpha = true;
      return;
    }
    char* const kept = &storage[stored.fetch_add(band->chunk.size())];
    bands[i] = {{kept, band->chunk.copy(kept, band->chunk.size())}, band->adler, band->filtered_size};
  });
  if (needs_alpha) bands.clear();
  return bands;
}

std::string png_opening(const Image& image, bool opaque) {
  constexpr char kRgb = 2, kRgba = 6;
  std::string header;
  append_big_endian(header, image.width());
  append_big_endian(header, image.height());
  header += {8, opaque ? kRgb : kRgba, 0, 0, 0};
  std::string opening(kPngSignature);
  append_png_chunk(opening, {"IHDR", header});
  return opening;
}

std::string png_closing(std::span<const EncodedBand> bands, std::span<const PngChunk> extra_chunks) {
  uint32_t adler = 1;
  for (const EncodedBand& band : bands) adler = join_adler32(adler, band.adler, band.filtered_size);
  std::string checksum;
  append_big_endian(checksum, adler);
  std::string closing;
  append_png_chunk(closing, {"IDAT", checksum});
  for (const PngChunk& chunk : extra_chunks) append_png_chunk(closing, chunk);
  append_png_chunk(closing, {"IEND", ""});
  return closing;
}

void encode_png_pieces(const Image& image, const PngOptions& options, const std::function<void(BytePieces)>& use) {
  if (image.pixels().empty()) throw Error("cannot write a picture that has no pixels");
  ThreadPool calling_thread(1);
  ThreadPool& threads = options.threads != nullptr ? *options.threads : calling_thread;
  // Looking through all of the picture for alpha first would take a pass of its own. Where there is any, it is nearly
  // always a background that shows in the first row.
  Buffer<char> storage;
  std::vector<EncodedBand> bands;
  if (!options.keeps_alpha && is_opaque_row(image, 0)) bands = encode_bands(image, 3, threads, storage);
  const bool opaque = !bands.empty();
  if (!opaque) bands = encode_bands(image, 4, threads, storage);
  const std::string opening = png_opening(image, opaque);
  const std::string closing = png_closing(bands, options.chunks);

  std::vector<std::string_view> pieces = {opening};
  for (const EncodedBand& band : bands) pieces.push_back(band.chunk);
  pieces.emplace_back(closing);
  use(pieces);
}

}  // namespace

std::string encode_png(const Image& image, const PngOptions& options) {
  std::string file;
  encode_png_pieces(image, options, [&](BytePieces pieces) {
    size_t size = 0;
    for (const std::string_view piece : pieces) size += piece.size();
    file.reserve(size);
    for (const std::string_view piece : pieces) file += piece;
  });
  return file;
}

void write_png(const std::filesystem::path& file, const Image& image, const PngOptions& options) {
  encode_png_pieces(image, options, [&](BytePieces pieces) { write_file(file, pieces); });
}

void write_png(const std::filesystem::path& file, const Image& image) { write_png(file, image, {}); }

}  // namespace tessera
