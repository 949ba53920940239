// The slow twin of the pipeline: one triangle and one sample at a time, with no tiles, bins, vectors or deferral.
// Coverage and depth take the pipeline's arithmetic and must equal its own. Colour is worked out in double precision.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>
#include <vector>

#include "render/targets.hpp"

namespace tessera::twin {

struct Pixel {
  glm::dvec4 color{0};  ///< Linear and premultiplied; the mean of the samples.
  Visible visible;      ///< This and the next two are the first sample's.
  float depth = 0;
  int fragments = 0;         ///< Whether they passed their tests or not.
  bool unspecified = false;  ///< A fragment here has no colour that a formula could give; see Surface.
};

/// A deliberate error, to find out whether rounding could decide a pixel.
struct Nudge {
  glm::dvec2 pixels{0};  ///< Moves the point that is shaded.
  glm::dvec2 uv{0};      ///< Added to every texture's uv.
  double alpha = 0;      ///< Added where alpha is compared with a threshold.
};

/// The pixels of `area`, row by row. `samples` stands in for the pass's own.
std::vector<Pixel> draw(const Pass& pass, int samples, const Rect& area, const Nudge& nudge = {});

}  // namespace tessera::twin
