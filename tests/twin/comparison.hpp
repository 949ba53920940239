// Holding the pipeline's output against the twin's, or against itself. Each function describes the first fault that it
// finds, and returns an empty string if there is none.
#pragma once

#include <string>

#include "twin/pass_builder.hpp"

namespace tessera::twin {

/// From linear 0..1 to sRGB 0..255, unrounded.
double srgb_level(double linear);

/// How far linear light may be off before it is rounded to 8 bits: by float arithmetic alone, and by a filter's
/// weights, each of which is rounded to 1/1024.
inline constexpr double kFloatSlack = 2e-5, kFilterSlack = 1e-3;

/// Visibility and depth must equal the twin's at every pixel. For passes in which alpha decides neither.
std::string coverage_fault(const Pass& pass, const Output& output);

/// Visibility and depth must equal the twin's, and colour must be the twin's, rounded, give or take `slack`. One pixel
/// in fifty may instead be what the twin gives if it shades 1/512 of a pixel away and misjudges alpha by `slack`: at
/// the border of a texel or of a cut-out, rounding decides.
std::string fault_against_twin(const Pass& pass, const Output& output, double slack);

/// Bit for bit.
std::string difference(const Output& a, const Output& b);

}  // namespace tessera::twin
