#include "scene/test_settings.hpp"

#include <array>
#include <charconv>
#include <set>

#include "base/text.hpp"
#include "scene/cameras.hpp"
#include "scene/record.hpp"

namespace tessera::form {
namespace {

/// What a camera that is written out in a shot is called while it is read.
constexpr std::string_view kOwnCamera = "(shot)";

struct Budget {
  static PixelBudget read(Json json) {
    if (json.is(JsonType::number)) return {.amount = static_cast<double>(Whole{rule::kPixelCount}.read(json))};
    if (json.is(JsonType::string) && json.text().ends_with('%')) {
      const std::string_view digits = json.text().substr(0, json.text().size() - 1);
      double share = 0;
      const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), share);
      if (error == std::errc{} && end == digits.data() + digits.size() && rule::kPercentage.written.contains(share)) {
        return {.amount = share, .percent = true};
      }
    }
    expected(json, R"(a number of pixels, or a share of them from "0%" to "100%")");
  }
  static JsonObject schema(SchemaDefinitions& definitions) {
    return any_of_schemas({Whole{rule::kPixelCount}.schema(definitions), pattern_schema("^[0-9.][0-9.eE+-]*%$")});
  }
};

struct PixelRect : Vector<4, Whole> {
  PixelRect() : Vector{{rule::kRectNumber}} {}

  Rect read(Json json) const {
    const glm::ivec4 numbers = Vector::read(json);
    if (numbers[2] < 0 || numbers[3] < 0) json.fail("in [x, y, width, height], the size may not be negative");
    return {numbers[0], numbers[1], numbers[2], numbers[3]};
  }
};

struct PickKeys {
  static std::string_view noun() { return "a pick"; }
  static constexpr auto kRequired = std::to_array<std::string_view>({"pixel", "object"});

  static void list(auto& key) {
    key("pixel", &ExpectedPick::pixel, Vector<2, Whole>{{rule::kPixelCoordinate}}, "[x, y] from the top left pixel.");
    key("object", &ExpectedPick::object, OrNull<Text>{},
        "The name of what is hit or of one of its ancestors; null expects a miss.");
  }
};

/// The keys that a shot may give in place of the test's.
void list_expectations(auto& key) {
  key("tolerance", &TestSettings::tolerance, Whole{rule::kTolerance}, "The levels by which a channel may differ.");
  key("max_pixels", &TestSettings::max_pixels, Budget{}, "The pixels that may differ by more: 20, or `0.5%`.");
  key("ignore", &TestSettings::ignore, List<PixelRect>{}, "Rectangles, [x, y, width, height], that may differ.");
  key("picks", &TestSettings::picks, List<Record<PickKeys>>{}, "What must be seen at given pixels.");
  key("ignore_antialiasing", &TestSettings::ignore_antialiasing, Flag{},
      "True lets pixels differ by how an edge was sampled. Default false.");
  key("scale_picks", &TestSettings::scale_picks, Flag{}, "True makes the picks follow `--size`. Default false.");
}

struct ShotName {
  static std::string_view read(Json json) {
    const std::string_view name = Text{}.read(json);
    if (name.find_first_of("/\\") != std::string_view::npos || printable(name) != name) {
      json.fail("a shot's name becomes part of a file's, so it may not hold a slash or a control character");
    }
    return name;
  }
  static JsonObject schema(SchemaDefinitions& /*definitions*/) { return pattern_schema(R"(^[^/\\]+$)"); }
};

struct ShotCamera {
  static void read_into(Json json, const auto& /*shot*/) {
    if (json.is(JsonType::string)) {
      Text{}.read(json);
    } else {
      expect_object(json, "a name in \"cameras\", or a camera");
    }
  }
  static JsonObject schema(SchemaDefinitions& definitions) {
    return any_of_schemas({Text{}.schema(definitions), CameraForm::schema(definitions)});
  }
};

struct ShotEdits {
  static void read_into(Json json, const auto& /*shot*/) {
    expect_object(json, "pointers and their values");
    for_each_entry(json, [](std::string_view pointer, Json value) {
      if (!pointer.starts_with('/')) value.key().fail("a pointer starts with a slash, as in /camera/fov");
    });
  }
  static JsonObject schema(SchemaDefinitions& /*definitions*/) {
    return {{"type", "object"}, {"propertyNames", pattern_schema("^(/|extras$)")}};
  }
};

/// It is read only to be checked. A shot is drawn by editing the scene's text.
struct ShotDefinition : TestSettings {
  std::string name;
  double time = 0;
};

struct ShotKeys {
  static std::string_view noun() { return "a shot"; }
  static constexpr auto kRequired = std::to_array<std::string_view>({"name"});

  static void list(auto& key) {
    key("name", &ShotDefinition::name, ShotName{}, "Shot `dusk` of level.json has the golden level.dusk.png.");
    key("camera", kItself, ShotCamera{}, "A name in `cameras`, or a camera that is read as one of them.");
    key("time", &ShotDefinition::time, Number{}, "In place of the scene's.");
    key("set", kItself, ShotEdits{}, "JSON pointers into the scene, each with its new value, as for `--set`.");
    list_expectations(key);
  }
};

struct Shots {
  static void read_into(Json json, std::vector<std::string>& names) {
    std::vector<ShotDefinition> shots;
    List<Record<ShotKeys>>{}.read_into(json, shots);
    std::set<std::string> taken;
    for (const Json shot : json) {
      const Json name = shot.find("name");
      // Many file systems ignore case.
      if (!taken.insert(lower_case(name.text())).second) {
        name.fail("an earlier shot is named " + name.shown() + " too, so they would share a golden");
      }
      names.emplace_back(name.text());
    }
  }
  static JsonObject schema(SchemaDefinitions& definitions) { return List<Record<ShotKeys>>{}.schema(definitions); }
};

struct TestKeys {
  static std::string_view noun() { return "the test"; }

  static void list(auto& key) {
    list_expectations(key);
    key("shots", &TestSettings::shots, Shots{}, "Several pictures of the scene, to test in place of its own.");
  }
};

}  // namespace

void TestForm::read_into(Json json, TestSettings& test) { Record<TestKeys>{}.read_into(json, test); }
JsonObject TestForm::schema(SchemaDefinitions& definitions) { return Record<TestKeys>{}.schema(definitions); }

ShotRecipe recipe_of(Json shot) {
  ShotRecipe recipe;
  const std::string label = "shot " + quoted(shot.find("name").text());
  const auto set = [&](std::string pointer, Json value, std::string_view key) {
    recipe.edits.push_back({std::move(pointer), value.compact(), printable(key) + " of " + label});
  };
  if (const Json edits = shot.find("set")) {
    for_each_entry(edits, [&](std::string_view pointer, Json value) { set(std::string(pointer), value, pointer); });
  }
  if (const Json time = shot.find("time")) set("/time", time, "the time");
  if (const Json camera = shot.find("camera")) {
    recipe.camera = camera.is(JsonType::string) ? camera.text() : kOwnCamera;
    recipe.camera_place = camera.place();
    if (!camera.is(JsonType::string)) set("/cameras/" + recipe.camera, camera, "the camera");
  }
  auto key = [&](std::string_view name, const auto&... /*rest*/) {
    if (const Json value = shot.find(name)) set("/test/" + std::string(name), value, name);
  };
  list_expectations(key);
  return recipe;
}

void ShotRecipe::finish(Scene& scene) const {
  scene.test.shots.clear();
  if (camera.empty()) return;
  const auto named = scene.cameras.find(camera);
  if (named == scene.cameras.end()) {
    throw Error(camera_place,
                "unknown camera " + quoted(camera) + suggestion(camera, keys_of(scene.cameras), "the cameras are"));
  }
  scene.camera = named->second;
  if (camera == kOwnCamera) scene.cameras.erase(named);
}

}  // namespace tessera::form
