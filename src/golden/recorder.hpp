#pragma once

#include "golden/scene_record.hpp"
#include "tessera/renderer.hpp"

namespace tessera {

/// The scene as it is drawn: posed, filtered, and with each part's material settled. Throws Error.
SceneRecord record_scene(Renderer& renderer, const Scene& scene, const Predicate& filter);

/// `scene`, with the time that the record has.
Scene at_time_of(const SceneRecord& record, Scene scene);

}  // namespace tessera
