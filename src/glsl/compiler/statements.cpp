// The translator's statements, but for those that leave a block.
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <utility>

#include "glsl/compiler/arithmetic.hpp"
#include "glsl/compiler/expression.hpp"
#include "glsl/compiler/texturing.hpp"
#include "glsl/compiler/translator.hpp"
#include "tessera/error.hpp"

namespace tessera::glsl {
namespace {

std::string name_in_glsl(spv::Op op) {
  if (op == spv::OpImageGather) return "textureGather";
  if (op == spv::OpImageQueryLod) return "textureQueryLod";
  if (op == spv::OpMemoryBarrier || op == spv::OpControlBarrier) return "a barrier";
  return "SPIR-V's instruction " + std::to_string(op);
}

bool is_derivative(spv::Op op) { return op >= spv::OpDPdx && op <= spv::OpFwidthCoarse; }

}  // namespace

void Translator::refuse(const std::string& message) const { throw Error({.line = line_}, message); }

const Values& Translator::values_of(Id id) {
  Values& values = items_[id].values;
  if (const std::string& refusal = module_.type_of_value(id).refusal; !refusal.empty()) refuse(refusal);
  if (values.empty() && module_.constants.contains(id)) {
    const spv::Op op = module_.constants.at(id).op;
    if (op >= spv::OpSpecConstantTrue && op <= spv::OpSpecConstantOp) refuse("constant_id is not supported");
    for (const uint32_t word : module_.constant(id)) values.push_back(graph.word(word));
  }
  return values;
}

std::vector<Values> Translator::values_of(std::span<const Id> ids) {
  std::vector<Values> values;
  for (const Id id : ids) values.push_back(values_of(id));
  return values;
}

const Pointer& Translator::pointer_of(Id id) const {
  if (items_[id].pointer.type != 0) return items_[id].pointer;
  if (const std::string& refusal = module_.type_of_value(id).refusal; !refusal.empty()) refuse(refusal);
  const std::string name = module_.names.contains(id) ? module_.names.at(id) : "";
  if (name.starts_with("gl_")) refuse(name + " is not supported; a Fragment has the pixel, its depth and its side");
  refuse((name.empty() ? "this" : '"' + name + '"') +
         " is an in, out, buffer or block variable, and those are not supported; use plain uniforms");
}

Values Translator::load_from(const Pointer& pointer) {
  const uint32_t size = module_.type(pointer.type).size;
  charge(size * (pointer.offsets.back() + size_t{1}));
  return load(graph, path_.cells, pointer, size);
}

void Translator::store_to(const Pointer& pointer, const Values& values) {
  charge(values.size() * pointer.offsets.size());
  store(graph, path_.cells, pointer, values);
}

Values Translator::evaluate(const Statement& statement) {
  const std::span<const uint32_t> operands = statement.operands;
  if (statement.op == spv::OpVariable || statement.op == spv::OpLoopMerge || statement.op == spv::OpSelectionMerge) {
    return {};
  }
  if (statement.type != 0 && !module_.type(statement.type).refusal.empty())
    refuse(module_.type(statement.type).refusal);
  switch (statement.op) {
    case spv::OpUndef: return Values(module_.type(statement.type).size);
    case spv::OpPhi: return load_from(pointer_of(statement.result));
    case spv::OpLoad: return load_from(pointer_of(operands[0]));
    case spv::OpStore: store_to(pointer_of(operands[0]), values_of(operands[1])); return {};
    case spv::OpAccessChain: {
      Pointer pointer = pointer_of(operands[0]);
      for (const Id index : operands.subspan(1)) {
        pointer = step_into(graph, module_, std::move(pointer), values_of(index)[0]);
      }
      items_[statement.result].pointer = std::move(pointer);
      return {};
    }
    case spv::OpImage:
    case spv::OpCopyObject: return values_of(operands[0]);
    case spv::OpCompositeConstruct:
    case spv::OpCompositeExtract:
    case spv::OpCompositeInsert:
    case spv::OpVectorShuffle:
    case spv::OpVectorExtractDynamic: return evaluate_composite(statement);
    case spv::OpFunctionCall: return evaluate_call(statement);
    case spv::OpExtInst: return evaluate_function(statement);
    default: return evaluate_operator(statement);
  }
}

Values Translator::evaluate_composite(const Statement& statement) {
  const std::span<const uint32_t> operands = statement.operands;
  const auto joined = [&](std::span<const Id> parts) {
    Values all;
    for (const Values& part : values_of(parts)) all.insert(all.end(), part.begin(), part.end());
    return all;
  };
  if (statement.op == spv::OpCompositeConstruct) return joined(operands);
  if (statement.op == spv::OpVectorShuffle) {
    const Values both = joined(operands.first(2));
    Values chosen;
    for (const uint32_t index : operands.subspan(2)) chosen.push_back(index < both.size() ? both[index] : kZero);
    return chosen;
  }
  // The others treat a value as a variable of its own.
  const size_t whole = statement.op == spv::OpCompositeInsert ? 1 : 0;
  Values scalars = values_of(operands[whole]);
  Pointer part{.type = module_.type_ids[operands[whole]]};
  for (const uint32_t index : operands.subspan(whole + 1)) {
    part = step_into(graph, module_, std::move(part),
                     statement.op == spv::OpVectorExtractDynamic ? values_of(index)[0] : graph.word(index));
  }
  charge(scalars.size());
  if (whole == 0) return load(graph, scalars, part, module_.type(part.type).size);
  store(graph, scalars, part, values_of(operands[0]));
  return scalars;
}

Values Translator::evaluate_call(const Statement& statement) {
  const Function& function = module_.functions.at(statement.operands[0]);
  for (size_t i = 0; i < function.parameters.size(); ++i) {
    const Id argument = statement.operands[1 + i];
    if (module_.type_of_value(argument).kind == Type::Kind::pointer) {
      items_[function.parameters[i]].pointer = pointer_of(argument);
    } else {
      items_[function.parameters[i]].values = values_of(argument);
    }
  }
  return call(function);
}

Values Translator::evaluate_function(const Statement& statement) {
  const uint32_t function = statement.operands[1];
  const std::span<const Id> arguments = statement.operands.subspan(2);
  std::optional<Values> result = apply_function(graph, function, values_of(arguments));
  if (!result) refuse("this built-in function is not supported");
  if (function == GLSLstd450Modf) {
    store_to(pointer_of(arguments[1]), {result->begin() + std::ssize(*result) / 2, result->end()});
    result->resize(result->size() / 2);
  }
  return *result;
}

Values Translator::evaluate_operator(const Statement& statement) {
  const spv::Op op = statement.op;
  std::vector<Id> ids(statement.operands.begin(), statement.operands.end());
  if (is_texturing(op)) {
    const uint32_t options = ids.size() > 2 ? ids[2] : 0;
    if (ids.size() > 2) ids.erase(ids.begin() + 2);
    const std::vector<Values> operands = values_of(ids);
    return apply_texturing(graph, {op, options, operands, rights_.has_neighbours}, texture_count_);
  }
  const auto is_value = [&](Id id) { return id < items_.size() && module_.type_ids[id] != 0; };
  if (statement.type == 0 || ids.empty() || !std::ranges::all_of(ids, is_value) ||
      (op >= spv::OpSampledImage && op <= spv::OpImageQuerySamples) ||
      module_.type_of_value(ids[0]).kind == Type::Kind::pointer) {
    refuse(name_in_glsl(op) + " is not supported");
  }
  if (is_derivative(op) && !rights_.has_neighbours)
    refuse(rights_.name + "() has no pixels to take derivatives across");
  std::vector<Values> operands = values_of(ids);
  const Type& first = module_.type_of_value(ids[0]);
  const Type& item = first.element != 0 ? module_.type(first.element) : first;
  if (op == spv::OpBitcast) {
    // Processors give NaNs different bits, so a shader sees only one.
    for (Value& value : operands[0]) {
      const Real real{&graph, value};
      if (item.kind == Type::Kind::real) value = choose(equal(real, real), bits_of(real), 0x7fc0'0000U).value;
    }
    return operands[0];
  }
  const std::optional<Values> result = apply_operator(graph, op, operands, item.size);
  if (!result) refuse(name_in_glsl(op) + " is not supported");
  return *result;
}

}  // namespace tessera::glsl
