// Everything about a scene's draws that no view changes. It is made once and never altered, so any number of views can
// be planned from it, in any order and on any threads.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "animate/clip_player.hpp"
#include "assets/flat_mesh.hpp"
#include "assets/mesh.hpp"
#include "base/memory.hpp"
#include "base/thread_pool.hpp"
#include "model/material_set.hpp"
#include "plan/point_cloud.hpp"
#include "plan/poses.hpp"
#include "plan/queue_table.hpp"
#include "plan/scene_tree.hpp"
#include "plan/sectors.hpp"
#include "plan/shaded_parts.hpp"
#include "plan/view.hpp"
#include "render/pass.hpp"

namespace tessera {

/// Objects or parts to a task: enough to outweigh handing it out.
inline constexpr size_t kPlanGrain = 256;

/// The groups that a picture's draws are in, besides kEveryDraw.
inline constexpr DrawMask kPickableDraws = 2;
inline constexpr DrawMask kSpatialDraws = 4;     ///< All but sprites and portals' materials.
inline constexpr DrawMask kIdentifiedDraws = 8;  ///< All but portals' materials.

/// A portal's mesh is drawn as a window, and then as a pane with its material, which only adds colour.
enum class PortalPart : uint8_t { none, window, pane };

/// One part of one object, or a sprite, with every default settled. Of a hidden one only `id` is set.
struct PreparedPart {
  const Mesh* mesh = nullptr;
  const MeshPart* part = nullptr;
  const Material* material = nullptr;
  uint32_t id = 0;
  float alpha_cutoff = 0;
  RasterState raster;  ///< `cull` is never absent.
  DepthMode depth = DepthMode::use;
  Blend blend = Blend::none;
  PortalPart portal = PortalPart::none;
  uint32_t sort_group = 0;  ///< As a Draw has it.
};

/// What choosing and ordering read, kept apart so that their serial scans touch little memory.
struct PartFlags {
  QueueRank queue = 0;  ///< Means nothing for a sprite.
  DrawMask groups = 0;  ///< None if it is hidden, or the picture's predicate rejects it.

  bool is_in(DrawMask group) const { return (groups & group) != 0; }
};

class PreparedScene {
 public:
  /// Memory that one prepared scene leaves to the next. Nothing in it is read.
  struct Storage {
    std::vector<Entry> entries;
    Buffer<Pose> poses;
    Buffer<PreparedPart> parts;
    Buffer<PartFlags> flags;
    PosedMeshes meshes;
  };

  /// Checks the scene, places its objects and settles its cameras. The scene must outlast all use. Throws Error.
  PreparedScene(const Scene& scene, const Predicate& filter, ThreadPool& threads, const Kernels& kernels,
                Storage storage);
  PreparedScene(const Scene& scene, const Predicate& filter, ThreadPool& threads)
      : PreparedScene(scene, filter, threads, kernels_for(""), Storage{}) {}
  Storage recycle() &&;

  /// As it is at its time, with its lights in the world. Where that takes a copy, this is the copy.
  const Scene& scene() const { return tree_.scene(); }
  const SceneTree& tree() const { return tree_; }
  const QueueTable& queues() const { return queues_; }
  glm::ivec2 picture_size() const { return {scene().image.width, scene().image.height}; }
  Rect whole_picture() const { return {0, 0, scene().image.width, scene().image.height}; }
  /// It has a position or extrinsics, in the world. That of screen 0 is the scene's.
  const Camera& camera(size_t screen = 0) const { return cameras_[screen]; }
  /// What a screen's camera fills. It may reach out of the picture.
  Rect viewport(size_t screen = 0) const { return tree_.screens()[screen].viewport.value_or(whole_picture()); }
  /// What a screen's camera frames its subject for. One that several screens share takes their narrowest viewport.
  glm::ivec2 framing_size(size_t screen = 0) const;
  View view(size_t screen = 0) const { return view_in(camera(screen), viewport(screen)); }
  const SectorTable& sectors() const { return sectors_; }
  /// The one that a screen's camera stands in.
  SectorIndex sector(size_t screen = 0) const { return *sectors_.find(tree_.screens()[screen].camera->sector); }
  /// Of a visible portal's mesh.
  const FlatMesh& portal_shape(uint32_t id) const { return portal_shapes_.at(tree_[id].object->mesh.get()); }
  bool has_camera_textures() const { return has_camera_textures_; }
  /// A screen's camera in the world, before it frames anything.
  Camera unframed_camera(size_t screen = 0) const;
  /// Absent if no sky is drawn.
  std::optional<QueueRank> sky_queue() const { return sky_queue_; }
  bool shows_sky(SectorIndex sector) const { return sky_queue_ && sectors_.shows_sky(sector); }

  const Pose& pose(uint32_t id) const { return poses_[id]; }
  /// The same, with its billboards turned toward a camera at `eye`.
  Pose pose(uint32_t id, const glm::dvec3& eye) const {
    return poses_[id].billboard == 0 ? poses_[id] : turned(id, eye);
  }
  const PreparedPart& part(uint32_t index) const { return parts_[index]; }
  PartFlags flags(uint32_t index) const { return flags_[index]; }
  /// Empty for a sprite.
  std::string_view queue_name(uint32_t index) const;
  IndexRange parts_of(uint32_t id) const;
  bool has_shaders() const { return has_shaders_; }
  bool has_vertex_shaders() const { return shaded_.has_moved_meshes(); }
  /// Null unless the part is one of points, and the picture has `splats`.
  const PointCloud* cloud(const MeshPart& part) const;

  /// By part, whether it is drawn and `predicate` accepts it.
  std::vector<bool> accepted_by(const Predicate& predicate) const;

 private:
  class Worker;

  Pose turned(uint32_t id, const glm::dvec3& eye) const;
  void place_parts(ThreadPool& threads);
  void settle_portals();
  void find_clouds(ThreadPool& threads);
  void settle_cameras(ThreadPool& threads);
  Camera settled_camera(size_t screen, ThreadPool& threads) const;
  void settle_sprites(ThreadPool& threads);
  void settle_lights();
  void settle_sky(const Predicate& filter);

  std::unique_ptr<Scene> posed_;  ///< Null if the scene can be drawn as it is.
  PosedMeshes posed_meshes_;
  SceneTree tree_;
  QueueTable queues_;
  SectorTable sectors_;
  Buffer<Pose> poses_;
  Buffer<PreparedPart> parts_;
  Buffer<PartFlags> flags_;
  MaterialSet made_materials_;  ///< Overridden and live ones, and sprites'.
  std::atomic<bool> has_shaders_ = false;
  ShadedParts shaded_;
  std::shared_ptr<const Mesh> quad_;
  std::map<const MeshPart*, std::optional<PointCloud>> clouds_;
  std::vector<Camera> cameras_;
  std::optional<QueueRank> sky_queue_;
  std::map<const Mesh*, FlatMesh> portal_shapes_;
  std::atomic<bool> has_camera_textures_ = false;
  std::atomic<bool> lays_out_sprites_ = false;  ///< Whether `settle_sprites` has any work.
};

}  // namespace tessera
