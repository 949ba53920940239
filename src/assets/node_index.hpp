// A model that is kept so that meshes can be made of some of its nodes, each in time that goes with its own size.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "assets/node_lookup.hpp"
#include "tessera/threads.hpp"

namespace tessera {

/// Some of a model's sections, with only the values and materials that they use.
struct MeshExcerpt {
  MeshData data;                          ///< Without `nodes`; its sections still index the model's.
  std::vector<uint32_t> first_triangles;  ///< For each section, the model's number for its first triangle.
  NodeNames nodes;
};

/// Gives `data` those of `materials` that its sections use, in the same order, and points the sections at them.
void take_used_materials(const std::vector<NamedMaterial>& materials, MeshData& data);

class NodeIndex {
 public:
  /// Throws Error if an index, a count or a position is out of range.
  NodeIndex(MeshData data, ThreadPool& pool);

  /// Without its `nodes`.
  const MeshData& data() const { return data_; }
  /// The sections of the nodes that match, in file order. Throws Error if no node does.
  MeshExcerpt select(const std::string& glob) const;

 private:
  struct SectionStart {
    uint32_t index, triangle;
  };

  MeshData data_;
  NodeLookup nodes_;
  std::vector<std::vector<uint32_t>> sections_of_node_;
  std::vector<SectionStart> starts_;  ///< For each section.
};

}  // namespace tessera
