// A scene's `test.picks`.
#pragma once

#include "golden/results.hpp"
#include "tessera/query.hpp"

namespace tessera {

/// Adds the picks that don't hold to `result`, with a note for each name that the scene lacks. Throws Error.
void check_picks(const Scene& scene, Inspector& inspector, SceneResult& result);

/// Moves each pick to the pixel that will show the same point once the picture is of this size.
void scale_picks(Scene& scene, const glm::ivec2& size);

}  // namespace tessera
