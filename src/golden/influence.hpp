// Whether an object can have a say in a pixel that shows something else: from behind it, or by its shadow. The tests
// use only the object's bounds, so they may say yes in error, and seldom no.
#pragma once

#include <vector>

#include "golden/scene_record.hpp"
#include "plan/prepared_scene.hpp"
#include "plan/view.hpp"

namespace tessera {

/// A pixel, and the depth of the 3D surface that it shows, which is 0 for none.
struct ShownPoint {
  glm::ivec2 pixel{0};
  double depth = 0;
};

class Influence {
 public:
  /// `object` is drawn, and was recorded through the cameras that `scene` has now.
  Influence(const SceneRecord::Object& object, const PreparedScene& scene);

  /// Whether the pixel's square may hold some of it.
  bool may_cover(const glm::ivec2& pixel) const;
  /// The same, for a part of it that is nearer than the surface.
  bool may_lie_before(const ShownPoint& point) const;
  bool may_shadow(const ShownPoint& point) const;

 private:
  bool meets(const glm::dvec3& origin, const glm::dvec3& direction, double length) const;

  View view_;
  DoubleBox bounds_;  ///< Around the eye.
  /// x and y in pixels, and the depth.
  DoubleBox in_picture_;
  std::vector<const Light*> lamps_;  ///< Those whose light it may block.
};

}  // namespace tessera
