// Setting a thing's members from its tracks.
#pragma once

#include <string>

#include "base/text.hpp"
#include "scene/tracks.hpp"

namespace tessera {

/// Throws Error, which doesn't say what `thing` is, if the track doesn't fit the key `name`.
template <typename Thing>
void apply_track(const std::string& name, const Track& track, double time, Thing& thing) {
  const auto& [keys, setters] = form::track_keys<Thing>();
  const size_t index = form::find_track_key(keys, name);
  if (index == keys.size()) throw Error(form::not_a_track_key(keys, name));
  const form::TrackKey& key = keys[index];
  const std::vector<double> value = track.at(time, key.is_boolean ? Interpolation::step : track.interpolation());
  if (value.size() != key.size) {
    throw Error("the values in the track for " + quoted(name) + " must have " + counted(key.size, "number") + ", not " +
                std::to_string(value.size()));
  }
  setters[index](thing, value);
}

}  // namespace tessera
