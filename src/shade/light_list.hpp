// Tiled light culling (Olsson and Assarsson, "Tiled Shading", 2011). It drops only lights that would add exactly 0.
#pragma once

#include <array>
#include <vector>

#include "shade/lighting.hpp"

namespace tessera {

/// The space that is seen through some pixels, at any depth.
class Beam {
 public:
  Beam(const Viewport& viewport, const Rect& pixels);

  /// False only if the light's range ends before it.
  bool may_be_lit_by(const ViewLight& light) const;

 private:
  std::array<glm::dvec4, 4> sides_;  ///< With unit normals that point in.
};

/// The lights that may reach one tile, in the order of their layer's.
class LightList {
 public:
  LightList() = default;
  /// With none of its lights, which leaves the ambient light and the sky's.
  explicit LightList(const Lighting& lighting) : lighting_(&lighting) {}

  /// `lighting` must outlast all use.
  void choose(const Lighting& lighting, const Beam& beam);

  const Lighting& lighting() const { return *lighting_; }
  auto begin() const { return lights_.begin(); }
  auto end() const { return lights_.end(); }

  /// Whether any is a point or spot light.
  bool has_lamps() const { return has_lamps_; }
  bool has_ranges() const { return has_ranges_; }
  /// Whether each gives the same light everywhere.
  bool are_uniform() const { return !has_lamps_ && !has_shadows_; }

 private:
  const Lighting* lighting_ = nullptr;
  std::vector<const ViewLight*> lights_;
  bool has_lamps_ = false, has_ranges_ = false, has_shadows_ = false;
};

}  // namespace tessera
