// Registers are given out in one scan over live ranges (Poletto and Sarkar, "Linear Scan Register Allocation", 1999).
// The one that was freed last is taken first, since it is the likeliest to be in the cache.
#include "glsl/compiler/assembler.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "glsl/limits.hpp"
#include "tessera/error.hpp"

namespace tessera::glsl {
namespace {

// Looking through a mask costs about as much as an operation, and the branch may be mispredicted.
constexpr int kCheapestSkipped = 6;

// An instruction whose operands are still values.
struct Step {
  Op op;
  Value out;  // kZero if it has none.
  Operands in{};
  uint32_t word = 0;
  Value guard = kTrue;
};

class Assembler {
 public:
  explicit Assembler(const Flow& flow)
      : flow_(flow),
        nodes_(flow.nodes),
        live_(live_nodes(flow)),
        is_placed_(nodes_.size()),
        phis_(flow.loops.size()),
        channels_(nodes_.size()),
        registers_(nodes_.size(), kNoRegister) {
    for (Value value = 0; value < nodes_.size(); ++value) {
      if (live_[value] && nodes_[value].op == Op::phi) phis_[nodes_[value].word].push_back(value);
      if (live_[value] && nodes_[value].op == Op::channel) channels_[nodes_[value].in[0]].push_back(value);
    }
  }

  Routine run() {
    routine_.loops = flow_.loops;
    routine_.table_size = flow_.table_size;
    place_setup();
    place_body();
    if (steps_.size() > kMaxInstructions) {
      throw Error("the shader has more than " + std::to_string(kMaxInstructions) +
                  " operations once its functions are inlined");
    }
    find_last_uses();
    encode();
    if (std::ranges::find(steps_, Op::repeat, &Step::op) == steps_.end()) routine_.loops.clear();
    return std::move(routine_);
  }

 private:
  static constexpr size_t kForEver = SIZE_MAX;

  // Constants and parameters wait until they are needed, so that a long table passes through a few registers.
  void place_uniform(Value value) {
    const Node& node = nodes_[value];
    if (!node.is_uniform || is_placed_[value]) return;
    is_placed_[value] = true;
    for (const Value operand : node.in) place_uniform(operand);
    if (value != kZero) steps_.push_back({node.op, value, node.in, node.word});
  }

  void place_setup() {
    for (Value value = 0; value < nodes_.size(); ++value) {
      if (live_[value] && nodes_[value].op != Op::constant && nodes_[value].op != Op::parameter) place_uniform(value);
    }
    for (Value value = 0; value < nodes_.size(); ++value) {
      if (!live_[value] || nodes_[value].is_uniform) continue;
      for (const Value operand : nodes_[value].in) place_uniform(operand);
      if (nodes_[value].guard != kTrue) place_uniform(nodes_[value].guard);
    }
    for (const Output& output : flow_.outputs) place_uniform(output.value);
    setup_size_ = steps_.size();
  }

  // A phi is a register that is written before its loop, and again at the end of each turn.
  void place_phis(uint32_t loop, int operand) {
    for (const Value phi : phis_[loop]) {
      if (nodes_[phi].in[operand] != phi) steps_.push_back({Op::move, phi, {nodes_[phi].in[operand]}});
    }
  }

  void place_body() {
    size_t stretch = steps_.size();  // The first step with the present guard.
    for (Value value = 0; value < nodes_.size(); ++value) {
      const Node& node = nodes_[value];
      if (!live_[value] || node.is_uniform || node.op == Op::input || node.op == Op::phi || node.op == Op::channel) {
        continue;
      }
      if (stretch < steps_.size() && steps_[stretch].guard != node.guard) stretch = end_stretch(stretch);
      if (node.op == Op::loop) {
        place_phis(node.word, 0);
        routine_.loops[node.word].start = static_cast<uint32_t>(steps_.size() - setup_size_);
      } else if (node.op == Op::repeat) {
        place_phis(node.word, 1);
        steps_.push_back({Op::repeat, kZero, {node.in[0]}, node.word});
      } else {
        steps_.push_back({node.op, value, node.in, node.word, node.guard});
      }
    }
    end_stretch(stretch);
  }

  int32_t cost_between(size_t first, size_t end) const {
    int32_t cost = 0;
    for (size_t i = first; i < end; ++i) cost += cost_of(steps_[i].op);
    return cost;
  }

  // Lets the steps from `first` on be skipped, if that pays. Returns where the next stretch starts.
  size_t end_stretch(size_t first) {
    const Value guard = first < steps_.size() ? steps_[first].guard : kTrue;
    if (guard != kTrue && cost_between(first, steps_.size()) >= kCheapestSkipped) {
      const auto target = static_cast<uint32_t>(steps_.size() + 1 - setup_size_);
      steps_.insert(steps_.begin() + static_cast<ptrdiff_t>(first), {Op::skip, kZero, {guard}, target});
    }
    return steps_.size();
  }

  void find_last_uses() {
    std::vector<size_t> made_at(nodes_.size());
    for (size_t i = steps_.size(); i-- > 0;) {
      made_at[steps_[i].out] = i;
      for (const Value channel : channels_[steps_[i].out]) made_at[channel] = i;
    }
    last_use_ = made_at;
    for (size_t i = 0; i < steps_.size(); ++i) {
      for (const Value operand : steps_[i].in) {
        last_use_[operand] =
            i >= setup_size_ && nodes_[operand].is_uniform ? kForEver : std::max(last_use_[operand], i);
      }
      if (steps_[i].op != Op::repeat) continue;
      // What a loop takes from before it must last for all of its turns.
      Loop& loop = routine_.loops[steps_[i].word];
      const size_t start = setup_size_ + loop.start;
      loop.cost = cost_between(start, i + 1);
      for (size_t inside = start; inside < i; ++inside) {
        for (const Value operand : steps_[inside].in) {
          if (made_at[operand] < start) last_use_[operand] = std::max(last_use_[operand], i);
        }
      }
      for (const Value phi : phis_[steps_[i].word]) last_use_[phi] = std::max(last_use_[phi], i);
    }
    for (const Output& output : flow_.outputs) last_use_[output.value] = kForEver;
  }

  Register fresh_register() {
    if (routine_.register_count == kMaxRegisters) {
      throw Error("the shader needs more than " + std::to_string(kMaxRegisters) + " numbers at one time");
    }
    return static_cast<Register>(routine_.register_count++);
  }

  Register register_for(Value value) {
    if (registers_[value] != kNoRegister) return registers_[value];
    if (last_use_[value] != kForEver) ending_[last_use_[value]].push_back(value);
    if (free_.empty()) return registers_[value] = fresh_register();
    registers_[value] = free_.back();
    free_.pop_back();
    return registers_[value];
  }

  void release(size_t step) {
    for (const Value value : std::exchange(ending_[step], {})) free_.push_back(registers_[value]);
  }

  void encode() {
    ending_.resize(steps_.size());
    registers_[kZero] = fresh_register();
    routine_.setup.push_back({.op = Op::constant, .out = registers_[kZero]});
    for (Value value = 0; value < nodes_.size(); ++value) {
      if (!live_[value] || nodes_[value].op != Op::input) continue;
      const auto place = static_cast<int>(nodes_[value].word);
      registers_[value] = fresh_register();
      routine_.inputs.add(kSides[place / kSlotCount], place % kSlotCount, registers_[value]);
    }
    for (size_t i = 0; i < steps_.size(); ++i) {
      const Step& step = steps_[i];
      Instruction instruction{.op = step.op, .word = step.word};
      std::ranges::transform(step.in, instruction.in.begin(), [&](Value operand) { return registers_[operand]; });
      release(i);  // A result may take the place of an operand, since each lane is read before it is written.
      if (step.op == Op::sample) {
        instruction.word = static_cast<uint32_t>(routine_.reads.size());
        TextureRead& read = routine_.reads.emplace_back(TextureRead{step.word});
        for (const Value channel : channels_[step.out]) read.channels[nodes_[channel].word] = register_for(channel);
      } else {
        instruction.out = register_for(step.out);
      }
      release(i);
      (i < setup_size_ ? routine_.setup : routine_.body).push_back(instruction);
    }
    for (const Output& output : flow_.outputs) routine_.outputs.add(output.side, output.slot, registers_[output.value]);
    for (Value value = 0; value < nodes_.size(); ++value) {
      if (nodes_[value].is_uniform && last_use_[value] == kForEver) routine_.presets.push_back(registers_[value]);
    }
  }

  const Flow& flow_;
  const std::vector<Node>& nodes_;
  const std::vector<bool> live_;
  std::vector<bool> is_placed_;
  std::vector<Values> phis_;      // By loop.
  std::vector<Values> channels_;  // By sample.
  std::vector<Step> steps_;
  size_t setup_size_ = 0;
  std::vector<size_t> last_use_;
  std::vector<Values> ending_;  // By step, the values whose last use it is.
  std::vector<Register> registers_, free_;
  Routine routine_;
};

}  // namespace

Routine assemble(const Flow& flow) { return Assembler(flow).run(); }

}  // namespace tessera::glsl
