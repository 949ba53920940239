#pragma once

#include <span>

#include "tessera/assets.hpp"

namespace tessera {

/// Where most of some vertices are.
class Bulk {
 public:
  explicit Bulk(std::span<const glm::dvec3> positions);
  bool is_far_from(const glm::dvec3& position) const;

 private:
  glm::dvec3 center_{0};
  double reach_ = 0;  // 0 if there are too few to tell.
};

void advise_of_stray(const glm::dvec3& at, ModelSource& source);

/// Gives an advisory if a few vertices lie so far out that a camera which frames the model shows the rest as a speck.
void advise_of_strays(const MeshData& data, ModelSource& source);

}  // namespace tessera
