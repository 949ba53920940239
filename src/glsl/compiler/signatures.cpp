#include "glsl/compiler/signatures.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "tessera/error.hpp"

namespace tessera::glsl {
namespace {

struct Signature {
  std::string_view name, types, declaration;
};

constexpr std::array<Signature, 3> kSignatures{
    {{"vertex", "void Vertex", "void vertex(inout Vertex)"},
     {"surface", "void Fragment Surface", "void surface(Fragment, inout Surface)"},
     {"light", "vec3 Fragment Surface Light", "vec3 light(Fragment, Surface, Light)"}}};

std::string type_in_signature(const Module& module, Id id) {
  using enum Type::Kind;
  const Type& type = module.type(id);
  if (type.kind == pointer) return type_in_signature(module, type.element);
  if (type.kind == structure) return module.names.at(id);
  if (type.kind == nothing) return "void";
  return type.kind == vector && type.count == 3 && module.type(type.element).kind == real ? "vec3" : "?";
}

}  // namespace

void check_signature(const Module& module, Id id, std::string_view source) {
  const std::string& mangled = module.names.at(id);
  const std::string name = mangled.substr(0, mangled.find('('));
  const auto* const wanted = std::ranges::find(kSignatures, name, &Signature::name);
  if (wanted == kSignatures.end()) return;
  const Function& function = module.functions.at(id);
  std::string types = type_in_signature(module, function.result_type);
  for (const Id parameter : function.parameters) types += " " + type_in_signature(module, module.type_ids[parameter]);
  // SPIR-V does not tell `in` from `inout`, so all that can be seen is a source that never says the latter.
  const auto says_inout = [](std::string_view text) { return text.find("inout") != std::string_view::npos; };
  if (types == wanted->types && (says_inout(source) || !says_inout(wanted->declaration))) return;
  throw Error({.line = function.line}, name + " must be declared as " + std::string(wanted->declaration));
}

}  // namespace tessera::glsl
