#include "golden/difference.hpp"

#include <climits>
#include <cmath>
#include <cstdlib>

#include "base/portable_math.hpp"
#include "golden/antialiasing.hpp"
#include "golden/picture_pair.hpp"
#include "golden/ssim.hpp"

namespace tessera {
namespace {

constexpr int kDifferenceBandRows = 32;

struct PixelBounds {
  int left = INT_MAX, top = INT_MAX, right = -1, bottom = -1;

  void add(const PixelBounds& other) {
    left = std::min(left, other.left);
    top = std::min(top, other.top);
    right = std::max(right, other.right);
    bottom = std::max(bottom, other.bottom);
  }

  /// Adds the pixels of row `y` whose verdict is `least` or worse.
  void add(std::span<const PixelVerdict> row, int y, PixelVerdict least) {
    const auto counts = [least](PixelVerdict verdict) { return verdict >= least; };
    const auto first = std::find_if(row.begin(), row.end(), counts);
    if (first == row.end()) return;
    const auto last = std::find_if(row.rbegin(), row.rend(), counts);
    add({static_cast<int>(first - row.begin()), y, static_cast<int>(row.rend() - last) - 1, y});
  }

  std::optional<Rect> rect() const {
    if (right < left) return std::nullopt;
    return Rect{left, top, right - left + 1, bottom - top + 1};
  }
};

// Whole numbers only, so that the order of adding cannot matter.
struct Tally {
  uint64_t different_pixels = 0;
  uint64_t squared_error = 0;  ///< At most 4 * 16384^2 * 65535^2, which is under 2^62.
  int max_difference = 0;
  PixelBounds changed, different;

  void add(const Tally& other) {
    different_pixels += other.different_pixels;
    squared_error += other.squared_error;
    max_difference = std::max(max_difference, other.max_difference);
    changed.add(other.changed);
    different.add(other.different);
  }
};

// Overwrites `actual` with the distance of each channel. The loops are kept apart so that each is vectorised.
template <typename Channel>
Tally judge_row(std::span<Channel> actual, std::span<const Channel> expected, int allowed, int y,
                std::span<PixelVerdict> verdicts) {
  const std::span<Channel> gaps = actual;
  for (size_t i = 0; i < gaps.size(); ++i) {
    gaps[i] = static_cast<Channel>(std::max(actual[i], expected[i]) - std::min(actual[i], expected[i]));
  }
  Tally tally;
  for (const uint32_t gap : gaps) tally.squared_error += static_cast<uint64_t>(gap * gap);

  Channel widest = 0;
  uint32_t different = 0;
  for (size_t x = 0; x < verdicts.size(); ++x) {
    const Channel* pixel = &gaps[x * kChannels];
    const Channel gap = std::max(std::max(pixel[0], pixel[1]), std::max(pixel[2], pixel[3]));
    verdicts[x] = static_cast<PixelVerdict>(int{gap > 0} + int{gap > allowed});
    different += uint32_t{gap > allowed};
    widest = std::max(widest, gap);
  }
  tally.different_pixels = different;
  tally.max_difference = widest;
  tally.changed.add(verdicts, y, PixelVerdict::tolerated);
  if (different > 0) tally.different.add(verdicts, y, PixelVerdict::different);
  return tally;
}

template <typename Pixel>
Tally judge_pixels(const PicturePair<Pixel>& pair, int allowed, Buffer<PixelVerdict>& verdicts, ThreadPool& threads) {
  std::vector<Tally> bands((pair.height + kDifferenceBandRows - 1) / kDifferenceBandRows);
  threads.for_each(bands.size(), [&](size_t band, int) {
    typename PicturePair<Pixel>::Rows rows;
    const int top = static_cast<int>(band) * kDifferenceBandRows;
    for (int y = top; y < std::min(top + kDifferenceBandRows, pair.height); ++y) {
      if (pair.has_identical_rows(y)) continue;
      pair.read(y, rows);
      const std::span row(&verdicts[static_cast<size_t>(y) * pair.width], pair.width);
      bands[band].add(judge_row<decltype(Pixel::a)>(rows.actual, rows.expected, allowed, y, row));
    }
  });
  Tally total;
  for (const Tally& band : bands) total.add(band);
  return total;
}

bool within_budget(uint64_t pixels, const PixelBudget& budget, double all_pixels) {
  // The margin is far under one pixel. Without it, 0.57% of 10000 would round to just under 57.
  const double allowed = budget.percent ? budget.amount * all_pixels / 100 + 1e-6 : budget.amount;
  return static_cast<double>(pixels) <= allowed;
}

template <typename Pixel>
Comparison measure(PicturePair<Pixel> pair, const Tolerances& tolerances, Ssim ssim, Buffer<PixelVerdict>& verdicts,
                   ThreadPool& threads) {
  constexpr double kFull = PicturePair<Pixel>::kFull, kStepsInLevel = kFull / 255;
  const double levels = tolerances.levels > 0 ? std::min(tolerances.levels, 255.0) : 0;
  // The margin lets a reported `max_difference` be given back as the tolerance.
  const int allowed = static_cast<int>(levels * kStepsInLevel + 1e-6);
  Tally tally = judge_pixels(pair, allowed, verdicts, threads);

  Buffer<bool> excused;
  const uint64_t strictly_different = tally.different_pixels;
  if (tolerances.ignore_antialiasing && strictly_different > 0) {
    excused = find_antialiasing(pair, verdicts, levels, threads);
    pair.excused = excused;
    tally = judge_pixels(pair, allowed, verdicts, threads);
    for (size_t i = 0; i < excused.size(); ++i) verdicts[i] = excused[i] ? PixelVerdict::tolerated : verdicts[i];
  }

  Comparison result{.same_size = true,
                    .different_pixels = tally.different_pixels,
                    .bounds = tally.different.rect(),
                    .max_difference = tally.max_difference / kStepsInLevel,
                    .psnr = std::numeric_limits<double>::infinity(),
                    .ssim = 1,
                    .antialiased_pixels = strictly_different - tally.different_pixels};
  const auto pixels = static_cast<double>(verdicts.size());
  if (const std::optional<Rect> changed = tally.changed.rect()) {
    const double mean_squared_error = static_cast<double>(tally.squared_error) / (pixels * pair.measured_channels());
    result.psnr = 10 * portable::log2(kFull * kFull / mean_squared_error) / portable::log2(10);
    result.ssim.reset();
    if (ssim == Ssim::wanted || tolerances.min_ssim) result.ssim = structural_similarity(pair, *changed, threads);
  }
  result.match = tolerances.min_ssim ? result.ssim >= tolerances.min_ssim
                                     : within_budget(tally.different_pixels, tolerances.max_pixels, pixels);
  return result;
}

template <typename Pixel>
std::vector<Pixel> top_left_of(std::span<const Pixel> pixels, int width, const glm::ivec2& size) {
  std::vector<Pixel> corner;
  corner.reserve(static_cast<size_t>(size.x) * size.y);
  for (size_t y = 0; std::cmp_less(y, size.y); ++y) {
    corner.insert(corner.end(), pixels.begin() + y * width, pixels.begin() + y * width + size.x);
  }
  return corner;
}

// Pictures of two sizes get verdicts where they overlap, but no measures.
template <typename Pixel>
void judge_overlap(std::span<const Pixel> actual, std::span<const Pixel> expected, Tolerances tolerances,
                   MappedDifference& result, ThreadPool& threads) {
  const glm::ivec2 overlap = glm::min(result.actual_size, result.expected_size);
  const std::vector<Pixel> a = top_left_of(actual, result.actual_size.x, overlap);
  const std::vector<Pixel> e = top_left_of(expected, result.expected_size.x, overlap);
  Buffer<PixelVerdict> verdicts(a.size());
  tolerances.min_ssim.reset();
  measure(PicturePair<Pixel>{overlap.x, overlap.y, a, e, tolerances.ignore}, tolerances, Ssim::if_needed, verdicts,
          threads);

  const auto row = [&](size_t y) { return &result.verdicts[y * result.full_size().x]; };
  for (const glm::ivec2& size : {result.actual_size, result.expected_size}) {
    for (int y = 0; y < size.y; ++y) std::fill_n(row(y), size.x, PixelVerdict::different);
  }
  for (int y = 0; y < overlap.y; ++y) std::copy_n(&verdicts[static_cast<size_t>(y) * overlap.x], overlap.x, row(y));
}

}  // namespace

ComparedPicture::ComparedPicture(DecodedImage image) {
  if (image.narrow.pixels().empty()) {
    wide_ = to_rgba16(std::move(image));
  } else {
    narrow_ = std::move(image.narrow);
  }
}

Image ComparedPicture::rounded() const {
  if (!is_wide()) return narrow_;
  PixelGrid<Rgba16> copy{wide_.width, wide_.height, Buffer<Rgba16>(wide_.pixels.size())};
  std::ranges::copy(wide_.pixels, copy.pixels.begin());
  return to_rgba8({.wide = std::move(copy)});
}

std::span<const Rgba16> ComparedPicture::wide_pixels(PixelGrid<Rgba16>& storage) const {
  if (is_wide()) return wide_.pixels;
  storage = to_rgba16({.narrow = narrow_});
  return storage.pixels;
}

MappedDifference find_difference(const ComparedPicture& actual, const ComparedPicture& expected,
                                 const Tolerances& tolerances, Ssim ssim, ThreadPool& threads) {
  MappedDifference result{{.actual_size = actual.size(), .expected_size = expected.size()}};
  const int width = result.full_size().x, height = result.full_size().y;
  result.verdicts = Buffer<PixelVerdict>(static_cast<size_t>(width) * height);
  const auto compare = [&]<typename Pixel>(std::span<const Pixel> a, std::span<const Pixel> e) {
    if (actual.size() != expected.size()) return judge_overlap(a, e, tolerances, result, threads);
    result.comparison =
        measure(PicturePair<Pixel>{width, height, a, e, tolerances.ignore}, tolerances, ssim, result.verdicts, threads);
  };
  if (actual.is_wide() || expected.is_wide()) {
    PixelGrid<Rgba16> widened;  // At most one of the two needs it.
    compare(actual.wide_pixels(widened), expected.wide_pixels(widened));
  } else {
    compare(actual.narrow().pixels(), expected.narrow().pixels());
  }
  return result;
}

}  // namespace tessera
