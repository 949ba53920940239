// The formulas are those of the OpenGL Shading Language 4.50, chapter 8.
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <numbers>

#include "glsl/compiler/arithmetic.hpp"
#include "glsl/compiler/expression.hpp"

namespace tessera::glsl {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;

Real root(Real x) { return x.then(Op::sqrt); }
Real exponential(Real x) { return (x * std::numbers::log2e_v<float>).then(Op::exp2); }
Real logarithm(Real x) { return x.then(Op::log2) * std::numbers::ln2_v<float>; }
Real with_sign_of(Real sign, Real size) { return choose(sign < 0.0F, -size, size); }
Real truncated(Real x) { return with_sign_of(x, magnitude(x).then(Op::floor)); }

// Adding 2^23 leaves no room for a fraction, and rounds ties to even.
Real rounded(Real x) {
  const Real size = magnitude(x);
  return with_sign_of(x, choose(size < 0x1p23F, (size + 0x1p23F) - 0x1p23F, size));
}

Real other_side(Real x) { return root(greater((1.0F - x) * (1.0F + x), 0.0F)); }

Real smooth_step(Real low, Real high, Real x) {
  const Real t = between((x - low) / (high - low), 0.0F, 1.0F);
  return t * t * (3.0F - 2.0F * t);
}

Real power_of_two(Bits exponent) { return real_of(clamp_index(exponent + 127U, 254) << 23U); }

std::optional<Real> real_function(uint32_t function, Real x, Real y, Real z) {
  switch (function) {
    case GLSLstd450Round:
    case GLSLstd450RoundEven: return rounded(x);
    case GLSLstd450Trunc: return truncated(x);
    case GLSLstd450FAbs: return magnitude(x);
    case GLSLstd450FSign: return choose(0.0F < x, 1.0F, choose(x < 0.0F, -1.0F, 0.0F));
    case GLSLstd450Floor: return x.then(Op::floor);
    case GLSLstd450Ceil: return -(-x).then(Op::floor);
    case GLSLstd450Fract: return x.then(Op::fract);
    case GLSLstd450Radians: return x * (kPi / 180);
    case GLSLstd450Degrees: return x * (180 / kPi);
    case GLSLstd450Sin: return x.then(Op::sin);
    case GLSLstd450Cos: return x.then(Op::cos);
    case GLSLstd450Tan: return x.then(Op::sin) / x.then(Op::cos);
    case GLSLstd450Asin: return Real::of(Op::atan2, x, other_side(x));
    case GLSLstd450Acos: return Real::of(Op::atan2, other_side(x), x);
    case GLSLstd450Atan: return Real::of(Op::atan2, x, 1.0F);
    case GLSLstd450Atan2: return Real::of(Op::atan2, x, y);
    case GLSLstd450Sinh: return (exponential(x) - exponential(-x)) * 0.5F;
    case GLSLstd450Cosh: return (exponential(x) + exponential(-x)) * 0.5F;
    case GLSLstd450Tanh: return 1.0F - 2.0F / (exponential(x * 2.0F) + 1.0F);
    case GLSLstd450Asinh: return with_sign_of(x, logarithm(magnitude(x) + root(x * x + 1.0F)));
    case GLSLstd450Acosh: return logarithm(x + root(x * x - 1.0F));
    case GLSLstd450Atanh: return logarithm((1.0F + x) / (1.0F - x)) * 0.5F;
    case GLSLstd450Pow: return y.value == x.graph->number(2) ? x * x : Real::of(Op::pow, x, y);
    case GLSLstd450Exp: return exponential(x);
    case GLSLstd450Log: return logarithm(x);
    case GLSLstd450Exp2: return x.then(Op::exp2);
    case GLSLstd450Log2: return x.then(Op::log2);
    case GLSLstd450Sqrt: return root(x);
    case GLSLstd450InverseSqrt: return 1.0F / root(x);
    case GLSLstd450FMin: return lesser(x, y);
    case GLSLstd450FMax: return greater(x, y);
    case GLSLstd450FClamp: return between(x, y, z);
    case GLSLstd450FMix: return x * (1.0F - z) + y * z;
    case GLSLstd450Step: return choose(y < x, 0.0F, 1.0F);
    case GLSLstd450SmoothStep: return smooth_step(x, y, z);
    case GLSLstd450Fma: return x * y + z;
    case GLSLstd450Ldexp: return x * power_of_two(bits_of(y));
    default: return std::nullopt;
  }
}

// -1 for 0. Clearing the bit below each one keeps the conversion from rounding up.
Bits highest_one(Bits x) {
  const Bits exponent = (bits_of(to_real(x & ~(x >> 1U))) >> 23U) - 127U;
  return choose(equal(x, 0U), UINT32_MAX, choose(signed_less(x, 0U), 31U, exponent));
}

std::optional<Bits> integer_function(uint32_t function, Bits x, Bits y, Bits z) {
  const bool is_signed = function == GLSLstd450SMin || function == GLSLstd450SMax || function == GLSLstd450SClamp;
  const auto less = [&](Bits a, Bits b) { return is_signed ? signed_less(a, b) : unsigned_less(a, b); };
  const auto least = [&](Bits a, Bits b) { return choose(less(a, b), a, b); };
  const auto most = [&](Bits a, Bits b) { return choose(less(a, b), b, a); };
  switch (function) {
    case GLSLstd450SAbs: return choose(signed_less(x, 0U), 0U - x, x);
    case GLSLstd450SSign: return signed_less(x, 0U) - signed_less(0U, x);
    case GLSLstd450SMin:
    case GLSLstd450UMin: return least(x, y);
    case GLSLstd450SMax:
    case GLSLstd450UMax: return most(x, y);
    case GLSLstd450SClamp:
    case GLSLstd450UClamp: return least(most(x, y), z);
    case GLSLstd450FindILsb: return highest_one(x & (0U - x));
    case GLSLstd450FindSMsb: return highest_one(x ^ signed_less(x, 0U));
    case GLSLstd450FindUMsb: return highest_one(x);
    default: return std::nullopt;
  }
}

// Adding a float whose last place is that of the half's rounds to nearest, subnormal halves included.
Bits half_from(Real x) {
  const Real size = between(magnitude(x), 0.0F, 65536.0F);
  const Bits exponent = bits_of(greater(size, 0x1p-14F)) & 0x7f80'0000U;
  const Bits fraction = bits_of(size + real_of(exponent + (13U << 23))) & 0xfffU;
  return (((exponent >> 13U) - (113U << 10)) + fraction) | ((x < 0.0F) & 0x8000U);
}

Real from_half(Bits half) {
  const Bits size = half & 0x7fffU;
  const Bits ordinary = bits_of(real_of(size << 13U) * 0x1p112F);
  return real_of(choose(signed_less(size, 0x7c00U), ordinary, (size << 13U) | 0x7f80'0000U) | (half >> 15U << 31U));
}

class Functions {
 public:
  Functions(Graph& graph, std::span<const Values> operands) : graph_(graph), in_(operands) {}

  std::optional<Values> apply(uint32_t function) {
    switch (function) {
      case GLSLstd450Length: return Values{length(in_[0]).value};
      case GLSLstd450Distance: return Values{length(each([&](size_t i) { return at(0, i) - at(1, i); })).value};
      case GLSLstd450Normalize: return scaled(1.0F / root(greater(dot(in_[0], in_[0]), 1e-37F)));
      case GLSLstd450FaceForward: return scaled(choose(dot(in_[2], in_[1]) < 0.0F, 1.0F, -1.0F));
      case GLSLstd450Cross:
        return each([&](size_t i) {
          return at(0, (i + 1) % 3) * at(1, (i + 2) % 3) - at(0, (i + 2) % 3) * at(1, (i + 1) % 3);
        });
      case GLSLstd450Reflect: return each([&](size_t i) { return at(0, i) - dot(in_[1], in_[0]) * 2.0F * at(1, i); });
      case GLSLstd450Refract: return refract();
      case GLSLstd450Determinant: return Values{minor_of(0, 0).value};
      case GLSLstd450MatrixInverse: return inverse();
      case GLSLstd450Modf:
      case GLSLstd450ModfStruct:
        return joined(each([&](size_t i) { return at(0, i) - truncated(at(0, i)); }),
                      each([&](size_t i) { return truncated(at(0, i)); }));
      case GLSLstd450FrexpStruct: return split_exponents();
      case GLSLstd450PackUnorm4x8:
      case GLSLstd450PackUnorm2x16: return pack([&](Real x, float most) { return fixed(x, 0, 2 * most + 1); });
      case GLSLstd450PackSnorm4x8:
      case GLSLstd450PackSnorm2x16: return pack([&](Real x, float most) { return fixed(x, -1, most); });
      case GLSLstd450PackHalf2x16: return pack([](Real x, float /*most*/) { return half_from(x); });
      case GLSLstd450UnpackUnorm4x8: return unpack(8, false);
      case GLSLstd450UnpackUnorm2x16: return unpack(16, false);
      case GLSLstd450UnpackSnorm4x8: return unpack(8, true);
      case GLSLstd450UnpackSnorm2x16: return unpack(16, true);
      case GLSLstd450UnpackHalf2x16:
        return Values{from_half(bits_of(at(0, 0)) & 0xffffU).value, from_half(bits_of(at(0, 0)) >> 16U).value};
      default: return componentwise(function);
    }
  }

 private:
  // A scalar stands for all components.
  Real at(size_t operand, size_t i) const {
    return {&graph_, operand < in_.size() ? in_[operand][std::min(i, in_[operand].size() - 1)] : kZero};
  }

  template <typename Component>
  Values each(const Component& component) const {
    Values result;
    for (size_t i = 0; i < in_[0].size(); ++i) result.push_back(component(i).value);
    return result;
  }

  static Values joined(Values first, const Values& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
  }

  std::optional<Values> componentwise(uint32_t function) const {
    Values result;
    for (size_t i = 0; i < in_[0].size(); ++i) {
      const Real x = at(0, i), y = at(1, i), z = at(2, i);
      if (const std::optional<Real> real = real_function(function, x, y, z)) {
        result.push_back(real->value);
      } else if (const std::optional<Bits> whole = integer_function(function, bits_of(x), bits_of(y), bits_of(z))) {
        result.push_back(whole->value);
      } else {
        return std::nullopt;
      }
    }
    return result;
  }

  Real dot(const Values& a, const Values& b) const {
    return {&graph_, dot_product(graph_, a.data(), 1, b.data(), 1, a.size())};
  }
  Real length(const Values& a) const { return a.size() == 1 ? magnitude({&graph_, a[0]}) : root(dot(a, a)); }
  Values scaled(Real factor) const {
    return each([&](size_t i) { return at(0, i) * factor; });
  }

  Values refract() const {
    const Real eta = at(2, 0), cosine = dot(in_[1], in_[0]);
    const Real k = 1.0F - eta * eta * (1.0F - cosine * cosine);
    return each([&](size_t i) { return choose(k < 0.0F, 0.0F, eta * at(0, i) - (eta * cosine + root(k)) * at(1, i)); });
  }

  size_t side() const { return in_[0].size() == 4 ? 2 : (in_[0].size() == 9 ? 3 : 4); }

  // The determinant of what is left without some columns and rows, a bit for each. Shared minors are made once.
  Real minor_of(uint32_t without_columns, uint32_t without_rows) const {
    const auto column = static_cast<size_t>(std::countr_one(without_columns));
    if (column == side()) return {&graph_, graph_.number(1)};
    Real sum{&graph_, kZero};
    for (size_t row = 0, rank = 0; row < side(); ++row) {
      if ((without_rows >> row & 1) != 0) continue;
      const Real term =
          at(0, column * side() + row) * minor_of(without_columns | 1U << column, without_rows | 1U << row);
      sum = rank++ % 2 == 0 ? sum + term : sum - term;
    }
    return sum;
  }

  Values inverse() const {
    const Real scale = 1.0F / minor_of(0, 0);
    return each([&](size_t i) {
      const size_t column = i / side(), row = i % side();
      return minor_of(1U << row, 1U << column) * ((row + column) % 2 == 0 ? scale : -scale);
    });
  }

  // Anything but a normal number gives 0 and 0.
  Values split_exponents() const {
    const auto field = [&](size_t i) { return (bits_of(at(0, i)) >> 23U) & 0xffU; };
    const auto is_normal = [&](size_t i) { return signed_less(0U, field(i)) & signed_less(field(i), 0xffU); };
    return joined(each([&](size_t i) { return is_normal(i) & ((bits_of(at(0, i)) & 0x807f'ffffU) | 0x3f00'0000U); }),
                  each([&](size_t i) { return is_normal(i) & (field(i) - 126U); }));
  }

  static Bits fixed(Real x, float low, float scale) { return to_int(rounded(between(x, low, 1.0F) * scale)); }

  // `encode` is also given the greatest signed number that a field holds.
  template <typename Encode>
  Values pack(const Encode& encode) const {
    const auto width = static_cast<uint32_t>(32 / in_[0].size());
    const uint32_t ones = (1U << width) - 1;
    Bits word{&graph_, kZero};
    for (uint32_t i = 0; i < in_[0].size(); ++i) {
      word = word | ((encode(at(0, i), static_cast<float>(ones >> 1)) & ones) << i * width);
    }
    return {word.value};
  }

  Values unpack(uint32_t width, bool is_signed) const {
    const uint32_t ones = (1U << width) - 1, sign = is_signed ? 1U << (width - 1) : 0;
    Values result;
    for (uint32_t shift = 0; shift < 32; shift += width) {
      const Real whole = to_real((((bits_of(at(0, 0)) >> shift) & ones) ^ sign) - sign);
      result.push_back(greater(whole / static_cast<float>(ones - sign), -1.0F).value);
    }
    return result;
  }

  Graph& graph_;
  std::span<const Values> in_;
};

}  // namespace

std::optional<Values> apply_function(Graph& graph, uint32_t function, std::span<const Values> operands) {
  return Functions(graph, operands).apply(function);
}

}  // namespace tessera::glsl
