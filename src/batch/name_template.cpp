#include "batch/name_template.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "tessera/error.hpp"

namespace tessera {
namespace {

constexpr size_t kFrameDigits = 4;

// A camera's name comes from a scene file, which must not choose the folder that is written to.
std::string as_file_name(std::string_view text) {
  std::string name(text);
  const bool only_dots = name.find_first_not_of('.') == std::string::npos;
  const auto unsafe = [&](unsigned char c) { return only_dots || c == '/' || c == '\\' || c < ' '; };
  std::ranges::replace_if(name, unsafe, '_');
  return name.empty() ? "_" : name;
}

std::string numbered(int number) {
  const std::string digits = std::to_string(number);
  return std::string(kFrameDigits - std::min(kFrameDigits, digits.size()), '0') + digits;
}

std::string field_text(std::string_view field, const NameFields& fields) {
  if (field == "{name}") return std::filesystem::path(fields.path).stem().string();
  if (field == "{path}") return std::string(fields.path);
  if (field == "{camera}") return as_file_name(fields.camera);
  if (field == "{frame}") return numbered(fields.frame);
  if (field == "{sheet}") return numbered(fields.sheet);
  if (field == "{size}") {
    if (fields.size.empty()) throw Error("the field \"{size}\" needs --sizes");
    return std::string(fields.size);
  }
  throw Error("unknown field " + quoted(field) +
              "; a name takes {name}, {path}, {camera} and {frame}, and {{ for a brace");
}

}  // namespace

std::filesystem::path expand_name(std::string_view pattern, const NameFields& fields) {
  std::string name;
  while (!pattern.empty()) {
    size_t length = pattern.starts_with("{{") || pattern.starts_with("}}") ? 2 : 1;
    if (length == 1 && pattern[0] == '{') {
      length = std::min(pattern.find('}'), pattern.size() - 1) + 1;
      name += field_text(pattern.substr(0, length), fields);
    } else {
      name += pattern[0];
    }
    pattern.remove_prefix(length);
  }
  return name;
}

}  // namespace tessera
