// Materials that follow a base or the time.
#pragma once

#include <optional>

#include "tessera/material.hpp"

namespace tessera {

inline constexpr size_t kMaxInstanceDepth = 1024;

inline bool is_live(const Material& material) { return material.extends || !material.animate.empty(); }

/// A plain material with the values that `material` has now. Throws Error, without a place.
Material material_at(const Material& material, std::optional<double> time);

}  // namespace tessera
