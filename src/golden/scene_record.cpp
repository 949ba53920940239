#include "golden/scene_record.hpp"

#include <bit>

#include "golden/chunk_bytes.hpp"
#include "model/limits.hpp"

namespace tessera {
namespace {

constexpr uint32_t kSceneChunkVersion = 1;

// A bound is the top half of a float, with the sign moved to its lowest bit.
constexpr uint32_t kLargestBound = 0x7F7F * 2 + 1;

uint32_t packed_bound(float value, bool is_upper) {
  const auto bits = std::bit_cast<uint32_t>(value + 0.0F);
  const uint32_t sign = bits >> 31, away_from_zero = is_upper == (sign == 0) ? 0xFFFF : 0;
  return std::min(((bits & 0x7FFFFFFF) + away_from_zero) >> 16, kLargestBound / 2) * 2 + sign;
}

float unpacked_bound(uint32_t packed) { return std::bit_cast<float>(packed << 31 | (packed >> 1) << 16); }

template <typename T, typename Append>
void append_list(std::string& bytes, const std::vector<T>& items, const Append& append) {
  append_number(bytes, items.size());
  for (const T& item : items) append(item);
}

template <typename Read>
auto read_list(ChunkReader& reader, const Read& read) {
  std::vector<decltype(read())> items;
  for (uint32_t count = reader.number(); count > 0 && !reader.failed(); --count) items.push_back(read());
  return items;
}

void append_recorded_object(std::string& bytes, const SceneRecord::Object& object) {
  append_text(bytes, object.name);
  for (const uint32_t number : {object.parent, object.traits, object.pose, object.description}) {
    append_number(bytes, number);
  }
  if (!object.has(kDrawn)) return;
  append_number(bytes, object.screen);
  append_list(bytes, object.materials, [&](uint32_t material) { append_number(bytes, material); });
  for (int axis = 0; axis < 3; ++axis) {
    append_number(bytes, packed_bound(object.bounds.low[axis], false));
    append_number(bytes, packed_bound(object.bounds.high[axis], true));
  }
}

SceneRecord::Object read_recorded_object(ChunkReader& reader, const SceneRecord& record, size_t earlier_objects) {
  SceneRecord::Object object{.name = std::string(reader.text()),
                             .parent = reader.number(earlier_objects),
                             .traits = reader.number(),
                             .pose = reader.number(),
                             .description = reader.index(record.descriptions.size())};
  if (!object.has(kDrawn)) return object;
  object.screen = reader.number();
  object.materials = read_list(reader, [&] { return reader.index(record.materials.size()); });
  for (int axis = 0; axis < 3; ++axis) {
    object.bounds.low[axis] = unpacked_bound(reader.number(kLargestBound));
    object.bounds.high[axis] = unpacked_bound(reader.number(kLargestBound));
  }
  return object;
}

bool is_nested_too_deep(const SceneRecord& record) {
  std::vector<int> depths = {0};
  for (const SceneRecord::Object& object : record.objects) {
    depths.push_back(depths[object.parent] + 1);
    if (depths.back() > kMaxObjectDepth + int{object.has(kLabel)}) return true;
  }
  return false;
}

}  // namespace

std::string encode_scene_record(const SceneRecord& record) {
  std::string body;
  const auto append_fact = [&](const Fact& fact) {
    for (const std::string* text : {&fact.key, &fact.value, &fact.usual}) append_text(body, *text);
  };
  const auto append_item = [&](const SceneRecord::Item& item) {
    append_text(body, item.kind);
    append_text(body, item.name);
    append_number(body, item.description);
  };
  append_list(body, record.descriptions, [&](const Description& facts) { append_list(body, facts, append_fact); });
  append_list(body, record.settings, append_item);
  append_list(body, record.materials, append_item);
  append_list(body, record.objects, [&](const SceneRecord::Object& object) { append_recorded_object(body, object); });
  return pack_chunk(kSceneChunkVersion, body);
}

std::optional<SceneRecord> parse_scene_record(std::string_view bytes) {
  const std::optional<std::string> body = unpack_chunk(kSceneChunkVersion, bytes);
  if (!body) return std::nullopt;
  ChunkReader reader(*body);
  SceneRecord record;
  const auto text = [&] { return std::string(reader.text()); };
  const auto read_fact = [&] { return Fact{text(), text(), text()}; };
  const auto read_item = [&] { return SceneRecord::Item{text(), text(), reader.index(record.descriptions.size())}; };
  size_t objects = 0;
  record.descriptions = read_list(reader, [&] { return read_list(reader, read_fact); });
  record.settings = read_list(reader, read_item);
  record.materials = read_list(reader, read_item);
  record.objects = read_list(reader, [&] { return read_recorded_object(reader, record, objects++); });
  if (reader.failed() || !reader.rest().empty() || is_nested_too_deep(record)) return std::nullopt;
  return record;
}

}  // namespace tessera
