#include "assets/asset_size.hpp"

#include <set>

#include "assets/mesh.hpp"
#include "assets/texture_image.hpp"

namespace tessera {
namespace {

template <typename... Arrays>
size_t array_bytes(const Arrays&... arrays) {
  return ((arrays.size() * sizeof(arrays[0])) + ...);
}

// Counts whatever is shared only once.
class SharedBytes {
 public:
  size_t total() const { return total_; }

  void add(const Material& material) {
    for (const Texture* texture : {&material.texture, &material.alpha_map, &material.normal_map, &material.splat,
                                   &material.metallic_roughness_map, &material.occlusion_map, &material.emissive_map}) {
      add(*texture);
    }
    for (const SplatLayer& layer : material.layers) add(layer.texture);
  }

  template <typename T>
  void add(const CornerValues<T>& corners) {
    total_ += array_bytes(corners.values);
    if (is_new(corners.indices.get())) total_ += array_bytes(*corners.indices);
  }

 private:
  bool is_new(const void* address) { return address != nullptr && seen_.insert(address).second; }

  void add(const Texture& texture) {
    if (is_new(texture.image.get())) total_ += asset_size(*texture.image);
  }

  std::set<const void*> seen_;
  size_t total_ = 0;
};

}  // namespace

size_t asset_size(const TextureImage& image) { return sizeof(image) + array_bytes(image.texels); }

size_t asset_size(const SkyImage& sky) { return sizeof(sky) + array_bytes(sky.texels, sky.radiance); }

size_t asset_size(const Mesh& mesh) {
  SharedBytes shared;
  for (const MeshPart& part : mesh.parts) {
    if (part.material) shared.add(*part.material);
  }
  shared.add(mesh.normals);
  for (const auto* uvs : {&mesh.uvs, &mesh.second_uvs}) shared.add(*uvs);
  for (const auto* vectors : {&mesh.colors, &mesh.tangents}) shared.add(*vectors);
  return sizeof(mesh) + shared.total() + (mesh.grid ? array_bytes(mesh.grid->heights) : 0) +
         array_bytes(mesh.parts, mesh.run_bounds, mesh.packets, mesh.nodes, mesh.sources);
}

size_t asset_size(const MeshData& data) {
  SharedBytes shared;
  for (const NamedMaterial& named : data.materials) shared.add(named.material);
  const auto attribute_bytes = [](const auto&... attributes) {
    return (array_bytes(attributes.values, attributes.indices) + ...);
  };
  return shared.total() + attribute_bytes(data.normals, data.uvs, data.second_uvs, data.colors, data.tangents) +
         array_bytes(data.positions, data.indices, data.sections, data.smoothing_groups, data.materials, data.nodes);
}

}  // namespace tessera
