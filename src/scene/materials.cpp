#include "scene/materials.hpp"

#include <algorithm>
#include <type_traits>

#include "glsl/binding.hpp"
#include "model/fixed_override.hpp"
#include "scene/material_keys.hpp"
#include "scene/material_library.hpp"

namespace tessera::form {
namespace {

bool names_image(Json name) {
  constexpr auto kExtensions = std::to_array<std::string_view>(
      {".bmp", ".gif", ".hdr", ".jpeg", ".jpg", ".pgm", ".pic", ".png", ".pnm", ".ppm", ".psd", ".tga"});
  return std::ranges::find(kExtensions, extension_of(name)) != kExtensions.end();
}

/// `chain` has just come back to one of its links.
[[noreturn]] void fail_on_material_cycle(const std::vector<Json>& chain, Json repeated) {
  constexpr size_t kLongestShown = 400;
  std::string names;
  for (auto link = std::ranges::find(chain, repeated.node(), &Json::node); link != chain.end(); ++link) {
    if (link->is(JsonType::string) && names.size() < kLongestShown) names += " extends " + link->shown();
  }
  const Json last = *std::find_if(chain.rbegin(), chain.rend(), [](Json link) { return link.is(JsonType::string); });
  last.fail("the materials form a cycle: " + last.shown() + names);
}

/// Calls `visit(index, name, member)` for each key that is a member of Material.
template <typename Visit>
void for_each_material_member(const Visit& visit) {
  size_t index = 0;
  auto key = [&]<typename Part>(std::string_view name, Part part, const auto&... /*rest*/) {
    if constexpr (std::is_member_pointer_v<Part>) visit(index++, name, part);
  };
  MaterialKeys{}.list(key);
}

}  // namespace

JsonObject MaterialForm::schema(SchemaDefinitions& definitions) {
  return definitions.refer("material", [&] {
    return any_of_schemas({Text{}.schema(definitions), Record<MaterialKeys>{}.schema(definitions)});
  });
}

MaterialReader::MaterialReader(const Table& table, SceneSources& sources, TextureReader& textures, Named& named)
    : table_(table), sources_(sources), textures_(textures), named_(named) {
  for (const Json entry : table.entries()) check(entry);
}

const std::shared_ptr<Material>& MaterialReader::use(Json reference) {
  std::shared_ptr<Material>& material = materials_[reference];
  if (material) return material;
  if (table_.find(reference)) {
    std::shared_ptr<Material>& shared = named_[std::string(reference.text())];
    if (!shared) shared = build(flatten(reference, true));
    material = shared;
  } else if (reference.is(JsonType::object) && !reference.find("extends") && !reference.find("shader") &&
             !reference.find(kParameters)) {
    material = std::make_shared<Material>();
    Record<MaterialKeys>{{&textures_, true}}.read_into(reference, *material);
  } else {
    material = build(flatten(reference, true));
  }
  return material;
}

const MaterialReader::Override& MaterialReader::use_as_override(Json reference) {
  Override& result = overrides_[reference];
  if (result) return result;
  const Settings& settings = flatten(reference, true);
  std::vector<bool> given;
  for_each_material_member([&](size_t /*index*/, std::string_view name, auto /*member*/) {
    const auto gives = [&](const Setting& setting) {
      if (setting.kind == Kind::track) return name == kAnimate;
      return setting.is(Kind::key, name) || setting.is(Kind::key, kLibrary);
    };
    given.push_back(std::ranges::any_of(settings, gives));
  });
  std::vector<std::string> parameters;
  for (const Setting& setting : settings) {
    if (setting.kind == Kind::parameter) parameters.emplace_back(setting.name);
  }
  result = FixedOverride([given, parameters, values = build(settings)](Material& material) {
    for_each_material_member([&](size_t index, std::string_view /*name*/, auto member) {
      if (given[index]) material.*member = (*values).*member;
    });
    for (const std::string& name : parameters) material.parameters.erase(name);
    material.parameters.insert(values->parameters.begin(), values->parameters.end());
  });
  return result;
}

void MaterialReader::require_splat(Json reference) {
  const Settings& settings = flatten(reference, true);
  const auto key_of = [](const Setting& setting) {
    return setting.kind == Kind::key ? setting.name : std::string_view();
  };
  const auto layers = std::ranges::find(settings, "layers", key_of);
  const auto splat = std::ranges::find(settings, "splat", key_of);
  if (layers != settings.end() && (splat == settings.end() || splat->value.is(JsonType::null))) {
    layers->value.fail(R"(layers need a "splat" image to mix them)");
  }
}

// A loop and not recursion, because a chain may be as long as the file.
const MaterialReader::Settings& MaterialReader::flatten(Json reference, bool used) {
  auto& known = flattened_[used ? 1 : 0];
  std::vector<Json> chain;
  Settings settings;
  for (Json link = reference; link; link = base_of(link, used)) {
    const auto [entry, is_new] = known.try_emplace(link.node());
    if (!is_new) {
      if (!entry->second) fail_on_material_cycle(chain, link);
      settings = *entry->second;
      break;
    }
    chain.push_back(link);
  }
  for (; !chain.empty(); chain.pop_back()) {
    lay_over(settings, chain.back());
    known[chain.back().node()] = settings;
  }
  return *known[reference.node()];
}

/// A link is a definition or a string. Its base is what it extends or names, if anything.
Json MaterialReader::base_of(Json link, bool used) {
  if (link.is(JsonType::object)) {
    Material scratch;
    Record<MaterialKeys>{{&textures_, false}}.read_into(link, scratch);
    return link.find("extends");
  }
  if (!link.is(JsonType::string)) expected(link, "a material: a name, a file or a definition");
  if (const Json entry = table_.find(link)) return entry;
  if (extension_of(link) == ".json") return used ? sources_.open(link).root() : Json();
  if (names_image(link) || extension_of(link) == kLibrary) return {};
  const std::string as_file = extension_of(link).empty() ? "" : ", nor an image, .mtl or .json file";
  link.fail("unknown material " + link.shown() + ": it is not in \"materials\"" + as_file +
            suggestion(link.text(), table_.names(), "the materials are"));
}

void MaterialReader::lay_over(Settings& settings, Json link) const {
  const auto set = [&](std::string_view name, Json value) {
    std::erase_if(settings,
                  [&](const Setting& setting) { return setting.kind != Kind::parameter && setting.name == name; });
    settings.push_back({name, value});
  };
  if (link.is(JsonType::object)) {
    // A key that is stated ends the track that it would inherit.
    for (const Json member : link) {
      if (member.key().text() != kAnimate && member.key().text() != kParameters) set(member.key().text(), member);
    }
    lay_parameters_over(settings, link);
    const Json tracks = link.find(kAnimate);
    if (!tracks) return;
    for_each_entry(tracks, [&](std::string_view name, Json track) {
      std::erase_if(settings, [&](const Setting& setting) { return setting.is(Kind::track, name); });
      settings.push_back({name, track, Kind::track});
    });
  } else if (!table_.find(link) && extension_of(link) != ".json") {
    set(names_image(link) ? "texture" : kLibrary, link);
  }
}

// Null for the shader or for all of its parameters ends those that would be inherited, and their tracks.
void MaterialReader::lay_parameters_over(Settings& settings, Json link) {
  const auto parameter_of = [](const Setting& setting) -> std::optional<std::string_view> {
    if (setting.kind == Kind::parameter) return setting.name;
    return setting.kind == Kind::track ? glsl::parameter_of_track(setting.name) : std::nullopt;
  };
  const Json table = link.find(kParameters);
  for (const Json ending : {link.find("shader"), table}) {
    if (!ending || !ending.is(JsonType::null)) continue;
    std::erase_if(settings,
                  [&](const Setting& setting) { return parameter_of(setting) || setting.is(Kind::key, kParameters); });
    settings.push_back({kParameters, ending});
  }
  if (!table || table.is(JsonType::null)) return;
  std::erase_if(settings, [&](const Setting& setting) {
    const std::optional<std::string_view> name = parameter_of(setting);
    return name && table.find(*name);
  });
  for_each_entry(table, [&](std::string_view name, Json entry) { settings.push_back({name, entry, Kind::parameter}); });
}

std::shared_ptr<Material> MaterialReader::build(const Settings& settings) {
  auto material = std::make_shared<Material>();
  const Record<MaterialKeys> record{{&textures_, true, &shaders_}};
  for (const auto& [name, value, kind] : settings) {
    if (kind == Kind::parameter) continue;
    if (kind == Kind::track) {
      material->animate.emplace(name, read_named_track(value, track_keys<Material>().keys));
    } else if (name == kLibrary) {
      const auto [library, is_new] = libraries_.try_emplace(value);
      if (is_new) library->second = read_material_library(value, sources_);
      *material = library->second;
    } else {
      record.read_member(name, value, *material);
    }
  }
  for (const Setting& setting : settings) {
    if (setting.kind == Kind::parameter) {
      if (material->shader) check_parameter(setting.value, *material->shader);
      ParametersForm{{&textures_}}.read_entry(setting.value, material->parameters);
    } else if (setting.kind == Kind::track && material->shader && glsl::parameter_of_track(setting.name)) {
      check_parameter_track(setting.value, *material->shader);
    }
  }
  has_shaders_ |= material->shader || !material->parameters.empty();
  return material;
}

template <>
const TrackKeys<Material>& track_keys() {
  static const TrackKeys<Material> keys = [] {
    TrackKeys<Material> all(MaterialKeys{});
    // It has no setter, since what a parameter takes depends on the shader: see `glsl::play_parameter`.
    all.keys.push_back({.name = glsl::kParameterTrack,
                        .read = [](Json json) { return NumbersForm::read(json).numbers; },
                        .schema = NumbersForm::schema});
    return all;
  }();
  return keys;
}

}  // namespace tessera::form
