#include "cli/scene_flags.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/json_value.hpp"
#include "base/text.hpp"
#include "cli/values.hpp"
#include "frame/orbit.hpp"
#include "golden/expected_picks.hpp"
#include "model/model_contents.hpp"
#include "model/ranges.hpp"

namespace tessera::cli {
namespace {

SceneEdit parse_edit(const std::string& text) {
  const size_t equals = text.find('=');
  if (equals == std::string::npos || !text.starts_with('/')) {
    throw Error("expected a JSON pointer, \"=\" and a value, such as /camera/fov=30");
  }
  return {text.substr(0, equals), text.substr(equals + 1)};
}

// A clip may have a name such as "1.5" or "true", which --set would not take for a string.
std::string clip_as_json(const std::string& text) {
  const bool is_index = !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
  return is_index || text == "null" || text.starts_with('{') ? text : JsonValue(text).text();
}

glm::dvec2 parse_range(const std::string& text) {
  const size_t comma = text.find(',');
  if (comma == std::string::npos) throw Error("expected LOW,HIGH, such as 0,100");
  return {parse_real(text.substr(0, comma), -kMaxMagnitude, kMaxMagnitude),
          parse_real(text.substr(comma + 1), -kMaxMagnitude, kMaxMagnitude)};
}

Flags::Reader read_term_into(std::vector<std::string>& terms) {
  return [&terms](const std::string& term) {
    match_terms({term});  // Refuses a bad one before anything is loaded.
    terms.push_back(term);
  };
}

Camera named_camera(const Scene& scene, const std::string& name, const std::string& input) {
  const auto camera = scene.cameras.find(name);
  if (camera != scene.cameras.end()) return camera->second;
  std::vector<std::string> names = camera_names(scene);
  for (std::string& own : contents_of_models(scene).cameras) {
    if (own == name) return {.model_camera = name};
    names.push_back(std::move(own));
  }
  std::string remedy = did_you_mean(name, names);
  if (remedy.empty()) remedy = names.empty() ? "; the scene has no \"cameras\"" : "; it has " + quoted_list(names);
  throw Error({.file = input_label(input)}, "--camera: no camera is called " + quoted(name) + remedy);
}

void use_model_lights(Scene& scene, const std::string& input, const WarningHandler& warn) {
  if (contents_of_models(scene).lights.empty()) {
    return warn({{.file = input_label(input)}, "--model-lights: no model has lights, so the usual ones are used"});
  }
  if (!scene.lights) scene.lights.emplace();
  if (std::ranges::count(*scene.lights, LightType::model, &Light::type) == 0)
    scene.lights->push_back({.type = LightType::model});
}

// Release 1.0 drew both sides of a bare glTF's faces.
bool shows_only_back_faces(const std::string& input, const Scene& scene, Renderer& renderer, const Predicate& filter) {
  const bool is_gltf = extension_of(input) == ".gltf" || extension_of(input) == ".glb";
  if (!is_gltf || scene.objects.empty() || scene.objects[0].raster.cull) return false;
  Scene two_sided = scene;
  two_sided.objects[0].raster.cull = Cull::none;
  Image picture;
  return renderer.render_into(picture, two_sided, filter).drew_something;
}

}  // namespace

void SceneFlags::declare(Flags& flags) {
  flags.section("The scene");
  declare_overrides(flags);
  declare_scalars(flags);
  declare_choices(flags);
  flags.section("The look");
  look_.declare(flags, options_);
}

void SceneFlags::declare_overrides(Flags& flags) {
  flags.option("--size", "WxH", "The picture's size in pixels",
               [this](const std::string& value) { size_ = parse_size(value); });
  flags.option("--camera", "NAME", "Look through this one of the scene's \"cameras\", or of a model's", camera_);
  flags.option("--shot", "NAME", "Take this one of the scene's \"test\" shots in its place", options_.shot);
  flags.option("--view", "AZ,EL", "Look from this azimuth and elevation, in degrees",
               [this](const std::string& value) { view_ = parse_view(value); });
  flags.option("--time", "T", "The moment to show, in seconds; without one, nothing is animated",
               [this](const std::string& value) { time_ = parse_real(value, -kMaxMagnitude, kMaxMagnitude); });
  flags.option("--clip", "CLIP", "Which of a bare model's animations plays: a name, an index or null",
               [this](const std::string& value) { clip_ = clip_as_json(value); });
  flags.option("--up", "y|z", "The axis that points up in the model files", [this](const std::string& value) {
    const std::string axis = lower_case(value);
    if (axis != "y" && axis != "z") throw Error("expected y or z");
    options_.up = axis == "y" ? UpAxis::y : UpAxis::z;
  });
  flags.option("--variant", "NAME", "Use this material variant in each glTF that has it",
               [this](const std::string& value) { options_.variant = value; });
  flags.toggle("--model-lights", "Use the lights in the models' files, in place of the default ones", model_lights_);
  flags.repeatable("--set", "POINTER=JSON", "Change or add a value of the scene; what isn't JSON is a string",
                   [this](const std::string& value) { options_.edits.push_back(parse_edit(value)); });
}

void SceneFlags::declare_scalars(Flags& flags) {
  const auto edit = [this](const std::string& key, const std::string& json) {
    options_.edits.push_back({"/objects/0/mesh/scalars/" + key, json});
    shows_scalars_ = true;
  };
  flags.option("--scalars", "NAME", "Colour a model by a property of its PLY file, or by x, y or z",
               [edit](const std::string& name) { edit("name", JsonValue(name).text()); });
  flags.option("--color-map", "NAME", "For --scalars: viridis, inferno, turbo, coolwarm or gray",
               [edit](const std::string& name) { edit("color_map", name); });
  flags.option("--range", "LOW,HIGH", "For --scalars: the values at the colour map's ends",
               [edit](const std::string& ends) { edit("range", JsonValue(parse_range(ends)).text()); });
}

void SceneFlags::declare_choices(Flags& flags) {
  flags.repeatable("--only", "TERM", "Draw only name:GLOB, tag:TAG, queue:NAME or kind:2d|3d|terrain|sky",
                   read_term_into(only_));
  flags.repeatable("--exclude", "TERM", "Leave out what matches", read_term_into(exclude_));
  flags.option("--asset-root", "DIR", "Read no file outside this folder", [this](const std::string& value) {
    std::error_code ignored;
    if (!std::filesystem::is_directory(value, ignored)) throw Error("there is no such folder");
    options_.asset_root = value;
  });
}

Scene SceneFlags::load(const std::string& input, Context& context) const {
  context.subject = input_label(input);
  return load(input, context, [&context](const Diagnostic& warning) { context.warn(warning); });
}

Scene SceneFlags::load(const std::string& input, Context& context, const WarningHandler& warn,
                       const std::string& shot) const {
  if (shows_scalars_ && (input == "-" || lower_case(input).ends_with(".json"))) {
    throw Error({.file = input_label(input)}, R"(--scalars is for a model file; in a scene, give the mesh "scalars")");
  }
  LoadOptions options = options_;
  if (!shot.empty()) options.shot = shot;
  options.warn = warn;
  options.advisories_may_fail = true;
  context.input_files().add(input);
  if (clip_) {
    if (std::ranges::count(context.assets().extensions(), extension_of(input)) == 0) {
      throw Error({.file = input_label(input)},
                  "--clip is for a bare model; in a scene, use --set /objects/NAME/clip=CLIP");
    }
    options.edits.insert(options.edits.begin(), {"/objects/0/clip", *clip_});
  }
  Scene scene = input == "-" ? parse_scene(read_standard_input(), input_label(input), context.assets(), options)
                             : load_scene(input, context.assets(), options);
  override_scene(scene, input);
  if (clip_ && *clip_ != "null" && !scene.time && !gets_times_) {
    warn(advisory({.file = input_label(input)}, "--clip plays nothing without a time; add --time or --frames"));
  }
  if (model_lights_) use_model_lights(scene, input, warn);
  look_.apply(scene, context.assets(), options);
  return scene;
}

void SceneFlags::override_scene(Scene& scene, const std::string& input) const {
  if (camera_) scene.camera = named_camera(scene, *camera_, input);
  if (size_) {
    if (scene.test.scale_picks) scale_picks(scene, *size_);
    scene.image.width = size_->x;
    scene.image.height = size_->y;
  }
  if (time_) scene.time = time_;
  if (view_) scene.camera = viewed_from(scene.camera, *view_, scene.time.value_or(0));
}

Predicate SceneFlags::filter() const {
  return only_.empty() && exclude_.empty() ? Predicate() : match_terms(only_, exclude_);
}

std::vector<std::string> camera_names(const Scene& scene) {
  std::vector<std::string> names;
  names.reserve(scene.cameras.size());
  for (const auto& entry : scene.cameras) names.push_back(entry.first);
  return names;
}

std::string input_label(const std::string& input) { return input == "-" ? "<stdin>" : input; }

Diagnostic nothing_drawn(const std::string& input, const Scene& scene, Renderer& renderer, const Predicate& filter) {
  if (shows_only_back_faces(input, scene, renderer, filter)) {
    return advisory({.file = input},
                    "nothing was drawn: the model's faces turn away from the camera, and are not \"doubleSided\"; "
                    "choose another --view, or add --set /objects/0/raster/cull=none");
  }
  return {{.file = input_label(input)},
          "nothing was drawn; check the camera, the culling, the opacity and any --only or --exclude (\"tessera info\" "
          "shows the bounds and the camera)"};
}

}  // namespace tessera::cli
