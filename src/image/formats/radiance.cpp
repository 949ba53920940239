// Radiance HDR (RGBE). On a file that is cut short, stb_image invents pixels or never returns.
#include <array>
#include <cmath>
#include <sstream>
#include <vector>

#include "base/text.hpp"
#include "image/formats/formats.hpp"

namespace tessera {
namespace {

using Rgbe = std::array<uint8_t, 4>;

std::string_view take_radiance_line(std::string_view& bytes) {
  const size_t end = bytes.find('\n');
  if (end == std::string_view::npos) fail_image_cut_short();
  const std::string_view line = bytes.substr(0, end);
  bytes.remove_prefix(end + 1);
  return trimmed(line);
}

uint8_t take_radiance_byte(std::string_view& bytes) {
  if (bytes.empty()) fail_image_cut_short();
  const auto byte = static_cast<uint8_t>(bytes.front());
  bytes.remove_prefix(1);
  return byte;
}

// Each of the four channels in turn, as runs and literal stretches.
void take_encoded_row(std::string_view& bytes, std::vector<Rgbe>& row) {
  if (big_endian_at(bytes, 2, 2) != row.size()) fail_image_damaged("a row has the wrong length");
  bytes.remove_prefix(4);
  for (int channel = 0; channel < 4; ++channel) {
    for (size_t x = 0; x < row.size();) {
      const uint8_t code = take_radiance_byte(bytes);
      const bool is_run = code > 128;
      const size_t end = x + (is_run ? code - 128 : code);
      if (end > row.size()) fail_image_damaged("a run passes the end of its row");
      const uint8_t repeated = is_run ? take_radiance_byte(bytes) : 0;
      for (; x < end; ++x) row[x][channel] = is_run ? repeated : take_radiance_byte(bytes);
    }
  }
}

void take_radiance_row(std::string_view& bytes, std::vector<Rgbe>& row) {
  constexpr uint32_t kEncodedRowMark = 0x0202;
  if (row.size() >= 8 && big_endian_at(bytes, 0, 2) == kEncodedRowMark && big_endian_at(bytes, 2, 1) < 0x80) {
    return take_encoded_row(bytes, row);
  }
  for (Rgbe& pixel : row) {
    for (uint8_t& byte : pixel) byte = take_radiance_byte(bytes);
    if (pixel[0] == 1 && pixel[1] == 1 && pixel[2] == 1) fail_image_unsupported("Radiance files with old-style runs");
  }
}

RgbFloat light_of(const Rgbe& pixel) {
  if (pixel[3] == 0) return {};
  const float unit = std::ldexp(1.0F, pixel[3] - 128 - 8);
  return {static_cast<float>(pixel[0]) * unit, static_cast<float>(pixel[1]) * unit,
          static_cast<float>(pixel[2]) * unit};
}

struct RadianceHeader {
  int width, height;
  bool is_top_down;
};

RadianceHeader take_radiance_header(std::string_view& bytes) {
  for (std::string_view line = take_radiance_line(bytes); !line.empty(); line = take_radiance_line(bytes)) {
    if (line.starts_with("FORMAT=") && !line.ends_with("rgbe")) fail_image_unsupported("Radiance files in XYZ colour");
  }
  std::istringstream resolution{std::string(take_radiance_line(bytes))};
  std::string rows_axis;
  std::string columns_axis;
  int height = 0;
  int width = 0;
  if (!(resolution >> rows_axis >> height >> columns_axis >> width)) fail_image_damaged("it doesn't give its size");
  if ((rows_axis != "-Y" && rows_axis != "+Y") || columns_axis != "+X") {
    fail_image_unsupported("turned and mirrored Radiance files");
  }
  return {width, height, rows_axis == "-Y"};
}

}  // namespace

ImageSize measure_radiance(std::string_view bytes) {
  const RadianceHeader header = take_radiance_header(bytes);
  return {header.width, header.height};
}

SampleGrid decode_radiance(std::string_view bytes) {
  const auto [width, height, is_top_down] = take_radiance_header(bytes);
  check_image_size(width, height, bytes, 127 / 8.0);

  SampleGrid grid = SampleGrid::allocate(width, height, 3, SampleType::float32);
  std::vector<Rgbe> row(width);
  for (int y = 0; y < height; ++y) {
    take_radiance_row(bytes, row);
    auto* out = reinterpret_cast<RgbFloat*>(grid.row(is_top_down ? y : height - 1 - y));
    for (const Rgbe& pixel : row) *out++ = light_of(pixel);
  }
  return grid;
}

}  // namespace tessera
