// Scene + predicate -> the passes of one picture.
#pragma once

#include <optional>
#include <vector>

#include "plan/draw_list.hpp"
#include "plan/shadows.hpp"
#include "plan/stage.hpp"
#include "plan/view.hpp"

namespace tessera {

class Plan {
 public:
  /// Checks the scene, places its objects and settles its cameras. The scene must outlast all use. Throws Error.
  void build(const Scene& scene, const Predicate& filter, ThreadPool& threads);
  /// Lets go of all that keeps a scene's textures alive, and keeps the memory.
  void release() { stage_.release(); }

  /// The picture's pass, without the parts that lack `marks`. It lasts until other marks are asked for.
  const DrawList& draws(ThreadPool& threads, Marks marks = 0);
  /// The whole picture's pass, with what only its colours need: shadow maps and the sky's light. Throws Error.
  const DrawList& lit_draws(PassRunner& runner);

  const Stage& stage() const { return stage_; }
  const Scene& scene() const { return stage_.outline().scene(); }
  glm::ivec2 picture_size() const { return {scene().image.width, scene().image.height}; }
  /// The scene's camera. It has a position or extrinsics.
  const Camera& camera() const { return cameras_.front(); }

 private:
  void settle_cameras(ThreadPool& threads);
  void add_objects(size_t screen, Marks marks, ThreadPool& threads);
  SkyDraw sky_draw() const;

  Stage stage_;
  std::vector<Camera> cameras_;         ///< By screen.
  std::optional<QueueRank> sky_queue_;  ///< Absent if no sky is drawn.
  DrawList draws_;
  ShadowMaps shadow_maps_;
  std::optional<Marks> drawn_marks_;
};

}  // namespace tessera
