#pragma once

#include "assets/fixtures.hpp"
#include "loaders/gltf/node_tree.hpp"

namespace tessera::gltf {

/// The cameras and lights on the scene's nodes, at rest. One that is not valid is left out with a warning.
void read_cameras_and_lights(Document& document, const NodeTree& tree, const Rig& rig, Fixtures& fixtures);

}  // namespace tessera::gltf
