#include "assets/mipmaps.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cstring>
#include <glm/vec4.hpp>
#include <vector>

#include "base/wide_loops.hpp"

namespace tessera {
namespace {

// The texels along one axis that a texel of the next level covers, and how much of its area each makes up.
struct Footprint {
  int first = 0, count = 1;
  std::array<float, 3> weights{1};

  Footprint(int index, int finer_size) {
    if (finer_size == 1) return;
    first = 2 * index;
    count = 2 + finer_size % 2;
    const int size = finer_size / 2;
    const auto share = [&](int parts) { return static_cast<float>(parts) / static_cast<float>(finer_size); };
    weights =
        count == 2 ? std::array{0.5F, 0.5F, 0.0F} : std::array{share(size - index), share(size), share(index + 1)};
  }
};

// A level and, if it has a key colour, the part of each texel that is not cut out.
struct MipLevel : BorderedGrid {
  Buffer<float> coverage;

  float coverage_at(int x, int y) const { return coverage.empty() ? 1 : coverage[static_cast<size_t>(y) * width + x]; }
};

class ColorMean {
 public:
  void add(const Texel& texel, float weight) { sum_ += weight * glm::vec4(texel.r, texel.g, texel.b, 1); }
  float weight() const { return sum_.w; }

  Texel with_alpha(int16_t alpha) const {
    const glm::vec4 mean = sum_.w > 0 ? sum_ / sum_.w : sum_;
    return {nearest_texel_value(mean.x), nearest_texel_value(mean.y), nearest_texel_value(mean.z), alpha};
  }

 private:
  glm::vec4 sum_{0};
};

// A texel is taken as one word. Two 15-bit values add up within their 16 bits; the sums are then averaged as
// (a & b) + (a ^ b) / 2, which cannot overflow either.
void average_squares(const Texel* lower, const Texel* upper, size_t width, Texel* __restrict out) {
  constexpr uint64_t kOnes = 0x0001'0001'0001'0001;
  const auto halved = [](uint64_t channels) { return (channels & ~kOnes) >> 1; };
  const auto word = [](const Texel* texel) {
    uint64_t bits = 0;
    std::memcpy(&bits, texel, sizeof(bits));
    return bits;
  };
  for (size_t x = 0; x < width; ++x) {
    const uint64_t a = word(lower + 2 * x) + word(upper + 2 * x), b = word(lower + 2 * x + 1) + word(upper + 2 * x + 1);
    const uint64_t mean = halved((a & b) + halved(a ^ b) + kOnes);
    std::memcpy(static_cast<void*>(out + x), &mean, sizeof(mean));
  }
}

void halve_any_row(const MipLevel& finer, MipLevel& level, int y) {
  const Footprint rows(y, finer.height);
  for (int x = 0; x < level.width; ++x) {
    const Footprint columns(x, finer.width);
    ColorMean color;
    float alpha = 0;
    for (int j = 0; j < rows.count; ++j) {
      for (int i = 0; i < columns.count; ++i) {
        const Texel& texel = finer.row(rows.first + j)[columns.first + i];
        const float area = rows.weights[j] * columns.weights[i];
        color.add(texel, area * finer.coverage_at(columns.first + i, rows.first + j));
        alpha += area * static_cast<float>(texel.a);
      }
    }
    level.row(y)[x] = color.with_alpha(nearest_texel_value(alpha));
    if (!level.coverage.empty()) level.coverage[static_cast<size_t>(y) * level.width + x] = color.weight();
  }
}

ColorMean color_around(const MipLevel& level, int x, int y, bool wrapping) {
  ColorMean color;
  for (int j = y - 1; j <= y + 1; ++j) {
    for (int i = x - 1; i <= x + 1; ++i) {
      const int column = i < 0 ? level.width - 1 : (i < level.width ? i : 0);
      const int row = j < 0 ? level.height - 1 : (j < level.height ? j : 0);
      const float weight = wrapping || (column == i && row == j) ? level.coverage_at(column, row) : 0;
      if (weight > 0) color.add(level.row(row)[column], weight);
    }
  }
  return color;
}

// A bilinear lookup mixes a cut-out texel with its neighbours, and a trilinear one with the coarser level too.
void recolor_cut_out_row(const MipLevel& level, const MipLevel* coarser, int y) {
  for (int x = 0; x < level.width; ++x) {
    if (level.coverage_at(x, y) > 0) continue;
    ColorMean color = color_around(level, x, y, false);
    if (color.weight() == 0) color = color_around(level, x, y, true);
    if (color.weight() == 0 && coarser != nullptr) {
      color.add(coarser->row(std::min(y / 2, coarser->height - 1))[std::min(x / 2, coarser->width - 1)], 1);
    }
    level.row(y)[x] = color.with_alpha(0);
  }
}

}  // namespace

void halve_rows(const Texel* lower, const Texel* upper, int width, Texel* out) {
  run_wide<average_squares>(lower, upper, width, out);
}

void fill_mipmaps(std::span<const BorderedGrid> levels, ThreadPool& threads) {
  for (size_t i = 1; i < levels.size(); ++i) {
    const MipLevel finer{levels[i - 1]};
    MipLevel level{levels[i]};
    const bool is_even = finer.width % 2 == 0 && finer.height % 2 == 0;
    for_each_row(level, threads, [&](int y) {
      if (!is_even) return halve_any_row(finer, level, y);
      halve_rows(finer.row(2 * y), finer.row(2 * y + 1), level.width, level.row(y));
    });
  }
}

void fill_keyed_mipmaps(std::span<const BorderedGrid> levels, Buffer<float> coverage, ThreadPool& threads) {
  assert(coverage.size() == static_cast<size_t>(levels[0].width) * levels[0].height);
  std::vector<MipLevel> keyed;
  keyed.push_back({levels[0], std::move(coverage)});
  for (size_t i = 1; i < levels.size(); ++i) {
    keyed.push_back({levels[i], Buffer<float>(static_cast<size_t>(levels[i].width) * levels[i].height)});
    for_each_row(keyed[i], threads, [&](int y) { halve_any_row(keyed[i - 1], keyed[i], y); });
  }
  const MipLevel* coarser = nullptr;
  for (size_t i = keyed.size(); i-- > 0; coarser = &keyed[i]) {
    for_each_row(keyed[i], threads, [&](int y) { recolor_cut_out_row(keyed[i], coarser, y); });
  }
}

}  // namespace tessera
