#include "image/formats/compression.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <new>
#include <vector>

#include "image/formats/formats.hpp"

namespace tessera {

void unpack_bits(std::string_view& packed, std::span<char> out) {
  constexpr uint32_t kNothing = 128;
  while (!out.empty()) {
    const uint32_t code = big_endian_at(packed, 0, 1);
    packed.remove_prefix(1);
    if (code == kNothing) continue;
    const bool is_run = code > kNothing;
    const size_t count = is_run ? 257 - code : code + 1, stored = is_run ? 1 : count;
    if (count > out.size()) fail_image_damaged("a run passes the end of its row");
    if (stored > packed.size()) fail_image_cut_short();
    for (size_t i = 0; i < count; ++i) out[i] = packed[is_run ? 0 : i];
    packed.remove_prefix(stored);
    out = out.subspan(count);
  }
}

// Each code makes an entry of its string and the byte after it. Those lie together in the output, so the table needs to
// hold only where each code's string starts.
void unpack_lzw(std::string_view packed, std::span<char> out) {
  constexpr size_t kClear = 256, kEnd = 257, kFirstEntry = 258, kWidestCode = 12;
  std::vector<size_t> starts;
  uint32_t bits = 0;
  for (size_t done = 0, held = 0, next = 0; done < out.size();) {
    // The codes widen one entry early.
    const size_t width = std::min<size_t>(std::bit_width(kFirstEntry + starts.size()), kWidestCode);
    for (; held < width; held += 8) bits = bits << 8 | big_endian_at(packed, next++, 1);
    held -= width;
    const size_t code = bits >> held & ((1U << width) - 1);
    if (code == kEnd) fail_image_cut_short();
    if (code == kClear) {
      starts.clear();
      continue;
    }
    if (code >= kFirstEntry + starts.size()) fail_image_damaged("its pixels cannot be decompressed");
    if (starts.size() < size_t{1} << kWidestCode) starts.push_back(done);
    if (code < kClear) {
      out[done++] = static_cast<char>(code);
      continue;
    }
    const size_t last = starts[code - kFirstEntry + 1];
    for (size_t from = starts[code - kFirstEntry]; from <= last && done < out.size();) out[done++] = out[from++];
  }
}

size_t inflate_zlib(std::string_view packed, std::span<char> out) {
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  size_t size = 0;
  if (libdeflate_zlib_decompress(inflater.get(), packed.data(), packed.size(), out.data(), out.size(), &size) !=
      LIBDEFLATE_SUCCESS) {
    fail_image_damaged("its pixels cannot be decompressed");
  }
  return size;
}

}  // namespace tessera
