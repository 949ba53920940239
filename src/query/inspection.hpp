// What all of an inspector's questions share.
#pragma once

#include "frame/renderer_state.hpp"
#include "query/draw_tree.hpp"
#include "query/inside_picture.hpp"
#include "query/surface.hpp"
#include "tessera/query.hpp"

namespace tessera {

/// A planned picture and the means to draw it.
class Inspection {
 public:
  Inspection(Renderer& renderer, const Scene& scene, const Predicate& filter);

  PassRunner& runner() const { return plan_.renderer().runner; }
  ThreadPool& threads() const { return runner().threads(); }
  const PicturePlan& plan() const { return plan_; }
  const PreparedScene& prepared() const { return plan_.prepared(); }
  const DrawList& list() const { return plan_.list(); }
  /// The scene's camera.
  const View& view() const { return view_; }
  /// The picture's, for all but its colours: it has no shadows.
  Pass pass() const { return pass_of(prepared(), list()); }

  Surface surface(uint32_t draw) const { return {prepared(), list(), draw}; }
  const PreparedPart& part(uint32_t draw) const { return prepared().part(list().parts[draw]); }
  bool is_sprite(uint32_t draw) const { return !prepared().flags(list().parts[draw]).is_in(kSpatialDraws); }

  /// The pickable draws of a layer that a line in its view space may meet, or whose strokes may cover it, in order.
  std::vector<uint32_t> draws_near(size_t layer, const Ray& line);

  const std::string& name(uint32_t id) { return names_.of(id); }
  /// Those that it inherits and then its own, each once.
  std::vector<std::string> tags(uint32_t id) const;
  /// The names of the portals that lead to a view.
  std::vector<std::string> portals_to(const LayerView& seen);
  Hit describe(const SurfacePoint& point) { return describe(list(), point); }
  Hit describe(const DrawList& draws, const SurfacePoint& point);

  void check(const glm::ivec2& pixel) const { check_pixel(pixel, prepared().picture_size()); }
  void check(const Rect& area) const { check_area(area, prepared().picture_size()); }

 private:
  PicturePlan plan_;
  View view_;
  Names names_;
  std::vector<DrawTree> trees_;  ///< By layer, from the first ray on.
};

struct Inspector::State : Inspection {
  using Inspection::Inspection;
};

}  // namespace tessera
