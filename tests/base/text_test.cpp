#include "base/text.hpp"

#include <doctest/doctest.h>
#include <fnmatch.h>

#include <array>
#include <random>
#include <vector>

#include "base/glob.hpp"

namespace tessera {
namespace {

template <typename Unit>
std::string wide_bytes(std::basic_string_view<Unit> text, bool big_endian) {
  std::string bytes;
  for (const Unit unit : text) {
    for (size_t i = 0; i < sizeof unit; ++i) {
      bytes += static_cast<char>(unit >> 8 * (big_endian ? sizeof unit - 1 - i : i));
    }
  }
  return bytes;
}

}  // namespace

TEST_CASE("wide text becomes UTF-8, with or without a mark") {
  const std::string expected = "o café 家 😀\n";
  for (const bool big_endian : {false, true}) {
    for (const size_t skip : {0, 1}) {
      CHECK(to_utf8(wide_bytes(std::u16string_view(u"\uFEFFo café 家 😀\n").substr(skip), big_endian)) == expected);
      CHECK(to_utf8(wide_bytes(std::u32string_view(U"\uFEFFo café 家 😀\n").substr(skip), big_endian)) == expected);
    }
  }
  CHECK(to_utf8(std::string_view("\xFF\xFE\x3D\xD8z\0", 6)) == "\uFFFDz");
}

TEST_CASE("UTF-8 is kept in place, and other bytes are read as Windows-1252") {
  const std::string clean = std::string(100, 'a') + "é家😀";
  std::string storage;
  CHECK(as_utf8(clean, storage).data() == clean.data());
  CHECK(to_utf8("\xEF\xBB\xBF" + clean) == clean);
  CHECK(to_utf8(clean + "\xE9 \x80 \x9F" + clean) == clean + "é € Ÿ" + clean);
  CHECK(to_utf8("\xC0\xAF \xED\xA0\xB0 \xE5") == "À¯ í\u00A0° å");
  CHECK(to_utf8("").empty());
  for (size_t lead = 0; lead < 70; ++lead) {
    const std::string valid = std::string(lead, 'a') + "😀家😀";
    CHECK(repaired_utf8((valid + "\xE9").append(clean)) == (valid + "é").append(clean));
  }
}

TEST_CASE("untrusted text is made safe to show") {
  CHECK(printable("a\x1B[2J\n\xC2\x9B\xE2\x80\xAEé") == R"(a\u001b[2J\n\u009b\u202eé)");
  CHECK(quoted(std::string("a b")) == "\"a b\"");
  CHECK(quoted(std::string(100000, 'x')).size() < 400);
  const std::vector<std::string> names = {"a", "b", "c"};
  CHECK(quoted_list(names, "or") == R"("a", "b" or "c")");
  CHECK(quoted_list(names, "and", 1) == R"("a" and 2 more)");
}

TEST_CASE("case folding and trimming know only ASCII") {
  CHECK(lower_case("ÉaZ[") == "Éaz[");
  CHECK(equal_ignoring_case("Map_Kd", "map_kd"));
  CHECK_FALSE(equal_ignoring_case("map", "map_kd"));
  CHECK(trimmed(" \ta b\r\n") == "a b");
  CHECK(trimmed("  ").empty());
}

TEST_CASE("the nearest spelling is offered only when it is near") {
  constexpr std::array kKeys = {"raster", "rotation", "color", "on", "x"};
  CHECK(did_you_mean("rastor", kKeys) == "; did you mean \"raster\"?");
  CHECK(nearest_spelling("ROTAITON", kKeys) == "rotation");
  CHECK(nearest_spelling("colour", kKeys) == "color");
  CHECK_FALSE(nearest_spelling("banana", kKeys));
  CHECK_FALSE(nearest_spelling("y", kKeys));
}

TEST_CASE("globs agree with fnmatch") {
  constexpr std::array kElements = {"a", "b", "/", "*", "*", "?", "[ab]", "[!a]", "[a-c]"};
  std::mt19937 random(1);
  for (int round = 0; round < 20000; ++round) {
    std::string pattern, text;
    for (size_t n = random() % 6; n > 0; --n) pattern += kElements[random() % kElements.size()];
    for (size_t n = random() % 7; n > 0; --n) text += "abc/"[random() % 4];
    REQUIRE_MESSAGE(glob_matches(pattern, text) == (fnmatch(pattern.c_str(), text.c_str(), 0) == 0), pattern, text);
  }
}

TEST_CASE("globs take whole characters, odd names and many stars") {
  CHECK(glob_matches("caf?", "café"));
  CHECK(glob_matches("wheel[2]", "wheel[2]"));
  CHECK(glob_matches("a[*", "a[b"));
  std::string stars;
  for (int i = 0; i < 200; ++i) stars += "*a";
  CHECK_FALSE(glob_matches(stars + "b", std::string(2000, 'a')));
}

}  // namespace tessera
