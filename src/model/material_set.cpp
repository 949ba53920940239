#include "model/material_set.hpp"

#include <algorithm>
#include <bit>
#include <concepts>
#include <functional>
#include <tuple>
#include <utility>

namespace tessera {
namespace {

// A structured binding must name every member, so these stop compiling when a struct gains one.
auto members_of(const Texture& texture) {
  const auto& [image, wrap_u, wrap_v, filter, anisotropy, uv_set, transform, turns_tangents] = texture;
  return std::tie(image, wrap_u, wrap_v, filter, anisotropy, uv_set, transform, turns_tangents);
}

auto members_of(const SplatLayer& layer) {
  const auto& [texture, uv_scale] = layer;
  return std::tie(texture, uv_scale);
}

// Nearly anything converts to a Parameter, so this takes nothing else.
auto members_of(const std::same_as<Parameter> auto& parameter) {
  const auto& [numbers, texture, is_color] = parameter;
  return std::tie(numbers, texture, is_color);
}

using NamedParameter = std::pair<const std::string, Parameter>;
auto members_of(const NamedParameter& named) { return std::tie(named.first, named.second); }

auto members_of(const Material& material) {
  const auto& [type, color, texture, opacity, uv_scale, uv_offset, vertex_colors, double_sided, specular, shininess,
               emissive, blend, alpha_cutoff, alpha_map, normal_map, normal_scale, layers, splat, metallic, roughness,
               metallic_roughness_map, occlusion_map, emissive_map, occlusion_strength, sort_fragments, ior,
               specular_weight, specular_color, specular_weight_map, specular_color_map, glossiness, transmission,
               thickness, transmission_map, thickness_map, attenuation_color, attenuation_distance, clearcoat,
               clearcoat_roughness, clearcoat_normal_scale, clearcoat_map, clearcoat_roughness_map,
               clearcoat_normal_map, sheen_color, sheen_roughness, sheen_color_map, sheen_roughness_map, iridescence,
               iridescence_ior, iridescence_thickness, iridescence_map, iridescence_thickness_map, anisotropy,
               anisotropy_rotation, anisotropy_map, animate, extends, own_keys, fog, shader, parameters] = material;
  // `animate`, `extends` and `own_keys` are spent by the time that a material is interned.
  return std::tie(type, color, texture, opacity, uv_scale, uv_offset, vertex_colors, double_sided, specular, shininess,
                  emissive, blend, alpha_cutoff, alpha_map, normal_map, normal_scale, layers, splat, metallic,
                  roughness, metallic_roughness_map, occlusion_map, emissive_map, occlusion_strength, sort_fragments,
                  ior, specular_weight, specular_color, specular_weight_map, specular_color_map, glossiness,
                  transmission, thickness, transmission_map, thickness_map, attenuation_color, attenuation_distance,
                  clearcoat, clearcoat_roughness, clearcoat_normal_scale, clearcoat_map, clearcoat_roughness_map,
                  clearcoat_normal_map, sheen_color, sheen_roughness, sheen_color_map, sheen_roughness_map, iridescence,
                  iridescence_ior, iridescence_thickness, iridescence_map, iridescence_thickness_map, anisotropy,
                  anisotropy_rotation, anisotropy_map, fog, shader, parameters);
}

template <typename T>
concept HasMembers = requires(const T& value) { members_of(value); };

template <typename T>
concept HasItems = requires(const T& value) { value.begin(); };

template <typename T>
bool are_equal(const T& a, const T& b) {
  if constexpr (HasMembers<T>) {
    const auto own = members_of(a);
    const auto other = members_of(b);
    return [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
      return (are_equal(std::get<kIndex>(own), std::get<kIndex>(other)) && ...);
    }(std::make_index_sequence<std::tuple_size_v<decltype(own)>>());
  } else if constexpr (HasItems<T>) {
    return std::ranges::equal(a, b, are_equal<typename T::value_type>);
  } else {
    return a == b;
  }
}

template <typename T>
void add_to_hash(const T& value, size_t& hash) {
  if constexpr (std::is_same_v<T, Texture>) {
    if (!value) return;
  }
  if constexpr (HasMembers<T>) {
    std::apply([&](const auto&... member) { (add_to_hash(member, hash), ...); }, members_of(value));
  } else if constexpr (HasItems<T>) {
    for (const auto& item : value) add_to_hash(item, hash);
  } else if constexpr (requires { T::length(); }) {
    for (int i = 0; i < T::length(); ++i) add_to_hash(value[i], hash);
  } else if constexpr (std::is_same_v<T, float>) {
    add_to_hash(std::bit_cast<uint32_t>(value), hash);
  } else {
    hash = (std::rotl(hash, 5) ^ std::hash<T>()(value)) * 0x9e3779b97f4a7c15;
  }
}

}  // namespace

bool is_same(const Material& a, const Material& b) { return are_equal(a, b); }

const Material& MaterialSet::intern(Material material) {
  size_t hash = 0;
  add_to_hash(material, hash);
  Shard& shard = shards_[(hash >> 32) % shards_.size()];
  const std::lock_guard lock(shard.mutex);
  for (auto [known, end] = shard.by_hash.equal_range(hash); known != end; ++known) {
    if (is_same(known->second, material)) return known->second;
  }
  return shard.by_hash.emplace(hash, std::move(material))->second;
}

}  // namespace tessera
