#include "loaders/ply_header.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "loaders/model_text.hpp"

namespace tessera {
namespace {

// Two names for each PlyType.
constexpr std::array<std::string_view, 20> kPlyTypeNames = {
    "char", "int8",   "uchar", "uint8",   "short", "int16", "ushort", "uint16", "int",    "int32",
    "uint", "uint32", "float", "float32", "long",  "int64", "ulong",  "uint64", "double", "float64"};

class PlyHeaderReader {
 public:
  PlyHeaderReader(std::string_view bytes, const std::string& file) : rest_(bytes), place_{.file = file} {}

  PlyHeader read() && {
    while (!rest_.empty() && is_blank(rest_[0])) take_line();
    if (lower_case(without_blank_ends(take_line())) != "ply")
      fail("this is not a PLY file: it does not start with \"ply\"");
    while (read_statement(Words(take_line()))) {
    }
    if (!has_format_) fail("the header has no \"format\" line");
    header_.body = rest_;
    header_.body_line = place_.line + 1;
    check_counts();
    return std::move(header_);
  }

 private:
  [[noreturn]] void fail(const std::string& message) const { throw Error(place_, message); }

  // Binary data may start with an LF, so one after a CR is taken only if the first line ended that way too.
  std::string_view take_line() {
    if (rest_.empty()) fail("the header has no \"end_header\"; the file is cut off");
    const std::string_view line = rest_.substr(0, rest_.find_first_of("\r\n"));
    rest_.remove_prefix(line.size());
    const bool is_pair = rest_.starts_with("\r\n");
    if (++place_.line == 1) ends_in_lone_cr_ = rest_.starts_with('\r') && !is_pair;
    rest_.remove_prefix(std::min<size_t>(is_pair && !ends_in_lone_cr_ ? 2 : 1, rest_.size()));
    return line;
  }

  bool read_statement(Words words) {
    const std::string keyword = lower_case(words.word());
    if (keyword == "format") {
      read_format(lower_case(words.word()));
    } else if (keyword == "element") {
      read_element(words);
    } else if (keyword == "property") {
      read_property(words);
    } else if (keyword == "comment") {
      if (equal_ignoring_case(words.word(), "TextureFile")) {
        header_.textures.emplace_back(to_utf8(without_quotes(words.name())), place_);
      }
    } else if (!keyword.empty() && keyword != "obj_info" && keyword != "end_header" && !header_.stray_line) {
      // Not an error: some exporters write comments without the word.
      header_.stray_line = {place_, unknown_statement_warning(keyword)};
    }
    return keyword != "end_header";
  }

  void read_format(const std::string& format) {
    has_format_ = true;
    if (format == "binary_little_endian") {
      header_.byte_order = std::endian::little;
    } else if (format == "binary_big_endian") {
      header_.byte_order = std::endian::big;
    } else if (format != "ascii") {
      fail("unknown format " + quoted(format) + "; expected ascii, binary_little_endian or binary_big_endian");
    }
  }

  void read_element(Words& words) {
    std::string name = lower_case(words.word());
    const std::string_view written = words.word();
    int64_t count = 0;
    if (Words number(written); !number.integer(count) || count < 0 || number.more()) {
      fail("expected the number of " + quoted(name) + " elements, found " + quoted(written));
    }
    header_.elements.push_back({std::move(name), static_cast<uint64_t>(count), place_.line, {}});
  }

  PlyType type_named(std::string_view name) const {
    const auto* const found = std::find(kPlyTypeNames.begin(), kPlyTypeNames.end(), lower_case(name));
    if (found == kPlyTypeNames.end()) fail("unknown type " + quoted(name) + did_you_mean(name, kPlyTypeNames));
    return static_cast<PlyType>((found - kPlyTypeNames.begin()) / 2);
  }

  void read_property(Words& words) {
    if (header_.elements.empty()) fail("a property comes before any element");
    std::optional<PlyType> length_type;
    std::string_view type = words.word();
    if (equal_ignoring_case(type, "list")) {
      length_type = type_named(words.word());
      type = words.word();
    }
    header_.elements.back().properties.push_back({lower_case(words.word()), type_named(type), length_type});
  }

  // As text, a value takes at least a digit and a separator, which the very last may lack.
  void check_counts() {
    uint64_t left = header_.body.size() + (header_.byte_order ? 0 : 1);
    for (const PlyElement& element : header_.elements) {
      uint64_t least = 0;
      for (const PlyProperty& property : element.properties) {
        least += header_.byte_order ? size_of(property.length_type.value_or(property.type)) : 2;
      }
      if (least > 0 && element.count > left / least) {
        place_.line = element.line;
        fail("the header declares " + std::to_string(element.count) + " " + quoted(element.name) +
             " elements, but the file has room for at most " + std::to_string(left / least) + "; it is cut off");
      }
      left -= element.count * least;
    }
  }

  std::string_view rest_;
  Place place_;
  PlyHeader header_;
  bool has_format_ = false, ends_in_lone_cr_ = false;
};

}  // namespace

std::optional<size_t> PlyElement::find(Names names, bool is_list) const {
  for (const std::string_view wanted : names) {
    for (size_t i = 0; i < properties.size(); ++i) {
      if (properties[i].name == wanted && properties[i].length_type.has_value() == is_list) return i;
    }
  }
  return std::nullopt;
}

std::vector<size_t> PlyElement::find_vector(std::initializer_list<Names> components) const {
  std::vector<size_t> found;
  for (const Names names : components) {
    const std::optional<size_t> property = find(names);
    if (!property) return {};
    found.push_back(*property);
  }
  return found;
}

PlyHeader read_ply_header(std::string_view bytes, const std::string& file, std::string& storage) {
  if (bytes.starts_with("\uFEFF")) bytes.remove_prefix(3);
  const bool is_wide = bytes.substr(0, 6).find('\0') != std::string_view::npos;
  return PlyHeaderReader(is_wide ? as_utf8(bytes, storage) : bytes, file).read();
}

}  // namespace tessera
