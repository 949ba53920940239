// The compiler's passes, in order: GLSL, SPIR-V, a graph, its derivatives, fusion, and a routine.
#include <algorithm>
#include <utility>

#include "glsl/compiler/assembler.hpp"
#include "glsl/compiler/derivatives.hpp"
#include "glsl/compiler/front_end.hpp"
#include "glsl/compiler/fusion.hpp"
#include "glsl/compiler/signatures.hpp"
#include "glsl/compiler/translator.hpp"
#include "glsl/limits.hpp"
#include "glsl/program.hpp"

namespace tessera::glsl {
namespace {

Routine lower(const Flow& translated) {
  Flow flow = with_neighbours(translated);
  fuse(flow);
  return assemble(flow);
}

// One of the shader's three functions, on its way to a routine.
class EntryPoint {
 public:
  EntryPoint(const Module& module, const UniformTable& uniforms, const Translator::Rights& rights)
      : translator_(module, uniforms, rights), graph_(translator_.graph) {}

  // The arguments are given by their slots. A Fragment and a Vertex end with the time.
  Values call(Id main, Id function, std::initializer_list<Slots> structs) {
    for (const Slots slots : structs) {
      Values& scalars = arguments_.emplace_back();
      for (int slot = slots.first; slot < slots.end(); ++slot) scalars.push_back(graph_.input(slot));
      if (slots.first == slot::kFragment.first || slots.first == slot::kVertex.first) {
        scalars.push_back(graph_.parameter(kTimeWord));
      }
    }
    return translator_.run(main, function, arguments_);
  }

  // Nothing after the shader has to reckon with infinities and NaNs.
  void put_out(Slots slots, const Value* values, Side side = kHere) {
    for (int i = 0; i < slots.count; ++i) {
      graph_.flow.outputs.push_back({slots.first + i, side, graph_.make(Op::finite, {values[i]})});
    }
  }

  // A member of the last argument, which is `whole`.
  void put_out_if_changed(Slots member, Slots whole, Side side = kHere) {
    const Value* values = &arguments_.back()[member.first - whole.first];
    for (int i = 0; i < member.count; ++i) {
      if (values[i] != graph_.input(member.first + i)) return put_out(member, values, side);
    }
  }

  void put_out_discards() {
    if (translator_.discarded != kFalse)
      flow().outputs.push_back({slot::kDiscarded.first, kHere, translator_.discarded});
  }

  Flow& flow() { return graph_.flow; }

 private:
  Translator translator_;
  Graph& graph_;
  std::vector<Values> arguments_;
};

class Compiler {
 public:
  explicit Compiler(std::string_view source) : module_(compile_to_spirv(source)), uniforms_(module_, source) {
    for (const auto& [id, function] : module_.functions) check_signature(module_, id, source);
  }

  Code run() {
    Code code{
        .uniforms = uniforms_.uniforms, .word_count = uniforms_.word_count, .texture_count = uniforms_.texture_count};
    if (const Id function = find("vertex(")) code.routines[kVertexStage] = vertex(function);
    if (const Id function = find("light(")) code.routines[kLightStage] = light(function);
    if (const Id function = find("surface(")) surface(function, code);
    if (!code.has(kVertexStage) && !code.has(kSurfaceStage) && !code.has(kLightStage)) {
      throw Error("the shader defines none of the functions vertex, surface and light");
    }
    return code;
  }

 private:
  // glslang adds the parameters' types to each name but main's.
  Id find(std::string_view start) const {
    for (const auto& [id, function] : module_.functions) {
      const std::string& name = module_.names.at(id);
      if (start.ends_with('(') ? name.starts_with(start) : name == start) return id;
    }
    return 0;
  }

  Routine vertex(Id function) const {
    EntryPoint entry(module_, uniforms_, {.name = "vertex", .has_neighbours = false});
    entry.call(find("main"), function, {slot::kVertex});
    for (const Slots member : slot::kVertexMembers) entry.put_out_if_changed(member, slot::kVertex);
    return lower(entry.flow());
  }

  Routine light(Id function) const {
    EntryPoint entry(module_, uniforms_, {.name = "light"});
    entry.put_out(slot::kRadiance,
                  entry.call(find("main"), function, {slot::kFragment, slot::kSurface, slot::kLight}).data());
    return lower(entry.flow());
  }

  void surface(Id function, Code& code) const {
    EntryPoint entry(module_, uniforms_, {.name = "surface", .may_discard = true});
    entry.call(find("main"), function, {slot::kFragment, slot::kSurface});
    entry.put_out_discards();
    entry.put_out_if_changed(slot::kAlpha, slot::kSurface);
    entry.flow().runs_all_loops = false;
    if (!entry.flow().outputs.empty()) code.routines[kCoverageStage] = lower(entry.flow());

    entry.flow().outputs.clear();
    entry.flow().runs_all_loops = true;
    entry.put_out_discards();
    for (const Slots member : slot::kSurfaceMembers) {
      for (const Side side : kSides) {
        // If `light` takes derivatives of the surface, it needs the neighbours' too.
        const bool is_wanted =
            side == kHere || (code.has(kLightStage) && code.routines[kLightStage]->inputs.has(member, side));
        if (is_wanted) entry.put_out_if_changed(member, slot::kSurface, side);
      }
    }
    code.routines[kSurfaceStage] = lower(entry.flow());
  }

  const Module module_;
  const UniformTable uniforms_;
};

}  // namespace

Code compile(std::string_view source) {
  if (source.size() > kMaxSourceBytes) {
    throw Error("a shader may be at most " + std::to_string(kMaxSourceBytes >> 10) + " KiB long");
  }
  return Compiler(source).run();
}

}  // namespace tessera::glsl
