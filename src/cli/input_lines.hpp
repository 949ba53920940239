// Standard input as lines, for a command that answers them as they arrive.
#pragma once

#include <string>
#include <vector>

namespace tessera::cli {

class InputLines {
 public:
  /// Longer lines are cut to `longest` bytes, so one that never ends takes no more memory than a long one.
  explicit InputLines(size_t longest) : longest_(longest) {}

  /// Waits for one line, and returns it with any others that have arrived. Empty at the end, or if reading fails.
  std::vector<std::string> next();

 private:
  size_t longest_;
  std::string unfinished_;
  bool ended_ = false;
};

}  // namespace tessera::cli
