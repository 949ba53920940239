// Each SIMD target's operations against plain C++. Like the library's kernels, this is compiled once for each target.
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <set>
#include <string>

#include "base/simd_math.hpp"
#include "base/simd_moves.hpp"
#include "tessera/renderer.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

// The values on which instruction sets are most likely to disagree.
constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr std::array<float, kWide> kAwkwardFloats{
    0.0F,       1e-42F,     1e-20F,  0.49999997F, 0.5F, 1.0F,  1.5F,      2.5F,
    4194303.5F, 8388607.5F, 0x1p23F, 0x1p31F,     7.3F, 3e38F, kInfinity, std::numeric_limits<float>::quiet_NaN()};
constexpr std::array<int32_t, kWide> kAwkwardInts{0,  1,   -1,    2,      -7,       255,       -256,      32767,
                                                  99, -99, 65537, -65537, 16777217, INT32_MAX, INT32_MIN, 0x55555555};

// All NaNs are alike, since processors make different ones. The two zeros are not.
bool is_same(float a, float b) {
  return std::isnan(a) ? std::isnan(b) : std::bit_cast<int32_t>(a) == std::bit_cast<int32_t>(b);
}
bool is_same(int32_t a, int32_t b) { return a == b; }
int32_t wrapped(int64_t value) { return static_cast<int32_t>(value); }

// Holds `vectors`, an expression in `a` and `b`, against `numbers`, one in their lanes `x` and `y`.
#define TESSERA_CHECK_LANES(vectors, numbers)                         \
  do {                                                                \
    const auto result = (vectors);                                    \
    for (int lane = 0; lane < kLanes; ++lane) {                       \
      [[maybe_unused]] const auto x = a[lane];                        \
      [[maybe_unused]] const auto y = b[lane];                        \
      if (!is_same(result[lane], (numbers))) faults.insert(#vectors); \
    }                                                                 \
  } while (false)

// The expressions that went wrong.
using Faults = std::set<std::string>;

TESSERA_LANEWISE Ints as_ints(const Mask& mask) { return select(mask, Ints(1), Ints(0)); }

HWY_NOINLINE void check_floats(const Floats& a, const Floats& b, Faults& faults) {
  TESSERA_CHECK_LANES(a + b, x + y);
  TESSERA_CHECK_LANES(a - b, x - y);
  TESSERA_CHECK_LANES(a * b, x * y);
  TESSERA_CHECK_LANES(a / b, x / y);
  TESSERA_CHECK_LANES(a * b + a, x * y + x);
  TESSERA_CHECK_LANES(-a, -x);
  TESSERA_CHECK_LANES(abs(a), std::abs(x));
  TESSERA_CHECK_LANES(floor(a), std::floor(x));
  TESSERA_CHECK_LANES(sqrt(a), std::sqrt(x));
  TESSERA_CHECK_LANES(min(a, b), x < y ? x : y);
  TESSERA_CHECK_LANES(max(a, b), x > y ? x : y);
  TESSERA_CHECK_LANES(saturate(a), x > 0 ? std::min(x, 1.0F) : 0.0F);
  TESSERA_CHECK_LANES(as_ints(a < b), x < y);
  TESSERA_CHECK_LANES(as_ints(a <= b), x <= y);
  TESSERA_CHECK_LANES(as_ints(a > b), x > y);
  TESSERA_CHECK_LANES(as_ints(a >= b), x >= y);
  TESSERA_CHECK_LANES(truncate(select(abs(a) < 0x1p31F, a, 0.0F)), std::abs(x) < 0x1p31F ? static_cast<int32_t>(x) : 0);
  TESSERA_CHECK_LANES(round_to_ints(select(abs(a) < 0x1p22F, a, 0.0F)),
                      std::abs(x) < 0x1p22F ? wrapped(std::lrint(x)) : 0);
}

HWY_NOINLINE void check_ints(const Ints& a, const Ints& b, Faults& faults) {
  TESSERA_CHECK_LANES(a + b, wrapped(int64_t{x} + y));
  TESSERA_CHECK_LANES(a - b, wrapped(int64_t{x} - y));
  TESSERA_CHECK_LANES(a * b, wrapped(int64_t{x} * y));
  TESSERA_CHECK_LANES(shift_left<9>(a), wrapped(int64_t{x} * 512));
  TESSERA_CHECK_LANES(shift_right<8>(a), x >> 8);
  TESSERA_CHECK_LANES(min(a, b), std::min(x, y));
  TESSERA_CHECK_LANES(max(a, b), std::max(x, y));
  TESSERA_CHECK_LANES(as_ints(a < b), x < y);
  TESSERA_CHECK_LANES(as_ints(equal(a, b) | (a > b)), x >= y);
  TESSERA_CHECK_LANES(a ^ b, x ^ y);
  TESSERA_CHECK_LANES(dot_halves(a, b), wrapped(int64_t{static_cast<int16_t>(x)} * static_cast<int16_t>(y) +
                                                int64_t{x >> 16} * (y >> 16)));
  TESSERA_CHECK_LANES(to_floats(a), static_cast<float>(x));
}

int32_t mixed_half(int32_t from, int32_t to, int32_t weight) {
  return from + static_cast<int32_t>(std::floor((to - from) * weight / 32768.0 + 0.5));
}

// The place of the `rank`th of `lanes`.
int nth_lane(LaneBits lanes, int rank) {
  for (; rank > 0; --rank) lanes &= lanes - 1;
  return first_lane(lanes);
}

HWY_NOINLINE void check_moves(const Ints& a, const Ints& b, Faults& faults) {
  const auto lanes = static_cast<LaneBits>(b[0]) & kAllLanes;
  const int count = std::popcount(lanes);
  TESSERA_CHECK_LANES(as_ints(mask_of(lanes)), static_cast<int32_t>(lanes >> lane & 1));
  if (bits(~mask_of(lanes)) != (lanes ^ kAllLanes) || any(mask_of(lanes)) != (lanes != 0)) faults.insert("bits, any");
  TESSERA_CHECK_LANES(lane_index(), lane);
  TESSERA_CHECK_LANES(permute(b, a & (kLanes - 1)), b[x & (kLanes - 1)]);
  TESSERA_CHECK_LANES(look_up(kAwkwardInts.data(), a & 15), kAwkwardInts[x & 15]);
  TESSERA_CHECK_LANES(gather(kAwkwardFloats.data(), a & 15), kAwkwardFloats[x & 15]);
  TESSERA_CHECK_LANES(select(lane_index() < count, compress(a, lanes), 0), lane < count ? a[nth_lane(lanes, lane)] : 0);
  TESSERA_CHECK_LANES(select(mask_of(lanes), float_bits(expand(float_from_bits(compress(a, lanes)), lanes)), a), x);
  TESSERA_CHECK_LANES(
      mix_halves(a & 0x7fff7fff, b & 0x7fff7fff, 0x7fe04000),
      mixed_half(x & 0x7fff, y & 0x7fff, 0x4000) | mixed_half(x >> 16 & 0x7fff, y >> 16 & 0x7fff, 0x7fe0) << 16);

  const auto pairs = std::bit_cast<std::array<uint64_t, kWide / 2>>(kAwkwardInts);
  int32_t at[kLanes];
  (a & 3).store(at);
  if (least(a & 3) != *std::min_element(at, at + kLanes)) faults.insert("least");
  Ints words[4];
  gather_four_words(pairs.data(), at, words);
  for (int word = 0; word < 4; ++word) TESSERA_CHECK_LANES(words[word], kAwkwardInts[2 * (x & 3) + word]);

  const Floats columns[4] = {to_floats(a), to_floats(b), to_floats(a + 1), to_floats(b + 1)};
  float records[5 * kLanes];
  scatter_four_words(columns, records, 5);
  for (int word = 0; word < 4; ++word) TESSERA_CHECK_LANES(columns[word], records[5 * lane + word]);
}

#undef TESSERA_CHECK_LANES

HWY_NOINLINE void check_every_pair(Faults& faults) {
  for (int first = 0; first < kWide; first += kLanes) {
    const Floats floats = Floats::load(&kAwkwardFloats[first]);
    const Ints ints = Ints::load(&kAwkwardInts[first]);
    for (int i = 0; i < kWide; ++i) {
      for (const float sign : {1.0F, -1.0F}) {
        check_floats(floats, sign * kAwkwardFloats[i], faults);
        check_floats(floats * -1.0F, sign * kAwkwardFloats[i], faults);
      }
      check_ints(ints, kAwkwardInts[i], faults);
      check_moves(ints + lane_index() * i, gather(kAwkwardInts.data(), (lane_index() + i) & 15), faults);
    }
  }
}

// The largest errors, relative for exp2.
struct Errors {
  double log2 = 0, coarse_log2 = 0, exp2 = 0, atan2 = 0;
};

HWY_NOINLINE void measure_functions(Errors& errors) {
  for (int first = 0; first < 4096; first += kLanes) {
    const Floats t = to_floats(lane_index() + first) * (1.0F / 4096);
    const Floats positive = t * 3.5F + 0.5F;
    const Floats exponent = t * 61.0F - 30.0F;
    const Floats x = abs(t * 4.0F - 2.0F) - 1.0F;
    const Floats y = (1.0F - abs(x)) * select(t < 0.5F, Floats(1.0F), Floats(-1.0F));
    const Floats results[] = {log2(positive), coarse_log2(positive), exp2(exponent), atan2_turns(y, x)};
    for (int i = 0; i < kLanes; ++i) {
      const double turns = std::atan2(double{y[i]}, double{x[i]}) / (2 * std::numbers::pi);
      errors.log2 = std::max(errors.log2, std::abs(results[0][i] - std::log2(double{positive[i]})));
      errors.coarse_log2 = std::max(errors.coarse_log2, std::abs(results[1][i] - std::log2(double{positive[i]})));
      errors.exp2 = std::max(errors.exp2, std::abs(results[2][i] / std::exp2(double{exponent[i]}) - 1));
      errors.atan2 = std::max(errors.atan2, std::abs(std::remainder(results[3][i] - turns, 1)));
    }
  }
}

}  // namespace
}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

namespace tessera::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_AVX3
#define TESSERA_TARGET_NAME "avx512"
#elif HWY_TARGET == HWY_AVX2
#define TESSERA_TARGET_NAME "avx2"
#elif HWY_TARGET == HWY_SSE4
#define TESSERA_TARGET_NAME "sse4"
#elif HWY_TARGET == HWY_NEON
#define TESSERA_TARGET_NAME "neon"
#else
#define TESSERA_TARGET_NAME "scalar"
#endif

bool is_unusable() { return std::ranges::count(simd_targets(), TESSERA_TARGET_NAME) == 0; }

}  // namespace

TEST_CASE("each lane gives the bits of plain C++ on " TESSERA_TARGET_NAME* doctest::skip(is_unusable())) {
  Faults faults;
  check_every_pair(faults);
  std::string list;
  for (const std::string& fault : faults) list.append(fault).append("; ");
  CHECK(list == "");
}

TEST_CASE(
    "elementary functions keep within their stated errors on " TESSERA_TARGET_NAME* doctest::skip(is_unusable())) {
  Errors errors;
  measure_functions(errors);
  CHECK(errors.log2 < 3e-7 + 0x1p-23);
  CHECK(errors.coarse_log2 < 8e-4);
  CHECK(errors.exp2 < 4e-6);
  CHECK(errors.atan2 < 2e-7);
}

}  // namespace tessera::HWY_NAMESPACE
