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
};

void apply(const FusionRule& rule, const Node& inner, Node& outer) {
  Operands in = inner.in;
  int count = inner.op == Op::dot2 ? 4 : 2;
  for (int place = 0; place < (outer.op == Op::multiply_add ? 3 : 2); ++place) {
    if (place != rule.place) in[count++] = outer.in[place];
  }
  outer.op = rule.fused;
  outer.in = in;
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
      return inner.op == rule.inner && uses[outer.in[rule.place]] == 1 && inner.guard == outer.guard &&
             inner.is_uniform == outer.is_uniform;
    };
    for (const FusionRule* rule; (rule = std::ranges::find_if(kFusionRules, fits)) != std::end(kFusionRules);) {
      apply(*rule, flow.nodes[outer.in[rule->place]], outer);
    }
  }
}

}  // namespace tessera::glsl
