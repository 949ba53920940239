// Reading scenes from the text that Python keeps them as, and patching one with what was read from a part of it.
#include <mutex>
#include <unordered_map>
#include <utility>

#include "model/walk.hpp"
#include "module.hpp"
#include "scene/json_parser.hpp"
#include "scene/objects.hpp"
#include "scene/scene_memory.hpp"
#include "tessera/scene_file.hpp"

namespace tessera::python {
namespace {

/// Copies on writing, if it is being drawn. The GIL guards it.
class SceneData {
 public:
  explicit SceneData(Scene scene) : scene_(std::make_shared<Scene>(std::move(scene))) {}

  std::shared_ptr<const Scene> snapshot() const { return scene_; }

  /// In the order of the ids.
  py::list names() const {
    py::list names;
    walk_scene(*scene_, [&](const auto& item) { names.append(to_str(item.name)); });
    return names;
  }

  ArrayAsset first_mesh() const { return {.mesh = scene_->objects.at(0).mesh}; }

  /// `text` is an object with no keys but those of a pose.
  void set_pose(const std::string& name, std::string text) {
    JsonDocument document{.text = std::move(text), .made_up = true};
    parse_json(document);
    form::ObjectContext context{.scene = scene_.get()};
    Object posed;
    form::ObjectForm{&context}.read_into(document.root(), posed);
    Object& object = *items().at(name).object;
    object.position = posed.position;
    object.rotation = posed.rotation;
    object.scale = posed.scale;
    object.matrix = posed.matrix;
  }

  /// Takes the object or sprite of this name from `excerpt`. An object keeps its children.
  void take_item(const std::string& name, SceneData& excerpt) {
    const Item own = items().at(name), other = excerpt.items().at(name);
    if (own.sprite != nullptr) {
      *own.sprite = *other.sprite;
    } else {
      Object taken = *other.object;
      taken.children = std::move(own.object->children);
      *own.object = std::move(taken);
    }
  }

  /// Takes all but the objects, the sprites, the screens and their materials.
  void take_settings(const SceneData& excerpt) {
    Scene& own = writable();
    Scene taken = *excerpt.scene_;
    taken.objects = std::move(own.objects);
    taken.sprites = std::move(own.sprites);
    taken.screens = std::move(own.screens);
    taken.materials = std::move(own.materials);
    own = std::move(taken);
  }

 private:
  /// One of the two.
  struct Item {
    Object* object = nullptr;
    Sprite* sprite = nullptr;
  };
  static Item item_for(Object& object) { return {.object = &object}; }
  static Item item_for(Sprite& sprite) { return {.sprite = &sprite}; }

  Scene& writable() {
    if (scene_.use_count() > 1) {
      scene_ = std::make_shared<Scene>(*scene_);
      items_.clear();
    }
    return *scene_;
  }

  const std::unordered_map<std::string, Item>& items() {
    Scene& scene = writable();
    if (items_.empty()) walk_scene(scene, [&](auto& item) { items_.emplace(item.name, item_for(item)); });
    return items_;
  }

  std::shared_ptr<Scene> scene_;
  std::unordered_map<std::string, Item> items_;  ///< Made when it is first needed.
};

/// Reads one scene again and again. Its methods take paths and text as bytes.
class Reader {
 public:
  Reader(const std::string& asset_root, const std::string& up) {
    if (!asset_root.empty()) options_.asset_root = asset_root;
    if (!up.empty()) options_.up = up == "z" ? UpAxis::z : UpAxis::y;
  }

  /// Returns the scene, its warnings, the path and JSON of each file that it is made of, and whether it is a bare
  /// model.
  py::tuple load(const std::string& file) { return run({.keeps_files = true}, options_, &SceneMemory::load, file); }

  /// The same for `parts`, pairs of a path and JSON, which merge as included files do. `arrays` has what they name.
  py::tuple read(const std::string& file, const py::list& parts, const py::dict& arrays, const py::list& renewed,
                 bool keeps_files, const std::string& shot, const std::string& bare_model) {
    SceneMemory::Reading reading{.bare_model = bare_model, .keeps_files = keeps_files};
    for (const py::handle name : renewed) reading.renewed.insert(name.cast<std::string>());
    for (const py::handle part : parts) {
      reading.parts.push_back({part[py::int_(0)].cast<std::string>(), part[py::int_(1)].cast<std::string>()});
    }
    for (const auto& [name, asset] : arrays) reading.arrays.emplace(name.cast<std::string>(), asset.cast<ArrayAsset>());
    LoadOptions chosen = options_;
    if (!shot.empty()) chosen.shot = shot;
    return run(std::move(reading), std::move(chosen), &SceneMemory::load_parts, file);
  }

 private:
  py::tuple run(SceneMemory::Reading reading, LoadOptions options, decltype(&SceneMemory::load) read_scene,
                const std::string& file) {
    AssetCache& assets = asset_cache();
    std::vector<Diagnostic> warnings;
    options.warn = [&](const Diagnostic& warning) { warnings.push_back(warning); };
    Scene scene;
    std::vector<SceneMemory::File> files;
    without_gil([&] {
      const std::lock_guard lock(mutex_);
      memory_.begin(std::move(reading));
      scene = (memory_.*read_scene)(file, assets, options);
      files = memory_.finish();
    });
    py::list said, made_of;
    for (const Diagnostic& warning : warnings) {
      said.append(py::make_tuple(to_str(describe(warning, "warning")), to_str(warning.message)));
    }
    for (const auto& part : files) made_of.append(py::make_tuple(py::bytes(part.path.native()), to_str(part.text)));
    return py::make_tuple(SceneData(std::move(scene)), said, made_of, !files.empty() && files[0].made_up);
  }

  LoadOptions options_;
  std::mutex mutex_;
  SceneMemory memory_;
};

}  // namespace

std::shared_ptr<const Scene> snapshot_of(py::handle scene_data) {
  return scene_data.cast<const SceneData&>().snapshot();
}

void bind_scenes(py::module_& module) {
  py::class_<SceneData>(module, "SceneData")
      .def("names", &SceneData::names)
      .def("first_mesh", &SceneData::first_mesh)
      .def("set_pose", &SceneData::set_pose)
      .def("take_item", &SceneData::take_item)
      .def("take_settings", &SceneData::take_settings);
  py::class_<Reader>(module, "Reader")
      .def(py::init<const std::string&, const std::string&>())
      .def("load", &Reader::load)
      .def("read", &Reader::read);
}

}  // namespace tessera::python
