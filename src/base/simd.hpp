// One register of floats or integers, with only the operations that give the same bits on every SIMD target: no fused
// multiply-add, no approximate reciprocal, and one meaning for NaN. A register has 16, 8, 4 or 1 lanes, so no lane's
// value may depend on its neighbours. A choice that is made for a whole register may only skip work.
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

#define TESSERA_LANEWISE HWY_INLINE

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <typename T>
using Tag = hn::ScalableTag<T>;
inline constexpr int kLanes = static_cast<int>(hn::MaxLanes(Tag<float>()));

/// A bit for each lane, lane 0 lowest.
using LaneBits = uint32_t;
inline constexpr LaneBits kAllLanes = (1U << kLanes) - 1;

struct Mask {
  hn::Mask<Tag<float>> raw;
};

template <typename T>
struct Lanes {
  hn::Vec<Tag<T>> raw;

  Lanes() = default;
  // A number stands for itself in every lane, as in a shading language.
  TESSERA_LANEWISE Lanes(T value) : raw(hn::Set(Tag<T>(), value)) {}
  TESSERA_LANEWISE explicit Lanes(hn::Vec<Tag<T>> values) : raw(values) {}

  static TESSERA_LANEWISE Lanes load(const T* values) { return Lanes(hn::LoadU(Tag<T>(), values)); }
  TESSERA_LANEWISE void store(T* values) const { hn::StoreU(raw, Tag<T>(), values); }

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

/// Packets and blocks hold sixteen values on every target, and are worked through a register at a time.
inline constexpr int kWide = 16;
inline constexpr int kParts = kWide / kLanes;

/// A bit for each of the sixteen.
using WideBits = uint32_t;
inline constexpr WideBits kAllWide = 0xffff;

constexpr LaneBits part_of(WideBits all, int part) { return all >> (part * kLanes) & kAllLanes; }
constexpr WideBits as_part(LaneBits lanes, int part) { return lanes << (part * kLanes); }

template <typename T>
struct alignas(64) Wide {
  T values[kWide];

  constexpr T& operator[](int index) { return values[index]; }
  constexpr const T& operator[](int index) const { return values[index]; }
  TESSERA_LANEWISE Lanes<T> part(int index) const { return Lanes<T>::load(values + index * kLanes); }
  TESSERA_LANEWISE void set_part(int index, const Lanes<T>& lanes) { lanes.store(values + index * kLanes); }
};

// NOLINTBEGIN(bugprone-macro-parentheses): `Result` is a type.
#define TESSERA_DEFINE(Result, signature, expression) \
  TESSERA_LANEWISE Result signature { return Result{expression}; }
// NOLINTEND(bugprone-macro-parentheses)
#define TESSERA_SIGNED(v) hn::BitCast(Tag<int32_t>(), v)
#define TESSERA_UNSIGNED(v) hn::BitCast(Tag<uint32_t>(), v)
#define TESSERA_AS_MASK(m) hn::RebindMask(Tag<float>(), m)

// clang-format off
TESSERA_DEFINE(Mask, operator&(const Mask& a, const Mask& b), hn::And(a.raw, b.raw))
TESSERA_DEFINE(Mask, operator|(const Mask& a, const Mask& b), hn::Or(a.raw, b.raw))
TESSERA_DEFINE(Mask, operator~(const Mask& a), hn::Not(a.raw))

TESSERA_DEFINE(Floats, operator+(const Floats& a, const Floats& b), hn::Add(a.raw, b.raw))
TESSERA_DEFINE(Floats, operator-(const Floats& a, const Floats& b), hn::Sub(a.raw, b.raw))
TESSERA_DEFINE(Floats, operator*(const Floats& a, const Floats& b), hn::Mul(a.raw, b.raw))
TESSERA_DEFINE(Floats, operator/(const Floats& a, const Floats& b), hn::Div(a.raw, b.raw))
TESSERA_DEFINE(Floats, operator-(const Floats& a), hn::Neg(a.raw))
TESSERA_DEFINE(Floats, abs(const Floats& a), hn::Abs(a.raw))
#if HWY_TARGET == HWY_SCALAR  // Highway's own drops the sign of -0.
TESSERA_DEFINE(Floats, floor(const Floats& a), hn::Set(Tag<float>(), std::floor(hn::GetLane(a.raw))))
#else
TESSERA_DEFINE(Floats, floor(const Floats& a), hn::Floor(a.raw))
#endif
TESSERA_DEFINE(Floats, sqrt(const Floats& a), hn::Sqrt(a.raw))
TESSERA_DEFINE(Mask, operator<(const Floats& a, const Floats& b), hn::Lt(a.raw, b.raw))
TESSERA_DEFINE(Mask, operator<=(const Floats& a, const Floats& b), hn::Le(a.raw, b.raw))
TESSERA_DEFINE(Mask, operator>(const Floats& a, const Floats& b), hn::Gt(a.raw, b.raw))
TESSERA_DEFINE(Mask, operator>=(const Floats& a, const Floats& b), hn::Ge(a.raw, b.raw))
TESSERA_DEFINE(Mask, are_equal(const Floats& a, const Floats& b), hn::Eq(a.raw, b.raw))
TESSERA_DEFINE(Floats, select(const Mask& m, const Floats& yes, const Floats& no),
               hn::IfThenElse(m.raw, yes.raw, no.raw))

// Integers wrap.
TESSERA_DEFINE(Ints, operator+(const Ints& a, const Ints& b), hn::Add(a.raw, b.raw))
TESSERA_DEFINE(Ints, operator-(const Ints& a, const Ints& b), hn::Sub(a.raw, b.raw))
TESSERA_DEFINE(Ints, operator*(const Ints& a, const Ints& b),
               TESSERA_SIGNED(hn::Mul(TESSERA_UNSIGNED(a.raw), TESSERA_UNSIGNED(b.raw))))
TESSERA_DEFINE(Ints, operator&(const Ints& a, const Ints& b), hn::And(a.raw, b.raw))
TESSERA_DEFINE(Ints, operator|(const Ints& a, const Ints& b), hn::Or(a.raw, b.raw))
TESSERA_DEFINE(Ints, operator^(const Ints& a, const Ints& b), hn::Xor(a.raw, b.raw))
template <int kBits> TESSERA_DEFINE(Ints, shift_left(const Ints& a), hn::ShiftLeft<kBits>(a.raw))
/// Keeps the sign, so it rounds down.
template <int kBits> TESSERA_DEFINE(Ints, shift_right(const Ints& a), hn::ShiftRight<kBits>(a.raw))
// By a count in 0..31 for each lane. Both shift zeros in.
TESSERA_DEFINE(Ints, shift_left_by(const Ints& a, const Ints& count),
               TESSERA_SIGNED(hn::Shl(TESSERA_UNSIGNED(a.raw), TESSERA_UNSIGNED(count.raw))))
TESSERA_DEFINE(Ints, shift_right_by(const Ints& a, const Ints& count),
               TESSERA_SIGNED(hn::Shr(TESSERA_UNSIGNED(a.raw), TESSERA_UNSIGNED(count.raw))))
TESSERA_DEFINE(Ints, min(const Ints& a, const Ints& b), hn::Min(a.raw, b.raw))
TESSERA_DEFINE(Ints, max(const Ints& a, const Ints& b), hn::Max(a.raw, b.raw))
TESSERA_DEFINE(Mask, equal(const Ints& a, const Ints& b), TESSERA_AS_MASK(hn::Eq(a.raw, b.raw)))
TESSERA_DEFINE(Mask, operator<(const Ints& a, const Ints& b), TESSERA_AS_MASK(hn::Lt(a.raw, b.raw)))
TESSERA_DEFINE(Mask, operator>(const Ints& a, const Ints& b), TESSERA_AS_MASK(hn::Gt(a.raw, b.raw)))
TESSERA_DEFINE(Ints, select(const Mask& m, const Ints& yes, const Ints& no),
               hn::IfThenElse(hn::RebindMask(Tag<int32_t>(), m.raw), yes.raw, no.raw))

/// All ones where the mask is set, and 0 elsewhere.
TESSERA_DEFINE(Floats, mask_words(const Mask& m), hn::VecFromMask(Tag<float>(), m.raw))
TESSERA_DEFINE(Ints, float_bits(const Floats& a), TESSERA_SIGNED(a.raw))
TESSERA_DEFINE(Floats, float_from_bits(const Ints& a), hn::BitCast(Tag<float>(), a.raw))
TESSERA_DEFINE(Floats, to_floats(const Ints& a), hn::ConvertTo(Tag<float>(), a.raw))
TESSERA_DEFINE(Floats, gather(const float* values, const Ints& at), hn::GatherIndex(Tag<float>(), values, at.raw))
TESSERA_DEFINE(Ints, gather(const int32_t* values, const Ints& at), hn::GatherIndex(Tag<int32_t>(), values, at.raw))
TESSERA_DEFINE(Ints, lane_index(), hn::Iota(Tag<int32_t>(), 0))

// Toward zero. `a` must fit, and so not be NaN, which spares x86 the steps that Highway takes to saturate.
#if HWY_TARGET == HWY_AVX3
TESSERA_DEFINE(Ints, truncate(const Floats& a), hn::Vec<Tag<int32_t>>{_mm512_maskz_cvttps_epi32(0xffff, a.raw.raw)})
#elif HWY_TARGET == HWY_AVX2
TESSERA_DEFINE(Ints, truncate(const Floats& a), hn::Vec<Tag<int32_t>>{_mm256_cvttps_epi32(a.raw.raw)})
#else
TESSERA_DEFINE(Ints, truncate(const Floats& a), hn::ConvertTo(Tag<int32_t>(), a.raw))
#endif

// `a < b ? a : b` and `a > b ? a : b`, so a NaN in `a` gives `b`. That is what x86 does by itself.
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR
TESSERA_DEFINE(Floats, min(const Floats& a, const Floats& b), hn::Min(a.raw, b.raw))
TESSERA_DEFINE(Floats, max(const Floats& a, const Floats& b), hn::Max(a.raw, b.raw))
#else
TESSERA_LANEWISE Floats min(const Floats& a, const Floats& b) { return select(a < b, a, b); }
TESSERA_LANEWISE Floats max(const Floats& a, const Floats& b) { return select(a > b, a, b); }
#endif

static_assert(sizeof(Floats) == kLanes * sizeof(float) && sizeof(Ints) == sizeof(Floats));
// clang-format on

TESSERA_LANEWISE LaneBits bits(const Mask& mask) {
  uint8_t bytes[8] = {};
  hn::StoreMaskBits(Tag<float>(), mask.raw, bytes);
  std::conditional_t<(kLanes > 8), uint16_t, uint8_t> result;
  std::memcpy(&result, bytes, sizeof result);
  return result;
}

TESSERA_LANEWISE Mask mask_of(LaneBits lanes) {
  const uint64_t padded = lanes & kAllLanes;
  return {hn::LoadMaskBits(Tag<float>(), reinterpret_cast<const uint8_t*>(&padded))};
}

TESSERA_LANEWISE bool any(const Mask& mask) { return !hn::AllFalse(Tag<float>(), mask.raw); }
TESSERA_LANEWISE bool all(const Mask& mask) { return hn::AllTrue(Tag<float>(), mask.raw); }

TESSERA_LANEWISE int first_lane(uint32_t lanes) { return std::countr_zero(lanes); }

/// No lane may be NaN.
template <typename T>
TESSERA_LANEWISE T least(const Lanes<T>& a) {
  return hn::GetLane(hn::MinOfLanes(Tag<T>(), a.raw));
}
template <typename T>
TESSERA_LANEWISE T greatest(const Lanes<T>& a) {
  return hn::GetLane(hn::MaxOfLanes(Tag<T>(), a.raw));
}

/// Two signed 16-bit numbers in each lane.
TESSERA_LANEWISE Ints pack_halves(const Ints& low, const Ints& high) { return (low & 0xffff) | shift_left<16>(high); }

/// low(a) low(b) + high(a) high(b), in one cheap instruction on x86.
TESSERA_LANEWISE Ints dot_halves(const Ints& a, const Ints& b) {
#if HWY_TARGET == HWY_AVX3
  return Ints(hn::Vec<Tag<int32_t>>{_mm512_madd_epi16(a.raw.raw, b.raw.raw)});
#elif HWY_TARGET == HWY_AVX2
  return Ints(hn::Vec<Tag<int32_t>>{_mm256_madd_epi16(a.raw.raw, b.raw.raw)});
#elif HWY_TARGET == HWY_SSE4
  return Ints(hn::Vec<Tag<int32_t>>{_mm_madd_epi16(a.raw.raw, b.raw.raw)});
#else
  return shift_right<16>(shift_left<16>(a)) * shift_right<16>(shift_left<16>(b)) +
         shift_right<16>(a) * shift_right<16>(b);
#endif
}

/// Each lane holds two 15-bit numbers, one in each half. Gives `a + (b - a) * weight / 2^15` for each, to nearest.
TESSERA_LANEWISE Ints mix_halves(const Ints& a, const Ints& b, const Ints& weight) {
#if HWY_TARGET == HWY_SCALAR
  const auto mixed = [&](int shift) {
    const int32_t from = (a[0] >> shift) & 0xffff;
    const int32_t step = (((b[0] >> shift) & 0xffff) - from) * ((weight[0] >> shift) & 0xffff);
    return (from + ((step + 0x4000) >> 15)) << shift;
  };
  return mixed(0) | mixed(16);
#else
  const Tag<int16_t> halves;
  const auto from = hn::BitCast(halves, a.raw);
  const auto step = hn::MulFixedPoint15(hn::Sub(hn::BitCast(halves, b.raw), from), hn::BitCast(halves, weight.raw));
  return Ints(TESSERA_SIGNED(hn::Add(from, step)));
#endif
}

/// Each lane must be in 0..65535.
TESSERA_LANEWISE void store_narrowed(const Ints& a, uint16_t* values) {
  const hn::Rebind<uint16_t, Tag<int32_t>> narrow;
  hn::StoreU(hn::DemoteTo(narrow, a.raw), narrow, values);
}

#undef TESSERA_DEFINE
#undef TESSERA_SIGNED
#undef TESSERA_UNSIGNED
#undef TESSERA_AS_MASK

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
