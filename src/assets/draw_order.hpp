#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "assets/mesh.hpp"

namespace tessera {

/// Takes a model from its file's order to the order in which it is drawn: part by part, with equally many corners to
/// every primitive.
class DrawOrder {
 public:
  /// `data` has been checked. If it is an excerpt, `first_triangles` has the file's number for each section's first.
  DrawOrder(const MeshData& data, std::span<const uint32_t> first_triangles);

  /// 1 if the mesh has only points, else 3.
  uint32_t corners_each() const { return corners_each_; }

  /// Everything but their bounds. It moves the materials' names and values into them.
  std::vector<MeshPart> parts(std::vector<NamedMaterial> materials) const;
  std::vector<SourceRange> sources() const;

  /// From a value for each of the file's indices to `corners_each` for each primitive.
  std::vector<uint32_t> arrange_corners(std::vector<uint32_t> values) const;
  /// From a value for each of the file's triangles to one for each primitive; 0 for lines and points.
  std::vector<uint32_t> arrange_triangles(std::vector<uint32_t> values) const;

 private:
  struct PlacedSection {
    MeshSection section;
    uint32_t first_index, first_triangle;  // In the data.
    uint32_t first_file_triangle;
    uint32_t primitive_count;
  };

  std::vector<PlacedSection> sections_;
  size_t primitive_count_ = 0;
  uint32_t corners_each_ = 3;
  bool is_file_order_ = true;
};

}  // namespace tessera
