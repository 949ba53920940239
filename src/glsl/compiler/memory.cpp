#include "glsl/compiler/memory.hpp"

#include <algorithm>
#include <utility>

#include "glsl/compiler/expression.hpp"

namespace tessera::glsl {
namespace {

// Up to this many, comparing and selecting is quicker than a gather.
constexpr size_t kFewChoices = 3;

Value is_at(Graph& graph, const Pointer& pointer, uint32_t offset) {
  return equal(Bits{&graph, pointer.offset}, offset).value;
}

Value load_scalar(Graph& graph, const Value* first, const Pointer& pointer) {
  const auto is_uniform = [&](uint32_t offset) { return graph[first[offset]].is_uniform; };
  if (pointer.offsets.size() > kFewChoices && std::ranges::all_of(pointer.offsets, is_uniform)) {
    Values table(pointer.offsets.back() + 1);
    for (const uint32_t offset : pointer.offsets) table[offset] = first[offset];
    return graph.look_up(table, pointer.offset);
  }
  Value value = *first;
  for (const uint32_t offset : pointer.offsets) {
    if (offset != 0) value = graph.select(is_at(graph, pointer, offset), first[offset], value);
  }
  return value;
}

}  // namespace

Pointer step_into(Graph& graph, const Module& module, Pointer whole, Value index) {
  const Type& type = module.type(whole.type);
  if (type.kind != Type::Kind::structure) index = clamp_index({&graph, index}, type.count - 1).value;
  const std::optional<uint32_t> constant = graph.constant_of(index);
  const auto [start, part] = module.part_of(type, constant.value_or(0));
  whole.type = part;
  whole.first += start;
  if (constant) return whole;
  const uint32_t stride = module.type(part).size;
  whole.offset = (Bits{&graph, whole.offset} + Bits{&graph, index} * stride).value;
  for (const uint32_t outer : std::exchange(whole.offsets, {})) {
    for (uint32_t i = 0; i < type.count; ++i) whole.offsets.push_back(outer + i * stride);
  }
  return whole;
}

Values load(Graph& graph, const Values& cells, const Pointer& pointer, uint32_t size) {
  const Value* first = (pointer.uniform != nullptr ? *pointer.uniform : cells).data() + pointer.first;
  Values values(size);
  for (uint32_t i = 0; i < size; ++i) values[i] = load_scalar(graph, first + i, pointer);
  return values;
}

void store(Graph& graph, Values& cells, const Pointer& pointer, const Values& values) {
  for (const uint32_t offset : pointer.offsets) {
    const Value chosen = is_at(graph, pointer, offset);
    Value* first = cells.data() + pointer.first + offset;
    for (size_t i = 0; i < values.size(); ++i) first[i] = graph.select(chosen, values[i], first[i]);
  }
}

}  // namespace tessera::glsl
