// What turns a plain rendering into a picture for a page. docs/looks.md shows each of these.
#pragma once

#include <optional>

#include "tessera/color.hpp"

namespace tessera {

inline constexpr int kMaxSupersample = 4;

/// Darkens hollows and corners.
struct AmbientOcclusion {
  float radius = 0.08F;  ///< How far it looks, as a share of the picture's shorter side.
  float strength = 1;
};

/// Lines on silhouettes, on creases and between objects.
struct Edges {
  Color color{0.01F};
  float width = 1.25F;  ///< In pixels.
  float angle = 30;     ///< The degrees that a surface must bend by to have a crease.
};

/// An endless level floor that shows only the shadow on it.
struct Ground {
  std::optional<double> height;  ///< Absent: that of the scene's lowest point.
  float opacity = 0.6F;          ///< Of the darkest shadow.
  float softness = 1;            ///< Multiplies how far the shadow spreads.
};

enum class Look { studio, cad };

struct Scene;

/// Gives the scene a look's settings, in place of its own. The camera and the background stay as they are.
void apply_look(Scene& scene, Look look);

}  // namespace tessera
