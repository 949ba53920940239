// From text to a scene: merge the files, read and check all of it, load the assets side by side, then check the names
// that depend on them.
#include "tessera/scene_file.hpp"

#include <algorithm>
#include <utility>

#include "base/files.hpp"
#include "base/folders.hpp"
#include "base/huge_vector.hpp"
#include "base/text.hpp"
#include "model/model_contents.hpp"
#include "scene/cameras.hpp"
#include "scene/includes.hpp"
#include "scene/lights.hpp"
#include "scene/look_keys.hpp"
#include "scene/objects.hpp"
#include "scene/parents.hpp"
#include "scene/queues.hpp"
#include "scene/sections.hpp"
#include "scene/sectors.hpp"
#include "scene/settings.hpp"
#include "scene/shot_names.hpp"
#include "scene/sky.hpp"
#include "scene/test_settings.hpp"

namespace tessera {
namespace {

/// Counts the objects and sprites in a list of them or of screens.
size_t count_ids(Json list, bool of_screens) {
  if (!list || !list.is(JsonType::array)) return 0;
  size_t count = of_screens ? 0 : list.size();
  for (const Json item : list) {
    count += of_screens ? count_ids(item.find("objects"), false) + count_ids(item.find("sprites"), false)
                        : count_ids(item.find("children"), false);
  }
  return count;
}

void refuse_too_many_objects(const Sections& sections) {
  size_t count = 0;
  for (const std::vector<Json>* lists : {&sections.objects, &sections.sprites, &sections.screens}) {
    for (const Json list : *lists) {
      count += count_ids(list, lists == &sections.screens);
      if (count > kMaxObjects) list.fail("the scene is past the limit of " + std::to_string(kMaxObjects) + " objects");
    }
  }
}

template <typename Form, typename Item>
void read_joined(const std::vector<Json>& lists, const Form& form, std::vector<Item>& items) {
  size_t count = 0;
  for (const Json list : lists) count += list.size();
  reserve_on_huge_pages(items, count);  // Assets find their way to an item by its address.
  for (const Json list : lists) {
    for (const Json item : list) form.read_into(item, items.emplace_back());
  }
}

void read_assetless_sections(const Sections& sections, Scene& scene) {
  if (sections.look) apply_look(scene, *sections.look);
  if (sections.image) form::ImageForm::read_into(sections.image, scene.image);
  if (sections.ground) form::Switch<form::GroundKeys>{}.read_into(sections.ground, scene.ground);
  const bool camera_is_named = sections.camera && sections.camera.is(JsonType::string);
  if (sections.camera && !camera_is_named) scene.camera = form::CameraForm{}.read(sections.camera);
  for (const Json entry : sections.cameras.entries()) {
    scene.cameras.emplace(entry.key().text(), form::CameraForm{scene.camera}.read(entry));
  }
  if (camera_is_named) scene.camera = form::CameraOrName{&scene}.read(sections.camera);
  scene.time = sections.time;
  if (sections.lights) form::List<form::LightForm>{}.read_into(sections.lights, scene.lights.emplace());
  if (sections.fog) form::FogForm::read_into(sections.fog, scene.fog);
  form::read_queues(sections.queues, scene.queues);
  if (sections.test) form::TestForm::read_into(sections.test, scene.test);
}

void check_variant(const std::string& variant, const Scene& scene, const std::filesystem::path& file) {
  const std::vector<std::string> known = contents_of_models(scene).variants;
  if (std::ranges::count(known, variant) > 0) return;
  throw Error({.file = file.string()}, "no model has a variant " + quoted(variant) +
                                           (known.empty() ? "" : form::suggestion(variant, known, "the variants are")));
}

/// A scene's text, and how to read it.
struct SceneText {
  JsonDocument document;
  LoadOptions options;
  SceneMemory* memory = nullptr;
};

Scene read_scene(SceneText text, AssetCache& assets) {
  const LoadOptions& options = text.options;
  const std::filesystem::path top_file = text.document.file;
  SceneSources sources(assets, options, text.memory);
  Sections sections;
  for (const Json file : gather_files(sources.add(std::move(text.document)), options.edits, sources)) {
    sections.merge(file);
    if (text.memory != nullptr) text.memory->note_merged(file);
  }
  refuse_too_many_objects(sections);

  Scene scene;
  read_assetless_sections(sections, scene);
  AssetLoads loads(text.memory);
  form::read_sectors(sections, {&sources, &loads}, scene);
  form::MeshReader meshes(sections.meshes, sources, loads, options);
  form::TextureReader textures(sections.textures, sources, loads, scene.cameras);
  form::MaterialReader materials(sections.materials, sources, textures, scene.materials);
  form::TextReader texts(sources, loads);
  form::ObjectContext context{&scene, &meshes, &materials, &textures, &texts};
  read_joined(sections.objects, form::ObjectForm{&context}, scene.objects);
  read_joined(sections.sprites, form::SpriteForm{&context}, scene.sprites);
  read_joined(sections.screens, form::ScreenForm{&context}, scene.screens);
  if (sections.skybox)
    form::SkyForm{&sources, &loads}.read_into(sections.skybox, scene.skybox ? *scene.skybox : scene.skybox.emplace());
  if (sections.image) form::read_photo(sections.image, sources, loads, scene.image);

  loads.run(sources, scene);
  assign_names(scene);
  context.references.check(scene);
  check_parents(sections, scene);
  texts.warn_of_missing_characters();
  if (!options.variant.empty()) check_variant(options.variant, scene, top_file);
  // Last, since the readers know sprites by their addresses.
  if (meshes.has_scalars()) {
    add_color_bars(scene);
    assign_names(scene);
  }
  return scene;
}

/// Reads no more than `test`, and returns what `use(settings, json)` does. The JSON is none if there is no `test`.
template <typename Use>
auto with_test_section(SceneText text, AssetCache& assets, const Use& use) {
  text.options.warn = nullptr;  // Reading the whole scene gives them.
  SceneSources sources(assets, text.options, text.memory);
  Sections sections;
  for (const Json file : gather_files(sources.add(std::move(text.document)), text.options.edits, sources)) {
    sections.merge(file);
  }
  TestSettings test;
  if (sections.test) form::TestForm::read_into(sections.test, test);
  return use(test, sections.test);
}

form::ShotRecipe find_shot(const SceneText& text, const std::string& name, AssetCache& assets) {
  return with_test_section(text, assets, [&](const TestSettings& test, Json json) {
    if (test.shots.empty()) throw Error({text.document.file.string()}, "the scene has no shots");
    for (const Json shot : json.find("shots")) {
      if (shot.find("name").text() == name) return form::recipe_of(shot);
    }
    json.find("shots").fail("no shot is named " + quoted(name) + form::suggestion(name, test.shots, "the shots are"));
  });
}

Scene read_scene_or_shot(SceneText text, AssetCache& assets) {
  if (!text.options.shot) return read_scene(std::move(text), assets);
  const form::ShotRecipe recipe = find_shot(text, *text.options.shot, assets);
  text.options.edits.insert(text.options.edits.begin(), recipe.edits.begin(), recipe.edits.end());
  Scene scene = read_scene(std::move(text), assets);
  recipe.finish(scene);
  return scene;
}

/// A JSON string that keeps bytes which are not UTF-8, as a file's name may have.
std::string verbatim_json_string(std::string_view bytes) {
  std::string text = "\"";
  for (const char c : bytes) {
    const bool plain = c != '"' && c != '\\' && static_cast<uint8_t>(c) >= ' ';
    const std::string escaped = plain ? std::string{'"', c, '"'} : JsonValue(std::string_view(&c, 1)).text();
    text.append(escaped, 1, escaped.size() - 2);
  }
  return text + '"';
}

/// The scene is made as text so that edits apply to it as to any other.
SceneText text_of_bare_model(std::filesystem::path file, LoadOptions options) {
  const JsonValue name = to_utf8(file.stem().native());
  if (!options.asset_root) {
    std::error_code error;
    // The user chose this file, so if it is a link to another folder, that folder is its own.
    if (is_symlink(file, error) && exists(file, error) && !is_inside(file, file.parent_path())) {
      const std::filesystem::path target = resolved(file);
      if (target.extension() == file.extension()) file = target;
    }
    options.asset_root = file.has_parent_path() ? file.parent_path() : ".";
  }
  JsonObject mesh;
  const std::string extension = extension_of(file);
  if (extension == ".stl") mesh.add("up", "z");
  JsonObject keys{{"name", name}};
  // Only glTF says which faces have two sides.
  if (extension != ".gltf" && extension != ".glb") keys.add("raster", JsonObject{{"cull", "none"}});
  const std::string object =
      keys.text_with("mesh", mesh.text_with("file", verbatim_json_string(file.filename().native())));
  const JsonObject image{{"samples", 4}, {"background", "transparent"}};
  const std::string scene = JsonObject{{"image", image}}.text_with("objects", "[" + object + "]");
  return {{.file = file, .text = scene, .made_up = true}, std::move(options)};
}

/// Whether text starts as a scene could, with `{` or a comment.
bool may_be_scene(std::string_view bytes) {
  constexpr size_t kSampleBytes = 1024;
  const std::string sample = to_utf8(bytes.substr(0, kSampleBytes));
  return trimmed(sample).find_first_not_of("{/") != 0;
}

SceneText text_of_file(const std::filesystem::path& file, const AssetCache& assets, const LoadOptions& options) {
  const std::string extension = extension_of(file);
  const std::vector<std::string> models = assets.extensions();
  std::error_code ignored;
  if (std::ranges::binary_search(models, extension) && exists(file, ignored)) {
    return text_of_bare_model(file, options);
  }
  std::string text = read_file(file, Pipes::accept);
  if (extension != ".json" && !may_be_scene(text)) {
    throw Error({.file = file.string()},
                "this is neither a scene in JSON nor a model with the extension " + quoted_list(models, "or"));
  }
  return {{.file = file, .text = std::move(text)}, options};
}

}  // namespace

Scene load_scene(const std::filesystem::path& file, AssetCache& assets, const LoadOptions& options) {
  return read_scene_or_shot(text_of_file(file, assets, options), assets);
}

Scene parse_scene(std::string_view text, const std::filesystem::path& file, AssetCache& assets,
                  const LoadOptions& options) {
  return read_scene_or_shot({{.file = file, .text = std::string(text)}, options}, assets);
}

Scene SceneMemory::load(const std::filesystem::path& file, AssetCache& assets, const LoadOptions& options) {
  SceneText text = text_of_file(file, assets, options);
  text.memory = this;
  return read_scene_or_shot(std::move(text), assets);
}

Scene SceneMemory::load_parts(const std::filesystem::path& file, AssetCache& assets, const LoadOptions& options) {
  return read_scene_or_shot({{.file = file, .text = reading_.including_text()}, options, this}, assets);
}

std::vector<std::string> read_shot_names(const std::filesystem::path& file, AssetCache& assets,
                                         const LoadOptions& options) {
  return with_test_section(text_of_file(file, assets, options), assets,
                           [](const TestSettings& test, Json /*json*/) { return test.shots; });
}

}  // namespace tessera
