#include "scene/playback.hpp"

#include "model/clips.hpp"
#include "scene/description.hpp"
#include "scene/record.hpp"

namespace tessera::form {
namespace {

struct PlaybackKeys {
  static std::string_view noun() { return "a clip"; }

  static void list(auto& key) {
    key("name", &Playback::name, Text{}, "The name of one of the model's animations.");
    key("index", &Playback::index, Whole{rule::kVertexIndex}, "Its place among them, from 0. Default 0.");
    key("speed", &Playback::speed, Number{}, "The clip's time is offset + speed * time. Default 1.");
    key("offset", &Playback::offset, Number{}, "In the clip's own seconds. Default 0.");
    key("loop", &Playback::loop, Flag{}, "False holds the first and last poses. Default true.");
  }

  static void finish(Json json, const Playback& playback) {
    if (!playback.name.empty()) refuse_together(json, "name", {"index"});
  }
};

}  // namespace

void PlaybackForm::read_into(Json json, std::optional<Playback>& playback) {
  if (json.is(JsonType::null)) {
    playback.reset();
  } else if (json.is(JsonType::string)) {
    playback = Playback{.name = std::string(Text{}.read(json))};
  } else if (json.is(JsonType::number)) {
    playback = Playback{.index = Whole{rule::kVertexIndex}.read(json)};
  } else if (json.is(JsonType::object)) {
    Record<PlaybackKeys>{}.read_into(json, playback);
  } else {
    expected(json, "a clip: a name, an index, null or a definition");
  }
}

void PlaybackForm::describe_below(const std::string& key, const Playback& playback, Describer& describer) {
  describer.add_keys(PlaybackKeys{}, playback, key);
}

JsonObject PlaybackForm::schema(SchemaDefinitions& definitions) {
  return any_of_schemas({Text{}.schema(definitions), Whole{rule::kVertexIndex}.schema(definitions),
                         schema_of_type("null"), Record<PlaybackKeys>{}.schema(definitions)});
}

void check_clips(const std::vector<ObjectReferences::Reference>& references) {
  for (const auto& [object, json] : references) {
    if (!object->mesh) json.fail("a group has no clips; give \"clip\" to the object that has the mesh");
    try {
      chosen_clip(*object->mesh, *object->clip);
    } catch (const Error& error) {
      json.fail(error.diagnostic().message);
    }
  }
}

}  // namespace tessera::form
