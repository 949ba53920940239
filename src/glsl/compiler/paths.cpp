#include "glsl/compiler/paths.hpp"

#include <algorithm>
#include <utility>

namespace tessera::glsl {

Path join(Graph& graph, Paths paths) {
  while (paths.size() > 1) {
    // The two sides of one branch go first: they add up to the mask before it, and its condition tells them apart.
    auto first = std::ranges::adjacent_find(paths, [&](const Path& a, const Path& b) {
      return graph.are_halves(a.mask, b.mask) || graph.are_halves(b.mask, a.mask);
    });
    if (first == paths.end()) first = paths.end() - 2;
    Path &yes = first[0], &no = first[1];
    if (graph.are_halves(no.mask, yes.mask)) std::swap(yes, no);
    const Value condition = graph.are_halves(yes.mask, no.mask) ? graph[no.mask].in[1] : yes.mask;
    graph.guard = yes.mask = graph.unite(yes.mask, no.mask);
    for (size_t cell = 0; cell < yes.cells.size(); ++cell) {
      if (yes.cells[cell] != no.cells[cell]) yes.cells[cell] = graph.select(condition, yes.cells[cell], no.cells[cell]);
    }
    paths.erase(first + 1);
  }
  return paths.empty() ? Path() : std::move(paths.front());
}

LoopBuilder::LoopBuilder(Graph& graph, Path entry, std::vector<uint32_t> changed, Value& discarded, const Loop& loop)
    : graph_(graph),
      entry_(std::move(entry)),
      changed_(std::move(changed)),
      discarded_(discarded),
      index_(static_cast<uint32_t>(graph.flow.loops.size())),
      turn_(entry_) {
  graph_.flow.loops.push_back(loop);
  const Value entering = graph_.narrow(entry_.mask, graph_.input(slot::kLive.first), true);
  start_ = graph_.append({.op = Op::loop, .word = index_});
  turn_.mask = phi(entering);
  for (const uint32_t cell : changed_) turn_.cells[cell] = phi(entry_.cells[cell]);
  discarded_ = discarded_before_turn_ = phi(discarded_);
}

Value LoopBuilder::phi(Value first) { return graph_.append({.op = Op::phi, .word = index_, .in = {first}}); }

Value LoopBuilder::carry(Value phi, Value next) {
  // The phis are written one after another, so none may be read from.
  if (next != phi && graph_[next].op == Op::phi) next = graph_.append({.op = Op::move, .in = {next}});
  return graph_.flow.nodes[phi].in[1] = next;
}

// Lanes that have left go on computing nonsense. What they held as they left is kept in phis of its own, of which only
// those that are read after the loop stay alive.
void LoopBuilder::finish(const Path& back, std::vector<Path>& exits) {
  const bool discards = discarded_ != discarded_before_turn_;
  const bool all_leave_alike = !discards && std::ranges::count(exits, kFalse, &Path::mask) + 1 == std::ssize(exits);
  graph_.guard = kTrue;
  for (Path& exit : exits) {
    if (exit.mask == kFalse) continue;
    for (const uint32_t cell : changed_) {
      const Value kept = phi(kZero);
      exit.cells[cell] = carry(kept, graph_.select(exit.mask, exit.cells[cell], kept));
    }
    const Value left = phi(kFalse);
    exit.mask = carry(left, graph_.unite(left, exit.mask));
    if (all_leave_alike) exit.mask = entry_.mask;
  }
  for (const uint32_t cell : changed_) carry(turn_.cells[cell], back.mask == kFalse ? kZero : back.cells[cell]);
  carry(discarded_before_turn_, discarded_);
  if (!discards) discarded_ = graph_[discarded_before_turn_].in[0];
  const Value going_on = carry(turn_.mask, back.mask);
  graph_.append({.op = Op::repeat, .word = index_, .in = {going_on, turn_.mask, start_}});
}

}  // namespace tessera::glsl
