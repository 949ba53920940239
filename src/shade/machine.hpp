// The interpreter that runs a shader's routines. Each of its registers holds a scalar for all of a batch's fragments,
// so an instruction is decoded once for up to 128 of them, and is then a plain loop over vectors.
#pragma once

#include <span>
#include <vector>

#include "glsl/program.hpp"
#include "shade/fragments.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

class Machine {
 public:
  /// The calling thread's machine for `stage`, ready to run that routine of a bound shader.
  static Machine& loaded(const ShaderProgram& shader, glsl::Stage stage);

  static glsl::Folded fold_uniforms(const glsl::Routine& routine, std::span<const uint32_t> words);

  const glsl::Routine& routine() const { return *routine_; }

  /// Where a slot's value goes, by wave. It stays there through any number of runs. A slot that the routine doesn't
  /// read may be written all the same.
  Floats* input(glsl::Side side, int slot) {
    return routine_->inputs.has({slot, 1}, side) ? row(routine_->inputs.at(side, slot)) : row(routine_->register_count);
  }
  /// Null if the routine leaves the slot as it is.
  const Floats* output(glsl::Side side, int slot) {
    return routine_->outputs.has({slot, 1}, side) ? row(routine_->outputs.at(side, slot)) : nullptr;
  }

  /// `wanted` has, by wave, all ones in the lanes whose results count; null stands for all of them. Throws Error if one
  /// of those loops for too long.
  void run(Waves waves, const Floats* wanted = nullptr);

 private:
  void make_room(const glsl::Routine& routine);
  Floats* row(size_t index) { return reinterpret_cast<Floats*>(registers_.data()) + index * kBatchSize; }
  Floats* spent() { return row(routine_->register_count + 1); }

  void execute(std::span<const glsl::Instruction> code);
  void read_texture(const glsl::Instruction& instruction);
  bool goes_round_again(const glsl::Instruction& repeat);
  [[noreturn]] void refuse_loop(int index) const;

  const ShaderProgram* shader_ = nullptr;
  const glsl::Routine* routine_ = nullptr;
  uint64_t serial_ = 0;
  /// After the routine's registers come one for inputs that it doesn't read, and what each lane has spent in loops.
  Buffer<float> registers_;
  std::span<const int32_t> table_;

  Waves waves_;
  int wave_count_ = 0;  ///< So many are computed. Those that are not in `waves_` hold anything.
  int64_t batch_spent_ = 0;
  std::vector<int64_t> entered_at_;  ///< By loop, `batch_spent_` when its first turn ended; -1 if it isn't running.

  // While uniforms are folded.
  std::span<const uint32_t> words_;
  std::span<int32_t> new_table_;
};

/// Runs `vertex` on each.
void move_vertices(const ShaderProgram& shader, std::span<glsl::VertexWords> vertices);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
