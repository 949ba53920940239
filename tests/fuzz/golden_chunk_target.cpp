#include <stdexcept>

#include "fuzz/draw.hpp"
#include "golden/chunk_bytes.hpp"
#include "golden/edits.hpp"
#include "golden/id_chunk.hpp"

namespace tessera::fuzz {

Reading golden_chunk(std::string_view bytes) {
  const std::optional<IdChunk> chunk = parse_id_chunk(bytes);
  if (!chunk) return std::nullopt;
  uint64_t covered = 0;
  for (const IdChunk::Run& run : chunk->runs) {
    if (run.object > chunk->objects.size()) throw std::logic_error("a run names no object");
    covered += run.length;
  }
  if (covered != uint64_t{chunk->width} * chunk->height) throw std::logic_error("the runs do not cover the picture");
  const std::string written = encode_id_chunk(*chunk);
  if (parse_id_chunk(written) != chunk) throw std::logic_error("the chunk changes when written again");
  return digest_of<char>(written);
}

Reading scene_record(std::string_view body) {
  const std::optional<SceneRecord> record = parse_scene_record(pack_chunk(1, body));
  if (!record) return std::nullopt;
  for (const ObjectEdit& edit : find_edits(*record, *record).objects) {
    if (edit.change == ChangeKind::moved) throw std::logic_error("an object moves in a record that is the same");
  }
  find_edits(*record, {});
  return digest_of<char>(encode_scene_record(*record));
}

}  // namespace tessera::fuzz
