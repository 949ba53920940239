#include "glsl/compiler/fusion.hpp"

#include <algorithm>

namespace tessera::glsl {
namespace {

// `outer`, with an `inner` as its operand `place`, becomes `fused`. That takes the inner operands first, and then the
// outer one's others.
struct FusionRule {
  Op outer, inner;
  int place;
  Op fused;
  uint32_t uniform = 0;  // A bit for each operand of `fused` that must be uniform.
};

// The first that fits is taken. A node is tried again afterwards, so that two products make a dot2.
constexpr FusionRule kFusionRules[] = {
    {Op::add, Op::multiply, 1, Op::multiply_add},
    {Op::add, Op::multiply, 0, Op::multiply_add},
    {Op::multiply_add, Op::multiply, 2, Op::dot2},
    {Op::multiply_add, Op::dot2, 2, Op::dot3},
    {Op::subtract, Op::multiply, 0, Op::multiply_subtract},
    {Op::subtract, Op::multiply, 1, Op::subtract_product},
    {Op::multiply, Op::multiply, 0, Op::multiply_twice},
    {Op::multiply, Op::multiply, 1, Op::multiply_twice},
    {Op::multiply, Op::add, 0, Op::multiply_sum},
    {Op::multiply, Op::add, 1, Op::multiply_sum},
    {Op::add, Op::add, 0, Op::add_twice},
    {Op::add, Op::add, 1, Op::add_twice},
    {Op::min, Op::max, 0, Op::clamp},
    {Op::finite, Op::select, 0, Op::select_finite},
    {Op::int_add, Op::int_multiply, 0, Op::int_multiply_add},
    {Op::int_add, Op::int_multiply, 1, Op::int_multiply_add},
    {Op::bit_xor, Op::shift_right, 0, Op::xor_shift, 0b10},
    {Op::bit_xor, Op::shift_right, 1, Op::xor_shift, 0b10},
    {Op::int_multiply, Op::xor_shift, 0, Op::xor_shift_multiply, 0b1000},
    {Op::bit_and, Op::shift_right, 0, Op::bit_field, 0b110},
    {Op::to_float, Op::bit_field, 0, Op::field_to_float},
    {Op::to_float, Op::shift_right, 0, Op::field_to_float, 0b10},
    {Op::multiply, Op::field_to_float, 0, Op::scaled_field, 0b1000},
    {Op::subtract, Op::scaled_field, 0, Op::centered_field, 0b10000},
};

// Of the operations that the rules fuse.
int operand_count(Op op) {
  if (op == Op::to_float || op == Op::finite) return 1;
  if (op == Op::dot2 || op == Op::scaled_field) return 4;
  return op == Op::select || op == Op::multiply_add || op == Op::xor_shift || op == Op::bit_field ||
                 op == Op::field_to_float
             ? 3
             : 2;
}

Operands fused_operands(const FusionRule& rule, const Node& inner, const Node& outer) {
  Operands in = inner.in;
  int count = operand_count(inner.op);
  if (rule.fused == Op::field_to_float && inner.op == Op::shift_right) in[count++] = kTrue;  // It keeps every bit.
  for (int place = 0; place < operand_count(outer.op); ++place) {
    if (place != rule.place) in[count++] = outer.in[place];
  }
  return in;
}

}  // namespace

void fuse(Flow& flow) {
  std::vector<uint32_t> uses(flow.nodes.size());
  for (const Node& node : flow.nodes) {
    for (const Value operand : node.in) ++uses[operand];
  }
  for (const Output& output : flow.outputs) ++uses[output.value];
  for (Node& outer : flow.nodes) {
    const auto fits = [&](const FusionRule& rule) {
      if (outer.op != rule.outer) return false;
      const Node& inner = flow.nodes[outer.in[rule.place]];
      if (inner.op != rule.inner || uses[outer.in[rule.place]] != 1 || inner.guard != outer.guard ||
          inner.is_uniform != outer.is_uniform) {
        return false;
      }
      const Operands in = fused_operands(rule, inner, outer);
      uint32_t uniform = 0;
      for (int place = 0; place < kMaxOperands; ++place) uniform |= uint32_t{flow.nodes[in[place]].is_uniform} << place;
      return (rule.uniform & ~uniform) == 0;
    };
    for (const FusionRule* rule; (rule = std::ranges::find_if(kFusionRules, fits)) != std::end(kFusionRules);) {
      outer.in = fused_operands(*rule, flow.nodes[outer.in[rule->place]], outer);
      outer.op = rule->fused;
    }
  }
}

}  // namespace tessera::glsl
