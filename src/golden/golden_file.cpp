#include "golden/golden_file.hpp"

#include <algorithm>
#include <cassert>
#include <map>

#include "base/checksum.hpp"
#include "base/files.hpp"
#include "image/png_writer.hpp"
#include "query/summary.hpp"
#include "tessera/query.hpp"
#include "tessera/version.hpp"

namespace tessera {
namespace {

// An optimiser may change the colour of transparent pixels, and that is no edit.
uint32_t pixel_checksum(const Image& picture) {
  Checksum checksum;
  std::vector<Rgba8> row(picture.width());
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = 0; x < picture.width(); ++x) row[x] = picture.at(x, y).a == 0 ? Rgba8{} : picture.at(x, y);
    checksum.add_bytes(row.data(), row.size() * sizeof(Rgba8));
  }
  return checksum.value();
}

uint32_t camera_checksum(const Camera& camera) {
  Checksum checksum;
  checksum.add(camera.position, camera.target, camera.up, camera.extrinsics, camera.projection, camera.fov,
               camera.height, camera.intrinsics);
  return checksum.value();
}

// For each id from 1; absent if it isn't drawn.
std::vector<std::optional<Checksum>> placements_of(const Scene& scene, const SceneSummary& summary) {
  std::map<std::string_view, glm::dvec4> sprite_rects;
  for (const Sprite& sprite : scene.sprites) sprite_rects[sprite.name] = sprite.rect;
  for (const Screen& screen : scene.screens) {
    for (const Sprite& sprite : screen.sprites) sprite_rects[sprite.name] = sprite.rect;
  }

  std::vector<std::optional<Checksum>> placements(summary.objects.size());
  for (const DrawSummary& draw : summary.draws) {
    if (draw.id == 0 || placements[draw.id - 1]) continue;
    const ObjectSummary& object = summary.objects[draw.id - 1];
    Checksum& placement = placements[draw.id - 1].emplace();
    placement.add(object.bounds.low, object.bounds.high, object.triangles);
    if (const auto rect = sprite_rects.find(object.name); rect != sprite_rects.end()) placement.add(rect->second);
  }
  return placements;
}

}  // namespace

IdChunk make_id_chunk(const Image& picture, Renderer& renderer, const Scene& scene, const Predicate& filter) {
  assert(picture.width() == scene.image.width && picture.height() == scene.image.height);
  const SceneSummary summary = summarize(renderer, scene, filter);
  IdChunk chunk{.pixel_revision = static_cast<uint32_t>(pixel_revision()),
                .width = static_cast<uint32_t>(picture.width()),
                .height = static_cast<uint32_t>(picture.height()),
                .pixel_checksum = pixel_checksum(picture),
                .camera_checksum = camera_checksum(summary.camera)};

  const std::vector<std::optional<Checksum>> placements = placements_of(scene, summary);
  std::vector<uint32_t> entry_of_id = {0};
  for (size_t i = 0; i < placements.size(); ++i) {
    const std::optional<Checksum>& placement = placements[i];
    if (placement) chunk.objects.push_back({summary.objects[i].name, placement->value()});
    entry_of_id.push_back(static_cast<uint32_t>(chunk.objects.size()));
  }

  const IdMap map = Inspector(renderer, scene, filter).ids(Unpickable::included);
  for (const uint32_t id : map.ids.values) {
    if (chunk.runs.empty() || chunk.runs.back().object != entry_of_id[id]) chunk.runs.push_back({0, entry_of_id[id]});
    ++chunk.runs.back().length;
  }
  return chunk;
}

std::string encode_golden(const Image& picture, const IdChunk& chunk, const SceneRecord& record, ThreadPool& threads) {
  const std::string ids = encode_id_chunk(chunk), scene = encode_scene_record(record);
  return encode_png(picture, {.threads = &threads, .chunks = {{kIdChunkType, ids}, {kSceneChunkType, scene}}});
}

std::optional<IdChunk> find_id_chunk(std::string_view file) {
  const std::optional<std::string_view> data = find_png_chunk(file, kIdChunkType);
  return data ? parse_id_chunk(*data) : std::nullopt;
}

std::optional<SceneRecord> find_scene_record(std::string_view file, const IdChunk& chunk) {
  const std::optional<std::string_view> data = find_png_chunk(file, kSceneChunkType);
  std::optional<SceneRecord> record = data ? parse_scene_record(*data) : std::nullopt;
  if (!record) return std::nullopt;
  const auto drawn = std::ranges::count_if(record->objects, [](const auto& object) { return object.has(kInIdChunk); });
  return drawn == std::ssize(chunk.objects) ? std::move(record) : std::nullopt;
}

bool chunk_describes(const IdChunk& chunk, const Image& picture) {
  return std::cmp_equal(chunk.width, picture.width()) && std::cmp_equal(chunk.height, picture.height()) &&
         chunk.pixel_checksum == pixel_checksum(picture);
}

std::string file_fingerprint(std::string_view bytes) {
  Checksum checksum;
  checksum.add_bytes(bytes.data(), bytes.size());
  return std::to_string(bytes.size()) + "-" + std::to_string(checksum.value());
}

std::optional<std::string> read_golden(const std::filesystem::path& file) {
  std::error_code ignored;
  if (status(file, ignored).type() == std::filesystem::file_type::not_found) return std::nullopt;
  return read_file(file);
}

}  // namespace tessera
