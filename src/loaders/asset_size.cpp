#include "loaders/asset_size.hpp"

#include <set>

#include "assets/mesh_access.hpp"
#include "assets/texture_image.hpp"

namespace tessera {
namespace {

template <typename... Arrays>
size_t bytes_of_arrays(const Arrays&... arrays) {
  return ((arrays.size() * sizeof(arrays[0])) + ...);
}

// Of the images that are not in `seen` yet.
size_t new_texture_bytes(const Material& material, std::set<const TextureImage*>& seen) {
  size_t bytes = 0;
  const auto add = [&](const Texture& texture) {
    if (texture && seen.insert(texture.image.get()).second) bytes += asset_size(*texture.image);
  };
  for (const Texture* texture : {&material.texture, &material.alpha_map, &material.normal_map, &material.splat,
                                 &material.metallic_roughness_map, &material.occlusion_map, &material.emissive_map}) {
    add(*texture);
  }
  for (const SplatLayer& layer : material.layers) add(layer.texture);
  return bytes;
}

}  // namespace

size_t asset_size(const TextureImage& image) { return sizeof(image) + bytes_of_arrays(image.texels); }

size_t asset_size(const SkyImage& sky) { return sizeof(sky) + bytes_of_arrays(sky.texels, sky.radiance); }

size_t asset_size(const Mesh& mesh) {
  std::set<const TextureImage*> seen;
  size_t bytes = size_in_bytes(mesh);
  for (const MeshPart& part : mesh.parts) {
    if (part.material) bytes += new_texture_bytes(*part.material, seen);
  }
  return bytes;
}

size_t asset_size(const MeshData& data) {
  const auto attribute_bytes = [](const auto&... attributes) {
    return (bytes_of_arrays(attributes.values, attributes.indices) + ...);
  };
  std::set<const TextureImage*> seen;
  size_t bytes = attribute_bytes(data.normals, data.uvs, data.second_uvs, data.colors, data.tangents) +
                 bytes_of_arrays(data.positions, data.indices, data.sections, data.smoothing_groups, data.nodes);
  for (const NamedMaterial& named : data.materials) bytes += sizeof(named) + new_texture_bytes(named.material, seen);
  return bytes;
}

}  // namespace tessera
