#include "image/png_chunks.hpp"

#include <libdeflate.h>

namespace tessera {
namespace {

uint32_t chunk_checksum(const PngChunk& chunk) {
  const uint32_t of_type = libdeflate_crc32(0, chunk.type.data(), chunk.type.size());
  return chunk.data.empty() ? of_type : libdeflate_crc32(of_type, chunk.data.data(), chunk.data.size());
}

}  // namespace

void append_big_endian(std::string& bytes, uint32_t value) {
  for (int shift = 24; shift >= 0; shift -= 8) bytes += static_cast<char>(value >> shift);
}

uint32_t read_big_endian(std::string_view bytes) {
  uint32_t value = 0;
  for (const char byte : bytes.substr(0, 4)) value = value << 8 | static_cast<uint8_t>(byte);
  return value;
}

void append_png_chunk(std::string& file, const PngChunk& chunk) {
  file.reserve(file.size() + kPngChunkFraming + chunk.data.size());
  append_big_endian(file, static_cast<uint32_t>(chunk.data.size()));
  file += chunk.type;
  file += chunk.data;
  append_big_endian(file, chunk_checksum(chunk));
}

std::optional<PngChunk> take_png_chunk(std::string_view& bytes) {
  const size_t length = read_big_endian(bytes);
  if (bytes.size() < kPngChunkFraming + length) return std::nullopt;
  const PngChunk chunk{bytes.substr(4, 4), bytes.substr(8, length)};
  bytes.remove_prefix(kPngChunkFraming + length);
  return chunk;
}

bool has_valid_checksum(const PngChunk& chunk) {
  return chunk_checksum(chunk) == read_big_endian({chunk.data.data() + chunk.data.size(), 4});
}

std::optional<std::string_view> find_png_chunk(std::string_view file, std::string_view type) {
  if (!file.starts_with(kPngSignature)) return std::nullopt;
  file.remove_prefix(kPngSignature.size());
  while (const std::optional<PngChunk> chunk = take_png_chunk(file)) {
    if (chunk->type == type && has_valid_checksum(*chunk)) return chunk->data;
  }
  return std::nullopt;
}

}  // namespace tessera
