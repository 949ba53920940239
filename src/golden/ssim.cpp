#include "golden/ssim.hpp"

#include <array>
#include <cassert>
#include <numeric>
#include <type_traits>

namespace tessera {
namespace {

constexpr int kSsimWindow = 7;
constexpr int kSsimBandRows = 64;

// Slides a row of windows down the pictures. All sums are whole numbers, so taking a row out again is exact.
template <typename Pixel>
class WindowRow {
 public:
  /// The windows' left edges are the `count` columns from `left`.
  WindowRow(const PicturePair<Pixel>& pair, int side, int left, int count)
      : pair_(pair), side_(side), left_(left), losses_(static_cast<size_t>(count) * kChannels) {
    for (std::vector<Sum>& sums : columns_) sums.resize(static_cast<size_t>(count + side - 1) * kChannels);
    for (std::vector<Sum>& sums : windows_) sums.resize(losses_.size());
  }

  /// With a `kSign` of -1, takes the row out.
  template <int kSign>
  void add_row(int y) {
    pair_.read(y, rows_);
    const auto* actual = &rows_.actual[static_cast<size_t>(left_) * kChannels];
    const auto* expected = &rows_.expected[static_cast<size_t>(left_) * kChannels];
    const auto add = [&](std::vector<Sum>& sums, auto term) {
      for (size_t i = 0; i < sums.size(); ++i) sums[i] += kSign * term(Sum{actual[i]}, Sum{expected[i]});
    };
    add(columns_[0], [](Sum a, Sum) { return a; });
    add(columns_[1], [](Sum, Sum e) { return e; });
    add(columns_[2], [](Sum a, Sum e) { return a * a + e * e; });
    add(columns_[3], [](Sum a, Sum e) { return a * e; });
  }

  /// The sum of 1 - SSIM over the windows and channels.
  double loss() {
    for (size_t moment = 0; moment < columns_.size(); ++moment) sum_across(columns_[moment], windows_[moment]);

    // The formula's means and variances are kept multiplied by their denominators, and so are its two constants.
    const Sum n = side_ * side_;
    const double range = PicturePair<Pixel>::kFull;
    const auto c1 = static_cast<Real>(0.01 * 0.01 * range * range * n * n);
    const auto c2 = static_cast<Real>(0.03 * 0.03 * range * range * n * std::max<Sum>(n - 1, 1));
    for (size_t i = 0; i < losses_.size(); ++i) {
      const Sum a = windows_[0][i], e = windows_[1][i];
      const Sum squared_means = a * a + e * e, variances = n * windows_[2][i] - squared_means;
      const Sum covariance = n * windows_[3][i] - a * e;
      const Real shared = (static_cast<Real>(2 * a * e) + c1) * (static_cast<Real>(2 * covariance) + c2);
      const Real total = (static_cast<Real>(squared_means) + c1) * (static_cast<Real>(variances) + c2);
      losses_[i] = (total - shared) / total;
    }

    std::array<double, kChannels> sums{};
    for (size_t i = 0; i < losses_.size(); i += kChannels) {
      for (int channel = 0; channel < kChannels; ++channel) sums[channel] += losses_[i + channel];
    }
    return std::accumulate(sums.begin(), sums.end(), 0.0);
  }

 private:
  // The largest sum is 2 (49 full)^2, which for eight bits fits the narrow types that vectorise well.
  static constexpr bool kNarrow = std::is_same_v<Pixel, Rgba8>;
  using Sum = std::conditional_t<kNarrow, int32_t, int64_t>;
  using Real = std::conditional_t<kNarrow, float, double>;
  /// The sums of actual, of expected, of both their squares and of their product.
  using Moments = std::array<std::vector<Sum>, 4>;

  void sum_across(const std::vector<Sum>& columns, std::vector<Sum>& windows) const {
    const size_t span = static_cast<size_t>(side_) * kChannels;
    std::fill_n(windows.begin(), kChannels, 0);
    for (size_t i = 0; i < span; ++i) windows[i % kChannels] += columns[i];
    for (size_t i = 0; i + kChannels < windows.size(); ++i) {
      windows[i + kChannels] = windows[i] + columns[i + span] - columns[i];
    }
  }

  const PicturePair<Pixel>& pair_;
  int side_, left_;
  typename PicturePair<Pixel>::Rows rows_;
  Moments columns_, windows_;
  std::vector<Real> losses_;
};

}  // namespace

template <typename Pixel>
double structural_similarity(const PicturePair<Pixel>& pair, const Rect& changed, ThreadPool& threads) {
  assert(pair.width > 0 && pair.height > 0 && pair.actual.size() == pair.expected.size());
  const int side = (std::min({kSsimWindow, pair.width, pair.height}) - 1) | 1;
  const int across = pair.width - side + 1, down = pair.height - side + 1;
  // A window with no changed pixel scores exactly 1, so only those with these top left corners are looked at.
  const Rect corners = clipped_to(
      {changed.x - side + 1, changed.y - side + 1, changed.width + side - 1, changed.height + side - 1}, across, down);

  std::vector<double> losses((corners.height + kSsimBandRows - 1) / kSsimBandRows);
  threads.for_each(losses.size(), [&](size_t band, int) {
    const int top = corners.y + static_cast<int>(band) * kSsimBandRows;
    const int end = std::min(top + kSsimBandRows, corners.y + corners.height);
    WindowRow<Pixel> windows(pair, side, corners.x, corners.width);
    for (int y = top; y < top + side - 1; ++y) windows.template add_row<1>(y);
    for (int y = top; y < end; ++y) {
      windows.template add_row<1>(y + side - 1);
      losses[band] += windows.loss();
      windows.template add_row<-1>(y);
    }
  });
  const double loss = std::accumulate(losses.begin(), losses.end(), 0.0);
  return 1 - loss / (static_cast<double>(across) * down * pair.measured_channels());
}

template double structural_similarity(const PicturePair<Rgba8>&, const Rect&, ThreadPool&);
template double structural_similarity(const PicturePair<Rgba16>&, const Rect&, ThreadPool&);

}  // namespace tessera
