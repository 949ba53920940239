#include <doctest/doctest.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <random>

#include "scene/json_edit.hpp"
#include "scene/json_parser.hpp"

namespace tessera {
namespace {

JsonDocument parsed(std::string text) {
  JsonDocument document{.file = "s.json", .text = std::move(text)};
  parse_json(document);
  return document;
}

std::string edited(std::string text, const std::vector<SceneEdit>& edits) {
  try {
    JsonDocument document = parsed(std::move(text));
    for (const SceneEdit& edit : edits) apply_edit(document, edit);
    return document.root().compact();
  } catch (const Error& error) {
    return error.what();
  }
}

std::string outcome(std::string text) { return edited(std::move(text), {}); }

nlohmann::ordered_json random_json(std::mt19937& random, int depth) {
  const std::vector<std::string> words{"", "a", "b/~", "\"\\\n\t\x01", "é€", "\U0001F600", "// no comment"};
  switch (random() % (depth > 0 ? 8 : 5)) {
    case 0: return nullptr;
    case 1: return random() % 2 == 0;
    case 2: return static_cast<int>(random() % 2000) - 1000;
    case 3: return std::ldexp(static_cast<double>(random()) - 2e9, static_cast<int>(random() % 200) - 100);
    case 4: return words[random() % words.size()];
    case 5: {
      auto list = nlohmann::ordered_json::array();
      for (auto count = random() % 5; count > 0; --count) list.push_back(random_json(random, depth - 1));
      return list;
    }
    default: {
      auto object = nlohmann::ordered_json::object();
      for (const std::string& key : words) {
        if (random() % 2 == 0) object[key] = random_json(random, depth - 1);
      }
      return object;
    }
  }
}

TEST_CASE("the parser agrees with nlohmann/json on random documents and on damaged ones") {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    const auto original = random_json(random, 3);
    std::string text = original.dump(round % 3 - 1, ' ', true);
    REQUIRE(nlohmann::ordered_json::parse(outcome(text)) == original);

    constexpr std::string_view kDamage = "{}[]\":\\ 0-.etu";
    text[random() % text.size()] = kDamage[random() % kDamage.size()];
    const std::string ours = outcome(text);
    const auto theirs = nlohmann::ordered_json::parse(text, nullptr, false, true);
    CAPTURE(text);
    if (!theirs.is_discarded() && ours.find("is repeated") == std::string::npos) {
      REQUIRE(nlohmann::ordered_json::parse(ours) == theirs);
    }
  }
}

TEST_CASE("every truncation of a document is refused") {
  const std::string text = R"({"a": [1.5e+3, true, null, "\ud83d\ude00\n"], /* c */ "b": {"c": -0}})";
  for (size_t size = 0; size < text.size(); ++size) CHECK_THROWS_AS(parsed(text.substr(0, size)), Error);
  CHECK(outcome(text) == "{\"a\":[1.5e+3,true,null,\"\U0001F600\\n\"],\"b\":{\"c\":-0}}");
}

TEST_CASE("comments and trailing commas are accepted") {
  CHECK(outcome("// a\r{/**/\"a\"/*/ */:/**/[1/**/,2,/**/]//\n,}// z") == R"({"a":[1,2]})");
}

TEST_CASE("syntax errors name their place and their cause") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {" \n", "s.json:2:1: error: the file is empty"},
      {"{\"a\": 1\n \"b\": 2}", "s.json:1:8: error: a comma is missing"},
      {"{\r\n\"é\": x}", "s.json:2:6: error: expected a value, found \"x\"; keys and strings need double quotes"},
      {"{\r\r'a': 1}", "s.json:3:1: error: expected a key or }, found \"'\"; strings take straight double quotes"},
      {"[True]", "s.json:1:2: error: expected a value, found \"True\"; true, false and null are written in lower"},
      {"[-Infinity]", "s.json:1:2: error: expected a value, found \"-Infinity\"; numbers must be finite"},
      {"[.5]", "s.json:1:2: error: expected a value, found \".5\"; numbers are written as"},
      {"[01]", "s.json:1:2: error: expected a value, found \"01\""},
      {"[1.]", "s.json:1:2: error: expected a value"},
      {"[1,,2]", "s.json:1:4: error: expected a value"},
      {"[1}", "s.json:1:3: error: expected a comma or ]"},
      {R"(["C:\models"])", "s.json:1:5: error: this backslash starts no escape"},
      {"[\"a\nb\"]", "s.json:1:2: error: this string is not closed"},
      {"[1] /* a", "s.json:1:5: error: this comment is never closed"},
      {"{} {}", "s.json:1:4: error: expected the end of the file"},
      {std::string("{}\0", 3), "s.json:1:3: error: expected the end of the file"},
      {"{\"a\": [{\"b\": 1,\n\"\\u0062\": 2}]}", "s.json:2:1: error: /a/0: the key \"b\" is repeated from line 1"},
  };
  for (const auto& [text, start] : cases) CHECK(outcome(text).substr(0, start.size()) == start);
}

TEST_CASE("a repeated key is found among many") {
  std::string text = "{";
  for (int i = 0; i < 100; ++i) text += "\"k" + std::to_string(i) + "\": 0,\n";
  CHECK(parsed(text + "}").root().size() == 100);
  CHECK(outcome(text + "\"k7\": 0}") == "s.json:101:1: error: the key \"k7\" is repeated from line 8");
}

TEST_CASE("nesting stops at 256 levels, in edits too") {
  const auto nested = [](size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); };
  CHECK(outcome(nested(256)) == nested(256));
  CHECK(outcome(nested(257)).find("limit of 256") != std::string::npos);
  CHECK(edited("[]", {{"/0", nested(255)}}) == nested(256));
  CHECK(edited("[]", {{"/0", nested(256)}}).find("limit of 256") != std::string::npos);
}

TEST_CASE("numbers that no double holds become infinite or zero") {
  const auto number = [](const std::string& text) { return parsed(text).root().number(); };
  CHECK(number("1e999") == INFINITY);
  CHECK(number("-1" + std::string(400, '0') + "e-5") == -INFINITY);
  CHECK(number("1e-999") == 0);
  CHECK(number("0." + std::string(400, '0') + "1e5") == 0);
  CHECK(number("0.1") == 0.1);
}

TEST_CASE("a value knows its pointer") {
  const JsonDocument document = parsed("{\"x\": [[]], \"a/b~\": [{}, {\n  \"c\": 7}]}");
  const Place place = (*++document.root().find("a/b~").begin()).find("c").place();
  CHECK(place.pointer == "/a~1b~0/1/c");
  CHECK(place.line == 2);
  CHECK(place.column == 8);
}

TEST_CASE("edits replace, add and append") {
  const std::string text = R"({"a": [1, {"b": [2, 3]}], "z": 0} // end)";
  CHECK(edited(text, {{"/a/1/b", "4"}}) == R"({"a":[1,{"b":4}],"z":0})");
  CHECK(edited(text, {{"/a/0", R"({"c": [5]})"}, {"/a/0/c/-", "6"}, {"/a/2", "7 // note"}}) ==
        R"({"a":[{"c":[5,6]},{"b":[2,3]},7],"z":0})");
  CHECK(edited("{}", {{"/a/0/b~1~0", "#c00"}}) == R"({"a":[{"b/~":"#c00"}]})");
  CHECK(edited(text, {{"", "[]"}, {"/0", ""}, {"/-", "caf\xE9"}}) == R"(["","café"])");
}

TEST_CASE("an edit that cannot be applied says why") {
  const auto has = [](const SceneEdit& edit, const char* part) {
    return edited(R"({"a": [1], "s": "x"})", {edit}).find(part) != std::string::npos;
  };
  CHECK(has({"a", "1"}, "not a JSON pointer"));
  CHECK(has({"/a~", "1"}, "not a JSON pointer"));
  CHECK(has({"/a/2", "1"}, "a list of 1, which has no item \"2\""));
  CHECK(has({"/a/x", "1"}, "no item \"x\""));
  CHECK(has({"/s/color", "1"}, "/s: --set /s/color cannot be applied"));
  CHECK(has({"/b", R"({"k": 1, "k": 2})"}, "/b: the key \"k\" is repeated (from --set /b)"));
}

}  // namespace
}  // namespace tessera
