#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tessera/error.hpp"

namespace tessera {

enum class PlyType : uint8_t { int8, uint8, int16, uint16, int32, uint32, float32, int64, uint64, float64 };

constexpr size_t size_of(PlyType type) {
  return type <= PlyType::uint8 ? 1 : (type <= PlyType::uint16 ? 2 : (type <= PlyType::float32 ? 4 : 8));
}

struct PlyProperty {
  std::string name;  ///< In lower case.
  PlyType type;
  std::optional<PlyType> length_type;  ///< Of a list.
};

struct PlyElement {
  std::string name;  ///< In lower case.
  uint64_t count;
  int line;
  std::vector<PlyProperty> properties;

  using Names = std::initializer_list<std::string_view>;
  /// The property that has the first of these names that any has.
  std::optional<size_t> find(Names names, bool is_list = false) const;
  /// The properties that make up a vector, or none if any is missing.
  std::vector<size_t> find_vector(std::initializer_list<Names> components) const;
};

struct PlyHeader {
  std::optional<std::endian> byte_order;  ///< Absent for text.
  std::vector<PlyElement> elements;       ///< The body is large enough for their counts.
  std::vector<std::pair<std::string, Place>> textures;
  std::optional<Diagnostic> stray_line;  ///< A warning about the first line that is no statement.
  std::string_view body;
  int body_line = 0;
};

/// `storage` holds the body if it is text that has to be decoded. Throws Error.
PlyHeader read_ply_header(std::string_view bytes, const std::string& file, std::string& storage);

}  // namespace tessera
