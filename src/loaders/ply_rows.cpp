#include "loaders/ply_rows.hpp"

#include <utility>

#include "base/text.hpp"
#include "loaders/binary_value.hpp"

namespace tessera {

PlyRows::PlyRows(const PlyHeader& header, ModelSource& source)
    : source_(source),
      byte_order_(header.byte_order),
      bytes_(header.body),
      lines_(byte_order_ ? std::string_view() : header.body, header.body_line) {}

void PlyRows::read(const PlyElement& element, uint64_t index) {
  element_ = &element;
  index_ = index;
  if (!byte_order_ && !next_line()) fail("the file ends here; it is cut off");
  values_.clear();
  starts_.clear();
  for (const PlyProperty& property : element.properties) {
    starts_.push_back(values_.size());
    const double length = property.length_type ? take(*property.length_type) : 1;
    if (!(length >= 0 && length <= UINT32_MAX) || length != static_cast<uint32_t>(length)) {
      fail("the length of " + quoted(property.name) + " is not a count");
    }
    for (auto left = static_cast<uint32_t>(length); left > 0; --left) values_.push_back(take(property.type));
  }
  starts_.push_back(values_.size());

  if (words_.had_decimal_comma() && !std::exchange(warned_of_commas_, true)) {
    source_.warn({place(), std::string(kDecimalCommaWarning)});
  }
  if (words_.more() && !std::exchange(warned_of_extras_, true)) {
    source_.warn({place(), "there are more values on this line than the header declares; they are ignored"});
  }
}

void PlyRows::finish() {
  if (byte_order_ ? without_blank_ends(bytes_).empty() : !next_line()) return;
  source_.warn({place(), "the file goes on after all that its header declares; the rest is ignored"});
}

Place PlyRows::place() const { return {.file = source_.path().string(), .line = byte_order_ ? 0 : lines_.number()}; }

void PlyRows::fail(const std::string& message) const {
  throw Error(place(), printable(element_->name) + " " + std::to_string(index_) + " of " +
                           std::to_string(element_->count) + ": " + message);
}

bool PlyRows::next_line() {
  while (const std::optional<std::string_view> line = lines_.next()) {
    words_ = Words(*line);
    if (words_.more() && Words(*line).word() != "comment") return true;
  }
  return false;
}

double PlyRows::take_text() {
  double value = 0;
  if (!words_.number(value)) fail(words_.number_fault());
  return value;
}

double PlyRows::take_binary(PlyType type) {
  if (bytes_.size() < size_of(type)) fail("the file ends here; it is cut off");
  const char* const at = bytes_.data();
  bytes_.remove_prefix(size_of(type));
  const std::endian order = byte_order_.value_or(std::endian::native);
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

}  // namespace tessera
