#include "golden/id_chunk.hpp"

#include <libdeflate.h>

#include <memory>
#include <new>

#include "tessera/image.hpp"

namespace tessera {
namespace {

constexpr uint32_t kIdChunkVersion = 1;
constexpr int kIdChunkCompression = 6;
constexpr size_t kMaxDeflateRatio = 1032;
constexpr size_t kMaxIdChunkBody = size_t{1} << 30;

void append_number(std::string& bytes, uint64_t number) {
  for (; number >= 0x80; number >>= 7) bytes += static_cast<char>((number & 0x7F) | 0x80);
  bytes += static_cast<char>(number);
}

// Once a read has failed, the reader stays failed and gives zeros, so callers need to check only at the end.
class ChunkReader {
 public:
  explicit ChunkReader(std::string_view bytes) : rest_(bytes) {}

  bool failed() const { return failed_; }
  std::string_view rest() const { return rest_; }

  uint32_t number(uint64_t max = UINT32_MAX) {
    uint64_t value = 0;
    for (int shift = 0; shift < 35 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<uint8_t>(rest_.front());
      rest_.remove_prefix(1);
      value |= uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return value <= max ? static_cast<uint32_t>(value) : fail();
    }
    return fail();
  }

  std::string_view text() {
    const size_t length = number();
    if (length > rest_.size()) fail();
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }

 private:
  uint32_t fail() {
    failed_ = true;
    rest_ = {};
    return 0;
  }

  std::string_view rest_;
  bool failed_ = false;
};

std::string deflate_body(std::string_view body) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(kIdChunkCompression), libdeflate_free_compressor);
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

std::optional<IdChunk> parse_body(std::string_view body) {
  ChunkReader reader(body);
  IdChunk chunk;
  chunk.pixel_revision = reader.number();
  chunk.width = reader.number(kMaxImageSide);
  chunk.height = reader.number(kMaxImageSide);
  chunk.pixel_checksum = reader.number();
  chunk.camera_checksum = reader.number();

  for (uint32_t count = reader.number(); count > 0 && !reader.failed(); --count) {
    const std::string_view name = reader.text();
    chunk.objects.push_back({std::string(name), reader.number()});
  }
  for (uint32_t uncovered = chunk.width * chunk.height; uncovered > 0;) {
    const uint32_t length = reader.number(uncovered);
    if (length == 0) return std::nullopt;
    chunk.runs.push_back({length, reader.number(chunk.objects.size())});
    uncovered -= length;
  }
  if (reader.failed() || !reader.rest().empty() || chunk.runs.empty()) return std::nullopt;
  return chunk;
}

}  // namespace

std::string encode_id_chunk(const IdChunk& chunk) {
  std::string body;
  for (const uint32_t number :
       {chunk.pixel_revision, chunk.width, chunk.height, chunk.pixel_checksum, chunk.camera_checksum}) {
    append_number(body, number);
  }
  append_number(body, chunk.objects.size());
  for (const IdChunk::Entry& object : chunk.objects) {
    append_number(body, object.name.size());
    body += object.name;
    append_number(body, object.placement);
  }
  for (const IdChunk::Run& run : chunk.runs) {
    append_number(body, run.length);
    append_number(body, run.object);
  }

  std::string bytes;
  append_number(bytes, kIdChunkVersion);
  append_number(bytes, body.size());
  return bytes + deflate_body(body);
}

std::optional<IdChunk> parse_id_chunk(std::string_view bytes) {
  ChunkReader header(bytes);
  if (header.number() != kIdChunkVersion) return std::nullopt;
  const size_t size = header.number(kMaxIdChunkBody);
  const std::optional<std::string> body = inflate_body(header.rest(), size);
  return body ? parse_body(*body) : std::nullopt;
}

}  // namespace tessera
