#include "image/png_filters.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstring>
#include <type_traits>

namespace tessera {
namespace {

// The compiler's own vectors: sixteen bytes is what every processor has, so these need no choice at run time.
using ByteLanes = uint8_t __attribute__((vector_size(16)));
using FourPixels = uint32_t __attribute__((vector_size(16)));
using TwoPixels = uint64_t __attribute__((vector_size(16)));

static_assert(std::endian::native == std::endian::little);

template <typename T>
T load_unaligned(const uint8_t* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(value));
  return value;
}

ByteLanes lesser(ByteLanes a, ByteLanes b) { return a < b ? a : b; }
ByteLanes distance(ByteLanes a, ByteLanes b) { return (a > b ? a : b) - lesser(a, b); }

// Whichever neighbour is nearest to left + up - corner, in that order of preference. It stays within eight bits because
// the corner can be nearest only if it lies between the other two.
[[gnu::always_inline]] inline ByteLanes paeth_prediction(ByteLanes left, ByteLanes up, ByteLanes corner) {
  const ByteLanes from_left = distance(up, corner);
  const ByteLanes from_up = distance(left, corner);
  const auto same_side = std::bit_cast<ByteLanes>((left <= corner) == (up <= corner));
  const ByteLanes from_corner = distance(from_left, from_up) | same_side;
  return from_left <= lesser(from_up, from_corner) ? left : (from_up <= from_corner ? up : corner);
}

// Each lane's prediction, by its own filter.
[[gnu::always_inline]] inline ByteLanes png_prediction(ByteLanes filters, ByteLanes left, ByteLanes up,
                                                       ByteLanes corner) {
  const auto where = [filters](PngFilter filter) {
    return std::bit_cast<ByteLanes>(filters == static_cast<uint8_t>(filter));
  };
  const ByteLanes average = (left & up) + ((left ^ up) >> 1);
  return (left & where(PngFilter::sub)) | (up & where(PngFilter::up)) | (average & where(PngFilter::average)) |
         (paeth_prediction(left, up, corner) & where(PngFilter::paeth));
}

// Moves each pixel up a lane, and puts the one at `first` in the lowest.
FourPixels shifted_in(const uint8_t* first, FourPixels pixels) {
  return __builtin_shufflevector(pixels, FourPixels{}, 4, 0, 1, 2) | FourPixels{load_unaligned<uint32_t>(first)};
}

TwoPixels shifted_in(const uint8_t* first, TwoPixels pixels) {
  return TwoPixels{load_unaligned<uint64_t>(first), pixels[0]};
}

// A pixel depends on those to its left and above, so a row alone would leave most lanes idle. Here a vector holds one
// pixel from each of several rows, and each row runs a pixel behind the one above it.
template <size_t kPixelBytes>
class Wavefront {
 public:
  using Pixels = std::conditional_t<kPixelBytes <= 4, FourPixels, TwoPixels>;
  using Pixel = std::conditional_t<kPixelBytes <= 4, uint32_t, uint64_t>;
  static constexpr size_t kRows = sizeof(Pixels) / sizeof(Pixel);

  // `above` is null for the top row.
  static void restore(uint8_t* rows, size_t count, size_t stride, const uint8_t* above) {
    constexpr uint8_t kZeros[sizeof(Pixel)] = {};
    const size_t size = stride - 1;
    const Pixels filters = gather([&](size_t row) { return row < count ? rows[row * stride] * (~Pixel{0} / 255) : 0; });
    // `lead` is how many bytes along its row the first lane is.
    const auto is_inside = [=](size_t row, size_t lead) { return row < count && lead - row * kPixelBytes < size; };
    const auto address = [=](size_t row, size_t lead) { return rows + (row * (stride - kPixelBytes) + 1 + lead); };
    Pixels left{};
    Pixels corner{};
    const auto advance = [&](const uint8_t* top, Pixels stored) __attribute__((always_inline)) {
      const Pixels up = shifted_in(top, left);
      left =
          std::bit_cast<Pixels>(bytes(stored) + png_prediction(bytes(filters), bytes(left), bytes(up), bytes(corner)));
      corner = up;
    };
    const auto load_at_edge = [&](size_t lead) {
      return gather([&](size_t row) { return is_inside(row, lead) ? load_unaligned<Pixel>(address(row, lead)) : 0; });
    };

    // Each pixel is loaded a step early: a load just after a store beside it would wait for that store.
    Pixels stored = load_at_edge(0);
    const bool is_full = count == kRows && above != nullptr;
    for (size_t lead = 0; lead < size + (kRows - 1) * kPixelBytes; lead += kPixelBytes) {
      // Away from the ends every lane is inside its row, and a store may spill into the pixel that is loaded already.
      for (; is_full && lead >= (kRows - 1) * kPixelBytes && lead + kPixelBytes < size; lead += kPixelBytes) {
        advance(above + lead, stored);
        stored = gather([&](size_t row) { return load_unaligned<Pixel>(address(row, lead + kPixelBytes)); });
#pragma GCC unroll 4
        for (size_t row = 0; row < kRows; ++row) {
          const Pixel pixel = left[row];
          std::memcpy(address(row, lead), &pixel, std::min(sizeof(pixel), 2 * kPixelBytes));
        }
      }
      advance(above != nullptr && lead < size ? above + lead : kZeros, stored);
      stored = load_at_edge(lead + kPixelBytes);
#pragma GCC unroll 4
      for (size_t row = 0; row < kRows; ++row) {
        if (is_inside(row, lead)) store(left[row], address(row, lead));
      }
    }
  }

 private:
  static ByteLanes bytes(Pixels pixels) { return std::bit_cast<ByteLanes>(pixels); }

  static void store(Pixel pixel, uint8_t* out) {
#pragma GCC unroll 8
    for (size_t i = 0; i < kPixelBytes; ++i) out[i] = static_cast<uint8_t>(pixel >> (8 * i));
  }

  template <typename PixelOf>
  [[gnu::always_inline]] static Pixels gather(const PixelOf& of_row) {
    if constexpr (kRows == 4) {
      return Pixels{of_row(0), of_row(1), of_row(2), of_row(3)};
    } else {
      return Pixels{of_row(0), of_row(1)};
    }
  }
};

template <size_t kPixelBytes>
void restore_rows(uint8_t* rows, size_t count, size_t stride) {
  constexpr size_t kRows = Wavefront<kPixelBytes>::kRows;
  for (size_t y = 0; y < count; y += kRows) {
    const uint8_t* const above = y == 0 ? nullptr : rows + (y - 1) * stride + 1;
    Wavefront<kPixelBytes>::restore(rows + y * stride, std::min(kRows, count - y), stride, above);
  }
}

}  // namespace

void apply_paeth_filter(const uint8_t* row, const uint8_t* above, size_t size, size_t pixel_bytes, uint8_t* out) {
  constexpr auto kLoad = load_unaligned<ByteLanes>;
  for (size_t i = 0; i < size; i += sizeof(ByteLanes)) {
    const ByteLanes difference = kLoad(row + i) - paeth_prediction(kLoad(row + i - pixel_bytes), kLoad(above + i),
                                                                   kLoad(above + i - pixel_bytes));
    std::memcpy(out + i, &difference, sizeof(difference));
  }
}

void undo_png_filters(uint8_t* rows, size_t count, size_t stride, size_t pixel_bytes) {
  assert(pixel_bytes <= 4 || pixel_bytes == 6 || pixel_bytes == 8);
  switch (pixel_bytes) {
    case 1: return restore_rows<1>(rows, count, stride);
    case 2: return restore_rows<2>(rows, count, stride);
    case 3: return restore_rows<3>(rows, count, stride);
    case 4: return restore_rows<4>(rows, count, stride);
    case 6: return restore_rows<6>(rows, count, stride);
    default: return restore_rows<8>(rows, count, stride);
  }
}

}  // namespace tessera
