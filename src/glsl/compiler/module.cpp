#include "glsl/compiler/module.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "glsl/limits.hpp"

namespace tessera::glsl {
namespace {

constexpr size_t kHeaderWords = 5, kBoundWord = 3;

std::string literal_string(std::span<const uint32_t> words) {
  std::string text(words.size_bytes(), '\0');
  std::memcpy(text.data(), words.data(), text.size());
  return text.substr(0, text.find('\0'));
}

Statement decode_statement(std::span<const uint32_t> words, int line) {
  Statement statement{.op = static_cast<spv::Op>(words[0] & spv::OpCodeMask), .line = line};
  bool has_result = false, has_type = false;
  spv::HasResultAndType(statement.op, &has_result, &has_type);
  size_t next = 1;
  if (has_type) statement.type = words[next++];
  if (has_result) statement.result = words[next++];
  statement.operands = words.subspan(next);
  return statement;
}

void add_part(const Type& part, uint64_t count, Type& whole) {
  whole.size = static_cast<uint32_t>(std::min<uint64_t>(whole.size + part.size * count, kMaxScalars + 1));
  if (whole.size > kMaxScalars)
    whole.refusal = "a variable may hold at most " + std::to_string(kMaxScalars) + " numbers";
  if (!part.refusal.empty()) whole.refusal = part.refusal;
}

void define_type(const Statement& statement, const Module& module, Type& type) {
  using Kind = Type::Kind;
  const std::span<const uint32_t> operands = statement.operands;
  const auto scalar = [&](Kind kind, bool is_supported, const char* refusal) {
    type = {.kind = kind, .size = 1, .refusal = is_supported ? "" : refusal};
  };
  const auto sequence = [&](Kind kind, uint32_t count) {
    type = {.kind = kind, .element = operands[0], .count = count};
    add_part(module.type(type.element), count, type);
  };
  switch (statement.op) {
    case spv::OpTypeVoid:
    case spv::OpTypeFunction: break;
    case spv::OpTypeBool: scalar(Kind::boolean, true, ""); break;
    case spv::OpTypeFloat: scalar(Kind::real, operands[0] == 32, "double is not supported; use float"); break;
    case spv::OpTypeInt:
      scalar(operands[1] != 0 ? Kind::integer : Kind::natural, operands[0] == 32, "only 32-bit integers are supported");
      break;
    case spv::OpTypeImage: {
      const bool is_plain = operands[2] + operands[3] + operands[4] == 0 && operands[5] == 1;
      scalar(Kind::sampler, is_plain && operands[1] == spv::Dim2D && module.type(operands[0]).kind == Kind::real,
             "of the sampler and image types, only sampler2D is supported");
      break;
    }
    case spv::OpTypeSampledImage: type = module.type(operands[0]); break;
    case spv::OpTypeVector: sequence(Kind::vector, operands[1]); break;
    case spv::OpTypeMatrix: sequence(Kind::matrix, operands[1]); break;
    case spv::OpTypeArray: sequence(Kind::array, module.constant(operands[1]).front()); break;
    case spv::OpTypeStruct:
      type.kind = Kind::structure;
      type.members.assign(operands.begin(), operands.end());
      for (const Id member : operands) add_part(module.type(member), 1, type);
      break;
    case spv::OpTypePointer:
      type = {.kind = Kind::pointer, .element = operands[1], .refusal = module.type(operands[1]).refusal};
      break;
    default: scalar(Kind::nothing, false, "buffers and arrays with no size are not supported");
  }
}

// Merge blocks come first, so that they end up after all that lies inside their constructs.
std::vector<Id> successors_of(const Block& block) {
  std::vector<Id> labels;
  for (const Statement& statement : block.statements) {
    const std::span<const uint32_t> operands = statement.operands;
    if (statement.op == spv::OpSelectionMerge || statement.op == spv::OpBranch) labels.push_back(operands[0]);
    if (statement.op == spv::OpLoopMerge) labels.insert(labels.end(), {operands[0], operands[1]});
    if (statement.op == spv::OpBranchConditional) labels.insert(labels.end(), {operands[2], operands[1]});
    for (size_t i = 1; statement.op == spv::OpSwitch && i < operands.size(); i += 2) labels.push_back(operands[i]);
  }
  return labels;
}

// Reverse postorder. glslang's own order may put a `default` before the case that falls through to it.
void order_blocks(Function& function) {
  std::map<Id, Block*> unvisited;
  for (Block& block : function.blocks) unvisited[block.label] = &block;
  struct Visit {
    Block* block;
    std::vector<Id> successors;
    size_t next = 0;
  };
  std::vector<Visit> stack;
  const auto enter = [&](Id label) {
    if (const auto found = unvisited.extract(label)) stack.push_back({found.mapped(), successors_of(*found.mapped())});
  };
  std::vector<Block> ordered;
  for (enter(function.blocks.front().label); !stack.empty();) {
    if (Visit& top = stack.back(); top.next < top.successors.size()) {
      enter(top.successors[top.next++]);
    } else {
      ordered.push_back(std::move(*top.block));
      stack.pop_back();
    }
  }
  std::ranges::reverse(ordered);
  function.blocks = std::move(ordered);
  for (size_t i = 0; i < function.blocks.size(); ++i) function.block_of_label[function.blocks[i].label] = i;
}

void add_to_function(const Statement& statement, Function& function) {
  if (statement.op == spv::OpFunctionParameter) return function.parameters.push_back(statement.result);
  if (statement.op == spv::OpLabel) return function.blocks.push_back({statement.result});
  if (statement.op == spv::OpFunctionEnd) return order_blocks(function);
  Block& block = function.blocks.back();
  block.statements.push_back(statement);
  if (statement.op != spv::OpLoopMerge) return;
  block.loop_exit = statement.operands[0];
  block.loop_line = statement.line;
}

void add_to_module(const Statement& statement, Module& module) {
  const std::span<const uint32_t> operands = statement.operands;
  if (statement.op == spv::OpName) {
    module.names[operands[0]] = literal_string(operands.subspan(1));
  } else if (statement.op == spv::OpMemberName) {
    module.types[operands[0]].member_names.push_back(literal_string(operands.subspan(2)));
  } else if (statement.op == spv::OpVariable) {
    module.globals.push_back(statement);
  } else if (statement.type != 0) {
    module.constants[statement.result] = statement;
  } else if (statement.result != 0 && statement.op != spv::OpString && statement.op != spv::OpExtInstImport) {
    define_type(statement, module, module.types[statement.result]);
  }
}

}  // namespace

Module::Module(std::vector<uint32_t> spirv)
    : words(std::move(spirv)), type_ids(words[kBoundWord]), roots(words[kBoundWord]) {
  Function* function = nullptr;
  int line = 0;
  for (std::span rest = std::span<const uint32_t>(words).subspan(kHeaderWords); !rest.empty();) {
    const Statement statement = decode_statement(rest.first(rest[0] >> spv::WordCountShift), line);
    rest = rest.subspan(rest[0] >> spv::WordCountShift);
    type_ids[statement.result] = statement.type;
    roots[statement.result] = statement.op == spv::OpAccessChain ? roots[statement.operands[0]] : statement.result;
    if (statement.op == spv::OpLine) {
      line = static_cast<int>(statement.operands[1]);
    } else if (statement.op == spv::OpFunction) {
      function = &(functions[statement.result] = {.result_type = statement.type, .line = line});
    } else if (function != nullptr) {
      add_to_function(statement, *function);
    } else {
      add_to_module(statement, *this);
    }
  }
}

std::pair<uint32_t, Id> Module::part_of(const Type& whole, uint32_t index) const {
  if (whole.kind != Type::Kind::structure) return {index * type(whole.element).size, whole.element};
  uint32_t offset = 0;
  for (uint32_t i = 0; i < index; ++i) offset += type(whole.members[i]).size;
  return {offset, whole.members[index]};
}

std::vector<uint32_t> Module::constant(Id id) const {
  const Statement& statement = constants.at(id);
  if (statement.op == spv::OpConstant) return {statement.operands[0]};
  if (statement.op == spv::OpConstantTrue) return {UINT32_MAX};
  std::vector<uint32_t> scalars;
  if (statement.op != spv::OpConstantComposite) scalars.resize(type(statement.type).size);
  for (size_t i = 0; statement.op == spv::OpConstantComposite && i < statement.operands.size(); ++i) {
    const std::vector<uint32_t> part = constant(statement.operands[i]);
    scalars.insert(scalars.end(), part.begin(), part.end());
  }
  return scalars;
}

}  // namespace tessera::glsl
