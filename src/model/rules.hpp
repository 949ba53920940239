// Checks of what a program may have put in a scene. They run once, here, so that nothing further on has to.
// Each `problem_with` returns what is wrong, or null.
#pragma once

#include <cmath>
#include <glm/detail/qualifier.hpp>

#include "tessera/scene.hpp"

namespace tessera {

/// No number in a scene may be larger, so that it still fits a float once it is taken to view space.
inline constexpr double kMaxMagnitude = 1e30;

/// False for NaN too.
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

bool is_affine(const glm::dmat4& matrix);

const char* problem_with(const ImageSettings& image);
const char* problem_with(const Camera& camera);
const char* problem_with(const Light& light);
const char* problem_with(const Material& material);
const char* problem_with(const RasterState& raster);

}  // namespace tessera
