#include "scene/sections.hpp"

#include <type_traits>

#include "model/words.hpp"
#include "scene/cameras.hpp"
#include "scene/lights.hpp"
#include "scene/look_keys.hpp"
#include "scene/materials.hpp"
#include "scene/meshes.hpp"
#include "scene/objects.hpp"
#include "scene/queues.hpp"
#include "scene/record.hpp"
#include "scene/sectors.hpp"
#include "scene/settings.hpp"
#include "scene/sky.hpp"
#include "scene/test_settings.hpp"

namespace tessera {
namespace form {
namespace {

template <typename Entry>
struct Merged {
  static void read_into(Json json, Table& table) { table.merge(json); }
  static JsonObject schema(SchemaDefinitions& definitions) { return table_schema(Entry::schema(definitions)); }
};

template <typename Item>
struct Joined {
  static void read_into(Json json, std::vector<Json>& lists) {
    if (!json.is(JsonType::array)) expected(json, "a list");
    lists.push_back(json);
  }
  static JsonObject schema(SchemaDefinitions& definitions) { return list_schema(Item::schema(definitions)); }
};

struct Version {
  static void read_into(Json json, const Sections& /*sections*/) { check(json); }
  static JsonObject schema(SchemaDefinitions& /*definitions*/) { return {{"const", kSceneVersion}}; }

  static void check(Json json) {
    const std::string known = std::to_string(kSceneVersion);
    if (json.is(JsonType::number) && json.number() > kSceneVersion) {
      json.fail("the scene is of version " + json.shown() + " and needs a newer Tessera; this one reads version " +
                known);
    }
    if (!json.is(JsonType::number) || json.number() != kSceneVersion) expected(json, "version " + known);
  }
};

struct SectionKeys {
  static std::string_view noun() { return "a scene"; }

  static void list(auto& key) {
    key("$schema", kItself, Elsewhere<Text>{}, "Where editors find this schema.");
    key("version", kItself, Version{}, "The version of the scene format.");
    key("include", kItself, Elsewhere<List<Text>>{},
        "Scene files that this one builds on, in order. Tables merge by name; objects, sprites and screens are joined; "
        "any other key is replaced.");
    key("look", &Sections::look, OrNull<Choice<Look>>{{kLookWords}},
        "A named set of defaults for `image`, `lights`, `skybox` and `ground`. Any key that is given wins.");
    key("image", &Sections::image, Later<ImageForm>{}, "The picture's size, background, sampling and tone mapping.");
    key("camera", &Sections::camera, Later<CameraOrName>{}, "Where the picture is taken from, or a name in `cameras`.");
    key("cameras", &Sections::cameras, Merged<CameraForm>{},
        "Named cameras. Each takes from `camera` the lens keys that it doesn't give.");
    key("lights", &Sections::lights, Later<List<LightForm>>{},
        "Absent, a rig that turns with the camera lights the scene; an empty list is darkness.");
    key("meshes", &Sections::meshes, Merged<MeshForm>{}, "Named meshes.");
    key("materials", &Sections::materials, Merged<MaterialForm>{}, "Named materials.");
    key("textures", &Sections::textures, Merged<TextureForm>{}, "Named textures.");
    key("queues", &Sections::queues, Merged<QueueForm>{}, "New draw queues, and changes to the built-in ones.");
    key("skybox", &Sections::skybox, Later<SkyForm>{}, "A picture of every direction, infinitely far away.");
    key("fog", &Sections::fog, Later<FogForm>{}, "Hides what is far away.");
    key("sectors", &Sections::sectors, Merged<SectorForm>{}, "Spaces of their own, besides `main`, that portals join.");
    key("ground", &Sections::ground, Later<Switch<GroundKeys>>{},
        "An endless floor under the scene that shows only shadow. Default false.");
    key("objects", &Sections::objects, Joined<ObjectForm>{}, "The 3D objects of the bottom screen.");
    key("sprites", &Sections::sprites, Joined<SpriteForm>{}, "The rectangles drawn over the bottom screen's objects.");
    key("screens", &Sections::screens, Joined<ScreenForm>{}, "Layers above the bottom screen, lowest first.");
    key("time", &Sections::time, OrNull<Number>{},
        "The moment to show, in seconds. Absent or null: nothing is animated.");
    key("test", &Sections::test, Later<TestForm>{}, "What `tessera test` allows and expects.");
  }
};

template <typename T>
bool is_section_of_type(std::string_view name) {
  bool found = false;
  auto key = [&]<typename Part>(std::string_view each, Part /*part*/, const auto&... /*rest*/) {
    if (each == name) found = std::is_same_v<Part, T Sections::*>;
  };
  SectionKeys::list(key);
  return found;
}

}  // namespace
}  // namespace form

void Sections::merge(Json file) { form::Record<form::SectionKeys>{}.read_into(file, *this); }

JsonObject Sections::schema(SchemaDefinitions& definitions) {
  return form::Record<form::SectionKeys>{}.schema(definitions);
}

std::vector<Json> included_names(Json file) {
  form::expect_object(file, form::SectionKeys::noun());
  // A newer version's keys would be unknown here, and that is not what its user needs to hear.
  if (const Json version = file.find("version")) form::Version::check(version);
  std::vector<Json> names;
  if (const Json list = file.find("include")) form::List<form::FileName>{}.read_into(list, names);
  return names;
}

bool is_table_key(std::string_view name) { return form::is_section_of_type<Table>(name); }
bool is_joined_key(std::string_view name) { return form::is_section_of_type<std::vector<Json>>(name); }

}  // namespace tessera
