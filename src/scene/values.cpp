#include "scene/values.hpp"

#include <cassert>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "model/rules.hpp"

namespace tessera::form {
namespace {

std::string wanted_number(const Range& range) {
  const bool has_least = range.least > -kMaxMagnitude;
  const bool has_most = range.most < kMaxMagnitude;
  if (has_least && has_most && !range.open_below && !range.open_above) {
    return "a number from " + number_text(range.least) + " to " + number_text(range.most);
  }
  std::string text = "a number";
  if (has_least) text += (range.open_below ? " above " : " of at least ") + number_text(range.least);
  if (has_most) text += (range.open_above ? " and below " : " and at most ") + number_text(range.most);
  return text;
}

std::pair<int, int> whole_ends(const Range& range) {
  assert(!range.open_below && !range.open_above && range.least >= -rule::kLargestInt - 1 &&
         range.most <= rule::kLargestInt);
  return {static_cast<int>(range.least), static_cast<int>(range.most)};
}

}  // namespace

void expected(Json json, std::string_view what) {
  json.fail("expected " + std::string(what) + ", found " + json.shown());
}

void refuse(Json json, const std::optional<Slip>& slip) {
  if (!slip) return;
  const Json blamed = slip->key.empty() ? json : json.find(slip->key);
  assert(blamed);
  blamed.fail(slip->message);
}

void expect_list(Json json, size_t count, std::string_view plural) {
  if (!json.is(JsonType::array) || json.size() != count) {
    expected(json, "a list of " + std::to_string(count) + " " + std::string(plural));
  }
}

std::string suggestion(std::string_view word, const std::vector<std::string>& known, std::string_view the_known) {
  constexpr size_t kMostListed = 30;
  std::string hint = did_you_mean(word, known);
  if (!hint.empty() || known.empty()) return hint;
  return "; " + std::string(the_known) + " " + quoted_list(known, "and", kMostListed);
}

bool Flag::read(Json json) {
  if (!json.is(JsonType::boolean)) expected(json, "true or false");
  return json.text() == "true";
}

JsonObject Flag::schema(SchemaDefinitions& /*definitions*/) { return schema_of_type("boolean"); }

std::string_view Text::read(Json json) const {
  if (!json.is(JsonType::string)) expected(json, "a string");
  if (json.text().empty() && !may_be_empty) json.fail("this string may not be empty");
  return json.text();
}

JsonObject Text::schema(SchemaDefinitions& /*definitions*/) const {
  return may_be_empty ? schema_of_type("string") : schema_of_type("string").add("minLength", 1);
}

double Number::read(Json json) const {
  const Range& range = rule.written;
  if (!json.is(JsonType::number)) expected(json, wanted_number(range));
  const double value = json.number();
  if (!is_usable(value)) json.fail(json.shown() + " is too large; the limit for any number is 1e30");
  if (!range.contains(value)) expected(json, wanted_number(range));
  if (range.open_below && value - range.least < kLeastPositive) {
    json.fail(json.shown() + " is too small; the limit for a number that must be positive is 1e-30");
  }
  return value;
}

JsonObject Number::schema(SchemaDefinitions& /*definitions*/) const {
  const Range& range = rule.written;
  JsonObject result = schema_of_type("number");
  if (range.least > -kMaxMagnitude) result.add(range.open_below ? "exclusiveMinimum" : "minimum", range.least);
  if (range.most < kMaxMagnitude) result.add(range.open_above ? "exclusiveMaximum" : "maximum", range.most);
  return result;
}

int Whole::read(Json json) const {
  if (json.is(JsonType::number)) {
    const double value = json.number();
    if (rule.written.contains(value) && value == std::floor(value)) return static_cast<int>(value);
  }
  const auto [least, most] = whole_ends(rule.written);
  expected(json, "a whole number from " + std::to_string(least) + " to " + std::to_string(most));
}

JsonObject Whole::schema(SchemaDefinitions& /*definitions*/) const {
  const auto [least, most] = whole_ends(rule.written);
  return {{"type", "integer"}, {"minimum", least}, {"maximum", most}};
}

glm::dvec3 Direction::read(Json json) const {
  const glm::dvec3 direction = Vector::read(json);
  if (!has_direction(direction)) json.fail("a direction may not be zero");
  return direction;
}

Color Colour::read(Json json) {
  if (json.is(JsonType::string)) {
    if (const std::optional<Color> color = parse_color(json.text())) return *color;
  }
  if (!json.is(JsonType::array)) expected(json, R"(a colour: "#rgb", "#rrggbb" or [r, g, b] from 0 to 1)");
  const glm::dvec3 encoded = Vector<3>{{rule::kColorChannel}}.read(json);
  return srgb(encoded.x, encoded.y, encoded.z);
}

JsonObject Colour::schema(SchemaDefinitions& definitions) {
  return definitions.refer("color", [&] {
    return any_of_schemas(
        {pattern_schema("^#([0-9a-fA-F]{3}){1,2}$"), Vector<3>{{rule::kColorChannel}}.schema(definitions)});
  });
}

size_t read_word(Json json, std::span<const std::string_view> words) {
  const bool is_string = json.is(JsonType::string);
  for (size_t i = 0; is_string && i < words.size(); ++i) {
    if (equal_ignoring_case(json.text(), words[i])) return i;
  }
  const std::string choices = quoted_list(std::vector<std::string>(words.begin(), words.end()), "or");
  if (!is_string) expected(json, choices);
  json.fail("expected " + choices + ", found " + json.shown() + did_you_mean(json.text(), words));
}

JsonObject words_schema(std::span<const std::string_view> words) {
  // Editors complete from the list; the pattern admits the other letter cases.
  std::string pattern;
  for (const std::string_view word : words) pattern += (pattern.empty() ? "^(" : "|") + in_any_case(word);
  const JsonObject list{{"enum", std::vector(words.begin(), words.end())}};
  return any_of_schemas({list, pattern_schema(pattern + ")$")});
}

}  // namespace tessera::form
