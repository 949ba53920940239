#pragma once

#include <memory>
#include <optional>

#include "assets/node_index.hpp"
#include "assets/posed_shapes.hpp"
#include "assets/shared_shapes.hpp"

namespace tessera {

/// A mesh with shared shapes, of the pieces that `outline` has the sections and materials of, in the order `drawn`.
/// Null if the normals that it needs depend on neighbours, which a copy doesn't know. Otherwise as `build_mesh`.
std::shared_ptr<Mesh> build_shared_mesh(const PiecePoser& pieces, std::span<const uint32_t> drawn,
                                        const MeshExcerpt& outline, const MeshOptions& options,
                                        std::optional<MeshPlacement>& placement, ThreadPool& pool);

/// Whether sharing would save much memory. It costs some time in each frame.
bool is_worth_sharing(const PiecePoser& pieces);

}  // namespace tessera
