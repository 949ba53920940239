// The mesh makers of tessera/mesh.hpp, on a pool. The pool's size never changes a result.
#pragma once

#include <memory>
#include <span>

#include "base/thread_pool.hpp"
#include "tessera/mesh.hpp"

namespace tessera {

/// The largest magnitude of a coordinate. It leaves floats some room for transforms.
inline constexpr double kMaxCoordinate = 1e30;

/// False for NaN too.
constexpr bool is_coordinate(double value) { return value >= -kMaxCoordinate && value <= kMaxCoordinate; }
constexpr bool is_position(const glm::dvec3& p) {
  return is_coordinate(p.x) && is_coordinate(p.y) && is_coordinate(p.z);
}

/// How many vertices, corners or primitives are worth a task of their own.
inline constexpr size_t kMeshGrain = 8192;

std::shared_ptr<const Mesh> make_mesh(MeshData data, const MeshOptions& options, ThreadPool& pool);

class NodeIndex;
/// Of the nodes that `options.node` matches.
std::shared_ptr<const Mesh> make_mesh(const NodeIndex& model, const MeshOptions& options, ThreadPool& pool);

std::shared_ptr<const Mesh> make_terrain(std::span<const float> heights, int columns, int rows, const glm::dvec3& size,
                                         ThreadPool& pool);

}  // namespace tessera
