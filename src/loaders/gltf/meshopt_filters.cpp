// Appendix B of KHR_meshopt_compression. Values that it calls invalid give zeros or the nearest that fit.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <limits>
#include <numbers>
#include <type_traits>

#include "loaders/gltf/meshopt.hpp"
#include "tessera/error.hpp"

namespace tessera::gltf {
namespace {

template <typename T>
using FourOf = std::array<T, 4>;

template <typename T>
T to_normalized(float value) {
  const float scaled = std::clamp(value, std::is_signed_v<T> ? -1.0F : 0.0F, 1.0F) * std::numeric_limits<T>::max();
  return static_cast<T>(scaled + (scaled < 0 ? -0.5F : 0.5F));
}

// x and y are a point of the unfolded octahedron, and the third number is their 1.
template <typename T>
FourOf<T> from_octahedral(FourOf<T> in) {
  if (in[2] == 0) return {0, 0, 0, in[3]};
  glm::vec3 v = glm::vec3(in[0], in[1], 0) / static_cast<float>(in[2]);
  v.z = 1 - std::abs(v.x) - std::abs(v.y);
  const float fold = std::max(-v.z, 0.0F);
  v.x += v.x < 0 ? fold : -fold;
  v.y += v.y < 0 ? fold : -fold;
  v /= glm::length(v);
  return {to_normalized<T>(v.x), to_normalized<T>(v.y), to_normalized<T>(v.z), in[3]};
}

// The three smallest components times the root of 2, and then their 1, whose low bits say where the largest goes.
FourOf<int16_t> from_smallest_three(FourOf<int16_t> in) {
  const glm::vec3 v = glm::vec3(in[0], in[1], in[2]) / (static_cast<float>(in[3] | 3) * std::numbers::sqrt2_v<float>);
  const int largest = in[3] & 3;
  FourOf<int16_t> out{};
  out[largest] = to_normalized<int16_t>(std::sqrt(std::max(1 - glm::dot(v, v), 0.0F)));
  for (int k = 0; k < 3; ++k) out[(largest + 1 + k) % 4] = to_normalized<int16_t>(v[k]);
  return out;
}

// 8 bits of exponent above 24 of mantissa, both signed.
int32_t from_exponential(int32_t in) {
  const auto power_of_two = std::bit_cast<float>((std::clamp(in >> 24, -100, 100) + 127) << 23);
  const int32_t mantissa = (in & 0x7fffff) - (in & 0x800000);
  return std::bit_cast<int32_t>(power_of_two * static_cast<float>(mantissa));
}

// Y, Co, Cg, and an alpha whose highest set bit marks how many bits all four have.
template <typename T>
FourOf<T> from_ycocg(FourOf<T> in) {
  if (in[3] == 0) return {};
  const int one = (1 << std::bit_width(in[3])) - 1;
  const auto as_signed = [](int value) {
    return 2 * value > std::numeric_limits<T>::max() ? value - (1 << 8 * sizeof(T)) : value;
  };
  const int y = in[0], co = as_signed(in[1]), cg = as_signed(in[2]), alpha = in[3] & one >> 1;
  const auto scaled = [&](int value) { return to_normalized<T>(static_cast<float>(value) / static_cast<float>(one)); };
  return {scaled(y + co - cg), scaled(y + cg), scaled(y - co - cg), scaled(2 * alpha + (alpha & 1))};
}

template <typename Element>
void replace_each(std::span<char> elements, Element (*decode)(Element)) {
  for (size_t at = 0; at < elements.size(); at += sizeof(Element)) {
    Element element;
    std::memcpy(&element, &elements[at], sizeof element);
    element = decode(element);
    std::memcpy(&elements[at], &element, sizeof element);
  }
}

}  // namespace

void undo_meshopt_filter(MeshoptFilter filter, size_t stride, std::span<char> elements) {
  if (filter == MeshoptFilter::none) return;
  if (filter == MeshoptFilter::exponential) return replace_each(elements, from_exponential);
  if (filter == MeshoptFilter::octahedral && stride == 4) return replace_each(elements, from_octahedral<int8_t>);
  if (filter == MeshoptFilter::octahedral && stride == 8) return replace_each(elements, from_octahedral<int16_t>);
  if (filter == MeshoptFilter::quaternion && stride == 8) return replace_each(elements, from_smallest_three);
  if (filter == MeshoptFilter::color && stride == 4) return replace_each(elements, from_ycocg<uint8_t>);
  if (filter == MeshoptFilter::color && stride == 8) return replace_each(elements, from_ycocg<uint16_t>);
  throw Error("the meshopt data is not valid: its filter cannot have a stride of " + std::to_string(stride));
}

}  // namespace tessera::gltf
