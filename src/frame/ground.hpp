// The shadow on the ground, as a picture to lay under the scene.
#pragma once

#include <optional>

#include "frame/renderer_state.hpp"

namespace tessera {

struct GroundShadow {
  Image picture;  ///< Black, with the shadow in its alpha.
  Affine view_from_quad;
};

/// Of the objects in this layer. Absent if nothing casts one. `is_over_picture` says that the shadow is blended here,
/// and not by whatever shows the finished picture.
std::optional<GroundShadow> ground_shadow(const PicturePlan& plan, size_t layer, const Ground& ground,
                                          bool is_over_picture);

}  // namespace tessera
