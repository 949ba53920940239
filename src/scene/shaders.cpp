#include "scene/shaders.hpp"

#include <array>

#include "glsl/binding.hpp"
#include "scene/record.hpp"

namespace tessera::form {
namespace {

// One string, or a list of lines, since a JSON string can't span several.
struct SourceText {
  static std::string read(Json json) {
    if (!json.is(JsonType::array)) return std::string(Text{}.read(json));
    std::string text;
    for (const Json line : json) text.append(Text{.may_be_empty = true}.read(line)).push_back('\n');
    return text;
  }
  static JsonObject schema(SchemaDefinitions& definitions) {
    return any_of_schemas({Text{}.schema(definitions), list_schema(schema_of_type("string"))});
  }
};

struct ShaderKeys {
  static std::string_view noun() { return "a shader"; }
  static constexpr auto kRequired = std::to_array<std::string_view>({"source"});

  static void list(auto& key) { key("source", kItself, SourceText{}, "GLSL, as one string or a list of lines."); }
};

std::string inline_source(Json definition) {
  if (!definition.is(JsonType::object)) expected(definition, R"(a shader: a file or {"source": ...})");
  std::string source;
  Record<ShaderKeys>{}.read_into(definition, source);
  return source;
}

bool is_color_text(Json json) { return json.is(JsonType::string) && json.text().starts_with('#'); }

bool is_texture_parameter(Json json) {
  return json.is(JsonType::object) || (json.is(JsonType::string) && !is_color_text(json));
}

// Returns whether all of `json` is colours.
bool append_numbers(Json json, std::vector<double>& numbers) {
  if (json.is(JsonType::array)) {
    bool are_colors = true;
    for (const Json item : json) are_colors &= append_numbers(item, numbers);
    return are_colors;
  }
  if (is_color_text(json)) {
    const Color color = Colour::read(json);
    numbers.insert(numbers.end(), {color.r, color.g, color.b});
    return true;
  }
  if (!json.is(JsonType::boolean) && !json.is(JsonType::number)) {
    expected(json, R"(a number, true, false, a colour such as "#ff8800", or a list of those)");
  }
  numbers.push_back(json.is(JsonType::number) ? Number{}.read(json) : static_cast<double>(Flag::read(json)));
  return false;
}

// `key` is the place of the parameter's name.
void check_value(Json key, std::string_view name, Json value, const ShaderProgram& shader) {
  const bool is_texture = is_texture_parameter(value);
  const Parameter parameter = is_texture ? Parameter() : NumbersForm::read(value);
  const auto problem = glsl::problem_with_parameter(shader, std::string(name), parameter, is_texture);
  if (problem) (glsl::find_uniform(*shader.code, name) != nullptr ? value : key).fail(*problem);
}

}  // namespace

const std::shared_ptr<const ShaderProgram>& ShaderReader::use(Json reference) {
  std::shared_ptr<const ShaderProgram>& shader = shaders_[reference];
  if (shader) return shader;
  if (!reference.is(JsonType::string)) {
    return shader = glsl::make_program(inline_source(reference), reference.find("source").place());
  }
  if (reference.text().find('{') != std::string_view::npos && reference.text().find('(') != std::string_view::npos) {
    reference.fail(R"(a string names a shader's file; for GLSL itself, write {"source": "..."})");
  }
  const std::filesystem::path file = sources_.find(reference);
  sources_.assets().note_read(file);
  try {
    return shader = load_shader(file);
  } catch (const Error& error) {
    fail_for_asker(error.diagnostic(), reference);
  }
}

std::shared_ptr<const ShaderProgram> ShaderForm::read(Json json) const {
  if (json.is(JsonType::string)) {
    Text{}.read(json);
  } else {
    inline_source(json);
  }
  return reader != nullptr ? reader->use(json) : nullptr;
}

JsonObject ShaderForm::schema(SchemaDefinitions& definitions) {
  return any_of_schemas({Text{}.schema(definitions), Record<ShaderKeys>{}.schema(definitions)});
}

Parameter NumbersForm::read(Json json) {
  Parameter parameter;
  parameter.is_color = append_numbers(json, parameter.numbers);
  return parameter;
}

JsonObject NumbersForm::schema(SchemaDefinitions& definitions) {
  return definitions.refer("numbers", [&] {
    return any_of_schemas({Number{}.schema(definitions), Flag::schema(definitions), Colour::schema(definitions),
                           list_schema(schema(definitions))});
  });
}

void ParametersForm::read_entry(Json entry, std::map<std::string, Parameter>& parameters) const {
  if (entry.is(JsonType::null)) return;
  Parameter& parameter = parameters[std::string(entry.key().text())];
  if (is_texture_parameter(entry)) {
    texture.read_into(entry, parameter.texture);
  } else {
    parameter = NumbersForm::read(entry);
  }
}

void ParametersForm::read_into(Json json, std::map<std::string, Parameter>& parameters) const {
  for_each_entry(json, [&](std::string_view /*name*/, Json entry) { read_entry(entry, parameters); });
}

JsonObject ParametersForm::schema(SchemaDefinitions& definitions) {
  return table_schema(
      any_of_schemas({NumbersForm::schema(definitions), TextureForm::schema(definitions), schema_of_type("null")}));
}

void check_parameter(Json entry, const ShaderProgram& shader) {
  if (!entry.is(JsonType::null)) check_value(entry.key(), entry.key().text(), entry, shader);
}

void check_parameter_track(Json entry, const ShaderProgram& shader) {
  const std::string_view name = *glsl::parameter_of_track(entry.key().text());
  for (const Json pair : entry.is(JsonType::object) ? entry.find("keys") : entry) {
    check_value(entry.key(), name, *++pair.begin(), shader);
  }
}

}  // namespace tessera::form
