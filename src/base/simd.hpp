// Sixteen lanes of floats or integers on every SIMD target, with only the operations that give the same bits on all of
// them: no fused multiply-add, no approximate reciprocal, and one meaning for NaN. Since the width never varies,
// neither does any choice made for a whole vector. A narrower target holds the lanes in several registers.
//
// Only *_kernel.cpp files include this, directly or not. Each is compiled once for each target, and its code stands
// between HWY_BEFORE_NAMESPACE and HWY_AFTER_NAMESPACE. These enable the target's instructions for that code alone, so
// no shared inline function is ever compiled with instructions that the processor may lack.
#pragma once

#include <hwy/highway.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

// TESSERA_EACH_PART repeats a statement with `i` as the index of each register.
#if HWY_TARGET == HWY_SCALAR
#define TESSERA_LANEWISE inline
#define TESSERA_EACH_PART for (int i = 0; i < kParts; ++i)
#else
#define TESSERA_LANEWISE HWY_INLINE
#define TESSERA_EACH_PART _Pragma("GCC unroll 4") for (int i = 0; i < kParts; ++i)
#endif

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr int kLanes = 16;

/// A bit for each lane, lane 0 lowest.
using LaneBits = uint32_t;
inline constexpr LaneBits kAllLanes = 0xffff;

template <typename T>
using Tag = hn::ScalableTag<T>;
inline constexpr int kPartLanes = static_cast<int>(hn::MaxLanes(Tag<float>()));
inline constexpr int kParts = kLanes / kPartLanes;

struct Mask {
  hn::Mask<Tag<float>> part[kParts];
};

template <typename T>
struct alignas(64) Lanes {
  hn::Vec<Tag<T>> part[kParts];

  Lanes() = default;
  // A number stands for itself in every lane, as in a shading language.
  // NOLINTNEXTLINE(modernize-loop-convert): the loop is the macro's.
  TESSERA_LANEWISE Lanes(T value) { TESSERA_EACH_PART part[i] = hn::Set(Tag<T>(), value); }

  static TESSERA_LANEWISE Lanes load(const T* values) {
    Lanes result;
    TESSERA_EACH_PART result.part[i] = hn::LoadU(Tag<T>(), values + ptrdiff_t{i} * kPartLanes);
    return result;
  }
  TESSERA_LANEWISE void store(T* values) const {
    TESSERA_EACH_PART hn::StoreU(part[i], Tag<T>(), values + ptrdiff_t{i} * kPartLanes);
  }

  /// Single lanes, for vectors that live in memory.
  TESSERA_LANEWISE T operator[](int lane) const {
    T value;
    std::memcpy(&value, reinterpret_cast<const char*>(this) + sizeof(T) * lane, sizeof(T));
    return value;
  }
  TESSERA_LANEWISE void set(int lane, T value) {
    std::memcpy(reinterpret_cast<char*>(this) + sizeof(T) * lane, &value, sizeof(T));
  }
};

using Floats = Lanes<float>;
using Ints = Lanes<int32_t>;

// Defines `Result signature` by what it does to each register.
#define TESSERA_DEFINE(Result, signature, expression) \
  TESSERA_LANEWISE Result signature {                 \
    Result result;                                    \
    TESSERA_EACH_PART result.part[i] = (expression);  \
    return result;                                    \
  }
#define TESSERA_SIGNED(v) hn::BitCast(Tag<int32_t>(), v)
#define TESSERA_UNSIGNED(v) hn::BitCast(Tag<uint32_t>(), v)
#define TESSERA_AS_MASK(m) hn::RebindMask(Tag<float>(), m)

// clang-format off
TESSERA_DEFINE(Mask, operator&(const Mask& a, const Mask& b), hn::And(a.part[i], b.part[i]))
TESSERA_DEFINE(Mask, operator|(const Mask& a, const Mask& b), hn::Or(a.part[i], b.part[i]))
TESSERA_DEFINE(Mask, operator~(const Mask& a), hn::Not(a.part[i]))

TESSERA_DEFINE(Floats, operator+(const Floats& a, const Floats& b), hn::Add(a.part[i], b.part[i]))
TESSERA_DEFINE(Floats, operator-(const Floats& a, const Floats& b), hn::Sub(a.part[i], b.part[i]))
TESSERA_DEFINE(Floats, operator*(const Floats& a, const Floats& b), hn::Mul(a.part[i], b.part[i]))
TESSERA_DEFINE(Floats, operator/(const Floats& a, const Floats& b), hn::Div(a.part[i], b.part[i]))
TESSERA_DEFINE(Floats, operator-(const Floats& a), hn::Neg(a.part[i]))
TESSERA_DEFINE(Floats, abs(const Floats& a), hn::Abs(a.part[i]))
#if HWY_TARGET == HWY_SCALAR  // Highway's own drops the sign of -0.
TESSERA_DEFINE(Floats, floor(const Floats& a), hn::Set(Tag<float>(), std::floor(hn::GetLane(a.part[i]))))
#else
TESSERA_DEFINE(Floats, floor(const Floats& a), hn::Floor(a.part[i]))
#endif
TESSERA_DEFINE(Floats, sqrt(const Floats& a), hn::Sqrt(a.part[i]))
TESSERA_DEFINE(Mask, operator<(const Floats& a, const Floats& b), hn::Lt(a.part[i], b.part[i]))
TESSERA_DEFINE(Mask, operator<=(const Floats& a, const Floats& b), hn::Le(a.part[i], b.part[i]))
TESSERA_DEFINE(Mask, operator>(const Floats& a, const Floats& b), hn::Gt(a.part[i], b.part[i]))
TESSERA_DEFINE(Mask, operator>=(const Floats& a, const Floats& b), hn::Ge(a.part[i], b.part[i]))
TESSERA_DEFINE(Floats, select(const Mask& m, const Floats& yes, const Floats& no),
               hn::IfThenElse(m.part[i], yes.part[i], no.part[i]))

// Integers wrap.
TESSERA_DEFINE(Ints, operator+(const Ints& a, const Ints& b), hn::Add(a.part[i], b.part[i]))
TESSERA_DEFINE(Ints, operator-(const Ints& a, const Ints& b), hn::Sub(a.part[i], b.part[i]))
TESSERA_DEFINE(Ints, operator*(const Ints& a, const Ints& b),
               TESSERA_SIGNED(hn::Mul(TESSERA_UNSIGNED(a.part[i]), TESSERA_UNSIGNED(b.part[i]))))
TESSERA_DEFINE(Ints, operator&(const Ints& a, const Ints& b), hn::And(a.part[i], b.part[i]))
TESSERA_DEFINE(Ints, operator|(const Ints& a, const Ints& b), hn::Or(a.part[i], b.part[i]))
template <int kBits> TESSERA_DEFINE(Ints, shift_left(const Ints& a), hn::ShiftLeft<kBits>(a.part[i]))
/// Keeps the sign, so it rounds down.
template <int kBits> TESSERA_DEFINE(Ints, shift_right(const Ints& a), hn::ShiftRight<kBits>(a.part[i]))
TESSERA_DEFINE(Ints, min(const Ints& a, const Ints& b), hn::Min(a.part[i], b.part[i]))
TESSERA_DEFINE(Ints, max(const Ints& a, const Ints& b), hn::Max(a.part[i], b.part[i]))
TESSERA_DEFINE(Mask, equal(const Ints& a, const Ints& b), TESSERA_AS_MASK(hn::Eq(a.part[i], b.part[i])))
TESSERA_DEFINE(Mask, operator<(const Ints& a, const Ints& b), TESSERA_AS_MASK(hn::Lt(a.part[i], b.part[i])))
TESSERA_DEFINE(Mask, operator>(const Ints& a, const Ints& b), TESSERA_AS_MASK(hn::Gt(a.part[i], b.part[i])))
TESSERA_DEFINE(Ints, select(const Mask& m, const Ints& yes, const Ints& no),
               hn::IfThenElse(hn::RebindMask(Tag<int32_t>(), m.part[i]), yes.part[i], no.part[i]))

TESSERA_DEFINE(Ints, float_bits(const Floats& a), TESSERA_SIGNED(a.part[i]))
TESSERA_DEFINE(Floats, float_from_bits(const Ints& a), hn::BitCast(Tag<float>(), a.part[i]))
TESSERA_DEFINE(Floats, to_floats(const Ints& a), hn::ConvertTo(Tag<float>(), a.part[i]))
TESSERA_DEFINE(Floats, gather(const float* values, const Ints& at), hn::GatherIndex(Tag<float>(), values, at.part[i]))
TESSERA_DEFINE(Ints, gather(const int32_t* values, const Ints& at), hn::GatherIndex(Tag<int32_t>(), values, at.part[i]))
TESSERA_DEFINE(Ints, lane_index(), hn::Iota(Tag<int32_t>(), i * kPartLanes))

// Toward zero. `a` must fit, and so not be NaN, which spares x86 the steps that Highway takes to saturate.
#if HWY_TARGET == HWY_AVX3
TESSERA_DEFINE(Ints, truncate(const Floats& a), hn::Vec<Tag<int32_t>>{_mm512_maskz_cvttps_epi32(kAllLanes, a.part[i].raw)})
#elif HWY_TARGET == HWY_AVX2
TESSERA_DEFINE(Ints, truncate(const Floats& a), hn::Vec<Tag<int32_t>>{_mm256_cvttps_epi32(a.part[i].raw)})
#else
TESSERA_DEFINE(Ints, truncate(const Floats& a), hn::ConvertTo(Tag<int32_t>(), a.part[i]))
#endif

// `a < b ? a : b` and `a > b ? a : b`, so a NaN in `a` gives `b`. That is what x86 does by itself.
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR
TESSERA_DEFINE(Floats, min(const Floats& a, const Floats& b), hn::Min(a.part[i], b.part[i]))
TESSERA_DEFINE(Floats, max(const Floats& a, const Floats& b), hn::Max(a.part[i], b.part[i]))
#else
TESSERA_LANEWISE Floats min(const Floats& a, const Floats& b) { return select(a < b, a, b); }
TESSERA_LANEWISE Floats max(const Floats& a, const Floats& b) { return select(a > b, a, b); }
#endif

static_assert(sizeof(Floats) == kLanes * sizeof(float) && sizeof(Ints) == sizeof(Floats));
// clang-format on

TESSERA_LANEWISE LaneBits bits(const Mask& mask) {
  LaneBits result = 0;
  TESSERA_EACH_PART {
    uint8_t bytes[8] = {};
    hn::StoreMaskBits(Tag<float>(), mask.part[i], bytes);
    std::conditional_t<(kPartLanes > 8), uint16_t, uint8_t> part_bits;
    std::memcpy(&part_bits, bytes, sizeof part_bits);
    result |= LaneBits{part_bits} << (i * kPartLanes);
  }
  return result;
}

TESSERA_LANEWISE Mask mask_of(LaneBits lanes) {
  Mask result;
  TESSERA_EACH_PART {
    const uint64_t part_bits = (lanes >> (i * kPartLanes)) & ((1U << kPartLanes) - 1);
    result.part[i] = hn::LoadMaskBits(Tag<float>(), reinterpret_cast<const uint8_t*>(&part_bits));
  }
  return result;
}

TESSERA_LANEWISE bool any(const Mask& mask) {
  auto merged = mask.part[0];
  for (int i = 1; i < kParts; ++i) merged = hn::Or(merged, mask.part[i]);
  return !hn::AllFalse(Tag<float>(), merged);
}

TESSERA_LANEWISE int first_lane(LaneBits lanes) { return std::countr_zero(lanes); }

/// `table[at]` in each lane, for `at` in 0..15.
template <typename T>
TESSERA_LANEWISE Lanes<T> permute(const Lanes<T>& table, const Ints& at) {
  Lanes<T> result;
  const Tag<T> tag;
  TESSERA_EACH_PART {
    if constexpr (kParts == 1) {
      result.part[i] = hn::TableLookupLanes(table.part[0], hn::IndicesFromVec(tag, at.part[i]));
    } else if constexpr (kParts == 2) {
      const auto last = hn::Set(Tag<int32_t>(), kPartLanes - 1);
      const auto within = hn::IndicesFromVec(tag, hn::And(at.part[i], last));
      result.part[i] = hn::IfThenElse(hn::RebindMask(tag, hn::Gt(at.part[i], last)),
                                      hn::TableLookupLanes(table.part[kParts - 1], within),
                                      hn::TableLookupLanes(table.part[0], within));
    } else {
      for (int lane = i * kPartLanes; lane < (i + 1) * kPartLanes; ++lane) result.set(lane, table[at[lane]]);
    }
  }
  return result;
}

/// Each lane holds two 15-bit numbers, one in each half. Gives `a + (b - a) * weight / 2^15` for each, to nearest.
TESSERA_LANEWISE Ints mix_halves(const Ints& a, const Ints& b, const Ints& weight) {
  Ints result;
#if HWY_TARGET == HWY_SCALAR
  for (int lane = 0; lane < kLanes; ++lane) {
    int32_t mixed = 0;
    for (const int shift : {0, 16}) {
      const int32_t from = (a[lane] >> shift) & 0xffff;
      const int32_t step = (((b[lane] >> shift) & 0xffff) - from) * ((weight[lane] >> shift) & 0xffff);
      mixed |= (from + ((step + 0x4000) >> 15)) << shift;
    }
    result.set(lane, mixed);
  }
#else
  const Tag<int16_t> halves;
  TESSERA_EACH_PART {
    const auto from = hn::BitCast(halves, a.part[i]);
    const auto step = hn::MulFixedPoint15(hn::Sub(hn::BitCast(halves, b.part[i]), from),  //
                                          hn::BitCast(halves, weight.part[i]));
    result.part[i] = TESSERA_SIGNED(hn::Add(from, step));
  }
#endif
  return result;
}

#if HWY_TARGET != HWY_SCALAR
// Fills each 128 bits of a register from its own address: those of `at[0]`, `at[4]` and so on.
template <typename D, typename T>
HWY_INLINE hn::Vec<D> load_every_fourth(D tag, const T* base, const int32_t* at) {
  constexpr size_t kCount = hn::MaxLanes(D());
  if constexpr (kCount == 4) {
    return hn::LoadU(tag, reinterpret_cast<const int32_t*>(base + static_cast<uint32_t>(*at)));
  } else {
    const hn::Half<D> half;
    return hn::Combine(tag, load_every_fourth(half, base, at + kCount / 2), load_every_fourth(half, base, at));
  }
}
#endif

/// Reads the four words at `base + at[lane]` into that lane of `words[0..3]`. Whole loads and a transposition take a
/// fraction of the time of four gathers.
template <typename T>
TESSERA_LANEWISE void gather_four_words(const T* base, const int32_t* at, Ints (&words)[4]) {
#if HWY_TARGET == HWY_SCALAR
  for (int lane = 0; lane < kLanes; ++lane) {
    int32_t loaded[4];
    std::memcpy(loaded, base + at[lane], sizeof loaded);
    for (int word = 0; word < 4; ++word) words[word].set(lane, loaded[word]);
  }
#else
  const Tag<int32_t> tag;
  const Tag<int64_t> pairs;
  TESSERA_EACH_PART {
    const int32_t* first = at + ptrdiff_t{i} * kPartLanes;
    const auto a = load_every_fourth(tag, base, first);
    const auto b = load_every_fourth(tag, base, first + 1);
    const auto c = load_every_fourth(tag, base, first + 2);
    const auto d = load_every_fourth(tag, base, first + 3);
    const auto ab_low = hn::BitCast(pairs, hn::InterleaveLower(tag, a, b));
    const auto cd_low = hn::BitCast(pairs, hn::InterleaveLower(tag, c, d));
    const auto ab_high = hn::BitCast(pairs, hn::InterleaveUpper(tag, a, b));
    const auto cd_high = hn::BitCast(pairs, hn::InterleaveUpper(tag, c, d));
    words[0].part[i] = TESSERA_SIGNED(hn::InterleaveLower(pairs, ab_low, cd_low));
    words[1].part[i] = TESSERA_SIGNED(hn::InterleaveUpper(pairs, ab_low, cd_low));
    words[2].part[i] = TESSERA_SIGNED(hn::InterleaveLower(pairs, ab_high, cd_high));
    words[3].part[i] = TESSERA_SIGNED(hn::InterleaveUpper(pairs, ab_high, cd_high));
  }
#endif
}

#undef TESSERA_DEFINE
#undef TESSERA_SIGNED
#undef TESSERA_UNSIGNED
#undef TESSERA_AS_MASK

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
