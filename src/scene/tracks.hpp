// Reading `animate`. Which keys can be animated, how their values are written and which member each one sets all
// follow from the list of a thing's keys, so a new number, vector, colour or boolean needs nothing here.
#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "scene/values.hpp"
#include "tessera/scene.hpp"

namespace tessera::form {

inline constexpr std::string_view kAnimate = "animate";
inline constexpr const char* kAnimateHelp = "Tracks, by the keys that they set when the scene has a `time`.";

/// A key that a track can set.
struct TrackKey {
  std::string_view name;
  size_t size = 1;  ///< Of a value, in numbers.
  bool is_boolean = false;
  std::function<std::vector<double>(Json)> read;
  std::function<JsonObject(SchemaDefinitions&)> schema;

  /// Whether it stands for every name that starts with its own.
  bool is_table() const { return name.ends_with('/'); }
  std::string shown() const { return std::string(name) + (is_table() ? "NAME" : ""); }
};

/// The index of the key of this name, or `keys.size()`.
size_t find_track_key(std::span<const TrackKey> keys, std::string_view name);
/// Says that `name` is none of `keys`.
std::string not_a_track_key(std::span<const TrackKey> keys, std::string_view name);

/// `entry` is one member of an `animate`.
Track read_named_track(Json entry, std::span<const TrackKey> keys);
Tracks read_tracks(Json table, std::span<const TrackKey> keys);
JsonObject tracks_schema(std::span<const TrackKey> keys, SchemaDefinitions& definitions);

/// Fails if `thing` has a track for one of `names`, which would do nothing because of `reason`.
void refuse_tracks(Json thing, std::initializer_list<std::string_view> names, std::string_view reason);

/// Turns the members that can be animated into numbers and back. For any other, `kSize` is 0.
template <typename T>
struct AsNumbers {
  static constexpr size_t kSize = 0;
};

template <typename T>
  requires std::is_floating_point_v<T> || std::is_same_v<T, bool>
struct AsNumbers<T> {
  using Value = T;
  static constexpr size_t kSize = 1;

  static std::vector<double> spread(T value) { return {static_cast<double>(value)}; }
  static T gather(std::span<const double> numbers) { return static_cast<T>(numbers[0]); }
};

template <glm::length_t N, std::floating_point T>
struct AsNumbers<glm::vec<N, T>> {
  using Value = glm::vec<N, T>;
  static constexpr size_t kSize = N;

  static std::vector<double> spread(const Value& value) {
    std::vector<double> numbers(N);
    for (glm::length_t i = 0; i < N; ++i) numbers[i] = value[i];
    return numbers;
  }
  static Value gather(std::span<const double> numbers) {
    Value value{};
    for (glm::length_t i = 0; i < N; ++i) value[i] = static_cast<T>(numbers[i]);
    return value;
  }
};

template <typename T>
struct AsNumbers<std::optional<T>> : AsNumbers<T> {};

/// The keys of a `Thing` that tracks can set.
template <typename Thing>
struct TrackKeys {
  std::vector<TrackKey> keys;
  std::vector<std::function<void(Thing&, std::span<const double>)>> setters;  ///< One for each key of a member.

  /// `all` lists the thing's keys, as for a Record.
  template <typename Keys>
  explicit TrackKeys(const Keys& all) {
    auto key = [this]<typename Part, typename Form>(std::string_view name, Part part, const Form& form, const char*) {
      using Numbers = AsNumbers<std::remove_cvref_t<std::invoke_result_t<Part, Thing&>>>;
      if constexpr (Numbers::kSize > 0) this->template add<Numbers>(name, part, form);
    };
    all.list(key);
  }

 private:
  template <typename Numbers, typename Part, typename Form>
  void add(std::string_view name, Part part, const Form& form) {
    using Value = typename Numbers::Value;
    const auto read = [form](Json json) {
      Value value{};
      read_value(form, json, value);
      return Numbers::spread(value);
    };
    keys.push_back({name, Numbers::kSize, std::is_same_v<Value, bool>, read,
                    [form](SchemaDefinitions& definitions) { return form.schema(definitions); }});
    setters.emplace_back(
        [part](Thing& thing, std::span<const double> numbers) { std::invoke(part, thing) = Numbers::gather(numbers); });
  }
};

/// Each is defined beside the list of that thing's keys.
template <typename Thing>
const TrackKeys<Thing>& track_keys();
template <>
const TrackKeys<Object>& track_keys();
template <>
const TrackKeys<Sprite>& track_keys();
template <>
const TrackKeys<Light>& track_keys();
template <>
const TrackKeys<Camera>& track_keys();
template <>
const TrackKeys<Material>& track_keys();

template <typename Thing>
struct Animate {
  std::string_view definition;  ///< Its name in the schema.

  static Tracks read(Json json) { return read_tracks(json, track_keys<Thing>().keys); }
  JsonObject schema(SchemaDefinitions& definitions) const {
    return definitions.refer(std::string(definition),
                             [&] { return tracks_schema(track_keys<Thing>().keys, definitions); });
  }
};

}  // namespace tessera::form
