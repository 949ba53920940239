#pragma once

#include <glm/vec3.hpp>

namespace tessera {

/// In OpenGL's cube map: where a face looks, and the ways that its columns and rows run.
struct CubeFaceAxes {
  glm::ivec3 outward, across, down;
};

inline constexpr CubeFaceAxes kCubeFaceAxes[6] = {
    {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}}, {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},
    {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}}, {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}},
};

}  // namespace tessera
