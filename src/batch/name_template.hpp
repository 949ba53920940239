// Output names with {name}, {path}, {camera}, {size}, {frame} and {sheet} in them.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace tessera {

struct NameFields {
  std::string_view path;  ///< The input's, from which its name follows.
  std::string_view camera;
  int frame = 0;
  std::string_view size;  ///< Empty unless there is a list of sizes.
  int sheet = 0;
};

/// "{{" and "}}" stand for single braces. Throws Error for a field that doesn't exist.
std::filesystem::path expand_name(std::string_view pattern, const NameFields& fields);

}  // namespace tessera
