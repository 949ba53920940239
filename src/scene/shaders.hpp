// Reading a material's `shader` and `parameters`.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <unordered_map>

#include "scene/textures.hpp"
#include "tessera/material.hpp"

namespace tessera::form {

inline constexpr std::string_view kParameters = "parameters";

class ShaderReader {
 public:
  explicit ShaderReader(SceneSources& sources) : sources_(sources) {}

  /// Compiles the shader of a file's name or of a definition.
  const std::shared_ptr<const ShaderProgram>& use(Json reference);

 private:
  SceneSources& sources_;
  std::unordered_map<Json, std::shared_ptr<const ShaderProgram>, SameJson, SameJson> shaders_;
};

/// A file, or a definition.
struct ShaderForm {
  ShaderReader* reader = nullptr;  ///< Null only checks it.

  std::shared_ptr<const ShaderProgram> read(Json json) const;
  static JsonObject schema(SchemaDefinitions& definitions);
};

/// A number, a boolean, a colour, or a list of those at any depth.
struct NumbersForm {
  static Parameter read(Json json);
  static JsonObject schema(SchemaDefinitions& definitions);
};

/// Parameters by name. Their forms don't depend on the shader, which may not be known yet.
struct ParametersForm {
  TextureForm texture;

  /// Null is no parameter at all.
  void read_entry(Json entry, std::map<std::string, Parameter>& parameters) const;
  void read_into(Json json, std::map<std::string, Parameter>& parameters) const;
  static JsonObject schema(SchemaDefinitions& definitions);
};

/// Fails at `entry`, a member of a `parameters`, if it doesn't fit `shader`.
void check_parameter(Json entry, const ShaderProgram& shader);
/// The same for a well-formed track, a member of an `animate`.
void check_parameter_track(Json entry, const ShaderProgram& shader);

}  // namespace tessera::form
