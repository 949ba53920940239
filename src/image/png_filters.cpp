#include "image/png_filters.hpp"

#include <bit>
#include <cstring>

namespace tessera {
namespace {

// A pixel depends on the one to its left, so only its own bytes can be worked on side by side: one in each lane.
using PixelLanes = int16_t __attribute__((vector_size(16)));
using ByteLanes = uint8_t __attribute__((vector_size(16)));
using WordLanes = uint64_t __attribute__((vector_size(16)));

static_assert(std::endian::native == std::endian::little);

PixelLanes load_pixel_lanes(const uint8_t* bytes) {
  uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof(word));
  const auto lanes = std::bit_cast<ByteLanes>(WordLanes{word, 0});
  return std::bit_cast<PixelLanes>(
      __builtin_shufflevector(lanes, ByteLanes{}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
}

PixelLanes magnitude(PixelLanes lanes) {
  const PixelLanes negated = -lanes;
  return lanes > negated ? lanes : negated;
}

// Whichever of the three neighbours is nearest to left + up - corner, in that order of preference.
PixelLanes paeth_prediction(PixelLanes left, PixelLanes up, PixelLanes corner) {
  const PixelLanes from_left = magnitude(up - corner);
  const PixelLanes from_up = magnitude(left - corner);
  const PixelLanes from_corner = magnitude(left + (up - corner - corner));
  const PixelLanes from_other = from_up < from_corner ? from_up : from_corner;
  return from_left > from_other ? (from_up > from_corner ? corner : up) : left;
}

template <size_t kPixelBytes, typename Predict>
void add_predictions(uint8_t* row, const uint8_t* above, size_t size, Predict predict) {
  using PackedPixel = uint8_t __attribute__((vector_size(8)));
  PixelLanes left{};
  PixelLanes corner{};
  for (size_t i = 0; i < size; i += kPixelBytes) {
    const PixelLanes up = load_pixel_lanes(above + i);
    // Adding as bytes wraps around, and leaves each lane's high byte zero.
    left = std::bit_cast<PixelLanes>(std::bit_cast<ByteLanes>(load_pixel_lanes(row + i)) +
                                     std::bit_cast<ByteLanes>(predict(left, up, corner)));
    corner = up;
    const auto packed = std::bit_cast<uint64_t>(__builtin_convertvector(left, PackedPixel));
    std::memcpy(row + i, &packed, kPixelBytes);
  }
}

template <size_t kPixelBytes>
void undo_serial_filter(PngFilter filter, uint8_t* row, const uint8_t* above, size_t size) {
  if (filter == PngFilter::sub) {
    add_predictions<kPixelBytes>(row, above, size, [](auto left, auto, auto) { return left; });
  } else if (filter == PngFilter::average) {
    add_predictions<kPixelBytes>(row, above, size, [](auto left, auto up, auto) { return (left + up) >> 1; });
  } else {
    add_predictions<kPixelBytes>(row, above, size, [](auto... around) { return paeth_prediction(around...); });
  }
}

ByteLanes load_byte_lanes(const uint8_t* bytes) {
  ByteLanes lanes;
  std::memcpy(&lanes, bytes, sizeof(lanes));
  return lanes;
}

ByteLanes lesser(ByteLanes a, ByteLanes b) { return a < b ? a : b; }
ByteLanes distance(ByteLanes a, ByteLanes b) { return (a > b ? a : b) - lesser(a, b); }

// The same prediction without leaving eight bits, for when all the neighbours are known and lanes are what counts.
// The corner can be nearest only if it lies between the other two.
ByteLanes paeth_prediction(ByteLanes left, ByteLanes up, ByteLanes corner) {
  const ByteLanes from_left = distance(up, corner);
  const ByteLanes from_up = distance(left, corner);
  const auto same_side = std::bit_cast<ByteLanes>((left <= corner) == (up <= corner));
  const ByteLanes from_corner = distance(from_left, from_up) | same_side;
  return from_left <= lesser(from_up, from_corner) ? left : (from_up <= from_corner ? up : corner);
}

}  // namespace

void apply_paeth_filter(const uint8_t* row, const uint8_t* above, size_t size, size_t pixel_bytes, uint8_t* out) {
  for (size_t i = 0; i < size; i += sizeof(ByteLanes)) {
    const ByteLanes prediction = paeth_prediction(load_byte_lanes(row + i - pixel_bytes), load_byte_lanes(above + i),
                                                  load_byte_lanes(above + i - pixel_bytes));
    const ByteLanes difference = load_byte_lanes(row + i) - prediction;
    std::memcpy(out + i, &difference, sizeof(difference));
  }
}

void undo_png_filter(PngFilter filter, uint8_t* row, const uint8_t* above, size_t size, size_t pixel_bytes) {
  if (filter == PngFilter::none) return;
  if (filter == PngFilter::up) {
    for (size_t i = 0; i < size; ++i) row[i] += above[i];
    return;
  }
  switch (pixel_bytes) {
    case 1: return undo_serial_filter<1>(filter, row, above, size);
    case 2: return undo_serial_filter<2>(filter, row, above, size);
    case 3: return undo_serial_filter<3>(filter, row, above, size);
    case 4: return undo_serial_filter<4>(filter, row, above, size);
    case 6: return undo_serial_filter<6>(filter, row, above, size);
    default: return undo_serial_filter<8>(filter, row, above, size);
  }
}

}  // namespace tessera
