// Control flow as masks. Lanes that have come the same way share a path, and paths join by selects.
#pragma once

#include <vector>

#include "glsl/compiler/graph.hpp"

namespace tessera::glsl {

struct Path {
  Value mask = kFalse;
  Values cells;  ///< What each scalar of each variable holds, in the lanes of `mask`.
};

/// Those that lead to one place. No two share a lane.
using Paths = std::vector<Path>;

/// With no paths, the mask is kFalse.
Path join(Graph& graph, Paths paths);

/// Turns one run through a loop's body into a loop of the graph, which goes on while any lane comes back.
class LoopBuilder {
 public:
  /// `changed` lists the cells that the body may write. `discarded` is the mask of all lanes that have been, which the
  /// body keeps up to date.
  LoopBuilder(Graph& graph, Path entry, std::vector<uint32_t> changed, Value& discarded, const Loop& loop);

  uint32_t index() const { return index_; }
  /// The path into the body.
  const Path& turn() const { return turn_; }

  /// `back` is the path that goes round again, and `exits` are those that leave in one turn, one for each place that
  /// they lead to. They become those that leave in any turn.
  void finish(const Path& back, std::vector<Path>& exits);

 private:
  Value phi(Value first);
  /// Returns what the phi holds after the last turn.
  Value carry(Value phi, Value next);

  Graph& graph_;
  const Path entry_;
  const std::vector<uint32_t> changed_;
  Value& discarded_;
  const uint32_t index_;
  Value start_ = kZero, discarded_before_turn_ = kZero;
  Path turn_;
};

}  // namespace tessera::glsl
