// Scenes made of several files: includes, edits, assets and bare models.
#include <algorithm>

#include "assets/mesh.hpp"
#include "base/thread_pool.hpp"
#include "scene/fixture.hpp"

namespace tessera::test {
namespace {

TEST_CASE_FIXTURE(SceneFixture, "includes merge tables, join lists and replace the rest") {
  write_image("lib/a.png");
  folder.write("lib/first.json", R"({"image": {"width": 10, "height": 20}, "camera": {"fov": 11},
    "materials": {"wood": {"texture": "a.png"}, "stone": {"shininess": 1, "opacity": 0.5}},
    "objects": [{"name": "one", "mesh": "cube", "material": "stone"}]})");
  folder.write("lib/second.json", R"({"include": ["first.json"], "objects": [{"name": "two"}], "screens": [{}]})");
  const Scene scene = load(R"({"image": {"width": 30}, "materials": {"stone": {"shininess": 2}}, "screens": [{}],
    "objects": [{"name": "three", "mesh": "cube", "material": "wood"}], "include": ["lib\\second.json"]})");
  CHECK((scene.image.width == 30 && scene.image.height == 600 && scene.camera.fov == 11));
  REQUIRE(scene.objects.size() == 3);
  CHECK((scene.objects[0].name == "one" && scene.objects[1].name == "two"));
  CHECK((scene.objects[0].material->shininess == 2 && scene.objects[0].material->opacity == 1));
  CHECK(scene.objects[2].material->texture);
  CHECK(scene.screens.size() == 2);
  CHECK(std::ranges::count(assets.files_read(), folder / "lib/first.json") == 1);
}

TEST_CASE_FIXTURE(SceneFixture, "definitions that are alike but in different folders stay apart") {
  write_image("a.png");
  write_image("lib/a.png", 4);
  const std::string objects = R"("objects": [{"mesh": "cube", "material": {"texture": "a.png"}}]})";
  folder.write("lib/b.json", "{" + objects);
  const Scene scene = load(R"({"include": ["lib/b.json"], )" + objects);
  CHECK(scene.objects[0].material->texture.image == assets.texture(folder / "lib/a.png"));
  CHECK(scene.objects[1].material->texture.image == assets.texture(folder / "a.png"));
}

TEST_CASE_FIXTURE(SceneFixture, "an included file's faults are placed in it") {
  folder.write("bad.json", "{\n\"objects\": [{\"scale\": true}]}");
  check_refusal(R"({"include": ["bad.json"], "objects": [{}]})", "bad.json:2:23: error: /objects/0/scale");
  check_refusal(R"({"include": ["absent.json"]})", "s.json:1:14: error: /include/0: cannot find");
  folder.write("named.json", R"({"objects": [{"name": "a"}]})");
  check_refusal(R"({"include": ["named.json"], "sprites": [{"name": "a"}]})", "used at /objects/0/name in named.json");
  check_refusal(R"({"include": ["named.json", "named.json"]})", "included twice");
}

TEST_CASE_FIXTURE(SceneFixture, "a cycle of includes is an error, and a diamond is not") {
  folder.write("a.json", R"({"include": ["sub/b.json"]})");
  folder.write("sub/b.json", R"({"include": ["../a.json"]})");
  check_refusal(R"({"include": ["a.json"]})", R"(cycle: "a.json" includes "sub/b.json" includes "a.json")");
  folder.write("sub/b.json", R"({"objects": [{}]})");
  CHECK(load(R"({"include": ["a.json", "sub/b.json"]})").objects.size() == 2);
}

TEST_CASE_FIXTURE(SceneFixture, "includes cannot multiply without limit") {
  for (int i = 0; i < 40; ++i) {
    const std::string next = '"' + std::to_string(i + 1) + ".json\",";
    folder.write(std::to_string(i) + ".json", std::string("{\"include\": [").append(next).append(next).append("]}"));
  }
  folder.write("40.json", "{}");
  check_refusal(R"({"include": ["0.json"]})", "limit of 4096 inclusions");
  std::string crowd = R"({"objects": [)";
  for (int i = 0; i < 10'000; ++i) crowd += "{},";
  folder.write("40.json", crowd + "]}");
  check_refusal(R"({"include": ["30.json"]})", "limit of 4194304");
}

TEST_CASE_FIXTURE(SceneFixture, "an edit goes to the file that gives its section") {
  folder.write("base.json", R"({"camera": {"fov": 11, "near": 1}, "materials": {"wood": {"shininess": 3}},
    "objects": [{"name": "floor"}]})");
  options.edits = {{"/include/0", "base.json"}, {"/camera/fov", "22"}, {"/materials/wood/color", "#f00"},
                   {"/objects/0/scale", "2"},   {"/image/width", "5"}, {"/objects/-/name", "new"}};
  const Scene scene = load(R"({"materials": {}, "objects": [{"mesh": "cube", "material": "wood"}]})");
  CHECK((scene.camera.fov == 22 && scene.camera.near == 1 && scene.image.width == 5));
  const Object& cube = scene.objects.at(1);
  CHECK((cube.material->shininess == 3 && cube.material->color == Color(1, 0, 0) && cube.scale.x == 2));
  CHECK(scene.objects.at(2).name == "new");
}

TEST_CASE_FIXTURE(SceneFixture, "an edit through a material's name changes that object alone") {
  options.edits = {{"/objects/0/material/color", "#f00"}};
  const Scene scene = load(R"({"materials": {"wood": {"color": "#00f", "shininess": 3}},
    "objects": [{"mesh": "cube", "material": "wood"}, {"mesh": "cube", "material": "wood"}]})");
  const Material& edited = *scene.objects.at(0).material;
  CHECK((edited.color == Color(1, 0, 0) && edited.shininess == 3));
  CHECK(scene.objects.at(1).material->color == Color(0, 0, 1));
}

TEST_CASE_FIXTURE(SceneFixture, "a fault in an edit says so, and others keep their lines") {
  options.edits = {{"/image/width", "0"}};
  CHECK(refusal("{}") ==
        "s.json: error: /image/width: expected a whole number from 1 to 16384, found 0 (from --set /image/width)");
  options.edits = {{"/image/width", "[1,\n2]"}, {"/image/width", "7"}};
  check_refusal("{\"image\": {\"width\": 0},\n\"camera\": 1}", "s.json:2:11: error: /camera");
}

TEST_CASE_FIXTURE(SceneFixture, "a scene may be saved in any of Windows's encodings") {
  const std::string text = "{\"objects\": [{\"name\": \"caf\xE9\"}]}";
  std::string wide = "\xFF\xFE";
  for (const char c : text) wide += {c, '\0'};
  for (const std::string& bytes : {text, wide, std::string("\xEF\xBB\xBF{\"objects\": [{\"name\": \"café\"}]}")}) {
    CHECK(load_scene(folder.write("w.json", bytes), assets).objects.at(0).name == "café");
  }
}

TEST_CASE_FIXTURE(SceneFixture, "a file in another letter case is used, with one warning") {
  write_image("art/a.png");
  const Scene scene = load(R"({"sprites": [{"rect": [0, 0, 1, 1], "texture": "ART\\A.PNG"},
                                           {"rect": [0, 0, 1, 1], "texture": "ART\\A.PNG"}]})");
  CHECK(scene.sprites[1].texture);
  REQUIRE(warnings.size() == 1);
  CHECK(warnings[0].starts_with("s.json:1:48: warning: /sprites/0/texture"));
}

TEST_CASE_FIXTURE(SceneFixture, "warnings and the first error do not depend on the threads") {
  std::string text = R"({"objects": [)";
  for (const std::string name : {"a", "b", "c", "d", "e", "f"}) {
    const bool broken = name == "c" || name == "e";
    folder.write(name + ".obj", "mtllib " + name + ".mtl\nusemtl m\nv 0 0 0\n" + (broken ? "f 1 1 9\n" : "f 1 1 1\n"));
    text += "\n{\"mesh\": \"" + name + ".obj\"},";
  }
  for (uint32_t seed = 1; seed <= 8; ++seed) {
    AssetCache shuffled({.threads = std::make_shared<ThreadPool>(3, seed)});
    warnings.clear();
    const std::string message = refusal_of([&] { parse_scene(text + "]}", folder / "s.json", shuffled, options); });
    CHECK(message.starts_with("c.obj:4: error:"));
    CHECK(message.ends_with("(used by /objects/2/mesh in s.json:4)"));
    REQUIRE(warnings.size() == 2);
    CHECK((warnings[0].starts_with("a.obj:1:") && warnings[1].starts_with("b.obj:1:")));
  }
}

TEST_CASE_FIXTURE(SceneFixture, "an asset root holds the scene's own files too") {
  write_image("a.png");
  folder.write("b.json", "{}");
  folder.write("inside/empty", "");
  options.asset_root = folder / "inside";
  check_refusal(R"({"skybox": {"file": "a.png"}})", "--asset-root");
  check_refusal(R"({"include": ["b.json"]})", "--asset-root");
}

TEST_CASE_FIXTURE(SceneFixture, "a bare model stands for a scene that edits can change") {
  write_hut();
  options.edits = {{"/objects/0/material/color", "#f00"}};
  const Scene scene = load_scene(folder.write("a \"b\\\n\xE9.OBJ", kHutObj), assets, options);
  CHECK((scene.image.samples == 4 && !scene.image.background));
  const Object& object = scene.objects.at(0);
  CHECK(object.name == "a \"b\\\né");
  CHECK((object.raster.cull == Cull::none && object.material->color == Color(1, 0, 0)));
  CHECK(object.mesh->parts.at(0).material->texture);
}

TEST_CASE_FIXTURE(SceneFixture, "a bare STL stands on Z unless told otherwise") {
  const auto file = folder.write(
      "tall.stl",
      "solid\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 0 4\nendloop\nendfacet\nendsolid\n");
  const auto height = [&] {
    const Box bounds = load_scene(file, assets, options).objects.at(0).mesh->bounds;
    return bounds.high.y - bounds.low.y;
  };
  CHECK(height() == 4);
  options.up = UpAxis::y;
  CHECK(height() == 0);
}

TEST_CASE_FIXTURE(SceneFixture, "a bare model is held to its folder, and a scene is not") {
  write_image("a.png");
  folder.write("model/hut.mtl", "newmtl wall\nmap_Kd ../a.png\nnewmtl roof\n");
  const auto file = folder.write("model/hut.obj", kHutObj);
  const auto is_textured = [](const Scene& scene) { return !!scene.objects.at(0).mesh->parts.at(0).material->texture; };
  CHECK(!is_textured(load_scene(file, assets, options)));
  CHECK(warnings.at(0).find("--asset-root") != std::string::npos);
  std::filesystem::create_directory(folder / "links");
  std::filesystem::create_symlink(file, folder / "links/shed.obj");
  CHECK(load_scene(folder / "links/shed.obj", assets, options).objects.at(0).name == "shed");

  CHECK(is_textured(load(R"({"objects": [{"mesh": "model/hut.obj"}]})")));
  options.asset_root = folder.path();
  CHECK(is_textured(load_scene(file, assets, options)));
}

TEST_CASE_FIXTURE(SceneFixture, "what is neither a scene nor a model is told so") {
  const auto opening = [&](const std::filesystem::path& file) { return refusal_of([&] { load_scene(file, assets); }); };
  CHECK(opening(folder.write("a.fbx", "Kaydara")).starts_with("a.fbx: error: this is neither a scene"));
  CHECK(opening(folder / "absent.obj").starts_with("absent.obj: error: cannot read"));
  CHECK(opening(folder.write("empty.json", "")).find("empty") != std::string::npos);
  CHECK(opening(folder.write("scene.txt", " // a\n{}")) == "no error");
}

}  // namespace
}  // namespace tessera::test
