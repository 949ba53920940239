#pragma once

#include <optional>

#include "tessera/glm_layout.hpp"

namespace tessera {

/// For reading a heightmap whose samples may be elevations. Each range is its lowest and its highest.
struct Elevations {
  std::optional<glm::dvec2> wanted;  ///< What is to be black and white. Absent, the samples decide.
  std::optional<glm::dvec2> found;   ///< The decoder sets it if the samples are elevations.
};

}  // namespace tessera
