// One decoder a format. Each is given a whole file of its own kind, and throws Error with no place.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "image/elevations.hpp"
#include "image/long_image.hpp"
#include "image/sample_rows.hpp"

namespace tessera {

SampleGrid decode_dds(std::string_view bytes);
SampleGrid decode_png(std::string_view bytes);
SampleGrid decode_pnm(std::string_view bytes);
SampleGrid decode_psd(std::string_view bytes);
SampleGrid decode_radiance(std::string_view bytes);
SampleGrid decode_tiff(std::string_view bytes);
SampleGrid decode_webp(std::string_view bytes);

SampleRows decode_jpeg(std::string_view bytes);
SampleGrid decode_bmp(std::string_view bytes);
SampleGrid decode_dib(std::string_view bytes);
SampleGrid decode_tga(std::string_view bytes);
SampleGrid decode_gif(std::string_view bytes);
SampleGrid decode_pic(std::string_view bytes);

/// The size that the decoder will find, if it gets that far.
ImageSize measure_dds(std::string_view bytes);
ImageSize measure_png(std::string_view bytes);
ImageSize measure_pnm(std::string_view bytes);
ImageSize measure_psd(std::string_view bytes);
ImageSize measure_radiance(std::string_view bytes);
ImageSize measure_tiff(std::string_view bytes);
ImageSize measure_webp(std::string_view bytes);
ImageSize measure_jpeg(std::string_view bytes);
ImageSize measure_bmp(std::string_view bytes);
ImageSize measure_dib(std::string_view bytes);
ImageSize measure_tga(std::string_view bytes);
ImageSize measure_gif(std::string_view bytes);
ImageSize measure_pic(std::string_view bytes);

/// TGA and DIB have no signature, so these ask whether the header makes sense.
bool looks_like_tga(std::string_view bytes);
bool looks_like_dib(std::string_view bytes);

/// Differs from `decode_tiff` for samples that may be elevations.
SampleGrid decode_tiff_heightmap(std::string_view bytes, Elevations& elevations);

/// For a BMP, TGA, GIF or PIC that has been vetted. The result is 8-bit RGBA.
SampleGrid decode_with_stb(std::string_view bytes);
/// For a JPEG that has been vetted, with stb's SIMD kernels. If it `may_be_cut_short`, its scan must prove to be whole.
SampleRows decode_jpeg_with_stb(std::string_view bytes, bool may_be_cut_short = false);
/// The same pixels from stb's own loop and its scalar kernels: for rare colour models, and to test the other against.
SampleGrid decode_jpeg_with_scalar_stb(std::string_view bytes);

[[noreturn]] void fail_image_cut_short();
[[noreturn]] void fail_image_damaged(const std::string& how);
/// `kind` is a plural, such as "turned Radiance files".
[[noreturn]] void fail_image_unsupported(const std::string& kind);

[[noreturn]] void fail_image_too_large(ImageSize size);

/// Refuses a size that is past the limits of a long image, or that is more than `bytes` could hold at the format's
/// densest.
void check_image_size(int64_t width, int64_t height, std::string_view bytes, double most_pixels_per_byte);

/// The unsigned number in `size` bytes at `offset`. Past the end, the file is cut short.
uint32_t little_endian_at(std::string_view bytes, size_t offset, size_t size);
uint32_t big_endian_at(std::string_view bytes, size_t offset, size_t size);

/// Sample `index` of a row whose samples have 1, 2, 4, 8 or 16 bits, the highest first.
inline uint32_t packed_sample(const uint8_t* row, size_t index, uint32_t bits) {
  if (bits == 16) return row[2 * index] << 8 | row[2 * index + 1];
  const size_t bit = index * bits;
  return row[bit / 8] >> (8 - bits - bit % 8) & ((1U << bits) - 1);
}

bool is_one_of(uint32_t value, std::initializer_list<uint32_t> choices);

}  // namespace tessera
