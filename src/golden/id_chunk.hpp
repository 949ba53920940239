// The private PNG chunk in which a golden remembers which object it shows at each pixel.
// docs/golden-files.md gives the format.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tessera {

/// By the case of its letters it is ancillary, private, and not to be copied by a tool that edits the pixels.
inline constexpr std::string_view kIdChunkType = "tsID";

struct IdChunk {
  struct Entry {
    std::string name;
    uint32_t placement = 0;  ///< A checksum of where the object stands.

    bool operator==(const Entry&) const = default;
  };

  struct Run {
    uint32_t length = 0;
    uint32_t object = 0;  ///< Counts `objects` from 1; 0 is the background.

    bool operator==(const Run&) const = default;
  };

  uint32_t pixel_revision = 0;
  uint32_t width = 0, height = 0;
  uint32_t pixel_checksum = 0;  ///< Of the picture that it describes.
  uint32_t camera_checksum = 0;
  std::vector<Entry> objects;  ///< All that were drawn, hidden or not.
  std::vector<Run> runs;       ///< The id picture, row by row from the top. They cover it exactly.

  bool operator==(const IdChunk&) const = default;
};

/// The chunk's data, without PNG's length, type and CRC.
std::string encode_id_chunk(const IdChunk& chunk);

/// Takes any bytes, in time and memory proportional to their number. Absent if they are damaged or of another version.
std::optional<IdChunk> parse_id_chunk(std::string_view bytes);

}  // namespace tessera
