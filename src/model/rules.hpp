// What makes a scene drawable, whether it was read or built. It is checked once, so that nothing further on has to.
// Each `problem_with` returns what is wrong, or null.
#pragma once

#include <cmath>
#include <glm/detail/qualifier.hpp>

#include "model/ranges.hpp"
#include "tessera/scene.hpp"

namespace tessera {

/// The whole check of a number whose drawable range is `rule::kAnyNumber`. False for NaN too.
inline bool is_usable(double value) { return std::abs(value) <= kMaxMagnitude; }

template <glm::length_t N, typename T>
bool is_usable(const glm::vec<N, T>& vector) {
  double sum = 0;
  for (glm::length_t i = 0; i < N; ++i) sum += std::abs(vector[i]);
  return sum <= N * kMaxMagnitude;
}

template <glm::length_t Columns, glm::length_t Rows, typename T>
bool is_usable(const glm::mat<Columns, Rows, T>& matrix) {
  bool usable = true;
  for (glm::length_t i = 0; i < Columns; ++i) usable = usable && is_usable(matrix[i]);
  return usable;
}

/// Whether the bottom row is 0, 0, 0, 1, but for the rounding that inverting or multiplying may have left.
bool is_affine(const glm::dmat4& matrix);

const char* problem_with(const ImageSettings& image);
const char* problem_with(const Skybox& skybox);
const char* problem_with(const Ground& ground);
const char* problem_with(const Camera& camera);
const char* problem_with(const Light& light);
const char* problem_with(const Material& material);
const char* problem_with(const RasterState& raster);
const char* problem_with(const Fog& fog);
const char* problem_with_viewport(const Rect& viewport);

}  // namespace tessera
