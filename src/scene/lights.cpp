#include "scene/lights.hpp"

#include <algorithm>
#include <array>

#include "model/words.hpp"
#include "scene/description.hpp"
#include "scene/record.hpp"
#include "scene/sectors.hpp"
#include "scene/terms.hpp"
#include "scene/tracks.hpp"

namespace tessera::form {
namespace {

constexpr auto kLightNouns = std::to_array<std::string_view>(
    {"an ambient light", "a directional light", "a point light", "a spot light", "a model's lights"});

struct ShadowKeys {
  static std::string_view noun() { return "a shadow map"; }

  static void list(auto& key) {
    key("size", &Shadows::size, Whole{rule::kShadowSize}, "Texels along a side. Default 2048.");
    key("cascades", &Shadows::cascades, Whole{rule::kCascades},
        "For a directional light: how many maps share the view's depth, the finest nearest. Default 1.");
    key("distance", &Shadows::distance, Number{rule::kShadowDistance},
        "For a directional light: the view depth at which shadows end. Default none.");
    key("casters", &Shadows::casters, Terms{},
        "Only what matches one of these terms casts: name:GLOB, tag:TAG, queue:NAME or kind:KIND. Default all.");
  }
};

struct ShadowSwitch : Switch<ShadowKeys> {
  JsonObject schema(SchemaDefinitions& definitions) const {
    return definitions.refer("shadows", [&] { return Switch::schema(definitions); });
  }
};

struct LightKeys {
  static constexpr auto kRequired = std::to_array<std::string_view>({"type"});
  LightType type;

  std::string_view noun() const { return kLightNouns[static_cast<size_t>(type)]; }

  void list(auto& key) const {
    const auto own_word = std::span(kLightWords).subspan(static_cast<size_t>(type), 1);
    key("type", kItself, Elsewhere<Choice<LightType>>{{own_word}}, "The kind of light.");
    key("color", &Light::color, Colour{}, "Default white.");
    key("intensity", &Light::intensity, Number{rule::kIntensity}, "Multiplies the colour. Default 1.");
    if (type == LightType::directional || type == LightType::spot) {
      key("direction", &Light::direction, Direction{}, "The way that the light travels. Default -Y.");
    }
    if (type == LightType::point || type == LightType::spot) {
      key("position", &Light::position, Vector<3>{}, "Default the origin.");
      key("range", &Light::range, Number{rule::kLightRange},
          "The distance at which the light has faded to nothing. Default none.");
    }
    if (type == LightType::spot) {
      key("inner_angle", &Light::inner_angle, Number{rule::kInnerAngle},
          "Degrees from the axis where fading starts. Default 0.");
      key("outer_angle", &Light::outer_angle, Number{rule::kOuterAngle},
          "Degrees from the axis where it ends. Default 45.");
    }
    if (type != LightType::ambient) key("shadows", &Light::shadows, ShadowSwitch{}, "Default false.");
    key("name", &Light::name, Text{}, "For pointers to find it by.");
    key("parent", &Light::parent, Text{}, "An object's name: position and direction are then in that object's space.");
    key("sector", &Light::sector, SectorNames{}, "The sector that it lights, or a list of them. Default all.");
    key(kAnimate, &Light::animate, Animate<Light>{"light_tracks"}, kAnimateHelp);
  }

  void finish(Json json, const Light& light) const {
    refuse(json, slip_in_cone(light));
    for (const char* name : {"cascades", "distance"}) {
      const Json value = light.shadows ? json.find("shadows").find(name) : Json();
      if (value && type != LightType::directional) value.fail("this is for the shadows of a directional light only");
    }
    for (const auto& track : light.animate) {
      if (std::ranges::count(Record<LightKeys>{*this}.names(), track.first) > 0) continue;
      refuse_tracks(json, {track.first}, std::string(noun()) + " has no such key");
    }
  }
};

}  // namespace

void LightForm::read_into(Json json, Light& light) {
  expect_object(json, "a light");
  const Json type = json.find("type");
  if (!type) {
    refuse_misspellings(json, {"type"});
    json.fail(R"(a light needs the key "type": "ambient", "directional", "point", "spot" or "model")");
  }
  light.type = Choice<LightType>{kLightWords}.read(type);
  Record<LightKeys>{{light.type}}.read_into(json, light);
}

JsonObject LightForm::schema(SchemaDefinitions& definitions) {
  JsonArray kinds;
  for (size_t type = 0; type < kLightWords.size(); ++type) {
    kinds.add(Record<LightKeys>{{static_cast<LightType>(type)}}.schema(definitions));
  }
  return {{"anyOf", kinds}};
}

void LightForm::describe(const Light& light, Describer& describer) {
  describer.add("type", Choice<LightType>{kLightWords}, light.type, Light().type);
  describer.add_keys(LightKeys{light.type}, light);
}

template <>
const TrackKeys<Light>& track_keys() {
  static const TrackKeys<Light> keys(LightKeys{LightType::spot});  // It has the keys of all other kinds.
  return keys;
}

}  // namespace tessera::form
