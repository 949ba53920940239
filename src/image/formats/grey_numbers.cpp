#include "image/formats/grey_numbers.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include "tessera/error.hpp"

namespace tessera {
namespace {

// Elevation models mark their voids with these even where they don't say so.
bool is_void(float value) { return !(std::abs(value) < 1e18F) || value == -9999 || value == -32768; }

struct GreyRange {
  double black, white;
};

GreyRange grey_range_of(const GreyNumbers& numbers, Elevations* elevations) {
  float least = std::numeric_limits<float>::max(), most = -least;
  for (const float value : numbers.values) {
    if (is_void(value)) continue;
    least = std::min(least, value);
    most = std::max(most, value);
  }
  if (least > most)
    least = most = elevations != nullptr && elevations->wanted ? static_cast<float>(elevations->wanted->x) : 0;
  const double white = numbers.are_floats ? 1 : (most > 255 ? 65535 : 255);
  const bool fits = least >= 0 && most <= white;
  if (elevations != nullptr) {
    elevations->found = glm::dvec2(least, most);
    const glm::dvec2 ends =
        elevations->wanted.value_or(numbers.are_floats && fits ? glm::dvec2(0, 1) : *elevations->found);
    return {ends.x, ends.y};
  }
  if (fits) return numbers.is_zero_white ? GreyRange{white, 0} : GreyRange{0, white};
  throw Error("its samples reach " + std::to_string(least < 0 ? least : most) + ", outside 0.." +
              (numbers.are_floats ? "1" : "65535") +
              ", so it is not clear what is black and what is white; use it as a heightmap, or save it as PNG");
}

}  // namespace

SampleGrid grey_of_numbers(const GreyNumbers& numbers, Elevations* elevations) {
  const GreyRange range = grey_range_of(numbers, elevations);
  const double scale = range.white == range.black ? 0 : 65535 / (range.white - range.black);
  SampleGrid grid = SampleGrid::allocate(numbers.width, numbers.height, 1, SampleType::uint16_big_endian);
  uint8_t* out = grid.samples;
  for (const float value : numbers.values) {
    const double exact = is_void(value) ? 0 : (value - range.black) * scale;
    const auto level = static_cast<uint32_t>(exact > 0 ? std::round(std::min(exact, 65535.0)) : 0);
    *out++ = static_cast<uint8_t>(level >> 8);
    *out++ = static_cast<uint8_t>(level);
  }
  return grid;
}

}  // namespace tessera
