#include <cmath>
#include <vector>

#include "glsl/fixture.hpp"

namespace tessera::test {
namespace {

TEST_CASE("a claim that fails at one pixel is noticed") { CHECK_FALSE(holds("return x != 7 || y != 30;")); }

TEST_CASE("each lane takes its own way through branches, loops and calls") {
  CHECK(holds(R"(
    int sum = 0;
    for (int i = 0; ; ++i) {
      if (i > x) break;
      if (i % 2 == 1) continue;
      for (int j = 0; j < y; ++j) sum += i;
    }
    return sum == (x / 2) * (x / 2 + 1) * y;)"));
  CHECK(
      holds("int turns; int r = root(x * y, turns); return r * r <= x * y && (r + 1) * (r + 1) > x * y && turns == r;",
            "int root(int n, out int i) { for (i = 0; i < 99; ++i) if ((i + 1) * (i + 1) > n) return i; return -1; }"));
  CHECK(holds(R"(
    int n = 0;
    switch (x & 3) { case 0: n += 1; default: n += 10; break; case 2: n = 5; }
    return n == ((x & 3) == 0 ? 11 : ((x & 3) == 2 ? 5 : 10));)"));
  CHECK(holds("bool both = x > 9 && counted(); return calls == int(both);",
              "int calls = 0; bool counted() { ++calls; return true; }"));
}

TEST_CASE("structs, arrays, matrices and macros work, and indices are clamped") {
  CHECK(holds(R"(
    Pair pairs[3];
    pairs[x].b[y] = TWICE(2.0);
    return pairs[min(x, 2)].b[min(y, 1)] == 4.0 && pairs[-1 - x].a == 0 && table[x - 4] == float(clamp(x - 4, 0, 4));)",
              "#define TWICE(v) (2.0 * (v))\nstruct Pair { int a; vec2 b; }; uniform float table[5];",
              {{"table", std::vector{0, 1, 2, 3, 4}}}));
  CHECK(holds("mat3 m = turn + mat3(x); return distance(inverse(m) * (m * vec3(1, 2, 3)), vec3(1, 2, 3)) < 1e-4;",
              "uniform mat3 turn = mat3(4, 1, 0, -1, 3, 1, 0.5, 0, 2);"));
}

TEST_CASE("what GLSL leaves undefined has one value") {
  CHECK(holds("return x / int(zero) == 0 && (1 << (32 + x)) == (1 << x) && int(zero / zero) == 0;"));
  CHECK(holds("return int(1.0 / zero) == 0x7fffffff && floatBitsToUint(zero / zero) == 0x7fc00000u;"));
  CHECK(holds("float unset; return unset == 0.0 && pow(zero - 2.0, 3.0) == 0.0 && normalize(vec2(zero)) == vec2(0);"));
}

TEST_CASE("built-in functions are as close to the true ones as the manual says") {
  struct Case {
    std::string name;
    double (*truth)(double);
    double low, high, error;
  };
  const Case cases[] = {
      {"sin", [](double x) { return std::sin(x); }, -1000, 1000, 1e-6},
      {"cos", [](double x) { return std::cos(x); }, -7, 7, 1e-6},
      {"asin", [](double x) { return std::asin(x); }, -1, 1, 3e-6},
      {"atan", [](double x) { return std::atan(x); }, -20, 20, 3e-6},
      {"exp", [](double x) { return std::exp(x); }, -10, 10, 1e-5},
      {"log", [](double x) { return std::log(x); }, 0.01, 100, 1e-6},
      {"tanh", [](double x) { return std::tanh(x); }, -90, 90, 1e-5},
  };
  for (const Case& one : cases) {
    std::vector<glm::vec2> points;
    for (int i = 0; i < 1024; ++i) {
      const auto x = static_cast<float>(one.low + (one.high - one.low) * i / 1023);
      points.emplace_back(x, one.truth(x));
    }
    CHECK_MESSAGE(
        holds("vec2 p = points[32 * y + x]; return abs(" + one.name + "(p.x) - p.y) <= error * max(1, abs(p.y));",
              "uniform vec2 points[1024]; uniform float error;", {{"points", points}, {"error", one.error}}),
        one.name);
  }
}

TEST_CASE("derivatives are those of any expression, inside a branch too") {
  CHECK(
      holds("return dFdx(f.pixel.x * f.pixel.x) == 2.0 * f.pixel.x + 1.0 && abs(dFdy(f.position.y) - 0.125) < 1e-5;"));
  CHECK(holds("if (x % 3 == 0) return abs(fwidth(f.uv.x + f.uv.y) - 1.0 / 16.0) < 1e-5; return true;"));
}

TEST_CASE("a texture's level follows from the derivatives of its argument") {
  Image stripes(2, 2);
  stripes.at(0, 0) = stripes.at(0, 1) = {0, 0, 0, 255};
  stripes.at(1, 0) = stripes.at(1, 1) = kWhite;
  const Parameters parameters{{"stripes", Texture{.image = make_texture_image(stripes)}}};
  const std::string globals = "uniform sampler2D stripes;";
  CHECK(holds("return abs(texture(stripes, f.uv * 90.0).r - 0.5) < 0.01;", globals, parameters));
  CHECK(holds("return texture(stripes, vec2(0.75, f.uv.y)).r > 0.999 && textureSize(stripes, 0) == ivec2(2);", globals,
              parameters));
  CHECK(holds("return abs(texelFetch(stripes, ivec2(x & 1, 0), 0).r - float(x & 1)) < 0.001;", globals, parameters));
}

TEST_CASE("a mistake is refused with its line and its name") {
  const auto in_surface = [](const std::string& line, const std::string& globals = "") {
    return compile_shader(globals + "\nvoid surface(Fragment f, inout Surface s) {\n" + line + "\n}", "mine.glsl");
  };
  CHECK_REFUSED(in_surface("s.color = tnit;"), "mine.glsl:3");
  CHECK_REFUSED(in_surface("s.color = gl_FragCoord.xyz;"), "gl_FragCoord is not supported");
  CHECK_REFUSED(in_surface("s.alpha = float(double(f.depth) * 2.0lf);"), "double is not supported");
  CHECK_REFUSED(in_surface("s.color = texture(sky, f.normal).rgb;", "uniform samplerCube sky;"), "only sampler2D");
  CHECK_REFUSED(in_surface("s.color = textureGather(t, f.uv).rgb;", "uniform sampler2D t;"), "textureGather");
  CHECK_REFUSED(in_surface("s.alpha = r(1.0);", "float r(float x) { return r(x); }"), "ecursion");
  CHECK_REFUSED(in_surface("", "#version 450"), "leave out the #version line");
  CHECK_REFUSED(compile_shader("void surface(Fragment f, Surface s) {}"), "inout Surface");
  CHECK_REFUSED(compile_shader("\nvec4 light(Fragment f, Surface s, Light l) { return vec4(1); }", "mine.glsl"),
                "mine.glsl:2: error: light must be declared as vec3");
  CHECK_REFUSED(compile_shader("void vertex(inout Vertex v) { discard; }"), "only surface() may discard");
  CHECK_REFUSED(compile_shader("float helper() { return 1.0; }"), "defines none");
}

TEST_CASE("the deepest syntax trees overflow no stack") {
  // Each link of a chain is one more level of the tree.
  const auto chain = [](const std::string& link, int thousands) {
    std::string source = "#define MANY";
    for (int i = 0; i < 1000; ++i) source += " " + link;
    source += "\nvoid surface(Fragment f, inout Surface s) { float a = f.depth; s.alpha = (a";
    for (int i = 0; i < thousands; ++i) source += " MANY";
    return compile_shader(source + "); }");
  };
  CHECK(chain("+ a", 30) != nullptr);
  CHECK(chain(", a", 30) != nullptr);
  CHECK_REFUSED(chain("+ a", 3000), "too large");
}

TEST_CASE("a shader past a limit is refused") {
  CHECK_REFUSED(compile_shader(std::string(200'000, ' ')), "128 KiB");
  CHECK_REFUSED(holds("float many[20000]; many[x] = 1.0; return many[y] > 0.0;"), "16384 numbers");
  CHECK_REFUSED(
      holds("\nwhile (x + y < 62 == false) {\nfor (int i = 0; i < x; ++i) zero += sin(zero);\n}\nreturn zero > 0.0;"),
      "shader:3: error: this loop is endless");
}

}  // namespace
}  // namespace tessera::test
