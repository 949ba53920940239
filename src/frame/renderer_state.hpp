// What a renderer keeps from one frame to the next: memory, and no results.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "plan/draw_list.hpp"
#include "render/pass_runner.hpp"
#include "tessera/renderer.hpp"

namespace tessera {

struct Renderer::State {
  explicit State(RendererOptions options);

  PassRunner runner;
  PreparedScene::Storage spare_scene;
  DrawList spare_draws;
  std::deque<ZImage> shadow_images;
  std::vector<std::vector<Draw>> draw_rooms;  ///< For the passes that run side by side.
};

/// A scene, prepared, and the draws of its own picture. It borrows the renderer's memory, unless another plan has it.
class PicturePlan {
 public:
  /// Throws Error if the scene is not valid.
  PicturePlan(Renderer::State& renderer, const Scene& scene, const Predicate& filter);
  PicturePlan(const PicturePlan&) = delete;
  PicturePlan& operator=(const PicturePlan&) = delete;
  ~PicturePlan();

  Renderer::State& renderer() const { return renderer_; }
  const PreparedScene& prepared() const { return prepared_; }
  const DrawList& list() const { return list_; }

  /// What it was made from, for drawing its camera textures. Absent leaves them black.
  struct Source {
    const Scene& scene;
    Predicate filter;
  };
  const std::optional<Source>& source() const { return source_; }
  void leave_camera_textures_black() { source_.reset(); }

 private:
  Renderer::State& renderer_;
  PreparedScene prepared_;
  DrawList list_;
  std::optional<Source> source_;
};

}  // namespace tessera
