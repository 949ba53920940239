// Giving each object that plays a clip its model's mesh at that moment.
#pragma once

#include <memory>
#include <vector>

#include "base/thread_pool.hpp"
#include "render/kernels.hpp"
#include "tessera/scene.hpp"

namespace tessera {

/// Of all the different poses in one picture. Each takes about 50 bytes.
inline constexpr size_t kMaxPosedPrimitives = size_t{1} << 26;

/// The meshes of one picture. Faulting their pages in would cost more than posing, so the next picture reuses them.
using PosedMeshes = std::vector<std::shared_ptr<Mesh>>;

/// `scene` has a time. Objects that show one moment of one model share a mesh. `room` is what `recycled` has left, and
/// the result is the new meshes. Throws Error.
PosedMeshes play_clips(Scene& scene, PosedMeshes room, const Kernels& kernels, ThreadPool& threads);

/// Their memory and no more, once their scene has gone.
PosedMeshes recycled(PosedMeshes meshes);

}  // namespace tessera
