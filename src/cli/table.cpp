#include "cli/table.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace tessera::cli {
namespace {

// A longer cell pushes its own row to the right, and not every other row too.
constexpr size_t kWidestColumn = 40;

size_t count_characters(std::string_view text) {
  size_t count = 0;
  for (; !text.empty(); ++count) take_character(text);
  return count;
}

}  // namespace

void Table::add(std::vector<std::string> row) {
  widths_.resize(std::max(widths_.size(), row.size()));
  for (size_t i = 0; i < row.size(); ++i) {
    row[i] = printable(row[i]);
    const size_t width = count_characters(row[i]);
    if (width <= kWidestColumn) widths_[i] = std::max(widths_[i], width);
  }
  rows_.push_back(std::move(row));
}

std::string Table::text() const {
  std::string text;
  for (const std::vector<std::string>& row : rows_) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      line += "  " + row[i];
      line.append(widths_[i] - std::min(widths_[i], count_characters(row[i])), ' ');
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace tessera::cli
