#include "scene/sectors.hpp"

#include "model/rules.hpp"
#include "model/words.hpp"
#include "scene/description.hpp"
#include "scene/record.hpp"

namespace tessera::form {
namespace {

struct FogKeys {
  static std::string_view noun() { return "a fog"; }

  static void list(auto& key) {
    key("color", &Fog::color, Colour{}, "What far things fade to. Default white.");
    key("start", &Fog::start, Number{}, "The view depth at which it begins. Default 0.");
    key("end", &Fog::end, Number{}, "The view depth at which it hides all.");
    key("density", &Fog::density, Number{rule::kFogDensity},
        "In place of those two: it hides 1 - exp(-density z) at the view depth z.");
  }

  static void finish(Json json, const Fog& fog) {
    refuse_together(json, "density", {"start", "end"});
    if (!fog.density && !json.find("end")) json.fail(R"(a fog needs the key "end" or "density")");
    if (const char* problem = problem_with(fog)) json.fail(problem);
  }
};

struct OwnSky : SkyForm {
  void read_into(Json json, std::optional<Skybox>& skybox) const { SkyForm::read_into(json, skybox.emplace()); }
};

struct SectorKeys {
  static std::string_view noun() { return "a sector"; }
  SkyForm sky;

  void list(auto& key) const {
    key("skybox", &Sector::skybox, OwnSky{sky}, "Default the scene's.");
    key("fog", &Sector::fog, FogForm{}, "Default the scene's.");
  }
};

struct SectorName : Text {
  const Scene* scene = nullptr;

  std::string_view read(Json json) const {
    const std::string_view name = Text::read(json);
    if (scene == nullptr || name == kMainSector || scene->sectors.contains(std::string(name))) return name;
    std::vector<std::string> known = keys_of(scene->sectors);
    if (!scene->sectors.contains(std::string(kMainSector))) known.emplace_back(kMainSector);
    json.fail("unknown sector " + json.shown() + ": it is not in \"sectors\"" +
              suggestion(name, known, "the sectors are"));
  }
};

struct WarpKeys {
  static std::string_view noun() { return "a warp"; }

  static void list(auto& key) {
    key("position", &Warp::position, Vector<3>{}, "Added last. Default 0.");
    key("rotation", &Warp::rotation, Vector<3>{}, "Degrees about the fixed X, Y and Z axes, in that order.");
  }
};

struct PortalKeys {
  static std::string_view noun() { return "a portal"; }
  const Scene* scene = nullptr;

  void list(auto& key) const {
    key("sector", &Portal::sector, SectorName{{}, scene}, "What is seen through it. Default the object's own.");
    key("warp", &Portal::warp, Record<WarpKeys>{}, "A point P of this sector is the point warp(P) of that one.");
    key("mirror", &Portal::mirror, Flag{}, "True reflects in the portal's plane. Default false.");
  }
};

}  // namespace

void FogForm::read_into(Json json, std::optional<Fog>& fog) {
  if (!json.is(JsonType::null)) Record<FogKeys>{}.read_into(json, fog);
}

JsonObject FogForm::schema(SchemaDefinitions& definitions) {
  const auto needs = [](std::string_view name) { return JsonObject{{"required", JsonArray{name}}}; };
  return definitions.refer("fog", [&] {
    return any_of_schemas(
        {Record<FogKeys>{}.schema(definitions).add("oneOf", JsonArray{needs("end"), needs("density")}),
         schema_of_type("null")});
  });
}

JsonObject SectorForm::schema(SchemaDefinitions& definitions) { return Record<SectorKeys>{}.schema(definitions); }

void SectorNames::read_into(Json json, std::vector<std::string>& names) const {
  const SectorName one{{}, scene};
  if (json.is(JsonType::string)) {
    names = {std::string(one.read(json))};
    return;
  }
  if (!json.is(JsonType::array) || json.size() == 0) expected(json, "a sector's name, or a list of one or more");
  List<SectorName>{one}.read_into(json, names);
}

JsonObject SectorNames::schema(SchemaDefinitions& definitions) {
  return any_of_schemas({Text{}.schema(definitions), list_schema(Text{}.schema(definitions), 1)});
}

void PortalForm::read_into(Json json, std::optional<Portal>& portal) const {
  Record<PortalKeys>{{scene}}.read_into(json, portal);
}

void PortalForm::describe_below(const std::string& key, const Portal& portal, Describer& describer) {
  describer.add_keys(PortalKeys{}, portal, key);
}

JsonObject PortalForm::schema(SchemaDefinitions& definitions) { return Record<PortalKeys>{}.schema(definitions); }

void read_sectors(const Sections& sections, const SkyForm& sky, Scene& scene) {
  for (const Json entry : sections.sectors.entries()) {
    Sector& sector = scene.sectors[std::string(Text{}.read(entry.key()))];
    Record<SectorKeys>{{sky}}.read_into(entry, sector);
    if (const Json fog = entry.find("fog"); fog && fog.is(JsonType::null)) sector.fog = Fog{.density = 0};
  }
  std::vector<std::string> names;
  const auto check = [&](Json thing) {
    if (const Json sector = thing ? thing.find("sector") : Json()) SectorNames{&scene}.read_into(sector, names);
  };
  check(sections.camera);
  for (const Json camera : sections.cameras.entries()) check(camera);
  for (const Json screens : sections.screens) {
    for (const Json screen : screens) check(screen.find("camera"));
  }
  if (sections.lights) {
    for (const Json light : sections.lights) check(light);
  }
}

}  // namespace tessera::form
