// Which faces cover each other, facing opposite ways.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "assets/doubled_faces.hpp"

namespace tessera {

enum class Twin : uint8_t { none, earlier, later };

/// Which of two twins each triangle of `faces` belongs to, if any. Empty if there are no twins.
std::vector<Twin> find_twins(const MeshData& data, std::span<const CutPolygon> faces);

/// Equal positions have equal hashes. The highest bits are the best mixed.
uint64_t position_hash(const glm::dvec3& position);

}  // namespace tessera
