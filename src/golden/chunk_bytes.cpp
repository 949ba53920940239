#include "golden/chunk_bytes.hpp"

#include <libdeflate.h>

#include <memory>
#include <new>

namespace tessera {
namespace {

constexpr int kChunkCompression = 6;
constexpr size_t kMaxDeflateRatio = 1032;
constexpr size_t kMaxChunkBody = size_t{1} << 30;

std::string deflate_body(std::string_view body) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(kChunkCompression), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::string packed(libdeflate_deflate_compress_bound(compressor.get(), body.size()), '\0');
  packed.resize(libdeflate_deflate_compress(compressor.get(), body.data(), body.size(), packed.data(), packed.size()));
  return packed;
}

std::optional<std::string> inflate_body(std::string_view packed, size_t size) {
  if (size == 0 || size > packed.size() * kMaxDeflateRatio) return std::nullopt;
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!decompressor) throw std::bad_alloc();
  std::string body(size, '\0');
  const libdeflate_result result =
      libdeflate_deflate_decompress(decompressor.get(), packed.data(), packed.size(), body.data(), size, nullptr);
  if (result != LIBDEFLATE_SUCCESS) return std::nullopt;
  return body;
}

}  // namespace

void append_number(std::string& bytes, uint64_t number) {
  for (; number >= 0x80; number >>= 7) bytes += static_cast<char>((number & 0x7F) | 0x80);
  bytes += static_cast<char>(number);
}

void append_text(std::string& bytes, std::string_view text) {
  append_number(bytes, text.size());
  bytes += text;
}

uint32_t ChunkReader::number(uint64_t max) {
  uint64_t value = 0;
  for (int shift = 0; shift < 35 && !rest_.empty(); shift += 7) {
    const auto byte = static_cast<uint8_t>(rest_.front());
    rest_.remove_prefix(1);
    value |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return value <= max ? static_cast<uint32_t>(value) : fail();
  }
  return fail();
}

std::string_view ChunkReader::text() {
  const size_t length = number();
  if (length > rest_.size()) fail();
  const std::string_view taken = rest_.substr(0, length);
  rest_.remove_prefix(taken.size());
  return taken;
}

uint32_t ChunkReader::fail() {
  failed_ = true;
  rest_ = {};
  return 0;
}

std::string pack_chunk(uint32_t version, std::string_view body) {
  std::string bytes;
  append_number(bytes, version);
  append_number(bytes, body.size());
  return bytes + deflate_body(body);
}

std::optional<std::string> unpack_chunk(uint32_t version, std::string_view bytes) {
  ChunkReader header(bytes);
  if (header.number() != version) return std::nullopt;
  const size_t size = header.number(kMaxChunkBody);
  return inflate_body(header.rest(), size);
}

}  // namespace tessera
