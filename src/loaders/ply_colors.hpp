// The ways in which a PLY file gives a vertex, a face or an edge its colour.
#pragma once

#include <glm/vec4.hpp>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "loaders/ply_rows.hpp"

namespace tessera {

/// The colours of one element's rows.
class PlyColors {
 public:
  PlyColors() = default;
  explicit PlyColors(const PlyElement& element);

  /// Keeps the current row's colour, if the element has colours.
  [[gnu::always_inline]] void take(const PlyRows& rows) {
    if (kind_ == Kind::none) return;
    if (kind_ != Kind::channels) return take_rare(rows);
    colors_.emplace_back(rows.value(properties_[0]), rows.value(properties_[1]), rows.value(properties_[2]), 1);
    if (alpha_) note_alpha(rows.value(*alpha_));
  }

  /// Whether `take_face` keeps a colour for each corner. Only a list can hold several.
  bool has_corner_colors() const { return kind_ == Kind::list; }
  void take_face(const PlyRows& rows, size_t corners) {
    if (has_corner_colors()) return take_corners(rows, corners);
    take(rows);
  }

  /// In linear light, one for each that was taken, or none. Rows may name one of the `materials`, which are decoded
  /// colours.
  std::vector<glm::vec4> decoded(std::span<const glm::vec4> materials, ModelSource& source) &&;

 private:
  enum class Kind { none, channels, list, packed, harmonics, material };

  void take_rare(const PlyRows& rows);
  void take_corners(const PlyRows& rows, size_t corners);
  void take_listed(std::span<const double> list);
  void note_alpha(double alpha) {
    least_alpha_ = std::min(least_alpha_, alpha);
    most_alpha_ = std::max(most_alpha_, alpha);
  }
  float full_brightness(ModelSource& source) const;

  const PlyElement* element_ = nullptr;
  Kind kind_ = Kind::none;
  std::vector<size_t> properties_;
  std::optional<size_t> alpha_;
  std::optional<size_t> undrawn_;  ///< A property that seems to hold colours, and is not drawn or not in full.
  bool may_warn_of_scale_ = false;
  double least_alpha_ = std::numeric_limits<double>::max(), most_alpha_ = 0;
  std::vector<glm::vec4> colors_;  ///< As written. For Kind::material, the red is the index.
};

/// Gaussian splats as PlayCanvas's tools compress them: each 256 vertices hold fractions of their `chunk`'s bounds.
class PackedSplats {
 public:
  /// Whether `vertices` are of this kind.
  static bool holds(const PlyElement& vertices);

  void read_chunks(const PlyElement& chunks, PlyRows& rows);
  /// Sets the positions and the colours.
  void read_vertices(const PlyElement& vertices, PlyRows& rows, ColorSpace space, MeshData& data) const;

 private:
  struct Chunk {
    glm::dvec3 low{0}, high{0}, darkest{0}, brightest{1};
  };

  std::vector<Chunk> chunks_;
};

}  // namespace tessera
