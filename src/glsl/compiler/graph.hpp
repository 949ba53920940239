// A function as data flow between scalars, in static single assignment form. Branches have become masks and selects,
// so only loops are left of control flow. Nodes are simplified and shared as they are made.
#pragma once

#include <bit>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "glsl/routine.hpp"

namespace tessera::glsl {

/// The index of a node.
using Value = uint32_t;
using Values = std::vector<Value>;

/// The first two nodes. An operand that is not used is kZero.
inline constexpr Value kZero = 0, kFalse = 0, kTrue = 1;
inline constexpr uint32_t kSignBit = 0x8000'0000;

using Operands = std::array<Value, kMaxOperands>;

struct Node {
  Op op = Op::constant;
  bool is_uniform = false;  ///< Whether constants and parameters alone decide it.
  uint32_t word = 0;
  Operands in{};  ///< Earlier nodes, but for a phi's second.
  /// The lanes that need it. If a batch has none of them, it may be skipped, and then holds anything.
  Value guard = kTrue;
};

struct Output {
  int slot = 0;
  Side side = kHere;
  Value value = kZero;
};

/// What the passes of the compiler hand on.
struct Flow {
  std::vector<Node> nodes;
  std::vector<Output> outputs;
  std::vector<Loop> loops;
  uint32_t table_size = 0;
  /// If so, even a loop that no output needs is run, and so found out if it is endless.
  bool runs_all_loops = true;
};

/// By node, whether an output needs it.
std::vector<bool> live_nodes(const Flow& flow);

/// Builds a flow. Throws Error past kMaxNodes.
class Graph {
 public:
  Graph();

  Flow flow;
  Value guard = kTrue;  ///< That of the nodes to come.

  const Node& operator[](Value value) const { return flow.nodes[value]; }
  size_t size() const { return flow.nodes.size(); }
  /// How many nodes are not uniform.
  size_t varying_count() const { return varying_count_; }

  Value word(uint32_t bits) { return make(Op::constant, {}, bits); }
  Value number(float value) { return word(std::bit_cast<uint32_t>(value)); }
  Value parameter(uint32_t index) { return make(Op::parameter, {}, index); }
  Value input(int slot) { return make_unguarded(Op::input, {}, slot); }
  std::optional<uint32_t> constant_of(Value value) const;

  Value make(Op op, const Operands& in, uint32_t word = 0);
  /// For masks, which must be right in every lane.
  Value make_unguarded(Op op, const Operands& in, uint32_t word = 0);
  /// Adds a node as it is, even if there is one like it.
  Value append(const Node& node);

  Value select(Value condition, Value yes, Value no) { return make(Op::select, {condition, yes, no}); }
  /// `entries[index]`. They are uniform, and `index` is within them.
  Value look_up(const Values& entries, Value index);

  /// The lanes of `mask` in which `condition` has the value `wanted`.
  Value narrow(Value mask, Value condition, bool wanted);
  Value unite(Value a, Value b);
  /// Whether `yes` and `no` are what `narrow` makes of one mask and one condition.
  bool are_halves(Value yes, Value no) const;

 private:
  struct Key {
    Op op;
    uint32_t word;
    Operands in;

    bool operator==(const Key&) const = default;
  };
  struct KeyHash {
    size_t operator()(const Key& key) const;
  };
  struct Table {
    uint32_t first = 0;
    Value last_entry = kZero;
  };

  std::optional<Value> simplify(Op op, const Operands& in);
  bool is_within(Value mask, Value outer) const;

  std::unordered_map<Key, Value, KeyHash> known_;
  std::map<Values, Table> tables_;
  size_t varying_count_ = 0;
};

}  // namespace tessera::glsl
