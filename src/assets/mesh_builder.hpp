// The mesh makers of tessera/mesh.hpp, on a pool. The pool's size never changes a result.
#pragma once

#include <cmath>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "assets/mesh_placement.hpp"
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

/// For an attribute's values, which are GLM vectors.
template <typename T>
void zero_non_finite(std::vector<T>& values) {
  for (T& value : values) {
    bool finite = true;
    for (int i = 0; i < T::length(); ++i) finite = finite && std::isfinite(value[i]);
    if (!finite) value = T(0);
  }
}

/// For a model that is not a rig. Throws Error if the options ask for a variant.
void refuse_variant(const MeshOptions& options);

std::shared_ptr<const Mesh> make_mesh(MeshData data, const MeshOptions& options, ThreadPool& pool);

class NodeIndex;
/// Of the nodes that `options.node` matches.
std::shared_ptr<const Mesh> make_mesh(const NodeIndex& model, const MeshOptions& options, ThreadPool& pool);

struct MeshExcerpt;
/// The excerpt has been checked. If `placement` is absent, it is set from the excerpt's bounds and the options.
std::shared_ptr<Mesh> build_mesh(MeshExcerpt excerpt, const MeshOptions& options,
                                 std::optional<MeshPlacement>& placement, ThreadPool& pool);

std::shared_ptr<const Mesh> make_terrain(std::span<const float> heights, int columns, int rows, const glm::dvec3& size,
                                         ThreadPool& pool);

}  // namespace tessera
