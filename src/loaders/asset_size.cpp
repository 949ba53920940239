#include "loaders/asset_size.hpp"

#include "assets/mesh_access.hpp"
#include "assets/rigged_mesh.hpp"
#include "assets/texel_budget.hpp"
#include "assets/texture_builder.hpp"

namespace tessera {
namespace {

template <typename... Arrays>
size_t bytes_of_arrays(const Arrays&... arrays) {
  return ((arrays.size() * sizeof(arrays[0])) + ...);
}

size_t bytes_of_images(const TextureImages& images) {
  size_t bytes = 0;
  for (const auto& image : images) bytes += asset_size(*image);
  return bytes;
}

}  // namespace

// Levels that are still to be filled count already, since the cache is not told when they are.
size_t asset_size(const TextureImage& image) { return sizeof(image) + texel_count(image) * sizeof(Texel); }

size_t asset_size(const SkyImage& sky) { return sizeof(sky) + bytes_of_arrays(sky.texels, sky.radiance); }

size_t asset_size(const Mesh& mesh) {
  TextureImages images;
  for (const MeshPart& part : mesh.parts) {
    if (part.material) add_images_of(*part.material, images);
  }
  // Meshes of some of its nodes leave the rig to be counted once, as an asset of its own.
  const bool owns_rig = mesh.rigging && mesh.rigging->rig && mesh.rigging->options.node.empty();
  return size_in_bytes(mesh) + (owns_rig ? size_in_bytes(*mesh.rigging->rig) : 0) +
         bytes_of_images(TexelBudget().add(images));
}

size_t asset_size(const Rig& rig) { return size_in_bytes(rig) + bytes_of_images(images_of(rig.materials)); }

size_t asset_size(const MeshData& data) {
  const auto attribute_bytes = [](const auto&... attributes) {
    return (bytes_of_arrays(attributes.values, attributes.indices) + ...);
  };
  return attribute_bytes(data.normals, data.uvs, data.second_uvs, data.colors, data.tangents) +
         bytes_of_arrays(data.positions, data.indices, data.sections, data.smoothing_groups, data.materials) +
         bytes_of_images(images_of(data.materials));
}

}  // namespace tessera
