#include "frame/backdrop_images.hpp"

#include <algorithm>

namespace tessera {
namespace {

// The binomial filter 1 3 3 1 leaves none of the squares that a plain mean of four would.
glm::vec4 binomial_mean(const glm::vec4& a, const glm::vec4& b, const glm::vec4& c, const glm::vec4& d) {
  return (a + d) * 0.125F + (b + c) * 0.375F;
}

void halve_backdrop_row(const LinearImage& finer, int y, std::span<glm::vec4> out) {
  const auto row = [&](int offset) { return finer.row(std::clamp(2 * y + offset, 0, finer.height() - 1)); };
  const std::span<const glm::vec4> rows[4] = {row(-1), row(0), row(1), row(2)};
  const auto column = [&](int wanted) {
    const int x = std::clamp(wanted, 0, finer.width() - 1);
    return binomial_mean(rows[0][x], rows[1][x], rows[2][x], rows[3][x]);
  };
  glm::vec4 before = column(-1);
  glm::vec4 left = column(0);
  for (int x = 0; x < static_cast<int>(out.size()); ++x) {
    const glm::vec4 right = column(2 * x + 1);
    const glm::vec4 after = column(2 * x + 2);
    out[x] = binomial_mean(before, left, right, after);
    before = right;
    left = after;
  }
}

}  // namespace

BackdropImages::BackdropImages(int width, int height, bool is_opaque) : backdrop_{.is_opaque = is_opaque} {
  levels_.emplace_back(width, height);
  while (width > 1 || height > 1) levels_.emplace_back(width = (width + 1) / 2, height = (height + 1) / 2);
  for (LinearImage& level : levels_) backdrop_.levels.push_back({level.row(0).data(), level.width(), level.height()});
}

void BackdropImages::blur(ThreadPool& threads) {
  constexpr size_t kRowsPerTask = 16;
  for (size_t i = 1; i < levels_.size(); ++i) {
    threads.for_ranges(levels_[i].height(), kRowsPerTask, [&](size_t begin, size_t end) {
      for (auto y = static_cast<int>(begin); y < static_cast<int>(end); ++y)
        halve_backdrop_row(levels_[i - 1], y, levels_[i].row(y));
    });
  }
}

}  // namespace tessera
