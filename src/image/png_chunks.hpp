// PNG's container: a signature, then chunks that each have a length, a type and a checksum.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tessera {

inline constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1a\n";
/// The bytes of a chunk that are not its data.
inline constexpr size_t kPngChunkFraming = 12;

/// It refers to bytes that someone else owns.
struct PngChunk {
  std::string_view type;  ///< Four letters.
  std::string_view data;
};

void append_big_endian(std::string& bytes, uint32_t value);
/// From the first four bytes.
uint32_t read_big_endian(std::string_view bytes);

void append_png_chunk(std::string& file, const PngChunk& chunk);

/// Takes the first chunk off `bytes`. Absent if it is cut short.
std::optional<PngChunk> take_png_chunk(std::string_view& bytes);
/// For a chunk that `take_png_chunk` returned, whose checksum therefore follows its data.
bool has_valid_checksum(const PngChunk& chunk);

/// The data of the first intact chunk of `type`. Absent if there is none, or `file` is no PNG.
std::optional<std::string_view> find_png_chunk(std::string_view file, std::string_view type);

}  // namespace tessera
