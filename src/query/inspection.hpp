// What all of an inspector's questions share.
#pragma once

#include "frame/renderer_state.hpp"
#include "query/inside_picture.hpp"
#include "query/surface.hpp"
#include "tessera/query.hpp"

namespace tessera {

inline bool is_a_draw(const Visible& visible) { return visible.draw < Visible::kSky; }

/// A planned picture and the means to draw it.
class Inspection {
 public:
  Inspection(Renderer& renderer, const Scene& scene, const Predicate& filter);

  PassRunner& runner() const { return runner_; }
  ThreadPool& threads() const { return runner_.threads(); }
  const Plan& plan() const { return *plan_; }
  const Stage& stage() const { return plan_->stage(); }
  /// The scene's camera.
  const View& view() const { return view_; }
  Rect whole_picture() const { return {0, 0, plan_->picture_size().x, plan_->picture_size().y}; }

  /// Makes the draws those of the parts that have `marks`. Draw numbers, here and below, are of the last choice.
  const DrawList& choose(Marks marks) { return *(draws_ = &plan_->draws(threads(), marks)); }
  Surface surface(uint32_t draw) const { return {stage(), *draws_, draw}; }
  const StagedPart& part(uint32_t draw) const { return stage().part(draws_->parts()[draw]); }
  bool is_sprite(uint32_t draw) const { return !stage().key(draws_->parts()[draw]).has(kSpatialMark); }

  const std::string& name(uint32_t id) { return names_.of(id); }
  Hit describe(const SurfacePoint& point);
  Image picture();

  void check(const glm::ivec2& pixel) const { check_pixel(pixel, plan_->picture_size()); }
  void check(const Rect& area) const { check_area(area, plan_->picture_size()); }

 private:
  PassRunner& runner_;
  Renderer::State::BorrowedPlan plan_;
  View view_;
  Names names_;
  const DrawList* draws_ = nullptr;
};

struct Inspector::State : Inspection {
  using Inspection::Inspection;
};

}  // namespace tessera
