#include <algorithm>
#include <string>

#include "glsl/limits.hpp"
#include "shade/machine.hpp"
#include "shade/sampler.hpp"
#include "shade/shader_math.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

#ifdef NDEBUG
constexpr bool kUnrollsBatches = true;
#else
constexpr bool kUnrollsBatches = false;  // With a sanitizer's checks, it takes minutes to compile.
#endif

TESSERA_LANEWISE Floats as_words(const Floats& value) { return value; }
TESSERA_LANEWISE Floats as_words(const Ints& value) { return float_from_bits(value); }
TESSERA_LANEWISE Floats as_words(const Mask& value) { return mask_words(value); }

TESSERA_LANEWISE Mask is_true(const Floats& words) { return float_bits(words) < 0; }

TESSERA_LANEWISE bool any_true(const Floats* words, Waves waves) {
  Ints in_any = 0;
  for (const int i : waves) in_any = in_any | float_bits(words[i]);
  return any(in_any < 0);
}

// The shader has clamped the index already, but not in the waves that hold anything.
TESSERA_LANEWISE Ints entries_of(std::span<const int32_t> table, const Ints& index) {
  return gather(table.data(), min(max(index, 0), static_cast<int32_t>(table.size()) - 1));
}

// `shader_math::power` is one long chain. Cut in two, the processor can overlap several waves of it.
HWY_NOINLINE void raise_to_powers(const Floats* bases, const Floats* exponents, int count, Floats* out) {
  Floats logarithms[kBatchSize];
  Waves positive;
  for (int i = 0; i < count; ++i) {
    positive.add_if(any(bases[i] > 0.0F), i);
    logarithms[i] = 0.0F;
  }
  for (const int i : positive) logarithms[i] = shader_math::log2_of_positive(bases[i]) * exponents[i];
  for (const int i : positive) logarithms[i] = exp2(logarithms[i]);
  for (int i = 0; i < count; ++i) out[i] = select(bases[i] > 0.0F, logarithms[i], Floats(0.0F));
}

}  // namespace

void Machine::make_room(const glsl::Routine& routine) {
  const size_t floats = (routine.register_count + size_t{2}) * kBatchSize * kLanes;
  if (registers_.size() < floats) registers_ = Buffer<float>(floats);
  routine_ = &routine;
}

HWY_NOINLINE Machine& Machine::loaded(const ShaderProgram& shader, glsl::Stage stage) {
  assert(shader.binding.serial != 0 && shader.code->has(stage));
  thread_local Machine machines[glsl::kStageCount];
  Machine& machine = machines[stage];
  if (machine.serial_ == shader.binding.serial) return machine;
  const glsl::Routine& routine = *shader.code->routines[stage];
  const glsl::Folded& folded = shader.binding.folded[stage];
  machine.make_room(routine);
  machine.shader_ = &shader;
  machine.serial_ = shader.binding.serial;
  machine.table_ = folded.table;
  for (size_t k = 0; k < routine.presets.size(); ++k) {
    Floats* preset = machine.row(routine.presets[k]);
    const Floats value = float_from_bits(folded.presets[k]);
    for (int i = 0; i < kBatchSize; ++i) preset[i] = value;
  }
  return machine;
}

glsl::Folded Machine::fold_uniforms(const glsl::Routine& routine, std::span<const uint32_t> words) {
  thread_local Machine machine;
  glsl::Folded folded{.table = std::vector<int32_t>(routine.table_size)};
  machine.make_room(routine);
  machine.words_ = words;
  machine.new_table_ = folded.table;
  machine.wave_count_ = 1;
  machine.execute(routine.setup);
  folded.presets.reserve(routine.presets.size());
  for (const glsl::Register preset : routine.presets) folded.presets.push_back(float_bits(*machine.row(preset))[0]);
  return folded;
}

HWY_NOINLINE void Machine::run(Waves waves, const Floats* wanted) {
  assert(!waves.empty());
  waves_ = waves;
  for (const int i : waves) wave_count_ = i + 1;
  if (!routine_->loops.empty()) {
    Floats* live = input(glsl::kHere, glsl::slot::kLive.first);
    for (const int i : waves) {
      live[i] = wanted != nullptr ? wanted[i] : float_from_bits(-1);
      spent()[i] = 0.0F;
    }
    batch_spent_ = 0;
    entered_at_.assign(routine_->loops.size(), -1);
  }
  execute(routine_->body);
}

// The sampler takes fragments, so each read poses as one: the origin of an orthographic view with pixels of size 1,
// whose uv planes have the read's place and derivatives.
HWY_NOINLINE void Machine::read_texture(const glsl::Instruction& instruction) {
  constexpr int kPlanes = 3;
  Viewport flat;
  flat.perspective = false;
  Fragments fragments[kBatchSize];
  Floats planes[kBatchSize][3 * kPlanes];
  for (const int i : waves_) {
    fragments[i] = {0.0F, 0.0F, 1.0F, planes[i]};
    for (int axis = 0; axis < 2; ++axis) {
      Floats* plane = planes[i] + 3 * (1 + axis);
      plane[0] = clamp(row(instruction.in[2 + axis])[i], -1e9F, 1e9F);
      plane[1] = clamp(row(instruction.in[4 + axis])[i], -1e9F, 1e9F);
      plane[2] = row(instruction.in[axis])[i];
    }
  }
  const glsl::TextureRead& read = routine_->reads[instruction.word];
  Rgba texels[kBatchSize];
  sample(shader_->binding.views[read.view], {{.inputs = Shader::kUv}, flat, fragments, waves_}, texels);
  Floats* out[4];
  for (int k = 0; k < 4; ++k) out[k] = row(std::min<size_t>(read.channels[k], routine_->register_count));
  for (const int i : waves_) {
    out[0][i] = texels[i].rgb.x;
    out[1][i] = texels[i].rgb.y;
    out[2][i] = texels[i].rgb.z;
    out[3][i] = texels[i].alpha;
  }
}

// Each lane pays for its own turns, so whether a shader is refused does not depend on which fragments share a batch.
HWY_NOINLINE bool Machine::goes_round_again(const glsl::Instruction& repeat) {
  const Floats* going_on = row(repeat.in[0]);
  const int32_t cost = routine_->loops[repeat.word].cost;
  Floats* own = spent();
  Ints in_any = 0;
  Ints most = 0;
  for (const int i : waves_) {
    const Ints total = float_bits(own[i]) + (float_bits(going_on[i]) & cost);
    own[i] = float_from_bits(total);
    most = max(most, total);
    in_any = in_any | float_bits(going_on[i]);
  }
  int64_t& entered_at = entered_at_[repeat.word];
  if (entered_at < 0) entered_at = batch_spent_;
  batch_spent_ += cost;
  if (any(most > glsl::kMaxLoopCost)) refuse_loop(static_cast<int>(repeat.word));
  if (any(in_any < 0)) return true;
  entered_at = -1;
  return false;
}

// The budget may run out in a short loop inside the endless one, so the blame goes to the innermost that has been
// running for most of the time.
void Machine::refuse_loop(int index) const {
  const std::vector<glsl::Loop>& loops = routine_->loops;
  while (loops[index].outer >= 0 && (entered_at_[index] < 0 || entered_at_[index] > batch_spent_ / 2)) {
    index = loops[index].outer;
  }
  throw glsl::error_in(shader_->origin, loops[index].line,
                       "this loop is endless, or too long: the loops of one call may take at most " +
                           std::to_string(glsl::kMaxLoopCost) + " steps");
}

// Each sets all of `out` to `result`, which is written in terms of the wave i. For a cheap operation it is
// quicker to do a whole batch with no loop, if most of it is wanted.
#define TESSERA_EACH(result)                                 \
  for (int i = 0; i < count; ++i) out[i] = as_words(result); \
  break
#define TESSERA_UNROLLED(result)                                                             \
  if (kUnrollsBatches && count > kBatchSize / 2) {                                           \
    _Pragma("GCC unroll 32") for (int i = 0; i < kBatchSize; ++i) out[i] = as_words(result); \
    break;                                                                                   \
  }                                                                                          \
  TESSERA_EACH(result)

// NOLINTNEXTLINE(readability-function-size): one case for each operation, so that an instruction costs one jump.
HWY_NOINLINE void Machine::execute(std::span<const glsl::Instruction> code) {
  using glsl::Op;
  namespace math = shader_math;
  Floats* const registers = row(0);
  const int count = wave_count_;
  for (const glsl::Instruction *next = code.data(), *end = next + code.size(); next != end;) {
    const glsl::Instruction& now = *next++;
    const auto operand = [&](int place) { return registers + size_t{now.in[place]} * kBatchSize; };
    const Floats *const a = operand(0), *const b = operand(1), *const c = operand(2);
    Floats* const out = registers + size_t{now.out} * kBatchSize;
    switch (now.op) {
      case Op::constant: TESSERA_EACH(Ints(static_cast<int32_t>(now.word)));
      case Op::parameter: TESSERA_EACH(Ints(static_cast<int32_t>(words_[now.word])));
      case Op::move: TESSERA_UNROLLED(a[i]);
      case Op::select: TESSERA_UNROLLED(select(is_true(a[i]), b[i], c[i]));
      case Op::add: TESSERA_UNROLLED(a[i] + b[i]);
      case Op::subtract: TESSERA_UNROLLED(a[i] - b[i]);
      case Op::multiply: TESSERA_UNROLLED(a[i] * b[i]);
      case Op::divide: TESSERA_EACH(a[i] / b[i]);
      case Op::min: TESSERA_UNROLLED(min(a[i], b[i]));
      case Op::max: TESSERA_UNROLLED(max(a[i], b[i]));
      case Op::floor: TESSERA_UNROLLED(floor(a[i]));
      case Op::fract: TESSERA_UNROLLED(a[i] - floor(a[i]));
      case Op::sqrt: TESSERA_EACH(sqrt(a[i]));
      case Op::sin: TESSERA_EACH(math::sine<false>(a[i]));
      case Op::cos: TESSERA_EACH(math::sine<true>(a[i]));
      case Op::exp2: TESSERA_EACH(exp2(a[i]));
      case Op::log2: TESSERA_EACH(math::logarithm(a[i]));
      case Op::pow: raise_to_powers(a, b, count, out); break;
      case Op::atan2: TESSERA_EACH(math::arctangent(a[i], b[i]));
      case Op::finite: TESSERA_UNROLLED(math::finite(a[i]));
      case Op::less: TESSERA_UNROLLED(a[i] < b[i]);
      case Op::less_or_equal: TESSERA_UNROLLED(a[i] <= b[i]);
      case Op::equal: TESSERA_UNROLLED(are_equal(a[i], b[i]));
      case Op::to_int: TESSERA_EACH(math::to_int(a[i]));
      case Op::multiply_add: TESSERA_UNROLLED(a[i] * b[i] + c[i]);
      case Op::multiply_subtract: TESSERA_UNROLLED(a[i] * b[i] - c[i]);
      case Op::subtract_product: TESSERA_UNROLLED(c[i] - a[i] * b[i]);
      case Op::multiply_twice: TESSERA_UNROLLED(a[i] * b[i] * c[i]);
      case Op::multiply_sum: TESSERA_UNROLLED((a[i] + b[i]) * c[i]);
      case Op::add_twice: TESSERA_UNROLLED(a[i] + b[i] + c[i]);
      case Op::dot2: {
        const Floats* const d = operand(3);
        TESSERA_UNROLLED(a[i] * b[i] + c[i] * d[i]);
      }
      case Op::dot3: {
        const Floats *const d = operand(3), *const e = operand(4), *const f = operand(5);
        TESSERA_UNROLLED(a[i] * b[i] + c[i] * d[i] + e[i] * f[i]);
      }
      case Op::clamp: TESSERA_UNROLLED(clamp(a[i], b[i], c[i]));
      case Op::select_finite: TESSERA_UNROLLED(math::finite(select(is_true(a[i]), b[i], c[i])));
      case Op::int_add: TESSERA_UNROLLED(float_bits(a[i]) + float_bits(b[i]));
      case Op::int_subtract: TESSERA_UNROLLED(float_bits(a[i]) - float_bits(b[i]));
      case Op::int_multiply: TESSERA_UNROLLED(float_bits(a[i]) * float_bits(b[i]));
      case Op::int_divide:
      case Op::unsigned_divide: TESSERA_EACH(math::quotient(a[i], b[i], now.op == Op::int_divide));
      case Op::int_less: TESSERA_UNROLLED(float_bits(a[i]) < float_bits(b[i]));
      case Op::int_equal: TESSERA_UNROLLED(equal(float_bits(a[i]), float_bits(b[i])));
      case Op::bit_and: TESSERA_UNROLLED(float_bits(a[i]) & float_bits(b[i]));
      case Op::bit_and_not: TESSERA_UNROLLED(float_bits(a[i]) & (float_bits(b[i]) ^ -1));
      case Op::bit_or: TESSERA_UNROLLED(float_bits(a[i]) | float_bits(b[i]));
      case Op::bit_xor: TESSERA_UNROLLED(float_bits(a[i]) ^ float_bits(b[i]));
      case Op::shift_left: TESSERA_EACH(shift_left_by(float_bits(a[i]), float_bits(b[i]) & 31));
      case Op::shift_right: TESSERA_EACH(shift_right_by(float_bits(a[i]), float_bits(b[i]) & 31));
      case Op::to_float: TESSERA_UNROLLED(to_floats(float_bits(a[i])));
      case Op::int_multiply_add: TESSERA_UNROLLED(float_bits(a[i]) * float_bits(b[i]) + float_bits(c[i]));
      case Op::xor_shift:
      case Op::xor_shift_multiply: {
        const Ints shift = float_bits(*b) & 31;
        const Ints factor = now.op == Op::xor_shift ? Ints(1) : float_bits(*operand(3));
        TESSERA_UNROLLED((shift_right_by(float_bits(a[i]), shift) ^ float_bits(c[i])) * factor);
      }
      case Op::bit_field: {
        const Ints shift = float_bits(*b) & 31, mask = float_bits(*c);
        TESSERA_UNROLLED(shift_right_by(float_bits(a[i]), shift) & mask);
      }
      case Op::field_to_float:
      case Op::scaled_field:
      case Op::centered_field: {
        const Ints shift = float_bits(*b) & 31, mask = float_bits(*c);
        // Multiplying by 1 changes no bit, and neither does subtracting an operand that is not used, which is 0.
        const Floats scale = now.op == Op::field_to_float ? Floats(1.0F) : *operand(3), offset = *operand(4);
        TESSERA_UNROLLED(to_floats(shift_right_by(float_bits(a[i]), shift) & mask) * scale - offset);
      }
      case Op::set_entry: new_table_[now.word] = float_bits(*a)[0]; break;
      case Op::look_up: TESSERA_EACH(entries_of(table_.subspan(now.word), float_bits(a[i])));
      case Op::sample: read_texture(now); break;
      case Op::skip: next = any_true(a, waves_) ? next : code.data() + now.word; break;
      case Op::repeat: next = goes_round_again(now) ? code.data() + routine_->loops[now.word].start : next; break;
      default: assert(false);
    }
  }
}

#undef TESSERA_EACH
#undef TESSERA_UNROLLED

void move_vertices(const ShaderProgram& shader, std::span<glsl::VertexWords> vertices) {
  constexpr size_t kBatchLanes = size_t{kBatchSize} * kLanes;
  Machine& machine = Machine::loaded(shader, glsl::kVertexStage);
  for (size_t first = 0; first < vertices.size(); first += kBatchLanes) {
    const std::span batch = vertices.subspan(first, std::min(kBatchLanes, vertices.size() - first));
    const int waves = (static_cast<int>(batch.size()) + kLanes - 1) / kLanes;
    for (int word = 0; word < glsl::slot::kVertex.count; ++word) {
      Floats* in = machine.input(glsl::kHere, glsl::slot::kVertex.first + word);
      // Spare lanes repeat the last vertex.
      for (int k = 0; k < waves * kLanes; ++k)
        in[k / kLanes].set(k % kLanes, batch[std::min<size_t>(k, batch.size() - 1)][word]);
    }
    machine.run(Waves(static_cast<uint32_t>((uint64_t{1} << waves) - 1)));
    for (int word = 0; word < glsl::slot::kVertex.count; ++word) {
      const Floats* out = machine.output(glsl::kHere, glsl::slot::kVertex.first + word);
      for (size_t k = 0; out != nullptr && k < batch.size(); ++k) batch[k][word] = out[k / kLanes][k % kLanes];
    }
  }
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
