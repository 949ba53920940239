#include "glsl/compiler/graph.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "glsl/limits.hpp"
#include "tessera/error.hpp"

namespace tessera::glsl {
namespace {

constexpr uint32_t kOneBits = std::bit_cast<uint32_t>(1.0F);

// The operations that loop counters and indices are made of. Any other is left to the routine's setup.
std::optional<uint32_t> fold(Op op, uint32_t a, uint32_t b) {
  const auto x = std::bit_cast<float>(a), y = std::bit_cast<float>(b);
  const auto bits = [](float value) { return std::bit_cast<uint32_t>(value); };
  const auto truth = [](bool value) { return value ? UINT32_MAX : 0; };
  switch (op) {
    case Op::add: return bits(x + y);
    case Op::subtract: return bits(x - y);
    case Op::multiply: return bits(x * y);
    case Op::less: return truth(x < y);
    case Op::less_or_equal: return truth(x <= y);
    case Op::equal: return truth(x == y);
    case Op::int_add: return a + b;
    case Op::int_subtract: return a - b;
    case Op::int_multiply: return a * b;
    case Op::int_less: return truth(static_cast<int32_t>(a) < static_cast<int32_t>(b));
    case Op::int_equal: return truth(a == b);
    case Op::bit_and: return a & b;
    case Op::bit_and_not: return a & ~b;
    case Op::bit_or: return a | b;
    case Op::bit_xor: return a ^ b;
    case Op::shift_left: return a << b % 32;
    case Op::shift_right: return a >> b % 32;
    case Op::to_float: return bits(static_cast<float>(static_cast<int32_t>(a)));
    default: return std::nullopt;
  }
}

bool is_power_of_two(uint32_t float_bits) {
  const float size = std::abs(std::bit_cast<float>(float_bits));
  return (float_bits & 0x7f'ffff) == 0 && size > 1e-30F && size < 1e30F;
}

bool may_be_uniform(Op op) { return op != Op::input && op != Op::look_up && op != Op::sample; }

}  // namespace

std::vector<bool> live_nodes(const Flow& flow) {
  std::vector<bool> live(flow.nodes.size());
  Values waiting, repeats(flow.loops.size());
  const auto need = [&](Value value) {
    if (!live[value]) waiting.push_back(value);
    live[value] = true;
  };
  for (Value value = 0; value < flow.nodes.size(); ++value) {
    if (flow.nodes[value].op != Op::repeat) continue;
    repeats[flow.nodes[value].word] = value;
    if (flow.runs_all_loops) need(value);
  }
  for (const Output& output : flow.outputs) need(output.value);
  while (!waiting.empty()) {
    const Node& node = flow.nodes[waiting.back()];
    waiting.pop_back();
    for (const Value operand : node.in) need(operand);
    need(node.guard);
    if (node.op == Op::phi) need(repeats[node.word]);
  }
  return live;
}

Graph::Graph() {
  word(0);
  word(UINT32_MAX);
}

size_t Graph::KeyHash::operator()(const Key& key) const {
  size_t hash = size_t{key.word} << 8 | static_cast<size_t>(key.op);
  for (const Value operand : key.in) hash = (std::rotl(hash, 23) ^ operand) * 0x9e3779b97f4a7c15;
  return hash;
}

std::optional<uint32_t> Graph::constant_of(Value value) const {
  const Node& node = flow.nodes[value];
  return node.op == Op::constant ? std::optional(node.word) : std::nullopt;
}

Value Graph::append(const Node& node) {
  if (size() == kMaxNodes) throw Error("the shader is too large once its functions are inlined");
  flow.nodes.push_back(node);
  varying_count_ += node.is_uniform ? 0 : 1;
  return static_cast<Value>(size() - 1);
}

Value Graph::make(Op op, const Operands& in, uint32_t word) {
  const bool is_leaf = op == Op::constant || op == Op::parameter;
  if (const std::optional<Value> simpler = is_leaf ? std::nullopt : simplify(op, in)) return *simpler;
  const auto [known, is_new] = known_.try_emplace({op, word, in});
  if (!is_new && is_within(guard, flow.nodes[known->second].guard)) return known->second;
  const auto is_uniform = [&](Value operand) { return flow.nodes[operand].is_uniform; };
  const bool uniform = is_leaf || (may_be_uniform(op) && std::ranges::all_of(in, is_uniform));
  return known->second = append({op, uniform, word, in, uniform ? kTrue : guard});
}

Value Graph::make_unguarded(Op op, const Operands& in, uint32_t word) {
  const Value own = std::exchange(guard, kTrue);
  const Value result = make(op, in, word);
  guard = own;
  return result;
}

std::optional<Value> Graph::simplify(Op op, const Operands& in) {
  const Value a = in[0], b = in[1];
  const std::optional<uint32_t> left = constant_of(a), right = constant_of(b);
  if (const std::optional<uint32_t> folded = left && right ? fold(op, *left, *right) : std::nullopt) {
    return word(*folded);
  }
  const auto either = [&](uint32_t neutral) -> std::optional<Value> {
    if (right == neutral) return a;
    return left == neutral ? std::optional(b) : std::nullopt;
  };
  switch (op) {
    case Op::select:
      if (left || b == in[2]) return left == 0U ? in[2] : b;
      break;
    case Op::add:
    case Op::int_add:
    case Op::bit_xor: return either(0);
    case Op::multiply: return either(kOneBits);
    case Op::int_multiply: return either(1);
    case Op::divide:
      if (right && is_power_of_two(*right)) return make(Op::multiply, {a, number(1 / std::bit_cast<float>(*right))});
      break;
    case Op::bit_or: return a == kTrue || b == kTrue ? kTrue : either(0);
    case Op::bit_and: return a == kZero || b == kZero ? kZero : either(UINT32_MAX);
    case Op::bit_and_not:
      if (a == kZero || b == kTrue) return kZero;
      [[fallthrough]];
    case Op::subtract:
    case Op::int_subtract:
    case Op::shift_left:
    case Op::shift_right:
      if (b == kZero) return a;
      break;
    case Op::difference:
      if (flow.nodes[a].is_uniform) return kZero;
      break;
    default: break;
  }
  return std::nullopt;
}

// Masks are mostly made by narrowing, whose first operand is the wider one. Missing a case only repeats some work.
bool Graph::is_within(Value mask, Value outer) const {
  for (int steps = 0; steps < kMaxNesting; ++steps) {
    if (outer == kTrue || mask == outer) return true;
    const Node& node = flow.nodes[mask];
    if (node.op != Op::bit_and && node.op != Op::bit_and_not) break;
    mask = node.in[0];
  }
  return false;
}

Value Graph::look_up(const Values& entries, Value index) {
  const auto [known, is_new] = tables_.try_emplace(entries, Table{flow.table_size});
  Table& table = known->second;
  // Each entry names the one before it, so that a look-up keeps them all alive.
  for (size_t i = 0; is_new && i < entries.size(); ++i) {
    table.last_entry = append({Op::set_entry, true, flow.table_size++, {entries[i], table.last_entry}});
  }
  return make(Op::look_up, {index, table.last_entry}, table.first);
}

Value Graph::narrow(Value mask, Value condition, bool wanted) {
  return make_unguarded(wanted ? Op::bit_and : Op::bit_and_not, {mask, condition});
}

bool Graph::are_halves(Value yes, Value no) const {
  const Node &first = flow.nodes[yes], &second = flow.nodes[no];
  if (second.op != Op::bit_and_not) return false;
  return second.in[0] == kTrue ? second.in[1] == yes : first.op == Op::bit_and && first.in == second.in;
}

Value Graph::unite(Value a, Value b) {
  if (are_halves(b, a)) std::swap(a, b);
  return are_halves(a, b) ? flow.nodes[b].in[0] : make_unguarded(Op::bit_or, {a, b});
}

}  // namespace tessera::glsl
