// Notation for building a graph: arithmetic on these adds nodes to it.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>

#include "glsl/compiler/graph.hpp"

namespace tessera::glsl {

/// A node that is read as a float, or as 32 bits.
template <typename Literal>
struct Expression {
  /// A node, or a literal that has yet to become one.
  struct Operand {
    Operand(Expression node) : graph(node.graph), word(node.value) {}
    Operand(std::same_as<Literal> auto literal) : word(std::bit_cast<uint32_t>(literal)) {}

    Value in(Graph& owner) const { return graph != nullptr ? word : owner.word(word); }

    Graph* graph = nullptr;
    uint32_t word;
  };

  /// One of `a` and `b` is a node.
  static Expression of(Op op, Operand a, Operand b) {
    Graph& graph = a.graph != nullptr ? *a.graph : *b.graph;
    return {&graph, graph.make(op, {a.in(graph), b.in(graph)})};
  }
  Expression then(Op op) const { return {graph, graph->make(op, {value})}; }

  Graph* graph;
  Value value;
};

using Real = Expression<float>;
using Bits = Expression<uint32_t>;

inline Bits bits_of(Real a) { return {a.graph, a.value}; }
inline Real real_of(Bits a) { return {a.graph, a.value}; }

inline Bits operator+(Bits::Operand a, Bits::Operand b) { return Bits::of(Op::int_add, a, b); }
inline Bits operator-(Bits::Operand a, Bits::Operand b) { return Bits::of(Op::int_subtract, a, b); }
inline Bits operator*(Bits::Operand a, Bits::Operand b) { return Bits::of(Op::int_multiply, a, b); }
inline Bits operator&(Bits::Operand a, Bits::Operand b) { return Bits::of(Op::bit_and, a, b); }
inline Bits operator|(Bits::Operand a, Bits::Operand b) { return Bits::of(Op::bit_or, a, b); }
inline Bits operator^(Bits::Operand a, Bits::Operand b) { return Bits::of(Op::bit_xor, a, b); }
inline Bits operator<<(Bits::Operand a, Bits::Operand b) { return Bits::of(Op::shift_left, a, b); }
inline Bits operator>>(Bits::Operand a, Bits::Operand b) { return Bits::of(Op::shift_right, a, b); }
inline Bits operator~(Bits a) { return Bits::of(Op::bit_and_not, UINT32_MAX, a); }
inline Bits equal(Bits::Operand a, Bits::Operand b) { return Bits::of(Op::int_equal, a, b); }
inline Bits signed_less(Bits::Operand a, Bits::Operand b) { return Bits::of(Op::int_less, a, b); }
inline Bits unsigned_less(Bits a, Bits b) { return signed_less(a ^ kSignBit, b ^ kSignBit); }
inline Bits choose(Bits condition, Bits::Operand yes, Bits::Operand no) {
  Graph& graph = *condition.graph;
  return {&graph, graph.select(condition.value, yes.in(graph), no.in(graph))};
}
/// To 0..last, as a signed number.
inline Bits clamp_index(Bits index, uint32_t last) {
  return choose(signed_less(index, 0U), 0U, choose(signed_less(last, index), last, index));
}

inline Real operator+(Real::Operand a, Real::Operand b) { return Real::of(Op::add, a, b); }
inline Real operator-(Real::Operand a, Real::Operand b) { return Real::of(Op::subtract, a, b); }
inline Real operator*(Real::Operand a, Real::Operand b) { return Real::of(Op::multiply, a, b); }
inline Real operator/(Real::Operand a, Real::Operand b) { return Real::of(Op::divide, a, b); }
inline Real operator-(Real a) { return real_of(bits_of(a) ^ kSignBit); }
inline Bits operator<(Real::Operand a, Real::Operand b) { return bits_of(Real::of(Op::less, a, b)); }
inline Bits operator<=(Real::Operand a, Real::Operand b) { return bits_of(Real::of(Op::less_or_equal, a, b)); }
inline Bits equal(Real::Operand a, Real::Operand b) { return bits_of(Real::of(Op::equal, a, b)); }
inline Real choose(Bits condition, Real::Operand yes, Real::Operand no) {
  Graph& graph = *condition.graph;
  return {&graph, graph.select(condition.value, yes.in(graph), no.in(graph))};
}
inline Real magnitude(Real a) { return real_of(bits_of(a) & ~kSignBit); }
inline Real lesser(Real::Operand a, Real::Operand b) { return Real::of(Op::min, a, b); }
inline Real greater(Real::Operand a, Real::Operand b) { return Real::of(Op::max, a, b); }
/// NaN gives `low`.
inline Real between(Real a, Real::Operand low, Real::Operand high) { return lesser(greater(a, low), high); }
inline Real to_real(Bits a) { return real_of(a.then(Op::to_float)); }
inline Bits to_int(Real a) { return bits_of(a.then(Op::to_int)); }

}  // namespace tessera::glsl
