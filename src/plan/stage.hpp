// Everything about a scene's draws that no camera changes. Any number of views are planned from one stage.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "assets/mesh.hpp"
#include "base/memory.hpp"
#include "base/thread_pool.hpp"
#include "plan/outline.hpp"
#include "plan/poses.hpp"
#include "plan/queue_table.hpp"

namespace tessera {

/// Objects or parts to a task: enough to outweigh handing it out.
inline constexpr size_t kPlanGrain = 256;

/// What is true of a part. A pass draws the parts that have all of the marks that it asks for.
using Marks = uint8_t;
inline constexpr Marks kVisibleMark = 1;   ///< It and its ancestors are visible.
inline constexpr Marks kAcceptedMark = 2;  ///< The picture's predicate accepts it.
inline constexpr Marks kPickableMark = 4;
inline constexpr Marks kSpatialMark = 8;  ///< It is not a sprite.
inline constexpr Marks kCasterMark = 16;  ///< The `casters` of the light at hand accept it.
inline constexpr Marks kPictureMarks = kVisibleMark | kAcceptedMark;

/// One part of one object, or a sprite, with every default settled. Of a hidden one only `id` is set.
struct StagedPart {
  const Mesh* mesh = nullptr;
  const MeshPart* part = nullptr;
  const Material* material = nullptr;
  uint32_t id = 0;
  float alpha_cutoff = 0;
  RasterState raster;  ///< `cull` is never absent.
  DepthMode depth = DepthMode::use;
  Blend blend = Blend::none;
};

/// What choosing and ordering read, kept apart so that their serial scans touch little memory.
struct PartKey {
  QueueRank queue = 0;  ///< Means nothing for a sprite.
  Marks marks = 0;

  bool has(Marks wanted) const { return (marks & wanted) == wanted; }
};

class Stage {
 public:
  /// Reuses the memory of the last build and none of its results. The scene must outlast all use. Throws Error.
  void build(const Scene& scene, const Predicate& filter, ThreadPool& threads);
  /// Lets go of all that keeps a scene's textures alive.
  void release();

  /// Gives `mark` to the visible parts that `predicate` accepts, and takes it from the others.
  void mark(const Predicate& predicate, Marks mark);

  const Outline& outline() const { return outline_; }
  const QueueTable& queues() const { return queues_; }
  const Pose& pose(uint32_t id) const { return poses_[id]; }
  const StagedPart& part(uint32_t index) const { return parts_[index]; }
  PartKey key(uint32_t index) const { return keys_[index]; }
  /// Empty for a sprite.
  std::string_view queue_name(uint32_t index) const;
  IndexRange parts_of(uint32_t id) const;

 private:
  class Worker;

  Outline outline_;
  QueueTable queues_;
  Buffer<Pose> poses_;
  Buffer<StagedPart> parts_;
  Buffer<PartKey> keys_;
  std::vector<std::vector<std::unique_ptr<Material>>> made_materials_;  ///< By task: overridden ones, and sprites'.
  Material white_;
  std::shared_ptr<const Mesh> quad_;
};

}  // namespace tessera
