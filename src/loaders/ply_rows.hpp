#pragma once

#include <span>
#include <string>
#include <vector>

#include "loaders/model_text.hpp"
#include "loaders/ply_header.hpp"
#include "tessera/assets.hpp"

namespace tessera {

/// Reads the body of a PLY file row by row, the same for text and binary.
class PlyRows {
 public:
  PlyRows(const PlyHeader& header, ModelSource& source);

  /// Reads the next row, which is number `index` of `element`. Throws Error.
  void read(const PlyElement& element, uint64_t index);
  /// Warns if the file goes on after its last row.
  void finish();

  /// The current row's values of a property.
  double value(size_t property) const { return values_[starts_[property]]; }
  std::span<const double> list(size_t property) const {
    return {values_.data() + starts_[property], values_.data() + starts_[property + 1]};
  }

  /// The file, and for text the current row's line.
  Place place() const;
  /// Throws Error about the current row.
  [[noreturn]] void fail(const std::string& message) const;

 private:
  bool next_line();
  double take_text();
  double take_binary(PlyType type);
  double take(PlyType type) { return byte_order_ ? take_binary(type) : take_text(); }

  ModelSource& source_;
  std::optional<std::endian> byte_order_;
  std::string_view bytes_;
  Lines lines_;
  Words words_{{}};
  const PlyElement* element_ = nullptr;
  uint64_t index_ = 0;
  std::vector<double> values_;
  std::vector<size_t> starts_;
  bool warned_of_commas_ = false, warned_of_extras_ = false;
};

}  // namespace tessera
