#include "cli/input_lines.hpp"

#include <array>
#include <utility>

#include "base/os.hpp"

namespace tessera::cli {

std::vector<std::string> InputLines::next() {
  constexpr size_t kMostBytesAtOnce = 1 << 16;
  std::array<char, kMostBytesAtOnce> bytes;
  std::vector<std::string> lines;
  while (lines.empty() && !ended_) {
    std::error_code ignored;
    const size_t count = os::read_some_input(bytes, ignored);
    for (const char c : std::span(bytes).first(count)) {
      if (c == '\n') {
        lines.push_back(std::exchange(unfinished_, {}));
      } else if (unfinished_.size() < longest_) {
        unfinished_ += c;
      }
    }
    ended_ = count == 0;
    if (ended_ && !unfinished_.empty()) lines.push_back(unfinished_);
  }
  return lines;
}

}  // namespace tessera::cli
