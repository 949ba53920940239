#include <libdeflate.h>

#include <memory>
#include <stdexcept>
#include <vector>

#include "fuzz/draw.hpp"
#include "image/decode.hpp"
#include "image/png_chunks.hpp"
#include "tessera/error.hpp"

namespace tessera::fuzz {
namespace {

std::string deflated(std::string_view bytes) {
  static const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  std::string out(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()), '\0');
  out.resize(libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), out.data(), out.size()));
  return out;
}

// A change at random would never get past the checksums, or through deflate to the rows.
std::string mended_png(std::string_view bytes) {
  std::string file(kPngSignature);
  bytes.remove_prefix(file.size());
  while (const std::optional<PngChunk> chunk = take_png_chunk(bytes)) {
    if (chunk->type == "rows") {
      append_png_chunk(file, {"IDAT", deflated(chunk->data)});
    } else {
      append_png_chunk(file, *chunk);
    }
  }
  return file.append(bytes);
}

/// Mipmaps of more would take most of a fuzzer's time.
constexpr size_t kMostTexels = size_t{1} << 16;

Scene textured_cube(const Image& texels) {
  const auto as = [&](TexelKind kind) { return Texture{.image = make_texture_image(texels, {.kind = kind})}; };
  const Material material{
      .texture = as(TexelKind::color), .alpha_map = as(TexelKind::mask), .normal_map = as(TexelKind::relief)};
  return {.objects = {{.mesh = make_shape(Shape::cube), .material = std::make_shared<Material>(material)}}};
}

}  // namespace

Reading image(std::string_view bytes) {
  const std::string file = bytes.starts_with(kPngSignature) ? mended_png(bytes) : std::string(bytes);
  const std::vector<char> exact(file.begin(), file.end());
  DecodedImage decoded;
  try {
    decoded = decode_image({exact.data(), exact.size()}, "a");
  } catch (const Error&) {
    return std::nullopt;
  }
  if (decoded.width() < 1 || decoded.height() < 1) throw std::logic_error("the image is empty");
  const Image texels = to_rgba8(std::move(decoded));
  if (texels.pixels().size() <= kMostTexels && !draw(textured_cube(texels))) {
    throw std::logic_error("the image cannot be drawn");
  }
  return digest_of(texels.pixels());
}

}  // namespace tessera::fuzz
