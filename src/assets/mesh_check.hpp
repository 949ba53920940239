#pragma once

#include <string_view>

#include "base/thread_pool.hpp"
#include "tessera/error.hpp"
#include "tessera/mesh.hpp"

namespace tessera {

constexpr uint32_t corners_of(Topology topology) {
  return topology == Topology::triangles ? 3 : (topology == Topology::lines ? 2 : 1);
}

/// Throws Error if `count` of `what`, a plural noun, is more than a mesh may have.
void check_mesh_limit(uint64_t count, std::string_view what, const Place& place = {});

/// The message for a position that is out of range, in the `what` of this index.
std::string position_fault(std::string_view what, size_t index);

/// Gives a mesh that has no sections its one. Throws Error if it has too many triangles.
void spell_out_sections(MeshData& data);

/// Throws Error unless every index, count and position is in range. `data` must have its sections spelt out.
void check_mesh_data(const MeshData& data, ThreadPool& pool);

}  // namespace tessera
