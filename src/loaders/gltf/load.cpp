#include "loaders/gltf.hpp"
#include "loaders/gltf/clips.hpp"
#include "loaders/gltf/extensions.hpp"
#include "loaders/gltf/fixtures.hpp"
#include "loaders/gltf/materials.hpp"
#include "loaders/gltf/outliers.hpp"
#include "loaders/gltf/variants.hpp"

namespace tessera {

std::shared_ptr<const Rig> load_gltf(ModelSource& source, const std::string& variant, ThreadPool& pool) {
  gltf::Document document(source);
  gltf::warn_of_skipped_extensions(document.root());
  const auto fixtures = std::make_shared<Fixtures>(Fixtures{.variants = gltf::read_variant_names(document)});
  const int variant_index = gltf::find_variant(variant, fixtures->variants);

  auto rig = std::make_shared<Rig>();
  const gltf::NodeTree tree = gltf::read_node_tree(document, *rig);
  gltf::GeometryReader geometry(document, tree, *rig, pool);
  if (rig->pieces.empty()) throw Error("the glTF's scene has no node with a mesh, so there is nothing to draw");
  gltf::read_materials(document, geometry.primitives(), variant_index, *rig, pool);
  rig->clips = gltf::read_clips(document, tree, geometry);
  document.read_unused_buffers();
  gltf::advise_of_outliers(*rig, source);

  gltf::read_cameras_and_lights(document, tree, *rig, *fixtures);
  rig->fixtures = fixtures;
  return rig;
}

}  // namespace tessera
