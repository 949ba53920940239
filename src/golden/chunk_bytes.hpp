// The encoding that a golden's private chunks share: LEB128 numbers and counted texts, deflated behind a version.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tessera {

void append_number(std::string& bytes, uint64_t number);
void append_text(std::string& bytes, std::string_view text);

/// Once a read has failed, the reader stays failed and gives zeros, so callers need to check only at the end.
class ChunkReader {
 public:
  explicit ChunkReader(std::string_view bytes) : rest_(bytes) {}

  bool failed() const { return failed_; }
  std::string_view rest() const { return rest_; }

  uint32_t number(uint64_t max = UINT32_MAX);
  /// A number below `count`.
  uint32_t index(size_t count) { return count == 0 ? fail() : number(count - 1); }
  std::string_view text();

 private:
  uint32_t fail();

  std::string_view rest_;
  bool failed_ = false;
};

/// A chunk's data, without PNG's length, type and CRC.
std::string pack_chunk(uint32_t version, std::string_view body);
/// The body. Absent if the bytes are damaged or of another version.
std::optional<std::string> unpack_chunk(uint32_t version, std::string_view bytes);

}  // namespace tessera
