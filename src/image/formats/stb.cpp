// The only file that compiles stb_image, and only for the formats that have no decoder of their own here.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include "base/memory.hpp"
#include "image/formats/formats.hpp"
#include "image/formats/jpeg_color.hpp"
#include "image/formats/jpeg_scan.hpp"

namespace tessera {
namespace {

// Zeroed, so that what a damaged file leaves unwritten is the same on every run.
void* allocate_for_stb(size_t size) {
  try {
    return allocate_buffer(size);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

[[maybe_unused]] void* reallocate_for_stb(void* memory, size_t old_size, size_t size) {
  void* const moved = allocate_for_stb(size);
  if (moved == nullptr || memory == nullptr) return moved;
  std::memcpy(moved, memory, std::min(old_size, size));
  release_buffer(memory);
  return moved;
}

}  // namespace
}  // namespace tessera

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC  // A program that links Tessera may have its own copy.
#ifdef __ARM_NEON
#define STBI_NEON  // SSE2 needs no asking.
#endif
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_PNG
#define STBI_NO_PNM
#define STBI_NO_PSD
#define STBI_NO_HDR
#define STBI_ASSERT(condition) ((void)0)
#define STBI_MALLOC(size) tessera::allocate_for_stb(size)
#define STBI_REALLOC_SIZED(memory, old_size, size) tessera::reallocate_for_stb(memory, old_size, size)
#define STBI_FREE(memory) tessera::release_buffer(memory)
#include <stb/stb_image.h>

namespace tessera {
namespace {

// Given memory, stb reads zeros past its end and says nothing. Through callbacks, asking for them can be noticed.
struct StbInput {
  std::string_view rest;
  bool overrun = false;

  static int read(void* self, char* out, int size) {
    StbInput& input = *static_cast<StbInput*>(self);
    const size_t count = input.rest.copy(out, size);
    input.rest.remove_prefix(count);
    input.overrun |= count == 0;
    return static_cast<int>(count);
  }

  static void skip(void* self, int count) {
    std::string_view& rest = static_cast<StbInput*>(self)->rest;
    rest.remove_prefix(std::min<size_t>(count, rest.size()));
  }

  static int at_end(void* self) { return static_cast<StbInput*>(self)->rest.empty() ? 1 : 0; }

  void check(bool decoded) const {
    if (overrun) fail_image_cut_short();
    if (decoded) return;
    const std::string reason = stbi_failure_reason() != nullptr ? stbi_failure_reason() : "it cannot be decoded";
    if (reason == "outofmem") throw std::bad_alloc();
    fail_image_damaged(reason);
  }
};

constexpr stbi_io_callbacks kStbCallbacks{StbInput::read, StbInput::skip, StbInput::at_end};

// `load(width, height)` returns 8-bit RGBA, or null.
template <typename Load>
SampleGrid load_rgba(const StbInput& input, const Load& load) {
  SampleGrid grid;
  grid.samples = load(&grid.width, &grid.height);
  grid.owner = std::shared_ptr<void>(grid.samples, stbi_image_free);
  input.check(grid.samples != nullptr);
  grid.stride = grid.width * grid.pixel_bytes();
  return grid;
}

#if defined(STBI_SSE2) || defined(STBI_NEON)
using BlockRow = int16_t __attribute__((vector_size(16)));
using BlockRows = BlockRow[8];

// The SIMD inverse DCTs keep sums in 16 bits where the scalar one has 32, and overflow differently on SSE2 and NEON.
// The first pass multiplies a coefficient by at most 4 sqrt(2), the second adds up to four of its results, and NEON
// adds 4096. So nothing overflows while the magnitudes of a block's coefficients sum to under (32767 - 4096) / 5.66 =
// 5065.
bool fits_simd_idct(const BlockRows& block) {
  constexpr int16_t kLimit = 4095;  // Eight of these fit a lane.
  const auto capped = [](BlockRow row) { return row < kLimit ? row : BlockRow{} + kLimit; };
  BlockRow sums{};
#pragma GCC unroll 8
  for (const BlockRow row : block) sums += capped(row ^ (row >> 15));  // One short if negative: 64 at most in all.
  const auto halves = std::bit_cast<std::array<uint64_t, 2>>(capped(sums));
  return (halves[0] + halves[1]) * 0x0001'0001'0001'0001 >> 48 < kLimit;
}

bool has_only_dc(const BlockRows& block) {
  BlockRow bits = block[0] & BlockRow{0, -1, -1, -1, -1, -1, -1, -1};
#pragma GCC unroll 7
  for (size_t y = 1; y < 8; ++y) bits |= block[y];
  const auto halves = std::bit_cast<std::array<uint64_t, 2>>(bits);
  return (halves[0] | halves[1]) == 0;
}

// What the scalar inverse DCT gives, by the quickest way. Only a damaged file or the harshest noise needs that one.
void exact_idct(stbi_uc* out, int stride, short* block) {
  BlockRows rows;
  std::memcpy(rows, block, sizeof(rows));
  if (!has_only_dc(rows)) return (fits_simd_idct(rows) ? stbi__idct_simd : stbi__idct_block)(out, stride, block);
  const uint64_t flat = uint64_t{0x0101'0101'0101'0101} * stbi__clamp(((block[0] + 4) >> 3) + 128);
  for (int y = 0; y < 8; ++y) std::memcpy(out + y * stride, &flat, sizeof(flat));
}
#else
constexpr auto exact_idct = stbi__idct_block;
#endif

// stb's decoder, driven from here so that its kernels can be chosen and its planes kept.
class StbJpeg {
 public:
  explicit StbJpeg(std::string_view bytes) : input_{bytes} {
    stbi_io_callbacks callbacks = kStbCallbacks;
    stbi__start_callbacks(&context_, &callbacks, &input_);
    stbi__g_failure_reason = nullptr;
    jpeg_.s = &context_;
    stbi__setup_jpeg(&jpeg_);
  }
  StbJpeg(const StbJpeg&) = delete;
  StbJpeg& operator=(const StbJpeg&) = delete;
  ~StbJpeg() { stbi__cleanup_jpeg(&jpeg_); }

  SampleGrid decode_with_scalar_kernels() {
    jpeg_.idct_block_kernel = stbi__idct_block;
    jpeg_.YCbCr_to_RGB_kernel = stbi__YCbCr_to_RGB_row;
    jpeg_.resample_row_hv_2_kernel = stbi__resample_row_hv_2;
    return load_rgba(input_,
                     [&](int* width, int* height) { return load_jpeg_image(&jpeg_, width, height, nullptr, 4); });
  }

  void decode_planes() {
    jpeg_.idct_block_kernel = exact_idct;
    input_.check(stbi__decode_jpeg_image(&jpeg_) != 0);
  }

  // The same, sooner, for a sound baseline file of one scan with no restarts, which most are. False for any other, and
  // this is then spent.
  bool decode_plain_planes(std::string_view bytes) {
    if (stbi__decode_jpeg_header(&jpeg_, STBI__SCAN_load) == 0 || jpeg_.progressive != 0) return false;
    for (int marker = stbi__get_marker(&jpeg_); !stbi__SOS(marker); marker = stbi__get_marker(&jpeg_)) {
      if (stbi__process_marker(&jpeg_, marker) == 0) return false;
    }
    if (stbi__process_scan_header(&jpeg_) == 0 || jpeg_.restart_interval != 0 || input_.overrun) return false;
    if (!scans_whole_units()) return false;

    std::vector<JpegComponent> components;
    size_t blocks_per_unit = 0;
    for (int i = 0; i < jpeg_.scan_n; ++i) {
      const auto& plane = jpeg_.img_comp[i];
      components.push_back({code_of(JpegCode::Kind::dc, jpeg_.huff_dc[plane.hd]),
                            code_of(JpegCode::Kind::ac, jpeg_.huff_ac[plane.ha]), jpeg_.dequant[plane.tq],
                            plane.h * plane.v});
      blocks_per_unit += components.back().blocks_per_unit;
    }
    const size_t unread = input_.rest.size() + (context_.img_buffer_end - context_.img_buffer);
    JpegScan scan(bytes.substr(bytes.size() - unread), std::move(components));
    // A row at a time: a vector load of coefficients that were only just stored one by one would stall.
    std::vector<JpegBlock> blocks(blocks_per_unit * jpeg_.img_mcu_x);
    for (int row = 0; row < jpeg_.img_mcu_y; ++row) {
      if (!scan.read(blocks)) return false;
      transform_row_of_units(row, blocks.data());
    }
    return scan.is_finished();
  }

  int width() const { return static_cast<int>(context_.img_x); }
  int height() const { return static_cast<int>(context_.img_y); }
  bool is_grey() const { return context_.img_n == 1; }
  bool is_ycbcr() const {
    return context_.img_n == 3 && jpeg_.rgb != 3 && (jpeg_.app14_color_transform != 0 || jpeg_.jfif != 0);
  }

  SampleGrid luma(std::shared_ptr<void> owner) const {
    const auto& plane = jpeg_.img_comp[0];
    return {width(), height(), 1, SampleType::uint8, plane.data, static_cast<size_t>(plane.w2), std::move(owner)};
  }

  void make_rgba_row(int y, uint8_t* out) const {
    std::array<Line, 3> lines;
    rgba_from_ycbcr(upsampled(0, y, lines[0]), upsampled(1, y, lines[1]), upsampled(2, y, lines[2]), width(), out);
  }

 private:
  using Line = std::array<stbi_uc, kMaxImageSide + 3>;  // The last sample may be repeated up to three times too often.

  static JpegCode code_of(JpegCode::Kind kind, const stbi__huffman& table) {
    // stb cannot look up the last of 256 symbols as it does the others, so that one is left to it.
    const auto count = static_cast<size_t>(std::find(table.size, table.size + 255, 0) - table.size);
    return {kind, {table.code, count}, table.size, table.values};
  }

  // Whether the scan has every component, in order. One that is alone ignores its sampling factors.
  bool scans_whole_units() const {
    for (int i = 0; i < jpeg_.scan_n; ++i) {
      if (jpeg_.order[i] != i) return false;
    }
    return jpeg_.scan_n == context_.img_n && (jpeg_.scan_n > 1 || jpeg_.img_h_max * jpeg_.img_v_max == 1);
  }

  void transform_row_of_units(int row, JpegBlock* block) {
    for (int column = 0; column < jpeg_.img_mcu_x; ++column) {
      for (const auto& plane : std::span(jpeg_.img_comp, jpeg_.scan_n)) {
        for (int y = row * plane.v; y < (row + 1) * plane.v; ++y) {
          for (int x = column * plane.h; x < (column + 1) * plane.h; ++x, ++block) {
            exact_idct(plane.data + 8 * (static_cast<size_t>(y) * plane.w2 + x), plane.w2, block->coefficients.data());
          }
        }
      }
    }
  }

  // A row of the picture lies between two rows of a plane, and takes more from the nearer.
  const stbi_uc* upsampled(int component, int y, Line& line) const {
    const auto& plane = jpeg_.img_comp[component];
    const int across = jpeg_.img_h_max / plane.h, down = jpeg_.img_v_max / plane.v;
    const auto row = [&](int index) {
      return plane.data + static_cast<size_t>(std::clamp(index, 0, plane.y - 1)) * plane.w2;
    };
    const int below = (y + down / 2) / down;
    const bool is_below_nearer = (y + down / 2) % down >= down / 2;
    stbi_uc* const nearer = row(is_below_nearer ? below : below - 1);
    stbi_uc* const farther = row(is_below_nearer ? below - 1 : below);
    const int count = (width() + across - 1) / across;
    if (across == 2 && down == 2) {
      upsample_2x2(nearer, farther, count, line.data());
      return line.data();
    }
    resample_row_func resample = stbi__resample_row_generic;
    if (across == 1 && down <= 2) resample = down == 1 ? resample_row_1 : stbi__resample_row_v_2;
    if (across == 2 && down == 1) resample = stbi__resample_row_h_2;
    return resample(line.data(), nearer, farther, count, across);
  }

  StbInput input_;
  stbi__context context_{};
  stbi__jpeg jpeg_{};
};

}  // namespace

SampleGrid decode_with_stb(std::string_view bytes) {
  StbInput input{bytes};
  return load_rgba(input, [&](int* width, int* height) {
    int channels = 0;
    return stbi_load_from_callbacks(&kStbCallbacks, &input, width, height, &channels, 4);
  });
}

SampleRows decode_jpeg_with_stb(std::string_view bytes, bool may_be_cut_short) {
  auto jpeg = std::make_shared<StbJpeg>(bytes);
  if (!jpeg->decode_plain_planes(bytes)) {
    if (may_be_cut_short) fail_image_cut_short();
    jpeg = std::make_shared<StbJpeg>(bytes);
    jpeg->decode_planes();
  }
  if (jpeg->is_grey()) return SampleRows(jpeg->luma(jpeg));
  if (!jpeg->is_ycbcr() || jpeg->width() > kMaxImageSide) return SampleRows(decode_jpeg_with_scalar_stb(bytes));
  return {jpeg->width(), jpeg->height(), [jpeg](int y, uint8_t* out) { jpeg->make_rgba_row(y, out); }};
}

SampleGrid decode_jpeg_with_scalar_stb(std::string_view bytes) {
  return std::make_unique<StbJpeg>(bytes)->decode_with_scalar_kernels();
}

}  // namespace tessera
