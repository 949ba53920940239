#include "golden/id_chunk.hpp"

#include "golden/chunk_bytes.hpp"
#include "tessera/image.hpp"

namespace tessera {
namespace {

constexpr uint32_t kIdChunkVersion = 1;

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
    append_text(body, object.name);
    append_number(body, object.placement);
  }
  for (const IdChunk::Run& run : chunk.runs) {
    append_number(body, run.length);
    append_number(body, run.object);
  }
  return pack_chunk(kIdChunkVersion, body);
}

std::optional<IdChunk> parse_id_chunk(std::string_view bytes) {
  const std::optional<std::string> body = unpack_chunk(kIdChunkVersion, bytes);
  return body ? parse_body(*body) : std::nullopt;
}

}  // namespace tessera
