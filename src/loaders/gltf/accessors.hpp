// Reading accessors of any layout: strided, normalised, sparse, or with no view at all.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "loaders/gltf/document.hpp"

namespace tessera::gltf {

/// Throws Error if the file is too small for the accessor's count, so that no memory is taken on its word alone.
void check_count(const Document& document, int accessor);

/// Fills `out` from the first elements of an accessor. Throws Error unless it has enough of them, each of `components`
/// numbers, and all lie within their views.
void read_floats(const Document& document, int accessor, int components, std::span<float> out);

/// `Element` is a GLM vector or matrix of floats.
template <typename Element>
std::vector<Element> read_elements(const Document& document, int accessor, size_t count) {
  constexpr size_t kComponents = sizeof(Element) / sizeof(float);
  std::vector<Element> elements(count);
  read_floats(document, accessor, kComponents, {reinterpret_cast<float*>(elements.data()), count * kComponents});
  return elements;
}

/// All of an accessor's unsigned integers. Throws Error unless each is below `limit`.
std::vector<uint32_t> read_indices(const Document& document, int accessor, size_t limit);

}  // namespace tessera::gltf
