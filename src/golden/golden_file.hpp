// A golden: an ordinary PNG, with an id chunk and a scene record if Tessera wrote it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "golden/id_chunk.hpp"
#include "golden/scene_record.hpp"
#include "tessera/renderer.hpp"

namespace tessera {

/// The chunk for `picture`, which is what `renderer.render(scene, filter)` gave.
IdChunk make_id_chunk(const Image& picture, Renderer& renderer, const Scene& scene, const Predicate& filter);

std::string encode_golden(const Image& picture, const IdChunk& chunk, const SceneRecord& record, ThreadPool& threads);

/// Absent if the file has none that can be read.
std::optional<IdChunk> find_id_chunk(std::string_view file);
/// Absent if the file has none that can be read and that goes with its id chunk, as those of release 1.0 don't.
std::optional<SceneRecord> find_scene_record(std::string_view file, const IdChunk& chunk);

/// False if the pixels were edited after the chunk was made.
bool chunk_describes(const IdChunk& chunk, const Image& picture);

/// Tells one version of a file from another. It guards against accidents, not against forgery.
std::string file_fingerprint(std::string_view bytes);

/// The golden's bytes, or nothing if there is no such file. Throws Error if there is one but it can't be read.
std::optional<std::string> read_golden(const std::filesystem::path& file);

}  // namespace tessera
