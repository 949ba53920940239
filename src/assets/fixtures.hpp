// What a model's file holds beside its geometry, for a scene to ask for.
#pragma once

#include <glm/mat4x4.hpp>
#include <string>
#include <vector>

#include "tessera/scene.hpp"

namespace tessera {

/// A camera or a light on a node. It looks along the node's -Z, with +Y up.
template <typename Thing>
struct Fixture {
  std::string name;
  Thing thing;  ///< All but its pose.
  int node = 0;
  glm::dmat4 model_from_node{1};
};

struct Fixtures {
  std::vector<Fixture<Camera>> cameras;
  std::vector<Fixture<Light>> lights;
  std::vector<std::string> variants;  ///< Of its materials.
};

}  // namespace tessera
