#include "loaders/ply_rows.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "base/text.hpp"

namespace tessera {

PlyRows::PlyRows(const PlyHeader& header, std::string file, PlyLines layout, std::vector<Diagnostic>& warnings)
    : file_(std::move(file)),
      layout_(layout),
      warnings_(warnings),
      byte_order_(header.byte_order),
      bytes_(header.body),
      lines_(byte_order_ ? std::string_view() : header.body, header.body_line) {}

void PlyRows::begin(const PlyElement& element) {
  element_ = &element;
  row_bytes_ = 0;
  const auto is_list = [](const PlyProperty& property) { return property.length_type.has_value(); };
  if (!byte_order_ || std::ranges::any_of(element.properties, is_list)) return;
  starts_.clear();
  for (const PlyProperty& property : element.properties) {
    starts_.push_back(row_bytes_);
    row_bytes_ += size_of(property.type);
  }
}

uint64_t PlyRows::take_triangles(const PlyElement& element, uint64_t most, uint64_t vertex_count,
                                 std::vector<uint32_t>& corners) {
  std::array<uint32_t, 3> triangle{};
  const PlyProperty& list = element.properties.front();
  if (byte_order_ != std::endian::native || element.properties.size() != 1 || !list.length_type ||
      size_of(*list.length_type) != 1 || (list.type != PlyType::int32 && list.type != PlyType::uint32)) {
    return 0;
  }
  constexpr size_t kRowBytes = 1 + sizeof(triangle);
  const char* const rows = bytes_.data();
  most = std::min<uint64_t>(most, bytes_.size() / kRowBytes);
  uint64_t taken = 0;
  for (; taken < most && rows[taken * kRowBytes] == 3; ++taken) {
    std::memcpy(triangle.data(), rows + taken * kRowBytes + 1, sizeof(triangle));
    if (triangle[0] >= vertex_count || triangle[1] >= vertex_count || triangle[2] >= vertex_count) break;
  }
  const size_t first = corners.size();
  corners.resize(first + 3 * taken);
  uint32_t* const out = corners.data() + first;
  for (size_t i = 0; i < taken; ++i) std::memcpy(out + 3 * i, rows + i * kRowBytes + 1, sizeof(triangle));
  bytes_.remove_prefix(taken * kRowBytes);
  return taken;
}

void PlyRows::read_values() {
  if (!byte_order_ && layout_ == PlyLines::one_a_row && !next_line()) fail_cut_off();
  values_.clear();
  starts_.clear();
  for (const PlyProperty& property : element_->properties) {
    starts_.push_back(values_.size());
    const double length = property.length_type ? take(*property.length_type) : 1;
    if (!(length >= 0 && length <= UINT32_MAX) || length != static_cast<uint32_t>(length)) {
      fail("the length of " + quoted(property.name) + " is not a count");
    }
    for (auto left = static_cast<uint32_t>(length); left > 0; --left) values_.push_back(take(property.type));
  }
  starts_.push_back(values_.size());

  if (layout_ == PlyLines::flowing && words_.more()) is_in_step_ = false;
  if (is_in_step_) ++rows_in_step_;
  if (layout_ == PlyLines::one_a_row && words_.more() && !std::exchange(warned_of_extras_, true)) {
    warnings_.push_back({place(), "there are more values on this line than the header declares; they are ignored"});
  }
}

void PlyRows::finish() {
  if (layout_ == PlyLines::flowing && (words_.more() || next_line())) fail("more values follow");
  if (byte_order_ ? without_blank_ends(bytes_).empty() : !next_line()) return;
  warnings_.push_back({place(), "the file goes on after all that its header declares; the rest is ignored"});
}

Place PlyRows::place() const { return {.file = file_, .line = byte_order_ ? 0 : lines_.number()}; }

void PlyRows::fail(const std::string& message) const {
  throw Error(place(), printable(element_->name) + " " + std::to_string(index_) + " of " +
                           std::to_string(element_->count) + ": " + message);
}

void PlyRows::fail_cut_off() const { fail("the file ends here; it is cut off"); }

bool PlyRows::next_line() {
  while (const std::optional<std::string_view> line = lines_.next()) {
    words_ = Words(*line);
    if (words_.more() && Words(*line).word() != "comment") return true;
  }
  return false;
}

double PlyRows::take_text() {
  if (layout_ == PlyLines::flowing && !words_.more() && !next_line()) fail_cut_off();
  double value = 0;
  if (!words_.number(value)) fail(words_.number_fault());
  if (words_.had_decimal_comma() && !std::exchange(warned_of_commas_, true)) {
    warnings_.push_back({place(), std::string(kDecimalCommaWarning)});
  }
  return value;
}

double PlyRows::take_binary(PlyType type) {
  if (bytes_.size() < size_of(type)) fail_cut_off();
  const char* const at = bytes_.data();
  bytes_.remove_prefix(size_of(type));
  return binary_ply_value(type, at, byte_order_.value_or(std::endian::native));
}

}  // namespace tessera
