// MTL text as people and exporters write it, made into the one spelling that tinyobjloader reads correctly.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tessera/error.hpp"

namespace tessera {

/// One `newmtl` and the lines under it, in UTF-8.
struct MtlEntry {
  struct Line {
    int number;
    std::string text;
  };

  std::string name, file;
  std::vector<Line> lines;
};

/// Throws Error if `bytes` are plainly something else.
std::vector<MtlEntry> split_mtl(std::string_view bytes, const std::string& file);

enum MtlMap : uint8_t { kMtlColorMap, kMtlMask, kMtlNormalMap, kMtlBumpMap, kMtlEmissiveMap, kMtlMapCount };

struct TidyMtl {
  std::string text;                           ///< A library of just this material.
  std::array<int, kMtlMapCount> map_lines{};  ///< Where each map was named.
  int opacity_line = 0;
  bool has_color = false;
  bool has_highlight = true;  ///< By its illumination model.
};

/// A statement that cannot be read is left out, with a warning. One that asks for what is not drawn gets an advisory.
TidyMtl tidy_mtl(const MtlEntry& entry, const WarningHandler& warn);

}  // namespace tessera
