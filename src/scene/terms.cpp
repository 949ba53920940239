#include "scene/terms.hpp"

namespace tessera::form {
namespace {

struct Term {
  static std::string read(Json json) {
    std::string term(Text{}.read(json));
    try {
      match_terms({term});
    } catch (const Error& error) {
      json.fail(error.diagnostic().message);
    }
    return term;
  }
  static JsonObject schema(SchemaDefinitions& /*definitions*/) {
    const std::string fields = in_any_case("name|tag|queue");
    return pattern_schema("^((" + fields + "):.+|" + in_any_case("kind:(2d|3d|terrain|sky)") + ")$");
  }
};

}  // namespace

void Terms::read_into(Json json, Predicate& predicate) {
  std::vector<std::string> terms;
  List<Term>{}.read_into(json, terms);
  predicate = match_terms(terms);
}

JsonObject Terms::schema(SchemaDefinitions& definitions) { return List<Term>{}.schema(definitions); }

}  // namespace tessera::form
