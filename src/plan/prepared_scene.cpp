#include "plan/prepared_scene.hpp"

#include <utility>

#include "animate/posed_scene.hpp"
#include "base/text.hpp"
#include "model/rules.hpp"
#include "plan/framing.hpp"
#include "plan/model_fixtures.hpp"
#include "plan/parents.hpp"

namespace tessera {
namespace {

const Scene& checked(const Scene& scene) {
  const auto refuse = [&](std::string pointer, const char* problem) {
    throw Error({.pointer = std::move(pointer)},
                (scene.time ? "at time " + number_text(*scene.time) + ", " : "") + problem);
  };
  if (const char* problem = problem_with(scene.image)) refuse("/image", problem);
  if (const char* problem = problem_with(scene.camera)) refuse("/camera", problem);
  for (size_t i = 0; i < scene.screens.size(); ++i) {
    const std::optional<Camera>& camera = scene.screens[i].camera;
    if (const char* problem = camera ? problem_with(*camera) : nullptr)
      refuse("/screens/" + std::to_string(i) + "/camera", problem);
    const std::optional<Rect>& viewport = scene.screens[i].viewport;
    if (const char* problem = viewport ? problem_with_viewport(*viewport) : nullptr)
      refuse("/screens/" + std::to_string(i) + "/viewport", problem);
    if (!is_usable(scene.screens[i].background.value_or(Color(0))))
      refuse("/screens/" + std::to_string(i) + "/background", "it must be finite");
  }
  for (size_t i = 0; scene.lights && i < scene.lights->size(); ++i) {
    if (const char* problem = problem_with((*scene.lights)[i])) refuse("/lights/" + std::to_string(i), problem);
  }
  if (const char* problem = scene.skybox ? problem_with(*scene.skybox) : nullptr) refuse("/skybox", problem);
  if (const char* problem = scene.ground ? problem_with(*scene.ground) : nullptr) refuse("/ground", problem);
  return scene;
}

std::string camera_pointer(size_t screen) {
  return screen == 0 ? "/camera" : "/screens/" + std::to_string(screen - 1) + "/camera";
}

template <typename T>
Buffer<T> with_room(Buffer<T> buffer, size_t size) {
  return buffer.size() >= size ? std::move(buffer) : Buffer<T>(size + size / 8);
}

}  // namespace

PreparedScene::PreparedScene(const Scene& scene, const Predicate& filter, ThreadPool& threads, const Kernels& kernels,
                             Storage storage)
    : posed_(moves(scene) || has_light_with_parent(scene) ? posed_scene(scene) : nullptr),
      posed_meshes_(posed_ && scene.time ? play_clips(*posed_, std::move(storage.meshes), kernels, threads)
                                         : PosedMeshes()),
      tree_(checked(posed_ ? *posed_ : scene), std::move(storage.entries)),
      queues_(scene),
      sectors_(tree_),
      poses_(with_room(std::move(storage.poses), tree_.id_end())),
      parts_(with_room(std::move(storage.parts), tree_.part_count())),
      flags_(with_room(std::move(storage.flags), tree_.part_count())) {
  place_parts(threads);
  if (has_shaders_) shaded_.prepare(tree_, {parts_.data(), tree_.part_count()}, scene.time.value_or(0), threads);
  if (filter) {
    const std::vector<bool> accepted = accepted_by(filter);
    for (size_t index = 0; index < accepted.size(); ++index) {
      if (!accepted[index]) flags_[index].groups = 0;
    }
  }
  settle_portals();
  if (scene.image.splats) find_clouds(threads);
  settle_cameras(threads);
  if (lays_out_sprites_) settle_sprites(threads);
  settle_lights();
  settle_sky(filter);
}

PreparedScene::Storage PreparedScene::recycle() && {
  posed_.reset();
  return {std::move(tree_).recycle(), std::move(poses_), std::move(parts_), std::move(flags_),
          recycled(std::move(posed_meshes_))};
}

void PreparedScene::settle_portals() {
  for (const uint32_t id : tree_.portals()) {
    if (!poses_[id].visible) continue;
    const Object& object = *tree_[id].object;
    const Portal& portal = *object.portal;
    if (!sectors_.find(portal.sector)) throw tree_.error_in(id, sectors_.complaint(portal.sector));
    if (!is_usable(portal.warp.position) || !is_usable(portal.warp.rotation))
      throw tree_.error_in(id, "its warp must be finite");
    if (portal_shapes_.contains(object.mesh.get())) continue;
    const std::optional<FlatMesh> shape = flat_mesh(*object.mesh);
    if (!shape) throw tree_.error_in(id, kNotFlat);
    portal_shapes_.emplace(object.mesh.get(), *shape);
  }
}

void PreparedScene::find_clouds(ThreadPool& threads) {
  std::vector<std::pair<const PreparedPart*, std::optional<PointCloud>*>> found;
  for (uint32_t index = 0; index < tree_.part_count(); ++index) {
    const PreparedPart& drawn = parts_[index];
    if (!flags_[index].is_in(kEveryDraw) || drawn.part->topology != Topology::points) continue;
    const auto [entry, is_new] = clouds_.try_emplace(drawn.part);
    if (is_new) found.emplace_back(&drawn, &entry->second);
  }
  threads.for_each(found.size(),
                   [&](size_t i, int) { found[i].second->emplace(*found[i].first->mesh, *found[i].first->part); });
}

const PointCloud* PreparedScene::cloud(const MeshPart& part) const {
  const auto found = clouds_.find(&part);
  return found == clouds_.end() ? nullptr : &*found->second;
}

void PreparedScene::settle_cameras(ThreadPool& threads) {
  for (const TreeScreen& screen : tree_.screens()) {
    const Camera& own = *screen.camera;
    if (!cameras_.empty() && &own == &scene().camera) {
      cameras_.push_back(camera());
      continue;
    }
    cameras_.push_back(settled_camera(cameras_.size(), threads));
  }
}

Camera PreparedScene::settled_camera(size_t screen, ThreadPool& threads) const {
  Camera placed = unframed_camera(screen);
  if (!frames_itself(placed)) return placed;
  const Camera& own = *tree_.screens()[screen].camera;
  std::vector<uint32_t> parts = framed_parts(*this, own, own.frame);
  if (parts.empty() && !framed_parts(*this, own, {}).empty())
    throw Error({.pointer = camera_pointer(screen) + "/frame"}, "no object that the camera draws matches these terms");
  return framed(placed, framing_size(screen), reach_without_strays(*this, std::move(parts), threads));
}

glm::ivec2 PreparedScene::framing_size(size_t screen) const {
  const std::vector<TreeScreen>& screens = tree_.screens();
  const auto size_of = [this](size_t index) { return glm::ivec2(viewport(index).width, viewport(index).height); };
  if (screens[screen].camera != &scene().camera) return size_of(screen);
  std::optional<glm::ivec2> narrowest;
  for (size_t i = 0; i < screens.size(); ++i) {
    const bool has_objects = screens[i].shows_scene || screens[i].object_parts.size() > 0;
    if (screens[i].camera != &scene().camera || !screens[i].shown || !has_objects) continue;
    if (!narrowest || is_narrower(size_of(i), *narrowest)) narrowest = size_of(i);
  }
  return narrowest.value_or(picture_size());
}

Camera PreparedScene::unframed_camera(size_t screen) const {
  const Camera& own = *tree_.screens()[screen].camera;
  if (own.parent.empty() && own.model_camera.empty()) return own;
  const std::string pointer = camera_pointer(screen);
  return own.model_camera.empty() ? Parents(tree_, poses_).in_world(own, pointer)
                                  : ModelFixtures(tree_, poses_).in_world(own, pointer);
}

void PreparedScene::settle_lights() {
  if (!has_light_with_parent(scene())) return;
  const glm::dvec3 eye = view_of(camera(), picture_size()).eye;
  Parents parents(tree_, poses_);
  std::optional<ModelFixtures> models;
  std::vector<Light>& lights = *posed_->lights;
  const std::vector<Light> asked = std::exchange(lights, {});
  for (size_t i = 0; i < asked.size(); ++i) {
    const std::string pointer = "/lights/" + std::to_string(i);
    if (asked[i].type != LightType::model) {
      lights.push_back(parents.in_world(asked[i], eye, pointer));
      continue;
    }
    if (!models) models.emplace(tree_, poses_);
    models->add_lights(asked[i], eye, pointer, lights);
  }
}

void PreparedScene::settle_sky(const Predicate& filter) {
  const Candidate sky{.queue = "sky", .kind = Kind::sky};
  if (!sectors_.has_sky() || (filter && !filter(sky))) return;
  sky_queue_ = queues_.find(sky.queue);
  if (!sky_queue_) throw Error({.pointer = "/skybox"}, queues_.complaint(sky.queue));
}

std::string_view PreparedScene::queue_name(uint32_t index) const {
  return flags_[index].is_in(kSpatialDraws) ? std::string_view(queues_.name(flags_[index].queue)) : std::string_view();
}

IndexRange PreparedScene::parts_of(uint32_t id) const {
  return {tree_[id].first_part, id + 1 < tree_.id_end() ? tree_[id + 1].first_part : tree_.part_count()};
}

}  // namespace tessera
