// The meshes that a glTF's nodes draw, each read once.
#pragma once

#include <map>
#include <vector>

#include "loaders/gltf/draco.hpp"
#include "loaders/gltf/node_tree.hpp"

namespace tessera::gltf {

/// Of the primitives that the nodes draw, in glTF's sense of the word, counting every use.
inline constexpr size_t kMaxPieces = size_t{1} << 24;
/// Of the values in all morph targets and sets of joints together.
inline constexpr size_t kMaxMovingValues = size_t{1} << 27;

class GeometryReader {
 public:
  /// Gives `rig`, which has its nodes, its shapes, traits and pieces. Throws Error.
  GeometryReader(Document& document, const NodeTree& tree, Rig& rig, ThreadPool& pool);

  /// The one in the file for each of the rig's shapes.
  const std::vector<Value>& primitives() const { return primitives_; }

  /// Reads the morph targets of this mesh that have no weight at rest, if it is drawn. Throws Error.
  void read_all_targets(int mesh);

 private:
  struct MeshUse {
    size_t joint_count = 0;         ///< Of the smallest skin that it is shown with, or 0.
    std::vector<bool> is_weighted;  ///< By target.
    std::vector<int> shapes;
    bool has_all_targets = false;
  };
  struct Source {
    Value primitive;
    MeshUse* use;
    std::string_view compressed;  ///< Empty without Draco.
    DracoMesh draco;
  };

  std::vector<Source> list_sources(const NodeTree& tree);
  void note_use(const RigNode& node, MeshUse& use);
  void add_shape(const Source& source);
  void add_target(int shape, size_t target);
  void count_moving_values(size_t count, const Value& blamed);
  void add_pieces(const NodeTree& tree);

  Document& document_;
  Rig& rig_;
  std::map<int, MeshUse> uses_;  ///< By mesh.
  std::vector<Value> primitives_;
  size_t moving_values_ = 0, vertices_ = 0;
};

}  // namespace tessera::gltf
