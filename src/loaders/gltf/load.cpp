#include "assets/texel_budget.hpp"
#include "loaders/gltf.hpp"
#include "loaders/gltf/geometry.hpp"
#include "loaders/gltf/materials.hpp"

namespace tessera {

MeshData load_gltf_undecoded(ModelSource& source, ThreadPool& pool) {
  const gltf::Document document(source);
  MeshData data = gltf::read_geometry(document, gltf::read_node_tree(document.model()), source);
  if (data.sections.empty()) throw Error("the glTF's scene has no node with a mesh, so there is nothing to draw");
  data.materials = gltf::read_materials(document, data.sections, source, pool);
  return data;
}

MeshData load_gltf(ModelSource& source, ThreadPool& pool) {
  MeshData data = load_gltf_undecoded(source, pool);
  check_and_decode_textures(images_of(data.materials), pool);
  return data;
}

}  // namespace tessera
