#include "glsl/compiler/derivatives.hpp"

#include <utility>

namespace tessera::glsl {
namespace {

// Nothing is taken two pixels away, so a neighbour shares the pixel's own derivatives.
bool is_same_at_neighbours(const Node& node) {
  return node.is_uniform || node.op == Op::difference || (node.op == Op::input && node.word == slot::kLive.first);
}

// By node, whether it is needed at `side`.
std::vector<bool> needed_at(Side side, const Flow& flow, const std::vector<bool>& live) {
  Values waiting;
  for (const Output& output : flow.outputs) {
    if (output.side == side) waiting.push_back(output.value);
  }
  for (Value value = 0; value < flow.nodes.size(); ++value) {
    const Node& node = flow.nodes[value];
    if (live[value] && node.op == Op::difference && static_cast<Side>(node.word) == side) waiting.push_back(node.in[0]);
  }
  std::vector<bool> needed(flow.nodes.size());
  while (!waiting.empty()) {
    const Value value = waiting.back();
    waiting.pop_back();
    const Node& node = flow.nodes[value];
    if (needed[value] || node.is_uniform) continue;
    needed[value] = true;
    if (!is_same_at_neighbours(node)) waiting.insert(waiting.end(), node.in.begin(), node.in.end());
  }
  return needed;
}

class NeighbourCopier {
 public:
  explicit NeighbourCopier(const Flow& flow) : flow_(flow), live_(live_nodes(flow)), copies_(flow.nodes.size()) {
    for (const Side side : kNeighbours) needed_[side] = needed_at(side, flow, live_);
  }

  Flow run() {
    for (Value value = 0; value < flow_.nodes.size(); ++value) {
      if (live_[value] || value <= kTrue) copy(value);
    }
    for (const auto& [value, side] : phis_)
      nodes_[copies_[value][side]].in[1] = copies_[flow_.nodes[value].in[1]][side];
    Flow result{std::move(nodes_), flow_.outputs, flow_.loops, flow_.table_size, flow_.runs_all_loops};
    for (Output& output : result.outputs) output.value = copies_[output.value][output.side];
    return result;
  }

 private:
  Value add(const Node& node) {
    nodes_.push_back(node);
    return static_cast<Value>(nodes_.size() - 1);
  }

  // A loop goes on while any neighbour is still in it.
  Value going_on(const Node& repeat) {
    Value mask = copies_[repeat.in[0]][kHere];
    for (const Side side : kNeighbours) {
      if (needed_[side][repeat.in[1]]) mask = add({.op = Op::bit_or, .in = {mask, copies_[repeat.in[0]][side]}});
    }
    return mask;
  }

  void copy(Value value) {
    const Node& node = flow_.nodes[value];
    for (const Side side : kSides) {
      if (side != kHere && (!needed_[side][value] || is_same_at_neighbours(node))) {
        copies_[value][side] = copies_[value][kHere];
        continue;
      }
      Node own = node;
      for (Value& operand : own.in) operand = copies_[operand][side];
      // A neighbour may take another branch, so whatever it needs is never skipped.
      const bool is_shared = needed_[kRight][value] || needed_[kAbove][value];
      own.guard = is_shared || node.guard == kTrue ? kTrue : copies_[node.guard][kHere];
      if (node.op == Op::input) own.word += side * kSlotCount;
      if (node.op == Op::phi) phis_.emplace_back(value, side);
      if (node.op == Op::repeat) own.in[0] = going_on(node);
      if (node.op == Op::difference) {
        own = {.op = Op::subtract, .in = {copies_[node.in[0]][node.word], own.in[0]}, .guard = own.guard};
      }
      copies_[value][side] = add(own);
    }
  }

  const Flow& flow_;
  const std::vector<bool> live_;
  std::array<std::vector<bool>, kSides.size()> needed_;
  std::vector<std::array<Value, kSides.size()>> copies_;
  std::vector<std::pair<Value, Side>> phis_;
  std::vector<Node> nodes_;
};

}  // namespace

Flow with_neighbours(const Flow& flow) { return NeighbourCopier(flow).run(); }

}  // namespace tessera::glsl
