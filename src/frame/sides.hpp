// Looking at a scene from several sides, as a technical drawing does.
#pragma once

#include <span>

#include "tessera/renderer.hpp"

namespace tessera {

/// The scene's camera, looking from `view`, at the scale that suits all of `views`. Each is an azimuth and an
/// elevation. They look at one point from one distance, so a length is the same in all of their pictures. Throws Error.
Camera camera_among_views(Renderer& renderer, const Scene& scene, const Predicate& filter, const glm::dvec2& view,
                          std::span<const glm::dvec2> views);

}  // namespace tessera
