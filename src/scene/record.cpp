#include "scene/record.hpp"

#include "base/text.hpp"

namespace tessera::form {

void expect_object(Json json, std::string_view noun) {
  if (!json.is(JsonType::object)) expected(json, std::string(noun) + " as an object in { }");
}

void fail_on_unknown_key(Json key, std::string_view noun, const std::vector<std::string>& known) {
  key.fail("unknown key " + key.shown() + suggestion(key.text(), known, std::string(noun) + " takes"));
}

void fail_on_switch(Json json, const std::vector<std::string>& keys) {
  expected(json, "true, false or an object with " + quoted_list(keys));
}

void refuse_misspellings(Json object, const std::vector<std::string>& wanted) {
  for (const Json member : object) {
    if (nearest_spelling(member.key().text(), wanted)) fail_on_unknown_key(member.key(), "", wanted);
  }
}

void require_key(Json object, std::string_view name, std::string_view noun) {
  if (!object.find(name)) object.fail(std::string(noun) + " needs the key " + quoted(name));
}

void refuse_together(Json object, std::string_view name, std::initializer_list<std::string_view> others) {
  if (!object.find(name)) return;
  for (const std::string_view other : others) {
    if (const Json clash = object.find(other)) {
      clash.key().fail(quoted(name) + " stands in place of " + quoted(other) + "; give only one of them");
    }
  }
}

}  // namespace tessera::form
