#include "base/json_value.hpp"

#include <doctest/doctest.h>

#include <glm/vec2.hpp>
#include <limits>

namespace tessera {

TEST_CASE("JSON members keep their order") {
  JsonObject object{{"z", true}, {"a", JsonArray{nullptr, "b", glm::ivec2(1, -2)}}, {"none", std::optional<int>()}};
  object.add("list", std::vector<std::string>{"x"}).add("empty", JsonObject{});
  CHECK(object.text() == R"({"z":true,"a":[null,"b",[1,-2]],"none":null,"list":["x"],"empty":{}})");
}

TEST_CASE("JSON numbers have only the digits that they need") {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  CHECK(JsonArray{0.1F, 0.1, 2.0, -0.0, 1e30F, UINT64_MAX, kInfinity, std::numeric_limits<float>::quiet_NaN()}.text() ==
        "[0.1,0.1,2,0,1e+30,18446744073709551615,null,null]");
}

TEST_CASE("any bytes make a JSON string that is safe to show") {
  CHECK(JsonObject{{"caf\xE9", "\"\\\n\x1B\x7F\xC2\x9B\xE2\x80\xAE家"}}.text() ==
        R"({"café":"\"\\\n\u001b\u007f\u009b\u202e家"})");
}

TEST_CASE("a user's own JSON keeps its spelling") {
  CHECK(JsonObject{}.text_with("extras", "1.50") == R"({"extras":1.50})");
  CHECK(JsonObject{{"id", 1}}.text_with("extras", "[1e999]") == R"({"id":1,"extras":[1e999]})");
}

}  // namespace tessera
