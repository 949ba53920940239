#pragma once

#include <span>
#include <string>
#include <vector>

#include "loaders/binary_value.hpp"
#include "loaders/model_text.hpp"
#include "loaders/ply_header.hpp"
#include "tessera/assets.hpp"

namespace tessera {

inline double binary_ply_value(PlyType type, const char* at, std::endian order) {
  switch (type) {
    case PlyType::int8: return binary_value<int8_t>(at);
    case PlyType::uint8: return binary_value<uint8_t>(at);
    case PlyType::int16: return binary_value<int16_t>(at, order);
    case PlyType::uint16: return binary_value<uint16_t>(at, order);
    case PlyType::int32: return binary_value<int32_t>(at, order);
    case PlyType::uint32: return binary_value<uint32_t>(at, order);
    case PlyType::float32: return binary_value<float>(at, order);
    case PlyType::int64: return static_cast<double>(binary_value<int64_t>(at, order));
    case PlyType::uint64: return static_cast<double>(binary_value<uint64_t>(at, order));
    case PlyType::float64: break;
  }
  return binary_value<double>(at, order);
}

/// How text is laid out. Rows that flow take no notice of line ends, so only the count of values can show a slip, and
/// it must be exact.
enum class PlyLines { one_a_row, flowing };

/// Reads the body of a PLY file row by row, the same for text and binary.
class PlyRows {
 public:
  PlyRows(const PlyHeader& header, std::string file, PlyLines layout, std::vector<Diagnostic>& warnings);

  /// Reads the next row, which is number `index` of `element`. Throws Error.
  void read(const PlyElement& element, uint64_t index) {
    if (&element != element_) begin(element);
    index_ = index;
    if (row_bytes_ == 0) return read_values();
    if (bytes_.size() < row_bytes_) fail_cut_off();
    row_ = bytes_.data();
    bytes_.remove_prefix(row_bytes_);
  }
  /// A short cut for the usual faces, whose rows are a byte that says 3 and three 32-bit indices. Appends the corners
  /// of up to `most` rows for as long as they are like that and below `vertex_count`, and returns how many rows it
  /// took.
  uint64_t take_triangles(const PlyElement& element, uint64_t most, uint64_t vertex_count,
                          std::vector<uint32_t>& corners);
  /// Warns if the file goes on after its last row.
  void finish();

  /// The current row's values of a property.
  [[gnu::always_inline]] double value(size_t property) const {
    if (row_bytes_ == 0) return values_[starts_[property]];
    const PlyType type = element_->properties[property].type;
    const char* const at = row_ + starts_[property];
    if (type == PlyType::float32 && byte_order_ == std::endian::native)
      return binary_value<float>(at, std::endian::native);
    return binary_ply_value(type, at, *byte_order_);
  }
  std::span<const double> list(size_t property) const {
    return {values_.data() + starts_[property], values_.data() + starts_[property + 1]};
  }

  /// How far this layout fits the text: the rows read so far, up to the first flowing one that ends within a line.
  uint64_t rows_in_step() const { return rows_in_step_; }
  /// The file, and for text the current row's line.
  Place place() const;
  /// Throws Error about the current row.
  [[noreturn]] void fail(const std::string& message) const;

 private:
  void begin(const PlyElement& element);
  void read_values();
  [[noreturn]] void fail_cut_off() const;
  bool next_line();
  double take_text();
  double take_binary(PlyType type);
  double take(PlyType type) { return byte_order_ ? take_binary(type) : take_text(); }

  std::string file_;
  PlyLines layout_;
  std::vector<Diagnostic>& warnings_;
  std::optional<std::endian> byte_order_;
  std::string_view bytes_;
  Lines lines_;
  Words words_{{}};
  const PlyElement* element_ = nullptr;
  uint64_t index_ = 0;
  std::vector<double> values_;
  /// Binary rows without lists all have one length, and are read where they lie. For any others it is 0.
  size_t row_bytes_ = 0;
  const char* row_ = nullptr;
  std::vector<size_t> starts_;  ///< Of each property: in `row_` if it has such a length, else in `values_`.
  uint64_t rows_in_step_ = 0;
  bool is_in_step_ = true;
  bool warned_of_commas_ = false, warned_of_extras_ = false;
};

}  // namespace tessera
