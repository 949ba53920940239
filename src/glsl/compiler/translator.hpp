// From SPIR-V to a graph, by running the SPIR-V on nodes in place of numbers. Calls are thereby inlined, and short
// loops that all lanes go through together are unrolled.
#pragma once

#include <string>
#include <vector>

#include "glsl/compiler/memory.hpp"
#include "glsl/compiler/paths.hpp"
#include "glsl/compiler/uniform_table.hpp"

namespace tessera::glsl {

/// Its functions throw Error, with a line but no file.
class Translator {
 public:
  /// What one of the shader's functions may do.
  struct Rights {
    std::string name;
    bool may_discard = false, has_neighbours = true;
  };

  Translator(const Module& module, const UniformTable& uniforms, Rights rights);

  /// Initialises the globals with `main`, and calls `function`. Each argument is left as the function leaves it.
  Values run(Id main, Id function, std::vector<Values>& arguments);

  Graph graph;
  Value discarded = kFalse;

 private:
  /// What an id stands for.
  struct Item {
    Values values;
    Pointer pointer;
  };
  /// One call of a function.
  struct Call {
    const Function& function;
    Pointer result;
    /// By block, the paths that have reached it. The last are those that have returned.
    std::vector<Paths> arrivals;
  };

  // Control flow: translator.cpp.
  Values call(const Function& function);
  void run_blocks(Call& call, size_t first, size_t end);
  void run_block(Call& call, size_t index, Path path);
  void run_loop(Call& call, size_t head);
  void build_loop(Call& call, size_t head, size_t end, Path entry);
  std::vector<uint32_t> cells_written(const Call& call, size_t first, size_t end) const;
  void leave(Call& call, const Block& block);
  void branch(Call& call, Id from, Id to, Value mask);
  Pointer allocate(Id type);
  void charge(size_t steps);
  void nest();

  // Everything else: statements.cpp.
  Values evaluate(const Statement& statement);
  Values evaluate_composite(const Statement& statement);
  Values evaluate_call(const Statement& statement);
  Values evaluate_function(const Statement& statement);
  Values evaluate_operator(const Statement& statement);
  const Values& values_of(Id id);
  std::vector<Values> values_of(std::span<const Id> ids);
  const Pointer& pointer_of(Id id) const;
  Values load_from(const Pointer& pointer);
  void store_to(const Pointer& pointer, const Values& values);
  [[noreturn]] void refuse(const std::string& message) const;

  const Module& module_;
  const uint32_t texture_count_;
  const Rights rights_;
  std::vector<Item> items_;  ///< By id. GLSL has no recursion, so one for each is enough.
  Path path_{kTrue};
  size_t global_cells_ = 0, steps_ = 0;
  int line_ = 0, nesting_ = 0, loop_ = -1;
};

}  // namespace tessera::glsl
