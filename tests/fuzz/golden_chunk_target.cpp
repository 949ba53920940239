#include <stdexcept>

#include "fuzz/targets.hpp"
#include "golden/id_chunk.hpp"

namespace tessera::fuzz {

bool golden_chunk(std::string_view bytes) {
  const std::optional<IdChunk> chunk = parse_id_chunk(bytes);
  if (!chunk) return false;
  uint64_t covered = 0;
  for (const IdChunk::Run& run : chunk->runs) {
    if (run.object > chunk->objects.size()) throw std::logic_error("a run names no object");
    covered += run.length;
  }
  if (covered != uint64_t{chunk->width} * chunk->height) throw std::logic_error("the runs do not cover the picture");
  if (parse_id_chunk(encode_id_chunk(*chunk)) != chunk) throw std::logic_error("the chunk changes when written again");
  return true;
}

}  // namespace tessera::fuzz
