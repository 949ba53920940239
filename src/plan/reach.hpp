// How far geometry reaches in given directions: its support function. Bounds and framing are both made of it.
#pragma once

#include <functional>
#include <vector>

#include "plan/prepared_scene.hpp"

namespace tessera {

/// For each direction, the greatest dot product with any vertex; minus infinity if there is no vertex.
using Reach = std::function<std::vector<double>(const std::vector<glm::dvec3>& directions)>;

/// Of these parts of the scene, in the world, with the camera at the origin. It refers to `prepared` and `threads`.
Reach reach_of(const PreparedScene& prepared, std::vector<uint32_t> parts, ThreadPool& threads);

/// The same, but for the strays of the clouds that the scene draws as splats.
Reach reach_without_strays(const PreparedScene& prepared, std::vector<uint32_t> parts, ThreadPool& threads);

DoubleBox bounds_of(const Reach& reach);

}  // namespace tessera
