// Three boxes in each direction (Wells, "Efficient Synthesis of Gaussian Filters by Cascaded Uniform Filters", 1986).
#include "post/blur.hpp"

#include <vector>

namespace tessera {
namespace {

constexpr int kBoxes = 3;

/// The box may end partway through a pixel, so that the blur grows smoothly with its width.
void box_filter(std::vector<double>& line, std::vector<double>& sums, double half_width) {
  const auto count = static_cast<int>(line.size());
  sums.assign(1, 0);
  for (const double value : line) sums.push_back(sums.back() + value);
  const auto whole = static_cast<int>(half_width - 0.5);
  const double rest = half_width - 0.5 - whole;
  const auto within = [&](int i, int reach) {
    return sums[std::min(i + reach + 1, count)] - sums[std::max(i - reach, 0)];
  };
  const double scale = 1 / (2 * half_width);
  for (int i = 0; i < count; ++i) line[i] = (within(i, whole) * (1 - rest) + within(i, whole + 1) * rest) * scale;
}

Grid<float> blurred_rows_as_columns(const Grid<float>& values, double half_width, ThreadPool& threads) {
  constexpr size_t kRowsPerTask = 32;
  Grid<float> turned(values.height(), values.width());
  threads.for_ranges(values.height(), kRowsPerTask, [&](size_t begin, size_t end) {
    std::vector<double> line;
    std::vector<double> sums;
    for (auto y = static_cast<int>(begin); y < static_cast<int>(end); ++y) {
      line.assign(&values.at(0, y), &values.at(0, y) + values.width());
      for (int box = 0; box < kBoxes; ++box) box_filter(line, sums, half_width);
      for (int x = 0; x < values.width(); ++x) turned.at(y, x) = static_cast<float>(line[x]);
    }
  });
  return turned;
}

}  // namespace

// A box of half width h has the variance h^2 / 3, so three have h^2.
Grid<float> gaussian_blur(Grid<float> values, float sigma, ThreadPool& threads) {
  if (!(sigma > 0.5F)) return values;
  return blurred_rows_as_columns(blurred_rows_as_columns(values, sigma, threads), sigma, threads);
}

}  // namespace tessera
