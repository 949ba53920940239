#include "scene/fixture.hpp"

namespace tessera::test {
namespace {

TEST_CASE_FIXTURE(SceneFixture, "a pointer finds items by name, at any depth and in any file") {
  folder.write("set.json", R"({"lights": [{"type": "ambient"}, {"type": "point", "name": "key"}],
    "materials": {"red": {"color": "#f00"}}, "sprites": [{"name": "logo", "rect": [0, 0, 1, 1]}],
    "objects": [{"children": [{"name": "7"}, {"name": "hat", "mesh": "cone", "material": "red"}]}]})");
  const char* text = R"({"include": ["set.json"], "objects": [{"name": "a/b"}, {"name": "0"}],
    "screens": [{"name": "hud", "objects": [{"name": "dial"}]}]})";
  options.edits = {{"/objects/hat/position", "[1, 2, 3]"},
                   {"/objects/hat/material/opacity", "0.5"},
                   {"/objects/a~1b/scale", "2"},
                   {"/objects/0/visible", "false"},
                   {"/lights/key/intensity", "4"},
                   {"/sprites/logo/opacity", "0"},
                   {"/screens/hud/objects/dial/scale", "3"},
                   {"/include/0", "set.json"}};
  Scene scene = load(text);
  const Object& hat = *find_object(scene, "hat");
  CHECK(hat.position == glm::dvec3(1, 2, 3));
  CHECK(hat.material->opacity == 0.5F);
  CHECK(hat.material->color == Color(1, 0, 0));
  CHECK(find_object(scene, "a/b")->scale.x == 2);
  CHECK_FALSE(find_object(scene, "a/b")->visible);
  CHECK(find_object(scene, "dial")->scale.x == 3);
  CHECK(scene.lights->at(1).intensity == 4);
  CHECK(scene.sprites[0].opacity == 0);

  options.edits = {{"/objects/hut/scale", "2"}};
  check_refusal(text, R"(no item "hut"; did you mean "hat")");
  options.edits = {{"/lights/a/intensity", "2"}};
  check_refusal(R"({"lights": [{"type": "point", "name": "a"}, {"type": "spot", "name": "a"}]})",
                "two items are named");
}

TEST_CASE_FIXTURE(SceneFixture, "the camera may be a name, and named cameras inherit no motion") {
  const char* named = R"({"camera": "wide", "cameras": {"wide": {"fov": 80, "near": 2}, "other": {}}})";
  CHECK(load(named).camera.fov == 80);
  CHECK_FALSE(load(named).cameras.at("other").near);
  check_refusal(R"({"camera": "wid", "cameras": {"wide": {}}})", R"(/camera: unknown camera "wid")");

  const Scene scene = load(R"({"camera": {"fov": 20, "parent": "a", "animate": {"fov": [[0, 30]]}},
    "cameras": {"other": {}}, "objects": [{"name": "a"}]})");
  CHECK(scene.cameras.at("other").fov == 20);
  CHECK(scene.cameras.at("other").parent.empty());
  CHECK(scene.cameras.at("other").animate.empty());

  options.edits = {{"/camera/fov", "10"}};
  CHECK(load(named).camera.fov == 10);
}

}  // namespace
}  // namespace tessera::test
