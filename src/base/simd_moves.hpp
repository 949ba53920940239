// Moving values between lanes, and between lanes and records in memory.
#pragma once

#include <array>

#include "base/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// `values[at]` in each lane, for `at` below kLanes.
template <typename T>
TESSERA_LANEWISE Lanes<T> permute(const Lanes<T>& values, [[maybe_unused]] const Ints& at) {
#if HWY_TARGET == HWY_SCALAR
  return values;
#else
  return Lanes<T>(hn::TableLookupLanes(values.raw, hn::IndicesFromVec(Tag<T>(), at.raw)));
#endif
}

/// `table[at]` in each lane, from a table of sixteen.
template <typename T>
TESSERA_LANEWISE Lanes<T> look_up(const T* table, const Ints& at) {
  if constexpr (kParts == 1) {
    return permute(Lanes<T>::load(table), at);
  } else if constexpr (kParts == 2) {
    const Ints within = at & (kLanes - 1);
    return select(at < kLanes, permute(Lanes<T>::load(table), within), permute(Lanes<T>::load(table + kLanes), within));
  } else {
    return gather(table, at);
  }
}

#if HWY_TARGET == HWY_AVX3

TESSERA_LANEWISE Floats compress(const Floats& values, LaneBits lanes) {
  return Floats(hn::Vec<Tag<float>>{_mm512_mask_compress_ps(values.raw.raw, lanes, values.raw.raw)});
}
TESSERA_LANEWISE Floats expand(const Floats& values, LaneBits lanes) {
  return Floats(hn::Vec<Tag<float>>{_mm512_mask_expand_ps(values.raw.raw, lanes, values.raw.raw)});
}

#else

/// The permutations behind `compress` and `expand`, for one set of lanes.
struct LaneMoves {
  uint8_t compress[kLanes], expand[kLanes];
};

inline constexpr auto kLaneMoves = [] {
  std::array<LaneMoves, kAllLanes + 1> moves{};
  for (LaneBits lanes = 0; lanes <= kAllLanes; ++lanes) {
    for (uint8_t lane = 0, rank = 0; lane < kLanes; ++lane) {
      if ((lanes >> lane & 1) == 0) continue;
      moves[lanes].compress[rank] = lane;
      moves[lanes].expand[lane] = rank++;
    }
  }
  return moves;
}();

TESSERA_LANEWISE Ints load_widened(const uint8_t* values) {
  return Ints(hn::PromoteTo(Tag<int32_t>(), hn::LoadU(hn::Rebind<uint8_t, Tag<int32_t>>(), values)));
}

/// Moves `lanes` to the front, in order. The lanes after them get some of the values.
TESSERA_LANEWISE Floats compress(const Floats& values, LaneBits lanes) {
  return permute(values, load_widened(kLaneMoves[lanes].compress));
}
/// The inverse: deals the first values out to `lanes`.
TESSERA_LANEWISE Floats expand(const Floats& values, LaneBits lanes) {
  return permute(values, load_widened(kLaneMoves[lanes].expand));
}

#endif

TESSERA_LANEWISE Ints compress(const Ints& values, LaneBits lanes) {
  return float_bits(compress(float_from_bits(values), lanes));
}

/// For `gather_four_words`. The barrier keeps the compiler from extracting lanes, which costs more than loading them.
TESSERA_LANEWISE void store_offsets(const Ints& offsets, int32_t (&at)[kLanes]) {
  offsets.store(at);
  asm("" : "+m"(at));
}

#if HWY_TARGET != HWY_SCALAR

// Fills each 128 bits of a register from its own address: those of `at[0]`, `at[4]` and so on.
template <typename T>
TESSERA_LANEWISE Ints load_every_fourth(const T* base, const int32_t* at) {
  const hn::FixedTag<int32_t, 4> four;
  const auto address = [&](int lane) {
    return reinterpret_cast<const int32_t*>(base + static_cast<uint32_t>(at[lane]));
  };
#if HWY_TARGET == HWY_AVX3
  __m512i all = _mm512_castsi128_si512(hn::LoadU(four, address(0)).raw);
  all = _mm512_inserti32x4(all, hn::LoadU(four, address(4)).raw, 1);
  all = _mm512_inserti32x4(all, hn::LoadU(four, address(8)).raw, 2);
  return Ints(hn::Vec<Tag<int32_t>>{_mm512_inserti32x4(all, hn::LoadU(four, address(12)).raw, 3)});
#elif HWY_TARGET == HWY_AVX2
  return Ints(hn::Combine(Tag<int32_t>(), hn::LoadU(four, address(4)), hn::LoadU(four, address(0))));
#else
  return Ints(hn::LoadU(four, address(0)));
#endif
}

// Transposes the 4x4 words in each 128 bits of four registers.
TESSERA_LANEWISE void transpose_fours(Ints (&rows)[4]) {
  const Tag<int32_t> tag;
  const Tag<int64_t> pairs;
  const auto ab_low = hn::BitCast(pairs, hn::InterleaveLower(tag, rows[0].raw, rows[1].raw));
  const auto cd_low = hn::BitCast(pairs, hn::InterleaveLower(tag, rows[2].raw, rows[3].raw));
  const auto ab_high = hn::BitCast(pairs, hn::InterleaveUpper(tag, rows[0].raw, rows[1].raw));
  const auto cd_high = hn::BitCast(pairs, hn::InterleaveUpper(tag, rows[2].raw, rows[3].raw));
  rows[0].raw = hn::BitCast(tag, hn::InterleaveLower(pairs, ab_low, cd_low));
  rows[1].raw = hn::BitCast(tag, hn::InterleaveUpper(pairs, ab_low, cd_low));
  rows[2].raw = hn::BitCast(tag, hn::InterleaveLower(pairs, ab_high, cd_high));
  rows[3].raw = hn::BitCast(tag, hn::InterleaveUpper(pairs, ab_high, cd_high));
}

#endif

/// Reads the four words at `base + at[lane]` into that lane of `words[0..3]`. Whole loads and a transposition take a
/// fraction of the time of four gathers.
template <typename T>
TESSERA_LANEWISE void gather_four_words(const T* base, const int32_t* at, Ints (&words)[4]) {
#if HWY_TARGET == HWY_SCALAR
  std::memcpy(static_cast<void*>(words), base + *at, sizeof words);
#else
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) words[i] = load_every_fourth(base, at + i);
  transpose_fours(words);
#endif
}

/// The same from two bases, with each of `at` read once.
template <typename T>
TESSERA_LANEWISE void gather_four_words(const T* base, const T* other_base, const int32_t* at, Ints (&words)[4],
                                        Ints (&other_words)[4]) {
#if HWY_TARGET == HWY_SCALAR
  gather_four_words(base, at, words);
  gather_four_words(other_base, at, other_words);
#else
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) {
    words[i] = load_every_fourth(base, at + i);
    other_words[i] = load_every_fourth(other_base, at + i);
  }
  transpose_fours(words);
  transpose_fours(other_words);
#endif
}

/// Writes each lane of `words[0..3]` as four words in a row, `stride` after those of the lane before.
TESSERA_LANEWISE void scatter_four_words(const Floats* words, float* out, size_t stride) {
  Ints rows[4] = {float_bits(words[0]), float_bits(words[1]), float_bits(words[2]), float_bits(words[3])};
#if HWY_TARGET != HWY_SCALAR
  transpose_fours(rows);
#endif
#pragma GCC unroll 16
  for (int lane = 0; lane < kLanes; ++lane) {
    constexpr size_t kFourWords = 4 * sizeof(float);
    std::memcpy(out + lane * stride, reinterpret_cast<const char*>(&rows[lane % 4]) + lane / 4 * kFourWords,
                kFourWords);
  }
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
