#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "assets/mesh.hpp"

namespace tessera {

/// Takes a model from its file's order to the order in which it is drawn: only the chosen nodes, part by part, and
/// three corners to every primitive.
class DrawOrder {
 public:
  /// `data` has been checked. Throws Error if `node_glob` is given and matches nothing.
  DrawOrder(const MeshData& data, const std::string& node_glob);

  /// Everything but their bounds. It moves the materials' names and values into them.
  std::vector<MeshPart> parts(std::vector<NamedMaterial> materials) const;
  std::vector<SourceRange> sources() const;

  /// From a value for each of the file's indices to three for each primitive.
  std::vector<uint32_t> arrange_corners(std::vector<uint32_t> values) const;
  /// From a value for each of the file's triangles to one for each primitive; 0 for lines and points.
  std::vector<uint32_t> arrange_triangles(std::vector<uint32_t> values) const;

 private:
  struct PlacedSection {
    MeshSection section;
    uint32_t first_index, first_triangle;  // In the file.
    uint32_t primitive_count;
  };

  std::vector<PlacedSection> sections_;
  size_t primitive_count_ = 0;
  bool is_file_order_ = true;
};

}  // namespace tessera
