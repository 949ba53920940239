// Running vertex shaders. They run before any view is planned and leave an ordinary mesh, so culling, shadows, picks
// and framing all see the moved vertices without knowing of them.
#pragma once

#include <span>

#include "assets/mesh.hpp"
#include "base/thread_pool.hpp"
#include "render/kernels.hpp"

namespace tessera {

/// `shaders` has a bound one with a `vertex` for each part that moves, and null for the others. Parts and primitives
/// keep their numbers. Throws Error.
Mesh moved_mesh(const Mesh& mesh, std::span<const ShaderProgram* const> shaders, const Kernels& kernels,
                ThreadPool& threads);

}  // namespace tessera
