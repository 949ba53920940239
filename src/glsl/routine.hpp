// One function of a shader, as the machine in shade/ runs it: a list of scalar operations, each of which is done for a
// whole batch of fragments before the next begins.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "glsl/interface.hpp"

namespace tessera::glsl {

/// Values are 32-bit words. True is all ones and false is 0, so a condition is also a mask of lanes.
/// The operands are called a, b, c and so on, and `word` is the instruction's own.
enum class Op : uint8_t {
  constant,   ///< word
  parameter,  ///< Word `word` of the material's parameters.
  move,
  select,  ///< a ? b : c

  // Floats.
  add,
  subtract,
  multiply,
  divide,
  min,
  max,
  floor,
  fract,
  sqrt,
  sin,
  cos,
  exp2,
  log2,
  pow,
  atan2,
  finite,  ///< Within 1e30 of 0, and 0 for NaN.
  less,
  less_or_equal,
  equal,
  to_int,  ///< Toward 0. It saturates, and gives 0 for NaN.

  // Several of those in one pass over the batch. Each step is rounded as it would be alone.
  multiply_add,       ///< a b + c
  multiply_subtract,  ///< a b - c
  subtract_product,   ///< c - a b
  multiply_twice,     ///< a b c
  multiply_sum,       ///< (a + b) c
  add_twice,          ///< a + b + c
  dot2,               ///< a b + c d
  dot3,               ///< a b + c d + e f
  clamp,              ///< min(max(a, b), c)
  select_finite,      ///< finite(a ? b : c)

  // Integers. They wrap, a shift takes its count modulo 32, and dividing by 0 gives 0.
  int_add,
  int_subtract,
  int_multiply,
  int_divide,
  unsigned_divide,
  int_less,
  int_equal,
  bit_and,
  bit_and_not,  ///< a & ~b
  bit_or,
  bit_xor,
  shift_left,
  shift_right,  ///< Shifts zeros in.
  to_float,

  // Several of those in one pass, as hashes have them. Operands in capitals are uniform.
  int_multiply_add,    ///< a b + c
  xor_shift,           ///< (a >> B) ^ c
  xor_shift_multiply,  ///< ((a >> B) ^ c) D
  bit_field,           ///< (a >> B) & C
  field_to_float,      ///< float((a >> B) & C)
  scaled_field,        ///< float((a >> B) & C) D
  centered_field,      ///< float((a >> B) & C) D - E

  set_entry,  ///< table[word] = a, which is uniform.
  look_up,    ///< table[word + a]
  sample,     ///< Does `reads[word]` at (a, b), whose derivatives are (c, d) across and (e, f) upward.

  skip,    ///< Goes to instruction `word` if no lane is in a.
  repeat,  ///< Goes back to the start of `loops[word]` if any lane is in a.

  // These exist only while a shader is compiled.
  input,       ///< Slot word % kSlotCount, at side word / kSlotCount.
  loop,        ///< The start of loop `word`.
  phi,         ///< a in the first turn of loop `word`, and then the b of the turn before.
  difference,  ///< a at side `word`, less a here.
  channel,     ///< Channel `word` of the sample a.
};

/// Roughly how long an operation takes, in additions.
constexpr int cost_of(Op op) {
  if (op == Op::sample) return 48;
  if (op == Op::int_divide || op == Op::unsigned_divide) return 32;
  const bool is_slow = op == Op::divide || op == Op::look_up || (op >= Op::sqrt && op <= Op::atan2);
  return is_slow ? 8 : 1;
}

inline constexpr int kMaxOperands = 6;

/// It holds a value for each fragment of a batch.
using Register = uint16_t;
inline constexpr Register kNoRegister = UINT16_MAX;

struct Instruction {
  Op op = Op::move;
  Register out = 0;
  std::array<Register, kMaxOperands> in{};
  uint32_t word = 0;
};

struct TextureRead {
  uint32_t view = 0;  ///< See `view_of`.
  std::array<Register, 4> channels{kNoRegister, kNoRegister, kNoRegister, kNoRegister};
};

struct Loop {
  int line = 0;
  int outer = -1;      ///< The loop that it is in.
  uint32_t start = 0;  ///< Its first instruction.
  int32_t cost = 0;    ///< Of one turn.
};

/// The register of each slot that has one.
class Ports {
 public:
  void add(Side side, int slot, Register own) {
    registers_[side][slot] = own;
    slots_[side] |= SlotSet{1} << slot;
  }

  /// Only for a slot that has one.
  Register at(Side side, int slot) const { return registers_[side][slot]; }
  SlotSet slots(Side side) const { return slots_[side]; }
  SlotSet slots_anywhere() const { return slots_[kHere] | slots_[kRight] | slots_[kAbove]; }
  bool has(Slots slots, Side side = kHere) const { return slots.is_in(slots_[side]); }

 private:
  std::array<std::array<Register, kSlotCount>, kSides.size()> registers_{};
  std::array<SlotSet, kSides.size()> slots_{};
};

struct Routine {
  /// The work that is the same for every fragment. It is done once for each material in a frame.
  std::vector<Instruction> setup;
  std::vector<Register> presets;  ///< What `setup` leaves to `body`.
  std::vector<Instruction> body;  ///< It changes no input and no preset.
  std::vector<TextureRead> reads;
  std::vector<Loop> loops;
  uint32_t register_count = 0, table_size = 0;
  /// Only what is read is an input. A member of a struct is an output, as a whole, only if it is changed.
  Ports inputs, outputs;
};

/// What a routine's setup comes to for one material.
struct Folded {
  std::vector<int32_t> presets, table;
};

}  // namespace tessera::glsl
