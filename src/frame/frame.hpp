// A frame is a list of passes with their targets, in steps. The passes of one step run side by side, and may read what
// earlier steps have drawn.
#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "frame/backdrop_images.hpp"
#include "frame/camera_textures.hpp"
#include "frame/effects.hpp"
#include "frame/renderer_state.hpp"
#include "plan/shadows.hpp"

namespace tessera {

/// It draws in its renderer's memory, so a renderer has one at a time.
class Frame {
 public:
  /// A plain frame's draws are the plan's, so they can be told from what its pass shows. See `Effects::decorate`.
  enum class Kind { plain, decorated };

  /// Starts with the steps that the picture's lighting needs. `plan` must outlast it. Throws Error.
  explicit Frame(const PicturePlan& plan, Kind kind = Kind::plain);
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;
  ~Frame() = default;

  /// The picture's pass, with its shadows, the sky's light and what is behind glass. It can be drawn only as a part of
  /// this frame.
  const Pass& lit_pass() const { return lit_pass_; }

  /// Adds a step. `finish`, if set, works on what its passes have drawn.
  void add(std::vector<PassJob> jobs, std::function<void()> finish = {});

  /// Runs the steps in order. Of the times, those of the lighting's steps are `shadows_ms`.
  FrameStats run();

 private:
  struct FramePass {
    /// Makes the pass when its turn comes, so that a frame never holds the draws of many. It may refer to `room`.
    std::function<Pass(std::vector<Draw>& room)> plan;
    size_t room_needed = 0;
    Targets targets;
  };
  struct Step {
    std::vector<FramePass> passes;
    std::function<void()> finish;
  };

  void add_shadow_maps();
  void add_sky_light();
  void add_backdrops();
  PassStats run(const Step& step);

  const PicturePlan& plan_;
  Pass lit_pass_;
  CameraTextures camera_textures_;
  Effects effects_;
  std::vector<ShadowView> shadows_;
  std::deque<BackdropImages> backdrops_;
  ZImage nearest_glass_;  ///< Of one layer after another.
  std::vector<Step> steps_;
  size_t lighting_steps_ = 0;
  double lighting_ms_ = 0;
};

/// Draws the plan's picture, reusing `picture`'s memory if it has the right size, and fills `visibility`. Unless the
/// picture is decorated, that is one pass, in which each tile goes straight to 8 bits.
FrameStats draw_picture(const PicturePlan& plan, Image& picture, std::vector<VisibilityTarget> visibility = {});

}  // namespace tessera
