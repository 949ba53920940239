#include "golden/recorder.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <set>

#include "animate/posed_scene.hpp"
#include "base/checksum.hpp"
#include "frame/renderer_state.hpp"
#include "model/rules.hpp"
#include "model/words.hpp"
#include "plan/parents.hpp"
#include "scene/cameras.hpp"
#include "scene/description.hpp"
#include "scene/lights.hpp"
#include "scene/look_keys.hpp"
#include "scene/material_keys.hpp"
#include "scene/objects.hpp"
#include "scene/settings.hpp"

namespace tessera {
namespace {

/// An object's keys that place it. A change in any other is a change in the object itself.
constexpr auto kPoseKeys =
    std::to_array<std::string_view>({"position", "rotation", "scale", "matrix", "on", "follow_camera", "rect"});

/// Keys that never show in a picture, or whose outcome is recorded in their place.
constexpr auto kUnrecordedKeys =
    std::to_array<std::string_view>({"name", "extras", "class_id", "pickable", "animate", "children", "objects",
                                     "sprites", "material", "parts", "override"});

/// Gives each distinct value a place in a list.
template <typename T>
class Interned {
 public:
  explicit Interned(std::vector<T>& list) : list_(list) {}

  uint32_t place_of(const T& value) {
    const auto [entry, is_new] = places_.try_emplace(value, static_cast<uint32_t>(list_.size()));
    if (is_new) list_.push_back(value);
    return entry->second;
  }

 private:
  std::vector<T>& list_;
  std::map<T, uint32_t> places_;
};

class Recorder {
 public:
  /// `scene` is the plan's at its time, but with its lights in their parents' spaces.
  Recorder(const PicturePlan& plan, const Scene& scene, SceneRecord& record)
      : prepared_(plan.prepared()), list_(plan.list()), scene_(scene), record_(record) {
    for (const auto& [name, material] : scene_.materials) material_names_.try_emplace(material.get(), name);
  }

  void run() {
    add_settings();
    add_objects();
    add_draws();
    add_texture_cameras();
    add_mounts();
  }

 private:
  void add_setting(std::string kind, std::string name = "") {
    record_.settings.push_back({std::move(kind), std::move(name), descriptions_.place_of(describer_.take())});
  }

  // In the order in which a failure names them.
  void add_settings() {
    describer_.add("", form::Number{}, scene_.time, {});
    add_setting("time");
    add_camera(scene_.camera, "");
    for (size_t i = 0; i < scene_.screens.size(); ++i) {
      const Screen& screen = scene_.screens[i];
      const std::string name = screen.name.empty() ? "/screens/" + std::to_string(i) : screen.name;
      form::ScreenForm::describe(screen, describer_);
      add_setting("screen", screen.name);
      if (screen.camera) add_camera(*screen.camera, name);
    }
    form::ImageForm::describe(scene_.image, describer_);
    add_setting("image");
    if (scene_.ground) {
      describer_.add_keys(form::GroundKeys{}, *scene_.ground);
      add_setting("ground");
    }
    const bool has_sky = scene_.skybox && (prepared_.sky_queue() || scene_.skybox->lighting);
    add_surroundings(has_sky ? scene_.skybox : std::nullopt, scene_.fog, "");
    for (const auto& [name, sector] : scene_.sectors) add_surroundings(sector.skybox, sector.fog, name);
    add_lights();
    add_queues();
  }

  void add_camera(const Camera& camera, std::string name, std::string kind = "camera") {
    form::CameraForm::describe(camera, describer_);
    add_setting(std::move(kind), std::move(name));
    mounts_.insert(camera.parent);
  }

  void add_texture_cameras() {
    for (const auto& [name, camera] : scene_.cameras) {
      if (describer_.texture_cameras().contains(name)) add_camera(camera, name, "texture camera");
    }
  }

  // Their keys are read into definitions. A structured binding stops compiling when its struct gains a member.
  void add_surroundings(const std::optional<Skybox>& sky, const std::optional<Fog>& fog, const std::string& sector) {
    if (sky) {
      const auto& [image, lighting, lights_phong, visible, rotation, intensity, follow_camera] = *sky;
      describer_.add("image", form::Text{}, image, {});
      describer_.add("lighting", form::Text{}, lighting && lights_phong ? std::string("all") : "", {});
      describer_.add("lighting", form::Flag{}, lighting && !lights_phong, false);
      describer_.add("visible", form::Flag{}, visible, true);
      describer_.add("rotation", form::Number{}, rotation, {});
      describer_.add("intensity", form::Number{}, intensity, Skybox().intensity);
      describer_.add("follow_camera", form::Flag{}, follow_camera, false);
      add_setting("sky", sector);
    }
    if (fog) {
      const auto& [color, start, end, density] = *fog;
      describer_.add("color", form::Colour{}, color, Fog().color);
      describer_.add("start", form::Number{}, start, Fog().start);
      describer_.add("end", form::Number{}, end, Fog().end);
      describer_.add("density", form::Number{}, density, {});
      add_setting("fog", sector);
    }
  }

  void add_lights() {
    if (!scene_.lights) return add_setting("default lighting");
    for (const Light& light : *scene_.lights) {
      form::LightForm::describe(light, describer_);
      add_setting("light", light.name);
      mounts_.insert(light.parent);
      has_shadows_ = has_shadows_ || light.shadows;
    }
  }

  void add_queues() {
    const std::map<std::string, Queue> usual_queues = default_queues();
    for (const auto& [name, queue] : scene_.queues) {
      const auto known = usual_queues.find(name);
      const Queue usual = known != usual_queues.end() ? known->second : Queue();
      const auto& [priority, sort] = queue;
      describer_.add("priority", form::Number{}, priority, usual.priority);
      describer_.add("sort", form::Choice<Sort>{kSortWords}, sort, usual.sort);
      add_setting("queue", name);
    }
  }

  void add_objects() {
    const SceneTree& tree = prepared_.tree();
    Names names(tree);
    number_of_id_.resize(tree.id_end());
    std::map<std::string, uint32_t> number_of_name;
    for (uint32_t id = 1; id < tree.id_end(); ++id) {
      if (!prepared_.pose(id).visible) continue;
      const Entry& entry = tree[id];
      if (entry.sprite != nullptr) {
        form::SpriteForm::describe(*entry.sprite, describer_);
      } else {
        form::ObjectForm::describe(*entry.object, describer_);
      }
      Description facts = describer_.take();
      Checksum pose;
      std::erase_if(facts, [&](const Fact& fact) {
        const bool places = std::ranges::count(kPoseKeys, fact.key) > 0;
        if (places) pose.add(fact.key, fact.value);
        return places;
      });
      const bool is_label = entry.sprite != nullptr && !entry.sprite->attach.empty();
      record_.objects.push_back(
          {.name = names.of(id),
           .parent = is_label ? number_of_name[entry.sprite->attach] : number_of_id_[entry.parent],
           .traits = (entry.sprite != nullptr ? kSprite : 0U) | (is_label ? kLabel : 0U) | monitor_trait(facts),
           .pose = pose.value(),
           .description = descriptions_.place_of(facts)});
      number_of_id_[id] = static_cast<uint32_t>(record_.objects.size());
      if (entry.object != nullptr) number_of_name[names.of(id)] = number_of_id_[id];
    }
  }

  static uint32_t monitor_trait(const Description& facts) {
    const auto names_camera = [](const Fact& fact) { return fact.key.ends_with(kTextureCameraKey); };
    return std::ranges::any_of(facts, names_camera) ? kMonitor : 0U;
  }

  void add_mounts() {
    for (SceneRecord::Object& object : record_.objects) object.traits |= mounts_.contains(object.name) ? kMount : 0U;
  }

  // By part and not by draw, since the draws and their order change with the camera.
  void add_draws() {
    const std::vector<TreeScreen>& screens = prepared_.tree().screens();
    for (uint32_t screen = 0; screen < screens.size(); ++screen) {
      const TreeScreen& own = screens[screen];
      if (!own.shown) continue;
      const glm::dvec3 eye = prepared_.view(screen).eye;
      for (uint32_t index = own.object_parts.begin; index < own.sprite_parts.end; ++index) {
        if (!prepared_.flags(index).is_in(kEveryDraw)) continue;
        add_part(prepared_.part(index), screen, index < own.object_parts.end ? eye : glm::dvec3(0));
      }
    }
    for (const uint32_t index : list_.parts) recorded_of(prepared_.part(index)).traits |= kInIdChunk;
  }

  SceneRecord::Object& recorded_of(const PreparedPart& part) { return record_.objects[number_of_id_[part.id] - 1]; }

  void add_part(const PreparedPart& part, uint32_t screen, const glm::dvec3& eye) {
    SceneRecord::Object& recorded = recorded_of(part);
    const bool is_see_through = part.blend != Blend::none || part.material->transmission > 0;
    recorded.traits |= kDrawn | (is_see_through ? kSeeThrough : 0U);
    recorded.screen = screen;
    const Affine placed = around_eye(eye, prepared_.pose(part.id, eye), *part.mesh);
    for (int corner = 0; corner < 8; ++corner) {
      const glm::dvec3 point = transform_point(placed, glm::dvec3(part.part->bounds.corner(corner)));
      recorded.bounds.add(glm::vec3(glm::clamp(point, -kMaxMagnitude, kMaxMagnitude)));
    }
    const Object* object = prepared_.tree()[part.id].object;
    if (object == nullptr) return;
    if (part.material->type != MaterialType::unlit) recorded.traits |= kLit;
    if (object->casts_shadow && has_shadows_) recorded.traits |= kCastsShadow;
    const uint32_t description = description_of(*part.material);
    recorded.traits |= monitor_trait(record_.descriptions[description]);
    recorded.materials.push_back(materials_.place_of({"material", material_name(*object, *part.part), description}));
  }

  // Its name in the scene's `materials`, or in its model.
  std::string material_name(const Object& object, const MeshPart& part) const {
    const auto for_part = object.parts.find(part.name);
    const Material* chosen = for_part != object.parts.end() ? for_part->second.get() : object.material.get();
    if (chosen == nullptr) return part.material ? part.name : "";
    const auto named = material_names_.find(chosen);
    return named != material_names_.end() ? std::string(named->second) : "";
  }

  uint32_t description_of(const Material& material) {
    const auto [entry, is_new] = material_descriptions_.try_emplace(&material);
    if (is_new) {
      describer_.add_keys(form::MaterialKeys{}, material);
      entry->second = descriptions_.place_of(describer_.take());
    }
    return entry->second;
  }

  const PreparedScene& prepared_;
  const DrawList& list_;
  const Scene& scene_;
  SceneRecord& record_;
  form::Describer describer_{kUnrecordedKeys};
  Interned<Description> descriptions_{record_.descriptions};
  Interned<SceneRecord::Item> materials_{record_.materials};
  std::map<const Material*, std::string_view> material_names_;
  std::map<const Material*, uint32_t> material_descriptions_;
  std::vector<uint32_t> number_of_id_;  ///< Counts the record's objects from 1.
  std::set<std::string_view> mounts_;   ///< The parents of cameras and lights.
  bool has_shadows_ = false;
};

}  // namespace

SceneRecord record_scene(Renderer& renderer, const Scene& scene, const Predicate& filter) {
  const PicturePlan plan(renderer.state(), scene, filter);
  SceneRecord record;
  const std::unique_ptr<Scene> posed = has_light_with_parent(scene) ? posed_scene(scene) : nullptr;
  Recorder(plan, posed ? *posed : plan.prepared().scene(), record).run();
  return record;
}

Scene at_time_of(const SceneRecord& record, Scene scene) {
  scene.time.reset();
  const auto time = std::ranges::find(record.settings, "time", &SceneRecord::Item::kind);
  if (time == record.settings.end()) return scene;
  for (const Fact& fact : record.descriptions[time->description]) {
    double seconds = 0;
    std::from_chars(fact.value.data(), fact.value.data() + fact.value.size(), seconds);
    if (rule::kAnyNumber.contains(seconds)) scene.time = seconds;
  }
  return scene;
}

}  // namespace tessera
