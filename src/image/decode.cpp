#include "image/decode.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "base/files.hpp"
#include "base/text.hpp"
#include "image/formats/formats.hpp"
#include "image/png_chunks.hpp"
#include "image/srgb.hpp"
#include "tessera/error.hpp"

namespace tessera {
namespace {

using namespace std::string_view_literals;

struct ImageReader {
  ImageSize (*measure)(std::string_view) = nullptr;
  SampleRows (*decode)(std::string_view) = nullptr;
};

template <auto kMeasure, auto kDecode>
constexpr ImageReader kReader{kMeasure, [](std::string_view bytes) { return SampleRows(kDecode(bytes)); }};

struct ImageSignature {
  std::string_view format;
  std::string_view bytes;
  ImageReader reader{};  // Empty for a format that is known only to be refused by name.
  size_t offset = 0;
};

constexpr ImageSignature kImageSignatures[] = {
    {"PNG", kPngSignature, kReader<measure_png, decode_png>},
    {"JPEG", "\xff\xd8\xff", kReader<measure_jpeg, decode_jpeg>},
    {"BMP", "BM", kReader<measure_bmp, decode_bmp>},
    {"GIF", "GIF8", kReader<measure_gif, decode_gif>},
    {"PSD", "8BPS", kReader<measure_psd, decode_psd>},
    {"PIC", "\x53\x80\xf6\x34", kReader<measure_pic, decode_pic>},
    {"PGM", "P2", kReader<measure_pnm, decode_pnm>},
    {"PGM", "P5", kReader<measure_pnm, decode_pnm>},
    {"PPM", "P3", kReader<measure_pnm, decode_pnm>},
    {"PPM", "P6", kReader<measure_pnm, decode_pnm>},
    {"PBM", "P1", kReader<measure_pnm, decode_pnm>},
    {"PBM", "P4", kReader<measure_pnm, decode_pnm>},
    {"HDR", "#?", kReader<measure_radiance, decode_radiance>},
    {"WebP", "WEBP", kReader<measure_webp, decode_webp>, 8},
    {"TIFF", "II*\0"sv, kReader<measure_tiff, decode_tiff>},
    {"TIFF", "MM\0*"sv, kReader<measure_tiff, decode_tiff>},
    {"DDS", "DDS ", kReader<measure_dds, decode_dds>},
    {"AVIF", "ftypavi", {}, 4},
    {"HEIF", "ftyphei", {}, 4},
    {"HEIF", "ftypmif", {}, 4},
    {"JPEG XL", "JXL ", {}, 4},
    {"JPEG XL", "\xff\x0a"},
    {"JPEG 2000", "jP  ", {}, 4},
    {"JPEG 2000", "\xff\x4f\xff\x51"},
    {"BigTIFF", "II+\0"sv},
    {"BigTIFF", "MM\0+"sv},
    {"OpenEXR", "\x76\x2f\x31\x01"},
    {"SGI", "\x01\xda"},
    {"PCX", "\x0a\x00\x01"sv},
    {"PCX", "\x0a\x02\x01"},
    {"PCX", "\x0a\x03\x01"},
    {"PCX", "\x0a\x04\x01"},
    {"PCX", "\x0a\x05\x01"},
    {"ICO", "\0\0\x01\0"sv},
    {"KTX", "\xabKTX"},
    {"QOI", "qoif"},
    {"PAM", "P7"},
    {"PFM", "PF\n"},
    {"PFM", "Pf\n"},
    {"SVG", "<svg"},
    {"PDF", "%PDF"},
};

ImageReader reader_of(std::string_view bytes) {
  if (bytes.empty()) throw Error("the file is empty");
  for (const ImageSignature& signature : kImageSignatures) {
    if (!bytes.substr(std::min(signature.offset, bytes.size())).starts_with(signature.bytes)) continue;
    if (signature.reader.decode == nullptr) fail_image_unsupported(std::string(signature.format) + " images");
    return signature.reader;
  }
  if (looks_like_tga(bytes)) return kReader<measure_tga, decode_tga>;
  if (looks_like_dib(bytes)) return kReader<measure_dib, decode_dib>;
  if (bytes.substr(0, 8).find("PNG") != std::string_view::npos) {
    fail_image_damaged("it is a PNG that has been cut short or copied as text");
  }
  std::string formats;
  for (const std::string& format : image_formats()) formats += (formats.empty() ? "" : ", ") + format;
  throw Error("this is not an image in a known format (" + formats + "); it starts with " +
              quoted(bytes.substr(0, 16)));
}

Rgba16 widened(Rgba8 pixel) {
  const auto widen = [](uint8_t value) { return static_cast<uint16_t>(value * 257); };
  return {widen(pixel.r), widen(pixel.g), widen(pixel.b), widen(pixel.a)};
}

Rgba16 widened(Rgba16 pixel) { return pixel; }

Rgba16 widened(RgbFloat pixel) {
  const auto encode = [](double light) {
    return static_cast<uint16_t>(std::round(srgb_from_linear(std::min(light, 1.0)) * 65535));
  };
  return {encode(pixel.r), encode(pixel.g), encode(pixel.b), 65535};
}

Rgba8 narrowed(Rgba16 pixel) {
  const auto narrow = [](uint16_t value) { return static_cast<uint8_t>((value + 128) / 257); };
  return {narrow(pixel.r), narrow(pixel.g), narrow(pixel.b), narrow(pixel.a)};
}

PixelGrid<Rgba16> wide_pixels_of(const SampleGrid& grid) {
  PixelGrid<Rgba16> wide{grid.width, grid.height, Buffer<Rgba16>(static_cast<size_t>(grid.width) * grid.height)};
  for (int y = 0; y < grid.height; ++y) {
    Rgba16* const out = wide.pixels.data() + static_cast<size_t>(y) * grid.width;
    grid.visit_row(y, [out](int x, auto pixel) { out[x] = widened(pixel); });
  }
  return wide;
}

template <typename Decode>
SampleGrid decode_blaming(std::string_view bytes, const std::filesystem::path& file, const Decode& decode) {
  refuse_lfs_pointer(bytes, file);
  try {
    return decode(bytes).grid();
  } catch (const Error& error) {
    throw Error({.file = file.string()}, error.diagnostic().message);
  }
}

DecodedImage spread_out(const SampleGrid& grid) {
  if (grid.type != SampleType::uint8) return {.wide = wide_pixels_of(grid)};
  Image image = make_long_image(grid.width, grid.height);
  for (int y = 0; y < grid.height; ++y) {
    grid.visit_row(y, [out = &image.at(0, y)](int x, auto pixel) {
      if constexpr (std::is_same_v<decltype(pixel), Rgba8>) out[x] = pixel;
    });
  }
  return {.narrow = std::move(image)};
}

}  // namespace

ImageSize measure_image(std::string_view bytes) {
  refuse_lfs_pointer(bytes, {});
  const ImageReader reader = reader_of(bytes);
  const ImageSize size = reader.measure(bytes);
  if (std::max(size.width, size.height) > kMaxImageSide) fail_image_too_large(size);
  if (std::min(size.width, size.height) >= 1) return size;
  // The decoder refuses it at once, and knows best what to say.
  reader.decode(bytes);
  fail_image_damaged("it has no pixels");
}

SampleRows decode_rows(std::string_view bytes) {
  measure_image(bytes);
  return reader_of(bytes).decode(bytes);
}

SampleGrid decode_samples(std::string_view bytes, const std::filesystem::path& file) {
  return decode_blaming(bytes, file, decode_rows);
}

SampleGrid decode_heightmap(std::string_view bytes, const std::filesystem::path& file, Elevations& elevations) {
  return decode_blaming(bytes, file, [&elevations](std::string_view all) {
    measure_image(all);
    const ImageReader reader = reader_of(all);
    return reader.measure == measure_tiff ? SampleRows(decode_tiff_heightmap(all, elevations)) : reader.decode(all);
  });
}

DecodedImage decode_image(std::string_view bytes, const std::filesystem::path& file) {
  return spread_out(decode_samples(bytes, file));
}

DecodedImage decode_long_image(std::string_view bytes, const std::filesystem::path& file) {
  return spread_out(decode_blaming(bytes, file, [](std::string_view all) { return reader_of(all).decode(all); }));
}

Image to_rgba8(DecodedImage image) {
  if (image.wide.pixels.empty()) return std::move(image.narrow);
  Image narrow = make_long_image(image.width(), image.height());
  std::ranges::transform(image.wide.pixels, narrow.pixels().begin(), narrowed);
  return narrow;
}

PixelGrid<Rgba16> to_rgba16(DecodedImage image) {
  return image.wide.pixels.empty() ? wide_pixels_of(SampleGrid::view_of(image.narrow)) : std::move(image.wide);
}

std::vector<std::string> image_formats() {
  std::vector<std::string> formats;
  for (const ImageSignature& signature : kImageSignatures) {
    if (signature.reader.decode != nullptr) formats.emplace_back(signature.format);
  }
  formats.erase(std::unique(formats.begin(), formats.end()), formats.end());
  formats.emplace_back("TGA");
  return formats;
}

Image read_image(const std::filesystem::path& file) { return to_rgba8(decode_image(FileBytes(file).view(), file)); }

}  // namespace tessera
