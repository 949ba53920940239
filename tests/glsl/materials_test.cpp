#include <cstdlib>

#include "glsl/fixture.hpp"
#include "glsl/program.hpp"
#include "scene/fixture.hpp"

namespace tessera::test {
namespace {

int greatest_difference(const Image& a, const Image& b) {
  int most = 0;
  for (int pixel = 0; pixel < 32 * 32; ++pixel) {
    const Rgba8 p = a.at(pixel % 32, pixel / 32), q = b.at(pixel % 32, pixel / 32);
    most = std::max({most, std::abs(p.r - q.r), std::abs(p.g - q.g), std::abs(p.b - q.b)});
  }
  return most;
}

struct ShaderFixture : SceneFixture {
  ShaderFixture() {
    folder.write(
        "tint.glsl",
        "uniform vec4 tint;\nuniform float gain = 1.0; uniform bool on = true; uniform int steps = 4;\n"
        "void surface(Fragment f, inout Surface s) { s.color = on ? tint.rgb * gain * steps / 4.0 : vec3(0); }");
  }

  /// A ball with these keys on a floor, under a sun with shadows and a lamp.
  std::string ball(const std::string& keys, const std::string& top = "") const {
    return R"({"image": {"width": 32, "height": 32}, "camera": {"position": [0, 2, 3], "target": [0, 0, 0]},)" + top +
           R"(
      "lights": [{"type": "ambient", "intensity": 0.1}, {"type": "point", "position": [1, 1, 1], "range": 3},
                 {"type": "directional", "direction": [1, -2, 0], "shadows": {"size": 64}}],
      "materials": {"base": {"shader": "tint.glsl", "parameters": {"tint": "#f00", "gain": 0.5}},
                    "fading": {"extends": "base", "animate": {"parameters/gain": [[0, 0], [4, 1]]}}},
      "objects": [{"mesh": "plane", "scale": 4, "position": [0, -0.7, 0]}, {"mesh": "sphere", )" +
           keys + "}]}";
  }

  void check_alike(const std::string& keys, const std::string& plain_keys, const std::string& top = "") {
    CHECK_MESSAGE(greatest_difference(drawn(load(ball(keys, top))), drawn(load(ball(plain_keys)))) <= 1, keys);
  }

  static std::string source(const std::string& glsl) { return R"("shader": {"source": ")" + glsl + R"("})"; }
};

TEST_CASE_FIXTURE(ShaderFixture, "a shader that restates a built-in material draws its picture") {
  const std::string shiny = R"("material": {"color": "#48c", "specular": "#999", "shininess": 9, "emissive": "#200")";
  check_alike(shiny + "," +
                  source("vec3 light(Fragment f, Surface s, Light l) { float c = dot(s.normal, l.direction); "
                         "float h = max(dot(reflect(-l.direction, s.normal), f.view), 0.0); "
                         "return c > 0 ? l.color * (s.color * c + s.specular * pow(h, s.shininess)) : vec3(0); }") +
                  "}",
              shiny + "}");
  const std::string surface = "void surface(Fragment f, inout Surface s) { s.normal = 3.0 * f.normal; ";
  check_alike(
      R"("material": {)" + source(surface + "s.specular = vec3(0.5); s.shininess = 6.0; s.emissive.g = 0.25; }") + "}",
      R"("material": {"specular": "#bcbcbc", "shininess": 6, "emissive": "#008900"})");
  check_alike(R"("material": {"type": "pbr", )" + source(surface + "s.metallic = 1.0; s.roughness = 0.75; }") + "}",
              R"("material": {"type": "pbr", "metallic": 1, "roughness": 0.75})");
  check_alike(R"("material": {"blend": "alpha", )" + source(surface + "s.alpha = 0.75; }") + "}",
              R"("material": {"opacity": 0.75})");
  check_alike(R"("material": {)" + source(surface + "s.alpha = 0.0; }") + "}", R"("material": {})");
}

TEST_CASE_FIXTURE(ShaderFixture, "discards and moved vertices reach shadows and culling") {
  check_alike(R"("material": {)" +
                  source("void surface(Fragment f, inout Surface s) { if (f.position.y > -9) discard; }") + "}",
              R"("visible": false)");
  check_alike(R"("position": [64, 0, 0], "material": {)" +
                  source("void vertex(inout Vertex v) { v.position.x -= 32 * v.time; }") + "}",
              R"("material": {})", R"("time": 2,)");
}

TEST_CASE("picks and depths follow discards and moved vertices") {
  const Scene scene = card_with(shaded(R"(
    void vertex(inout Vertex v) { v.position.z += 0.5; }
    void surface(Fragment f, inout Surface s) { if (f.position.x < 0.0) discard; })"));
  Renderer renderer({.threads = make_thread_pool(1)});
  Inspector inspector(renderer, scene);
  CHECK(picked(inspector, {15, 9}).empty());
  CHECK(inspector.pick({16, 9}).value_or(Hit{}).position.z == doctest::Approx(2));
  CHECK(inspector.depth().at(16, 9) == doctest::Approx(8));
  CHECK(inspector.explain({15, 9}).events.at(0).outcome == Outcome::cut_out);
  CHECK(inspector.cast({{1, 0.5, 5}}).at(0).distance == doctest::Approx(3));
}

TEST_CASE_FIXTURE(ShaderFixture, "instances, overrides and tracks set parameters name by name") {
  const std::string half_red = R"("material": {"color": "#bc0000"})",
                    quarter_red = R"("material": {"color": "#890000"})";
  check_alike(R"("material": {"extends": "base", "parameters": {"tint": [0, 1, 0, 1]}})",
              R"("material": {"color": "#00bc00"})");
  check_alike(R"("material": "base", "override": {"parameters": {"gain": 0.25}})", quarter_red);
  check_alike(R"("material": {"extends": "fading", "shader": null})", R"("material": {})", R"("time": 1,)");
  check_alike(R"("material": "fading")", half_red);
  check_alike(R"("material": "fading")", quarter_red, R"("time": 1,)");
  check_alike(R"("material": {"extends": "fading", "parameters": {"gain": 0.5}})", half_red, R"("time": 1,)");
  check_alike(R"("material": {"extends": "base", "animate": {"parameters/tint": [[0, "#f00"], [2, "#00f"]],
                 "parameters/on": [[0, true], [1.1, false]], "parameters/steps": [[0, 1], [3, 3]]}})",
              R"("material": {"color": "#630063"})", R"("time": 1,)");
}

TEST_CASE_FIXTURE(ShaderFixture, "parameters that don't fit are refused") {
  const auto instance = [&](const std::string& keys) {
    return ball(R"("material": {"extends": "base", )" + keys + "}");
  };
  check_refusal(instance(R"("parameters": {"gian": 1})"), R"(no uniform "gian"; did you mean "gain")");
  check_refusal(instance(R"("parameters": {"tint": [1, 0]})"), "takes 4 numbers, not 2");
  check_refusal(instance(R"("parameters": {"steps": 1.5})"), "can't hold 1.5");
  check_refusal(instance(R"("parameters": {"tint": null})"), R"("tint" (tint.glsl:1) has no value)");
  check_refusal(instance(R"("animate": {"parameters/gian": [[0, 1]]})"), R"(no uniform "gian")");
  check_refusal(ball(R"("override": {"parameters": {"gain": 1}})"), "but no shader");
}

TEST_CASE_FIXTURE(ShaderFixture, "a camera texture may colour a surface, but not shape it") {
  const auto monitor = [&](const std::string& glsl) {
    return ball(R"("material": {"texture": {"camera": "guard"}, "parameters": {"feed": {"camera": "guard"}}, )" +
                    source("uniform sampler2D feed; " + glsl) + "}",
                R"("cameras": {"guard": {}},)");
  };
  const std::string surface = "void surface(Fragment f, inout Surface s) { vec4 seen = texture(feed, f.uv); ";
  check_refusal(monitor(surface + "if (seen.g > 0.5) discard; }"),
                R"(/material: the shader discards or sets alpha by "feed")");
  check_refusal(monitor(surface + "s.alpha = texelFetch(feed, ivec2(0), 0).r; }"), R"(sets alpha by "feed")");
  check_refusal(monitor(surface + "if (f.pixel.x > textureSize(feed, 0).x) discard; }"), R"(sets alpha by "feed")");
  check_refusal(monitor(surface + "if (s.color.g > 0.5) discard; }"), R"(sets alpha by "texture")");
  check_refusal(monitor("void vertex(inout Vertex v) { v.position *= texture(feed, v.uv).r; }"), "moves vertices by");
  CHECK_NOTHROW(load(monitor(surface + "s.color *= seen.rgb; s.alpha *= seen.a; if (f.uv.x < 0.5) discard; }")));
}

TEST_CASE("a program sets parameters between frames, and a live instance follows its base in the others") {
  const std::string source =
      "uniform float a, b; void surface(Fragment f, inout Surface s) { s.color = vec3(a, b, 0); }";
  const std::shared_ptr<Material> base = shaded(source, {{"a", 0}, {"b", 0}});
  CHECK(compile_shader(source)->code == base->shader->code);
  const Scene scene = card_with(std::make_shared<Material>(Material{.extends = base, .parameters = {{"b", 1}}}));
  Renderer renderer({.threads = make_thread_pool(1)});
  CHECK(renderer.render(scene).at(5, 5) == Rgba8{0, 255, 0, 255});
  base->parameters["a"] = 1.0F;
  CHECK(renderer.render(scene).at(5, 5) == Rgba8{255, 255, 0, 255});
  base->parameters["c"] = true;
  CHECK_REFUSED(renderer.render(scene), R"(no uniform "c")");
}

TEST_CASE("the last bits of a shader's arithmetic are the same on every target") {
  const Scene scene = card_with(shaded(R"(void surface(Fragment f, inout Surface s) {
    float v = pow(f.uv.x, f.uv.y) + atan(f.position.y, f.position.x) * sin(1.0) + log(f.position.x);
    for (int i = 0; i < int(f.pixel.x) % 5; ++i) v = sin(v) * 43758.5453;
    s.color = unpackUnorm4x8(floatBitsToUint(v)).rgb;
  })"));
  const Image first = drawn(scene);
  CHECK(first.at(20, 3) != first.at(21, 3));
  for (const std::string& simd : simd_targets()) CHECK_MESSAGE(drawn(scene, simd) == first, simd);
}

}  // namespace
}  // namespace tessera::test
