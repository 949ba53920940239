#include "scene/tracks.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "scene/record.hpp"

namespace tessera::form {
namespace {

constexpr auto kInterpolationWords = std::to_array<std::string_view>({"linear", "step", "smooth"});

struct KeyframeList {
  static JsonObject schema(SchemaDefinitions& definitions) {
    const JsonObject pair{
        {"type", "array"}, {"prefixItems", JsonArray{Number{}.schema(definitions)}}, {"minItems", 2}, {"maxItems", 2}};
    return list_schema(pair, 1);
  }
};

struct TrackDefinition {
  Json keys;
  Interpolation interpolation = Interpolation::linear;
  bool loop = false;
};

struct TrackDefinitionKeys {
  static std::string_view noun() { return "a track"; }
  static constexpr auto kRequired = std::to_array<std::string_view>({"keys"});

  static void list(auto& key) {
    key("keys", &TrackDefinition::keys, Later<KeyframeList>{}, "Pairs of a time in seconds and a value. Times rise.");
    key("interpolation", &TrackDefinition::interpolation, Choice<Interpolation>{kInterpolationWords},
        "How it gets from one key to the next. Default `linear`.");
    key("loop", &TrackDefinition::loop, Flag{}, "True repeats it from its first key to its last. Default false.");
  }
};

std::vector<Keyframe> read_keyframes(Json list, const TrackKey& key) {
  if (!list.is(JsonType::array) || list.size() == 0) expected(list, "a list of keys, [[time, value], ...]");
  std::vector<Keyframe> keys;
  keys.reserve(list.size());
  for (const Json pair : list) {
    if (!pair.is(JsonType::array) || pair.size() != 2) expected(pair, "a key, [time, value]");
    const Json time = *pair.begin(), value = *++pair.begin();
    const double seconds = Number{}.read(time);
    if (!keys.empty() && seconds - keys.back().time < kLeastPositive) {
      time.fail("times must rise, but " + time.shown() + " comes after " + number_text(keys.back().time));
    }
    if (value.is(JsonType::null)) value.fail("a key's value may not be null");
    keys.push_back({seconds, key.read(value)});
    if (keys.back().value.size() != keys.front().value.size()) value.fail("all keys' values must be of one size");
  }
  return keys;
}

Track read_track(Json json, const TrackKey& key) {
  TrackDefinition track{.keys = json};
  if (json.is(JsonType::object)) Record<TrackDefinitionKeys>{}.read_into(json, track);
  return Track(read_keyframes(track.keys, key), track.interpolation, track.loop);
}

}  // namespace

size_t find_track_key(std::span<const TrackKey> keys, std::string_view name) {
  if (const size_t slash = name.find('/'); slash != std::string_view::npos) name = name.substr(0, slash + 1);
  return std::ranges::find(keys, name, &TrackKey::name) - keys.begin();
}

std::string not_a_track_key(std::span<const TrackKey> keys, std::string_view name) {
  std::vector<std::string> names;
  for (const TrackKey& key : keys) names.push_back(key.shown());
  return quoted(name) + " cannot be animated" + suggestion(name, names, "these can:");
}

Track read_named_track(Json entry, std::span<const TrackKey> keys) {
  const size_t index = find_track_key(keys, entry.key().text());
  if (index == keys.size()) entry.key().fail(not_a_track_key(keys, entry.key().text()));
  return read_track(entry, keys[index]);
}

Tracks read_tracks(Json table, std::span<const TrackKey> keys) {
  if (!table.is(JsonType::object)) expected(table, "an object of keys and their tracks");
  Tracks tracks;
  for_each_entry(table,
                 [&](std::string_view name, Json entry) { tracks.emplace(name, read_named_track(entry, keys)); });
  return tracks;
}

JsonObject tracks_schema(std::span<const TrackKey> keys, SchemaDefinitions& definitions) {
  const JsonObject any_track = definitions.refer("track", [&] {
    return any_of_schemas({KeyframeList::schema(definitions), Record<TrackDefinitionKeys>{}.schema(definitions)});
  });
  JsonObject properties, tables;
  for (const TrackKey& key : keys) {
    const JsonObject pair{{"prefixItems", JsonArray{true, key.schema(definitions)}}};
    const JsonObject list{{"items", pair}, {"description", "Pairs of a time and a value."}};
    const JsonObject track = JsonObject(any_track)
                                 .add("items", pair)
                                 .add("properties", JsonObject{{"keys", list}})
                                 .add("description", "A track for `" + key.shown() + "`.");
    if (key.is_table()) {
      tables.add("^" + std::string(key.name), track);
    } else {
      properties.add(key.name, track);
    }
  }
  properties.add(kExtras, JsonObject{{"description", "Your own data."}});
  JsonObject schema{{"type", "object"}, {"properties", properties}, {"additionalProperties", false}};
  if (std::ranges::any_of(keys, &TrackKey::is_table)) schema.add("patternProperties", tables);
  return schema;
}

void refuse_tracks(Json thing, std::initializer_list<std::string_view> names, std::string_view reason) {
  const Json tracks = thing.find(kAnimate);
  if (!tracks) return;
  for (const std::string_view name : names) {
    if (const Json track = tracks.find(name)) {
      track.key().fail(quoted(name) + " cannot be animated here: " + std::string(reason));
    }
  }
}

}  // namespace tessera::form
