// Bad scenes, and what is said of them.
#include "scene/fixture.hpp"

namespace tessera::test {
namespace {

/// Each case is what goes between `before` and `after`, and a part of the message that it must get.
void check_refusals(SceneFixture& fixture, const std::string& before, const std::string& after,
                    std::initializer_list<std::pair<const char*, const char*>> cases) {
  for (const auto& [text, part] : cases) fixture.check_refusal(std::string(before).append(text).append(after), part);
}

TEST_CASE_FIXTURE(SceneFixture, "an error names the file, the line, the column, the pointer and the remedy") {
  CHECK(refusal("{\"objects\": [\n  {\"rastor\": {}}]}") ==
        R"(s.json:2:4: error: /objects/0: unknown key "rastor"; did you mean "raster"?)");
  CHECK(refusal(R"({"image": {"width": 160.5}})") ==
        "s.json:1:21: error: /image/width: expected a whole number from 1 to 16384, found 160.5");
}

TEST_CASE_FIXTURE(SceneFixture, "bad top levels") {
  check_refusal("[]", "expected a scene");
  check_refusals(
      *this, "{", "}",
      {
          {R"("novelty": 1, "version": 99)", "/version: the scene is of version 99"},
          {R"("version": "1")", "/version: expected version 1"},
          {R"("objects": {})", "/objects: expected a list"},
          {R"("materials": [])", "/materials: expected an object"},
          {R"("include": [7])", "/include/0: expected a string"},
          {R"("image": {"height": 16385})", "16384"},
          {R"("image": {"samples": 2})", "expected 1 or 4"},
          {R"("image": {"background": "red"})", R"("transparent" or a colour)"},
          {R"("image": {"background": [255, 0, 0]})", "/image/background/0: expected a number from 0 to 1"},
          {R"("image": {"exposure": 1e39})", "too large"},
          {R"("queues": {"a": {"priority": 700}})", R"(/queues/a/priority: the queue "object" has priority 700)"},
          {R"("queues": {"a": {"sort": "none"}})", R"(needs the key "priority")"},
          {R"("skybox": {})", R"("faces", "file" or "preset")"},
          {R"("skybox": {"faces": ["a.png"]})", "a list of 6 files"},
          {R"("test": {"max_pixels": "101%"})", "/test/max_pixels"},
          {R"("test": {"ignore": [[0, 0, -1, 1]]})", "/test/ignore/0"},
          {R"("test": {"picks": [{"pixel": [0, 0]}]})", R"(needs the key "object")"},
          {R"("sprites": [{}])", R"(needs the key "rect")"},
          {R"("sprites": [{"rect": [0, 0, -1, 1]}])", "negative"},
          {R"("cameras": {"top": {}}, "screens": [{"camera": "tip"}])", R"(did you mean "top")"},
          {R"("camera": {"near": 5}, "cameras": {"a": {"far": 2}})", "/cameras/a: near (5) must be less than far (2)"},
      });
}

TEST_CASE_FIXTURE(SceneFixture, "bad cameras") {
  check_refusals(
      *this, R"({"camera": {)", "}}",
      {
          {R"("position": [0, 0, 0])", "/camera: the camera's position is its target, the origin"},
          {R"("position": [1, 2])", "/camera/position: expected a list of 3 numbers, found a list of 2"},
          {R"("position": [0, 0, 5], "up": [0, 0, -2])", "/camera/up: the camera looks along"},
          {R"("up": [0, 0, 0])", "may not be zero"},
          {R"("fov": 180)", "above 0 and below 180"},
          {R"("height": 1e-60)", "too small"},
          {R"("near": 0)", "/camera/near"},
          {R"("near": 2, "far": 2)", "less than far"},
          {R"("intrinsics": {"fx": 1})", R"(needs the key "fy")"},
          {R"("fov": 9, "intrinsics": {"fx": 1, "fy": 1, "cx": 0, "cy": 0, "width": 1, "height": 1})", "in place of"},
          {R"("extrinsics": [[2, 0, 0, 0], [0, 2, 0, 0], [0, 0, 2, 0], [0, 0, 0, 1]])", "rigid"},
          {R"("extrinsics": [[1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])", "rigid"},
          {R"("extrinsics": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 5, 1]])", "last row"},
          {R"("extrinsics": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]], "up": [0, 1, 0])", "in place of"},
      });
}

TEST_CASE_FIXTURE(SceneFixture, "bad lights") {
  check_refusals(
      *this, R"({"lights": [{)", "}]}",
      {
          {R"("color": "#fff")", R"(needs the key "type")"},
          {R"("typ": "spot")", R"(did you mean "type")"},
          {R"("type": "sun")", R"("ambient", "directional", "point", "spot" or "model", found "sun")"},
          {R"("type": "ambient", "range": 1)",
           R"(unknown key "range"; an ambient light takes "type", "color", "intensity",)"},
          {R"("type": "point", "intensity": -1)", "at least 0"},
          {R"("type": "spot", "inner_angle": 50)", "may not exceed outer_angle (45)"},
          {R"("type": "spot", "shadows": {"size": 100000})", "8192"},
          {R"("type": "spot", "shadows": {"casters": ["big"]})", R"(/lights/0/shadows/casters/0: "big" is not a term)"},
      });
}

TEST_CASE_FIXTURE(SceneFixture, "bad objects") {
  write_hut();
  check_refusals(
      *this, R"({"objects": [{"name": "hill", "mesh": {"heightmap": "a.png"}}, {)", "}]}",
      {
          {R"("name": "")", "/objects/1/name"},
          {R"("children": [{"name": "hill"}])",
           R"(/objects/1/children/0/name: the name "hill" is already used at /objects/0)"},
          {R"("visible": 1)", "true or false"},
          {R"("queue": "walls")", R"(did you mean "wall")"},
          {R"("raster": {"cull": "rear"})", R"("back", "front" or "none", found "rear")"},
          {R"("raster": {"line_width": 0})", "above 0 and at most 1024"},
          {R"("scale": 2, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1])", R"(in place of "scale")"},
          {R"("matrix": [1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1])", "column by column"},
          {R"("mesh": "cueb")", R"(did you mean "cube")"},
          {R"("mesh": "absent.obj")", R"(/objects/1/mesh: cannot find "absent.obj")"},
          {R"("mesh": "models\tree.obj")", "a single backslash"},
          {R"("mesh": "hut.obj\u0000.obj")", "cannot find"},
          {R"("mesh": "hut.obj", "parts": {"rof": {}})",
           R"(/objects/1/parts: the mesh has no part "rof"; did you mean)"},
          {R"("mesh": "cube", "parts": {"top": {}})", "none of its parts has a name"},
          {R"("mesh": "cube", "material": {"layers": [{"texture": "a.png"}, {"texture": "a.png"}]})", "splat"},
          {R"("material": {"colour": "#fff"})", R"(did you mean "color")"},
          {R"("on": "hil")", R"(/objects/1/on: no object is named "hil"; did you mean "hill")"},
          {R"("name": "a", "on": "a")", "is not a terrain"},
          {R"("name": "a", "on": "a", "mesh": {"heightmap": "a.png"})", "/objects/1/on: this forms a cycle"},
          {R"("on": "a", "children": [{"name": "a", "mesh": {"heightmap": "a.png"}}])",
           "/objects/1/on: this forms a cycle"},
      });
}

TEST_CASE_FIXTURE(SceneFixture, "table entries are checked even if nothing uses them") {
  check_refusals(*this, R"({"meshes": {"m": )", "}}",
                 {
                     {"7", "expected a mesh"},
                     {"{}", R"(needs the key "file", "positions")"},
                     {R"({"fiel": "a.obj"})", R"(did you mean "file")"},
                     {R"({"shape": "cube", "fit": 1})", R"(unknown key "fit"; a shape takes)"},
                     {R"({"shape": "sphere", "segments": 100000})", "2048"},
                     {R"({"heightmap": "a.png", "size": [0, 1, 1]})", "/meshes/m/size"},
                     {R"({"positions": [[0, 0, 0]]})", "three positions for each triangle"},
                     {R"({"positions": [[0, 0, 0]], "triangles": [[0, 0, 1]]})",
                      "/meshes/m/triangles/0/2: there is no position 1"},
                     {R"({"positions": [[0, 0, 0]], "triangles": [], "uvs": []})", "one for each position"},
                     {R"("n", "n": "m")", "cycle"},
                 });
  check_refusals(*this, R"({"textures": {"t": )", "}}",
                 {
                     {"{}", R"(needs the key "file")"},
                     {R"("wood")", R"(unknown texture "wood")"},
                     {R"({"file": "a.png", "anisotropy": 17})", "from 1 to 16"},
                     {R"({"file": "a.png", "wrap": ["clamp"]})", "a list of 2"},
                 });
  check_refusals(
      *this, R"({"materials": {"oak": )", "}}",
      {
          {R"({"extends": "pine"}, "pine": {"extends": "oak"})", R"(cycle: "oak" extends "pine" extends "oak")"},
          {R"({"extends": "oak"})", "cycle"},
          {R"({"extends": "Material.001"})", "unknown material"},
          {R"({"opacity": 1.5})", "/materials/oak/opacity"},
          {R"({"opacity": 1, "extends": {"opacity": 2}})", "/materials/oak/extends/opacity"},
          {R"({"layers": [{}, {}, {}, {}, {}]})", "at most 4"},
      });
}

TEST_CASE_FIXTURE(SceneFixture, "many fine spheres are refused before any is made") {
  std::string text = R"({"objects": [)";
  for (int segments = 2040; segments <= 2048; ++segments) {
    text += R"({"mesh": {"shape": "sphere", "segments": )" + std::to_string(segments) + "}},";
  }
  check_refusal(text + "]}", "/objects/4/mesh: the scene's different spheres and tori are past the limit");
}

TEST_CASE_FIXTURE(SceneFixture, "messages stay printable whatever names hold") {
  CHECK(refusal("{\"materials\": {\"caf\xE9\\u001b\": {\"\\n\xFF\\ud800zzzzzzzz\": 1}}}")
            .starts_with("s.json:1:31: error: /materials/café\\u001b: unknown key \"\\nÿ\uFFFDzzzzzzzz\""));
}

}  // namespace
}  // namespace tessera::test
