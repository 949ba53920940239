#include <algorithm>

#include "glsl/compiler/arithmetic.hpp"
#include "glsl/compiler/expression.hpp"

namespace tessera::glsl {
namespace {

Real unsigned_to_real(Bits a) { return to_real(a >> 16U) * 65536.0F + to_real(a & 0xffffU); }

Bits real_to_unsigned(Real a) {
  constexpr float kHalfRange = 0x1p31F;
  return choose(kHalfRange <= a, to_int(a - kHalfRange) ^ kSignBit, to_int(greater(a, 0.0F)));
}

Bits signed_shift_right(Bits a, Bits::Operand count) {
  const Bits sign = signed_less(a, 0U);
  return ((a ^ sign) >> count) ^ sign;
}

// With a divisor that is a power of two, shifts will do.
Bits quotient(Bits a, Bits b, bool is_signed) {
  const std::optional<uint32_t> divisor = a.graph->constant_of(b.value);
  if (!divisor || !std::has_single_bit(*divisor) || *divisor == kSignBit) {
    return Bits::of(is_signed ? Op::int_divide : Op::unsigned_divide, a, b);
  }
  const auto shift = static_cast<uint32_t>(std::countr_zero(*divisor));
  return is_signed ? signed_shift_right(a + (signed_less(a, 0U) & (*divisor - 1)), shift) : a >> shift;
}

Bits low_ones(Bits count) { return choose(signed_less(count, 32U), (1U << count) - 1U, UINT32_MAX); }

Bits count_ones(Bits a) {
  const Bits pairs = a - ((a >> 1U) & 0x5555'5555U);
  const Bits fours = (pairs & 0x3333'3333U) + ((pairs >> 2U) & 0x3333'3333U);
  return (((fours + (fours >> 4U)) & 0x0f0f'0f0fU) * 0x0101'0101U) >> 24U;
}

Bits reverse_bits(Bits a) {
  for (uint32_t width = 16, low = 0xffff; width > 0; width /= 2, low ^= low << width) {
    const Bits down = (a >> width) & low;
    a = down | ((a & low) << width);
  }
  return a;
}

Bits extract_field(Bits a, Bits offset, Bits count, bool is_signed) {
  const Bits field = (a >> offset) & low_ones(count);
  if (!is_signed) return field;
  const Bits sign = 1U << (count - 1U);
  return (field ^ sign) - sign;
}

Bits high_product(Bits a, Bits b, bool is_signed) {
  const Bits a_low = a & 0xffffU, a_high = a >> 16U, b_low = b & 0xffffU, b_high = b >> 16U;
  const Bits first = a_high * b_low + ((a_low * b_low) >> 16U);
  const Bits second = a_low * b_high + (first & 0xffffU);
  const Bits high = a_high * b_high + (first >> 16U) + (second >> 16U);
  return is_signed ? high - (signed_less(a, 0U) & b) - (signed_less(b, 0U) & a) : high;
}

Real derivative(Real a, Side side) { return {a.graph, a.graph->make(Op::difference, {a.value}, side)}; }

std::optional<Value> real_operator(spv::Op op, Real a, Real b) {
  switch (op) {
    case spv::OpFNegate: return (-a).value;
    case spv::OpFAdd: return (a + b).value;
    case spv::OpFSub: return (a - b).value;
    case spv::OpFMul:
    case spv::OpVectorTimesScalar:
    case spv::OpMatrixTimesScalar: return (a * b).value;
    case spv::OpFDiv: return (a / b).value;
    case spv::OpFMod: return (a - b * (a / b).then(Op::floor)).value;
    case spv::OpFOrdEqual: return equal(a, b).value;
    case spv::OpFOrdNotEqual:
    case spv::OpFUnordNotEqual: return (~equal(a, b)).value;
    case spv::OpFOrdLessThan: return (a < b).value;
    case spv::OpFOrdGreaterThan: return (b < a).value;
    case spv::OpFOrdLessThanEqual: return (a <= b).value;
    case spv::OpFOrdGreaterThanEqual: return (b <= a).value;
    case spv::OpIsNan: return (~equal(a, a)).value;
    case spv::OpIsInf: return equal(bits_of(magnitude(a)), 0x7f80'0000U).value;
    case spv::OpConvertFToS: return to_int(a).value;
    case spv::OpConvertFToU: return real_to_unsigned(a).value;
    case spv::OpDPdx:
    case spv::OpDPdxFine:
    case spv::OpDPdxCoarse: return derivative(a, kRight).value;
    case spv::OpDPdy:
    case spv::OpDPdyFine:
    case spv::OpDPdyCoarse: return derivative(a, kAbove).value;
    case spv::OpFwidth:
    case spv::OpFwidthFine:
    case spv::OpFwidthCoarse: return (magnitude(derivative(a, kRight)) + magnitude(derivative(a, kAbove))).value;
    default: return std::nullopt;
  }
}

std::optional<Bits> integer_operator(spv::Op op, Bits a, Bits b, Bits c, Bits d) {
  switch (op) {
    case spv::OpSNegate: return 0U - a;
    case spv::OpIAdd: return a + b;
    case spv::OpISub: return a - b;
    case spv::OpIMul: return a * b;
    case spv::OpSDiv:
    case spv::OpUDiv: return quotient(a, b, op == spv::OpSDiv);
    case spv::OpSMod:
    case spv::OpUMod: return a - b * quotient(a, b, op == spv::OpSMod);
    case spv::OpShiftLeftLogical: return a << b;
    case spv::OpShiftRightLogical: return a >> b;
    case spv::OpShiftRightArithmetic: return signed_shift_right(a, b);
    case spv::OpBitwiseAnd:
    case spv::OpLogicalAnd: return a & b;
    case spv::OpBitwiseOr:
    case spv::OpLogicalOr: return a | b;
    case spv::OpBitwiseXor:
    case spv::OpLogicalNotEqual: return a ^ b;
    case spv::OpNot:
    case spv::OpLogicalNot: return ~a;
    case spv::OpIEqual:
    case spv::OpLogicalEqual: return equal(a, b);
    case spv::OpINotEqual: return ~equal(a, b);
    case spv::OpSLessThan: return signed_less(a, b);
    case spv::OpSGreaterThan: return signed_less(b, a);
    case spv::OpSLessThanEqual: return ~signed_less(b, a);
    case spv::OpSGreaterThanEqual: return ~signed_less(a, b);
    case spv::OpULessThan: return unsigned_less(a, b);
    case spv::OpUGreaterThan: return unsigned_less(b, a);
    case spv::OpULessThanEqual: return ~unsigned_less(b, a);
    case spv::OpUGreaterThanEqual: return ~unsigned_less(a, b);
    case spv::OpConvertSToF: return bits_of(to_real(a));
    case spv::OpConvertUToF: return bits_of(unsigned_to_real(a));
    case spv::OpSelect: return choose(a, b, c);
    case spv::OpBitCount: return count_ones(a);
    case spv::OpBitReverse: return reverse_bits(a);
    case spv::OpBitFieldSExtract:
    case spv::OpBitFieldUExtract: return extract_field(a, b, c, op == spv::OpBitFieldSExtract);
    case spv::OpBitFieldInsert: return a ^ ((a ^ (b << c)) & (low_ones(d) << c));
    default: return std::nullopt;
  }
}

// The low words, and then the high ones.
Values wide_operator(Graph& graph, spv::Op op, const Values& left, const Values& right) {
  Values result(2 * left.size());
  for (size_t i = 0; i < left.size(); ++i) {
    const Bits a{&graph, left[i]}, b{&graph, right[i]};
    const Bits low = op == spv::OpIAddCarry ? a + b : (op == spv::OpISubBorrow ? a - b : a * b);
    const Bits high = op == spv::OpIAddCarry    ? unsigned_less(low, a) & 1U
                      : op == spv::OpISubBorrow ? unsigned_less(a, b) & 1U
                                                : high_product(a, b, op == spv::OpSMulExtended);
    result[i] = low.value;
    result[left.size() + i] = high.value;
  }
  return result;
}

// A vector on the left is a matrix of one row, and on the right of one column.
Values matrix_product(Graph& graph, const Values& a, const Values& b, size_t rows) {
  const size_t inner = a.size() / rows;
  Values result;
  for (size_t column = 0; column < b.size() / inner; ++column) {
    for (size_t row = 0; row < rows; ++row) {
      result.push_back(dot_product(graph, &a[row], rows, &b[column * inner], 1, inner));
    }
  }
  return result;
}

Values transposed(const Values& matrix, size_t rows) {
  Values result;
  for (size_t row = 0; row < rows; ++row) {
    for (size_t i = row; i < matrix.size(); i += rows) result.push_back(matrix[i]);
  }
  return result;
}

std::optional<Values> componentwise_operator(Graph& graph, spv::Op op, std::span<const Values> operands) {
  Values result(std::ranges::max(operands, {}, &Values::size).size());
  for (size_t i = 0; i < result.size(); ++i) {
    // A scalar stands for all components.
    const auto at = [&](size_t k) {
      return Bits{&graph, k < operands.size() ? operands[k][std::min(i, operands[k].size() - 1)] : kZero};
    };
    if (const std::optional<Value> real = real_operator(op, real_of(at(0)), real_of(at(1)))) {
      result[i] = *real;
    } else if (const std::optional<Bits> whole = integer_operator(op, at(0), at(1), at(2), at(3))) {
      result[i] = whole->value;
    } else {
      return std::nullopt;
    }
  }
  return result;
}

}  // namespace

Value dot_product(Graph& graph, const Value* a, size_t a_step, const Value* b, size_t b_step, size_t count) {
  Value sum = kZero;
  for (size_t i = 0; i < count; ++i) {
    sum = graph.make(Op::add, {sum, graph.make(Op::multiply, {a[i * a_step], b[i * b_step]})});
  }
  return sum;
}

std::optional<Values> apply_operator(Graph& graph, spv::Op op, std::span<const Values> operands, uint32_t rows) {
  const Values& first = operands.front();
  switch (op) {
    case spv::OpDot:
    case spv::OpVectorTimesMatrix: return matrix_product(graph, first, operands[1], 1);
    case spv::OpMatrixTimesVector:
    case spv::OpMatrixTimesMatrix: return matrix_product(graph, first, operands[1], rows);
    case spv::OpOuterProduct: return matrix_product(graph, first, operands[1], first.size());
    case spv::OpTranspose: return transposed(first, rows);
    case spv::OpIAddCarry:
    case spv::OpISubBorrow:
    case spv::OpUMulExtended:
    case spv::OpSMulExtended: return wide_operator(graph, op, first, operands[1]);
    case spv::OpAny:
    case spv::OpAll: {
      Value result = op == spv::OpAll ? kTrue : kFalse;
      for (const Value each : first) result = graph.make(op == spv::OpAll ? Op::bit_and : Op::bit_or, {result, each});
      return Values{result};
    }
    default: return componentwise_operator(graph, op, operands);
  }
}

}  // namespace tessera::glsl
