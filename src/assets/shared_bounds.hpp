#pragma once

#include <optional>

#include "assets/shared_shapes.hpp"
#include "base/thread_pool.hpp"

namespace tessera {

/// Holds each point of `box` once `moved_point` has rounded it.
DoubleBox moved_box(const glm::dmat4x3& matrix, const DoubleBox& box);

/// Sets the placement of `shared`, and the origin and all the bounds of `mesh`, which has its parts. Those of the parts
/// are exact, since they decide the order of drawing. Those of the meshlets may be loose. `placement` is as for
/// `build_mesh`.
void bound_copies(SharedShapes& shared, const MeshOptions& options, std::optional<MeshPlacement>& placement, Mesh& mesh,
                  ThreadPool& pool);

}  // namespace tessera
