#include "glsl/compiler/translator.hpp"

#include <algorithm>
#include <utility>

#include "glsl/limits.hpp"

namespace tessera::glsl {
namespace {

// Unrolling makes indices constant and counters free, but a long routine spills out of the processor's caches.
constexpr int kMostUnrolledTurns = 64;
constexpr size_t kMostUnrolledNodes = 1024, kLargestGraphToUnroll = 16384;

}  // namespace

Translator::Translator(const Module& module, const UniformTable& uniforms, Rights rights)
    : module_(module),
      texture_count_(uniforms.texture_count),
      rights_(std::move(rights)),
      items_(module.type_ids.size()) {
  for (const Statement& global : module.globals) {
    Item& item = items_[global.result];
    const Id type = module.type(global.type).element;
    if (const auto uniform = uniforms.variables.find(global.result); uniform != uniforms.variables.end()) {
      for (const auto [is_sampler, index] : uniform->second) {
        item.values.push_back(is_sampler ? graph.word(index) : graph.parameter(index));
      }
      item.pointer = {&item.values, type};
    } else if (global.operands[0] == spv::StorageClassPrivate && module.type(type).refusal.empty()) {
      item.pointer = allocate(type);
      if (global.operands.size() > 1) store_to(item.pointer, values_of(global.operands[1]));
    }
  }
  global_cells_ = path_.cells.size();
}

Values Translator::run(Id main, Id function, std::vector<Values>& arguments) {
  call(module_.functions.at(main));
  const Function& called = module_.functions.at(function);
  Values result(module_.type(called.result_type).size);
  if (path_.mask == kFalse) return result;
  for (size_t i = 0; i < arguments.size(); ++i) {
    Item& parameter = items_[called.parameters[i]];
    const Type& type = module_.type_of_value(called.parameters[i]);
    parameter.values = arguments[i];
    if (type.kind == Type::Kind::pointer) store_to(parameter.pointer = allocate(type.element), arguments[i]);
  }
  result = call(called);
  for (size_t i = 0; i < arguments.size() && path_.mask != kFalse; ++i) {
    if (const Pointer& pointer = items_[called.parameters[i]].pointer; pointer.type != 0)
      arguments[i] = load_from(pointer);
  }
  graph.guard = kTrue;
  return result;
}

Pointer Translator::allocate(Id type) {
  if (!module_.type(type).refusal.empty()) return {};  // It is refused where it is used, which has a line.
  const auto first = static_cast<uint32_t>(path_.cells.size());
  path_.cells.resize(first + module_.type(type).size);
  if (path_.cells.size() > kMaxScalars) {
    refuse("the variables may hold at most " + std::to_string(kMaxScalars) + " numbers at one time");
  }
  return {.type = type, .first = first};
}

void Translator::charge(size_t steps) {
  steps_ += steps;
  if (steps_ > kMaxCompilerSteps) refuse("the shader is too large once its functions are inlined");
}

void Translator::nest() {
  if (++nesting_ > kMaxNesting) refuse("calls and loops may nest at most " + std::to_string(kMaxNesting) + " deep");
}

// Variables start as 0. The result and each OpPhi are variables too, which are written as a block is left.
Values Translator::call(const Function& function) {
  nest();
  const size_t outer_cells = path_.cells.size();
  Call own{function, allocate(function.result_type), std::vector<Paths>(function.blocks.size() + 1)};
  for (const Block& block : function.blocks) {
    charge(block.statements.size());
    for (const Statement& statement : block.statements) {
      if (statement.op == spv::OpPhi) items_[statement.result].pointer = allocate(statement.type);
      if (statement.op != spv::OpVariable) continue;
      const Pointer& variable = items_[statement.result].pointer = allocate(module_.type(statement.type).element);
      if (statement.operands.size() > 1 && variable.type != 0) store_to(variable, values_of(statement.operands[1]));
    }
  }
  own.arrivals.front().push_back(std::move(path_));
  run_blocks(own, 0, function.blocks.size());
  path_ = join(graph, std::move(own.arrivals.back()));
  --nesting_;
  if (path_.mask == kFalse) return Values(module_.type(function.result_type).size);
  graph.guard = path_.mask;
  Values result = load_from(own.result);
  path_.cells.resize(outer_cells);
  return result;
}

void Translator::run_blocks(Call& call, size_t first, size_t end) {
  for (size_t index = first; index < end; ++index) {
    if (call.arrivals[index].empty()) continue;
    if (call.function.blocks[index].loop_exit != 0) {
      run_loop(call, index);
    } else {
      run_block(call, index, join(graph, std::exchange(call.arrivals[index], {})));
    }
  }
}

void Translator::run_block(Call& call, size_t index, Path path) {
  const Block& block = call.function.blocks[index];
  path_ = std::move(path);
  for (const Statement& statement : std::span(block.statements).first(block.statements.size() - 1)) {
    if (path_.mask == kFalse) return;  // A function that was called has discarded every lane.
    graph.guard = path_.mask;
    line_ = statement.line;
    Values values = evaluate(statement);
    charge(1 + values.size());
    if (statement.result != 0) items_[statement.result].values = std::move(values);
  }
  if (path_.mask != kFalse) leave(call, block);
}

void Translator::run_loop(Call& call, size_t head) {
  nest();
  const size_t end = call.function.block_of_label.at(call.function.blocks[head].loop_exit);
  const size_t nodes_before = graph.varying_count();
  Path path = join(graph, std::exchange(call.arrivals[head], {}));
  const Value entering = path.mask;
  for (int turn = 0; turn < kMostUnrolledTurns && path.mask == entering; ++turn) {
    const size_t nodes = graph.varying_count();
    if (nodes - nodes_before > kMostUnrolledNodes || nodes > kLargestGraphToUnroll) break;
    run_block(call, head, std::move(path));
    run_blocks(call, head + 1, end);
    path = join(graph, std::exchange(call.arrivals[head], {}));
  }
  if (path.mask != kFalse) build_loop(call, head, end, std::move(path));
  --nesting_;
}

// A loop is left only for the block after it, or by returning.
void Translator::build_loop(Call& call, size_t head, size_t end, Path entry) {
  const std::array targets{&call.arrivals[end], &call.arrivals.back()};
  std::array earlier{std::exchange(*targets[0], {}), std::exchange(*targets[1], {})};
  LoopBuilder loop(graph, std::move(entry), cells_written(call, head, end), discarded,
                   {.line = call.function.blocks[head].loop_line, .outer = loop_});
  const int outer = std::exchange(loop_, static_cast<int>(loop.index()));
  run_block(call, head, loop.turn());
  run_blocks(call, head + 1, end);
  loop_ = outer;
  const Path back = join(graph, std::exchange(call.arrivals[head], {}));
  std::vector<Path> exits{join(graph, std::move(*targets[0])), join(graph, std::move(*targets[1]))};
  loop.finish(back, exits);
  for (size_t i = 0; i < targets.size(); ++i) {
    *targets[i] = std::move(earlier[i]);
    if (exits[i].mask != kFalse) targets[i]->push_back(std::move(exits[i]));
  }
}

std::vector<uint32_t> Translator::cells_written(const Call& call, size_t first, size_t end) const {
  std::vector<bool> written(kMaxScalars);
  const auto add = [&](const Pointer& variable) {
    if (variable.uniform != nullptr || variable.type == 0) return;
    std::fill_n(written.begin() + variable.first, variable.offsets.back() + module_.type(variable.type).size, true);
  };
  add(call.result);
  for (const Block& block : std::span(call.function.blocks).subspan(first, end - first)) {
    for (const Statement& statement : block.statements) {
      if (statement.op == spv::OpPhi) add(items_[statement.result].pointer);
      if (statement.op == spv::OpStore) add(items_[module_.roots[statement.operands[0]]].pointer);
      if (statement.op == spv::OpFunctionCall) std::fill_n(written.begin(), global_cells_, true);
      if (statement.op != spv::OpFunctionCall && statement.op != spv::OpExtInst) continue;
      for (const Id argument : statement.operands.subspan(statement.op == spv::OpExtInst ? 2 : 1)) {
        if (module_.type_of_value(argument).kind == Type::Kind::pointer) add(items_[module_.roots[argument]].pointer);
      }
    }
  }
  std::vector<uint32_t> cells;
  for (uint32_t cell = 0; cell < written.size(); ++cell) {
    if (written[cell]) cells.push_back(cell);
  }
  return cells;
}

void Translator::leave(Call& call, const Block& block) {
  const Statement& statement = block.statements.back();
  const std::span<const uint32_t> operands = statement.operands;
  const Value mask = graph.guard = path_.mask;
  line_ = statement.line;
  switch (statement.op) {
    case spv::OpBranch: return branch(call, block.label, operands[0], mask);
    case spv::OpBranchConditional: {
      const Value condition = values_of(operands[0])[0];
      branch(call, block.label, operands[1], graph.narrow(mask, condition, true));
      return branch(call, block.label, operands[2], graph.narrow(mask, condition, false));
    }
    case spv::OpSwitch: {
      Value rest = mask;
      for (size_t i = 2; i < operands.size(); i += 2) {
        const Value matches = graph.make(Op::int_equal, {values_of(operands[0])[0], graph.word(operands[i])});
        branch(call, block.label, operands[i + 1], graph.narrow(rest, matches, true));
        rest = graph.narrow(rest, matches, false);
      }
      return branch(call, block.label, operands[1], rest);
    }
    case spv::OpReturnValue: store_to(call.result, values_of(operands[0])); [[fallthrough]];
    case spv::OpReturn:
    case spv::OpUnreachable: return call.arrivals.back().push_back(std::move(path_));
    default:
      if (!rights_.may_discard) refuse("only surface() may discard, and " + rights_.name + "() gets here");
      discarded = graph.unite(discarded, mask);
  }
}

void Translator::branch(Call& call, Id from, Id to, Value mask) {
  if (mask == kFalse) return;
  charge(path_.cells.size());
  const size_t index = call.function.block_of_label.at(to);
  Path& path = call.arrivals[index].emplace_back(Path{mask, path_.cells});
  for (const Statement& phi : call.function.blocks[index].statements) {
    for (size_t i = 0; phi.op == spv::OpPhi && i < phi.operands.size(); i += 2) {
      if (phi.operands[i + 1] == from) store(graph, path.cells, pointer_of(phi.result), values_of(phi.operands[i]));
    }
  }
}

}  // namespace tessera::glsl
