#include "glsl/compiler/uniform_table.hpp"

#include <algorithm>

#include "tessera/error.hpp"

namespace tessera::glsl {
namespace {

// SPIR-V gives a global no line. This is that of the first whole word `name` between a "uniform" and its semicolon.
int line_of_uniform(std::string_view source, std::string_view name) {
  const auto is_letter = [&](size_t at) {
    const char c = at < source.size() ? source[at] : ' ';
    return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  };
  for (size_t at = source.find(name); at != std::string_view::npos; at = source.find(name, at + 1)) {
    if (is_letter(at - 1) || is_letter(at + name.size())) continue;
    const size_t statement = source.rfind(';', at) + 1;
    if (source.substr(statement, at - statement).find("uniform") == std::string_view::npos) continue;
    return 1 + static_cast<int>(std::ranges::count(source.substr(0, at), '\n'));
  }
  return 0;
}

Uniform::Kind uniform_kind(Type::Kind scalar) {
  switch (scalar) {
    case Type::Kind::boolean: return Uniform::Kind::boolean;
    case Type::Kind::integer: return Uniform::Kind::integer;
    case Type::Kind::natural: return Uniform::Kind::natural;
    case Type::Kind::sampler: return Uniform::Kind::sampler;
    default: return Uniform::Kind::real;
  }
}

std::string spelling_of(const Module& module, const Type& type, Uniform::Kind kind) {
  constexpr const char* kScalars[] = {"bool", "float", "int", "uint", "sampler2D"};
  constexpr const char* kVectors[] = {"bvec", "vec", "ivec", "uvec", ""};
  const std::string count = std::to_string(type.count);
  if (type.kind == Type::Kind::vector) return kVectors[static_cast<int>(kind)] + count;
  if (type.kind == Type::Kind::matrix) {
    const uint32_t rows = module.type(type.element).count;
    return "mat" + count + (rows == type.count ? "" : "x" + std::to_string(rows));
  }
  if (type.kind != Type::Kind::array) return kScalars[static_cast<int>(kind)];
  std::string element = spelling_of(module, module.type(type.element), kind);
  return element.insert(std::min(element.find('['), element.size()), "[" + count + "]");
}

}  // namespace

UniformTable::UniformTable(const Module& module, std::string_view source) : module_(module) {
  for (const Statement& global : module.globals) {
    if (global.operands[0] != spv::StorageClassUniformConstant) continue;
    const std::string& name = module.names.at(global.result);
    const Type& pointer = module.type(global.type);
    line_ = line_of_uniform(source, name);
    if (!pointer.refusal.empty()) throw Error({.line = line_}, pointer.refusal);
    const auto initial = global.operands.size() > 1 ? module.constant(global.operands[1]) : std::vector<uint32_t>();
    add(name, pointer.element, initial, variables[global.result]);
  }
  std::ranges::stable_sort(uniforms, {}, &Uniform::line);
}

void UniformTable::add(const std::string& name, Id type, std::span<const uint32_t> initial,
                       std::vector<Source>& sources) {
  const Type& whole = module_.type(type);
  const Type *item = &whole, *scalar = &whole;
  while (item->kind == Type::Kind::array) item = &module_.type(item->element);
  while (scalar->element != 0) scalar = &module_.type(scalar->element);
  const bool is_sampler = scalar->kind == Type::Kind::sampler;
  if (scalar->kind == Type::Kind::structure || (is_sampler && scalar != &whole)) {
    const bool is_array = whole.kind == Type::Kind::array;
    for (uint32_t i = 0; i < (is_array ? whole.count : whole.members.size()); ++i) {
      const auto [offset, part] = module_.part_of(whole, i);
      add(name + (is_array ? "[" + std::to_string(i) + "]" : "." + whole.member_names[i]), part,
          initial.empty() ? initial : initial.subspan(offset, module_.type(part).size), sources);
    }
    return;
  }
  uint32_t& next = is_sampler ? texture_count : word_count;
  const Uniform::Kind kind = uniform_kind(scalar->kind);
  uniforms.push_back({name, spelling_of(module_, whole, kind), line_, kind, next, whole.size,
                      kind == Uniform::Kind::real && item->kind == Type::Kind::vector && item->count == 4,
                      std::vector(initial.begin(), initial.end())});
  for (uint32_t i = 0; i < whole.size; ++i) sources.push_back({is_sampler, next++});
  if (texture_count > kMaxTextures || word_count - word_of(kMaxTextures, kWidthWord) > kMaxScalars) {
    throw Error({.line = line_}, "the uniforms may hold at most " + std::to_string(kMaxScalars) + " numbers and " +
                                     std::to_string(kMaxTextures) + " samplers");
  }
}

}  // namespace tessera::glsl
