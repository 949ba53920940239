// Text in aligned columns.
#pragma once

#include <string>
#include <vector>

namespace tessera::cli {

class Table {
 public:
  /// The cells are made safe for a terminal.
  void add(std::vector<std::string> row);
  /// An indented line for each row.
  std::string text() const;

 private:
  std::vector<std::vector<std::string>> rows_;
  std::vector<size_t> widths_;
};

}  // namespace tessera::cli
