// A SPIR-V module as glslang writes it, cut into types, globals and functions. It is not a validator.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.hpp>

namespace tessera::glsl {

using Id = uint32_t;

struct Statement {
  spv::Op op = spv::OpNop;
  Id type = 0, result = 0;  ///< 0 if it has none.
  std::span<const uint32_t> operands;
  int line = 0;
};

/// A value of any type is handled as the list of its scalars.
struct Type {
  enum class Kind { nothing, boolean, real, integer, natural, sampler, vector, matrix, array, structure, pointer };

  Kind kind = Kind::nothing;
  uint32_t size = 0;   ///< In scalars. It saturates just past kMaxScalars.
  Id element = 0;      ///< Of a vector, a matrix or an array, or what a pointer points to.
  uint32_t count = 0;  ///< Of elements.
  std::vector<Id> members;
  std::vector<std::string> member_names;
  std::string refusal;  ///< Why it can't be used, if it can't.
};

struct Block {
  Id label = 0;
  std::vector<Statement> statements;  ///< The last leaves the block.
  Id loop_exit = 0;                   ///< For the head of a loop, the block that follows the loop.
  int loop_line = 0;
};

struct Function {
  Id result_type = 0;
  int line = 0;
  std::vector<Id> parameters;
  /// Each comes after all that lead to it, but for the way back in a loop, and those of one loop stand together.
  std::vector<Block> blocks;
  std::map<Id, size_t> block_of_label;
};

struct Module {
  explicit Module(std::vector<uint32_t> spirv);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  const Type& type(Id id) const { return types.at(id); }
  const Type& type_of_value(Id id) const { return type(type_ids[id]); }
  /// The first scalar of an element or a member, and its type.
  std::pair<uint32_t, Id> part_of(const Type& whole, uint32_t index) const;
  /// The scalars of a constant.
  std::vector<uint32_t> constant(Id id) const;

  std::vector<uint32_t> words;
  std::map<Id, Type> types;
  std::map<Id, Statement> constants;
  std::vector<Statement> globals;
  std::map<Id, Function> functions;
  std::map<Id, std::string> names;
  std::vector<Id> type_ids;  ///< By value.
  std::vector<Id> roots;     ///< By pointer, the variable or the parameter that it points into.
};

}  // namespace tessera::glsl
