// Effects that need all of a layer's geometry before it is shaded. Each draws the layer once more, into buffers.
#pragma once

#include "frame/renderer_state.hpp"
#include "shade/occlusion_map.hpp"

namespace tessera {

/// The pixels that the layer may draw. The buffers cover only these.
Rect area_of(const PicturePlan& plan, size_t layer);

OcclusionMap occlusion_of(const PicturePlan& plan, size_t layer, AmbientOcclusion settings);

/// As `draw_edges` gives them.
Image edges_of(const PicturePlan& plan, size_t layer, const Edges& settings);

}  // namespace tessera
