// What each key of a scene file comes to.
#include "assets/mesh.hpp"
#include "assets/texture_image.hpp"
#include "scene/fixture.hpp"

namespace tessera::test {
namespace {

TEST_CASE_FIXTURE(SceneFixture, "every key is optional") {
  const Scene scene = load("{}");
  CHECK(scene.image.width == 800);
  CHECK(!scene.camera.position);
  CHECK(!scene.lights);
  CHECK(scene.queues.size() == 11);
  CHECK(load(R"({"lights": []})").lights.value().empty());
}

TEST_CASE_FIXTURE(SceneFixture, "image and test") {
  const Scene scene = load(R"({"$schema": "x", "version": 1.0,
    "image": {"width": 160.0, "height": 1e2, "background": "Transparent", "samples": 4, "tone_map": "NEUTRAL",
              "exposure": 2},
    "test": {"tolerance": 3, "max_pixels": "0.5%", "ignore": [[1, 2, 3, 4]],
             "picks": [{"pixel": [5, 6], "object": "a"}, {"pixel": [0, 0], "object": null}]}})");
  CHECK(scene.image.width == 160);
  CHECK(scene.image.height == 100);
  CHECK(!scene.image.background);
  CHECK(scene.image.samples == 4);
  CHECK(scene.image.tone_map == ToneMap::neutral);
  CHECK(scene.image.exposure == 2);
  CHECK(scene.test.tolerance == 3);
  CHECK(scene.test.max_pixels.value().percent);
  CHECK(scene.test.max_pixels.value().amount == 0.5);
  CHECK(scene.test.ignore == std::vector<Rect>{{1, 2, 3, 4}});
  CHECK(scene.test.picks.at(0).pixel == glm::ivec2(5, 6));
  CHECK(scene.test.picks.at(0).object == "a");
  CHECK(!scene.test.picks.at(1).object);
  CHECK(!load(R"({"test": {"max_pixels": 7}})").test.max_pixels.value().percent);
  CHECK(load(R"({"image": {"background": [0.5, 0, 1]}})").image.background.value().r == doctest::Approx(0.2140411));
}

TEST_CASE_FIXTURE(SceneFixture, "named cameras take the lens and never the pose") {
  const Scene scene = load(R"({
    "camera": {"position": [1, 2, 3], "target": [0, 1, 0], "up": [0, 0, 1], "fov": 30, "height": 5, "near": 1, "far": 9},
    "cameras": {"top": {"view": [0, 90], "far": 20, "projection": "orthographic"}},
    "screens": [{"camera": {}}, {"camera": "top"}, {}]})");
  CHECK(scene.camera.position == glm::dvec3(1, 2, 3));
  CHECK(scene.camera.target == glm::dvec3(0, 1, 0));
  const Camera& top = scene.cameras.at("top");
  CHECK((!top.position && !top.target && top.up == glm::dvec3(0, 1, 0)));
  CHECK(top.view == glm::dvec2(0, 90));
  CHECK((top.fov == 30 && top.height == 5 && top.near == 1 && top.far == 20));
  CHECK(scene.screens[0].camera.value().fov == 45);
  CHECK(scene.screens[1].camera.value().projection == Projection::orthographic);
  CHECK(!scene.screens[2].camera);
}

TEST_CASE_FIXTURE(SceneFixture, "calibrated cameras") {
  const Scene scene = load(R"({"camera": {
      "intrinsics": {"fx": 1, "fy": 2, "cx": 3, "cy": 4, "width": 5, "height": 6},
      "extrinsics": [[0.707, -0.707, 0, 7], [0.707, 0.707, 0, 8], [0, 0, 1, 9], [0, 0, 0, 1]]},
    "cameras": {"same": {}, "wide": {"fov": 90}, "flat": {"projection": "orthographic"}}})");
  const Intrinsics k = scene.camera.intrinsics.value();
  CHECK((k.fx == 1 && k.fy == 2 && k.cx == 3 && k.cy == 4 && k.width == 5 && k.height == 6));
  CHECK(scene.camera.extrinsics.value() * glm::dvec4(1, 0, 0, 1) == glm::dvec4(7.707, 8 + 0.707, 9, 1));
  CHECK(scene.cameras.at("same").intrinsics);
  CHECK(!scene.cameras.at("same").extrinsics);
  CHECK(!scene.cameras.at("wide").intrinsics);
  CHECK(!scene.cameras.at("flat").intrinsics);
}

TEST_CASE_FIXTURE(SceneFixture, "odd but legal scenes are accepted") {
  for (const char* text : {
           R"({"camera": {"position": [0, 5, 0]}})",
           R"({"camera": {"position": [0, 5, 0], "up": [0, 1, 0], "view": [1, 2]}})",
           R"({"camera": {"projection": "orthographic", "near": -5, "far": 5, "fov": 60}})",
           R"({"camera": {"position": [1e-6, 0, 0], "near": 1e-9}})",
           R"({"objects": [{"mesh": "CUBE", "scale": 0, "position": [1e9, 1e-999, 0], "queue": "Alpha"}]})",
           R"({"objects": [{"mesh": {"positions": []}}, {"mesh": {"positions": [[0, 0, 0]], "triangles": []}}]})",
           R"({"objects": [{"material": {"texture": "absent.png"}, "parts": {"a": {}}, "override": {}}]})",
           R"({"lights": [{"type": "spot", "inner_angle": 45, "intensity": 0}]})",
           R"({"queues": {"wall": {"priority": 700}, "object": {"priority": 500}}})",
           R"({"meshes": {"cube": "cube"}, "objects": [{"mesh": "cube"}]})",
           R"({"extras": 1, "image": {"extras": 1}, "materials": {"extras": 1, "a": {"extras": [1]}},
               "cameras": {"extras": 1}, "lights": [{"type": "point", "extras": 1, "shadows": {"extras": 1}}],
               "objects": [{"mesh": {"shape": "quad", "extras": 1}, "parts": {"extras": 1}, "override": {"extras": 1},
                            "raster": {"depth_bias": {"extras": 1}}}]})",
       }) {
    CHECK(refusal(text) == "no error");
  }
  CHECK(warnings.empty());
}

TEST_CASE_FIXTURE(SceneFixture, "lights") {
  const std::vector<Light> lights = load(R"({"lights": [{"type": "ambient", "color": "#f00", "intensity": 3},
    {"type": "directional", "direction": [1, 2, 3], "shadows": true}, {"type": "point", "shadows": false, "range": 7},
    {"shadows": {"size": 512, "casters": ["tag:big"]}, "position": [4, 5, 6], "inner_angle": 10, "outer_angle": 20,
     "type": "Spot"}]})")
                                        .lights.value();
  CHECK((lights[0].type == LightType::ambient && lights[0].color == Color(1, 0, 0) && lights[0].intensity == 3));
  CHECK((lights[1].type == LightType::directional && lights[1].direction == glm::dvec3(1, 2, 3)));
  CHECK(lights[1].shadows.value().size == 2048);
  CHECK((lights[2].type == LightType::point && !lights[2].shadows && lights[2].range == 7));
  const Light& spot = lights[3];
  CHECK((spot.type == LightType::spot && spot.position.z == 6 && spot.inner_angle == 10 && spot.outer_angle == 20));
  const std::vector<std::string_view> tags{"big"};
  CHECK(spot.shadows.value().size == 512);
  CHECK(spot.shadows.value().casters({.tags = tags}));
  CHECK(!spot.shadows.value().casters({}));
}

TEST_CASE_FIXTURE(SceneFixture, "objects and queues") {
  const Scene scene =
      load(R"({"queues": {"decal": {"priority": 750, "sort": "front_to_back"}, "alpha": {"priority": 1}},
    "objects": [{"name": "a", "mesh": "cube", "position": [4500000.01, 2, 3], "rotation": [4, 5, 6], "scale": 2,
      "queue": "decal", "depth": "zTest", "visible": false, "pickable": false, "casts_shadow": false,
      "follow_camera": true, "tags": ["x", "y"], "extras": {"k": [1.50, /* c */ "é",],},
      "raster": {"cull": "front", "front_face": "cw", "fill": "point", "line_width": 2, "point_size": 3,
                 "depth_bias": {"constant": -4, "slope": -5}, "depth_clamp": true},
      "children": [{"matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 7, 8, 9, 1]}]}]})");
  CHECK(scene.queues.at("decal").priority == 750);
  CHECK(scene.queues.at("decal").sort == Sort::front_to_back);
  CHECK(scene.queues.at("alpha").sort == Sort::back_to_front);
  const Object& a = scene.objects.at(0);
  CHECK(a.position == glm::dvec3(4500000.01, 2, 3));
  CHECK((a.rotation == glm::dvec3(4, 5, 6) && a.scale == glm::dvec3(2)));
  CHECK((a.queue == "decal" && a.depth == DepthMode::test));
  CHECK((!a.visible && !a.pickable && !a.casts_shadow && a.follow_camera));
  CHECK(a.tags == std::vector<std::string>{"x", "y"});
  CHECK(a.extras == R"({"k":[1.50,"é"]})");
  const RasterState& raster = a.raster;
  CHECK((raster.cull == Cull::front && raster.front_face == FrontFace::cw && raster.fill == Fill::point));
  CHECK((raster.line_width == 2 && raster.point_size == 3 && raster.depth_clamp));
  CHECK((raster.depth_bias.constant == -4 && raster.depth_bias.slope == -5));
  CHECK(a.children.at(0).matrix.value()[3] == glm::dvec4(7, 8, 9, 1));
}

TEST_CASE_FIXTURE(SceneFixture, "names are made by kind, in the order of ids, around those that are taken") {
  write_image("h.png");
  Scene scene = load(R"({"screens": [{"objects": [{"mesh": "cube", "name": "Actor2"}, {"mesh": "quad"}]}],
    "sprites": [{"rect": [0, 0, 1, 1]}],
    "objects": [{"children": [{"mesh": "cube", "on": "Terrain1"}]}, {"mesh": {"heightmap": "h.png"}}]})");
  CHECK(scene.objects[0].name == "Group1");
  CHECK(scene.objects[0].children[0].name == "Actor1");
  CHECK(scene.objects[1].name == "Terrain1");
  CHECK(scene.sprites[0].name == "Sprite1");
  CHECK(find_object(scene, "Actor3") == &scene.screens[0].objects[1]);
  CHECK(find_object(scene, "Actor1") == scene.objects[0].children.data());
  CHECK(find_object(scene, "Sprite1") == nullptr);
  scene.sprites[0].name = "Group1";
  CHECK_THROWS_AS(assign_names(scene), Error);
}

TEST_CASE_FIXTURE(SceneFixture, "sprites, screens and the sky") {
  write_image("a.png");
  const Scene scene = load(R"({"textures": {"plain": {"file": "a.png"}, "tiled": {"file": "a.png", "wrap": "repeat"}},
    "skybox": {"faces": ["a.png", "a.png", "a.png", "a.png", "a.png", "a.png"], "lighting": true},
    "screens": [{"name": "hud", "visible": false, "blocks_draw": true, "override_blocked": true, "sprites": [
      {"rect": [-1, 2.5, 3, 4], "texture": "plain", "color": "#0f0", "opacity": 0.25, "pickable": false, "extras": 1},
      {"rect": [0, 0, 1, 1], "texture": "tiled"}]}]})");
  CHECK((scene.skybox.value().image && scene.skybox.value().lighting));
  const Screen& hud = scene.screens.at(0);
  CHECK((hud.name == "hud" && !hud.visible && hud.blocks_draw && hud.override_blocked));
  const Sprite& sprite = hud.sprites.at(0);
  CHECK((sprite.rect == glm::dvec4(-1, 2.5, 3, 4) && sprite.color == Color(0, 1, 0) && sprite.opacity == 0.25F));
  CHECK((!sprite.pickable && sprite.extras == "1"));
  CHECK((sprite.texture && sprite.texture.wrap_u == Wrap::clamp && sprite.texture.wrap_v == Wrap::clamp));
  CHECK(hud.sprites.at(1).texture.wrap_v == Wrap::repeat);
}

TEST_CASE_FIXTURE(SceneFixture, "meshes of each kind") {
  write_hut();
  const Scene scene = load(R"({"objects": [
    {"mesh": {"positions": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 1, 0.1]], "triangles": [[0, 1, 2], [1, 3, 0]],
              "uvs": [[0, 0], [1, 0], [0, 1], [1, 1]], "colors": ["#f00", "#0f0", [0, 0, 1], "#fff"]}},
    {"mesh": {"positions": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "normals": [[1, 0, 0], [1, 0, 0], [1, 0, 0]]}},
    {"mesh": {"shape": "sphere", "segments": 8}},
    {"mesh": {"heightmap": "a.png", "size": [3, 1, 5]}},
    {"mesh": {"file": "hut.obj", "node": "t*", "up": "z", "fit": 8, "origin": "center"}, "parts": {"wall": {}}}]})");
  const Mesh& flat = *scene.objects[0].mesh;
  CHECK(flat.normals.at(0, 0) == glm::vec3(0, 0, 1));
  CHECK(flat.uvs.at(1, 1) == glm::vec2(1, 1));
  CHECK(flat.colors.at(0, 2) == glm::vec4(0, 0, 1, 1));
  CHECK(scene.objects[1].mesh->normals.at(0, 2) == glm::vec3(1, 0, 0));
  CHECK(scene.objects[2].mesh->parts.at(0).primitive_count == 8 * 4 * 2);
  CHECK(scene.objects[3].mesh->grid.value().cell == glm::vec2(3, 5));
  const Mesh& roof = *scene.objects[4].mesh;
  CHECK((roof.parts.size() == 1 && roof.parts[0].name == "roof"));
  CHECK(glm::dvec3(roof.bounds.high) + roof.origin == glm::dvec3(0, 4, 2));
}

TEST_CASE_FIXTURE(SceneFixture, "every key of a material and of a texture") {
  write_image("a.png");
  const Scene scene = load(R"({"objects": [{"mesh": "cube", "material": {"type": "pbr", "color": "#f00",
    "opacity": 0.5, "uv_scale": 2, "uv_offset": [3, 4], "vertex_colors": false, "double_sided": true,
    "specular": "#0f0", "shininess": 5, "emissive": "#00f", "blend": "multiply", "alpha_cutoff": 0.25,
    "texture": {"file": "a.png", "wrap": ["mirror", "clamp"], "filter": "nearest", "anisotropy": 8, "uv_set": 1,
                "key_color": [0, 0, 0], "transform": {"offset": [10, 20], "rotation": 90, "scale": [2, 3]}},
    "alpha_map": "a.png", "normal_map": "a.png", "normal_scale": 6, "splat": "a.png",
    "layers": [{"texture": "a.png", "uv_scale": [7, 8]}], "metallic": 1, "roughness": 0.75, "emissive_map": "a.png",
    "metallic_roughness_map": "a.png", "occlusion_map": "a.png", "occlusion_strength": 0.125}}]})");
  const Material& m = *scene.objects[0].material;
  CHECK((m.type == MaterialType::pbr && m.color.r == 1 && m.specular.g == 1 && m.emissive.b == 1));
  CHECK((m.opacity == 0.5F && m.uv_scale == glm::vec2(2) && m.uv_offset == glm::vec2(3, 4) && m.shininess == 5));
  CHECK((!m.vertex_colors && m.double_sided && m.blend == Blend::multiply && m.alpha_cutoff == 0.25F));
  CHECK((m.normal_scale == 6 && m.metallic == 1 && m.roughness == 0.75F && m.occlusion_strength == 0.125F));
  const Texture& t = m.texture;
  CHECK((t.wrap_u == Wrap::mirror && t.wrap_v == Wrap::clamp && t.filter == Filter::nearest));
  CHECK((t.anisotropy == 8 && t.uv_set == 1 && t.image->has_key_color));
  CHECK(t.transform * glm::vec3(1, 1, 1) == glm::vec2(10 - 3, 20 + 2));

  const auto image = [&](TexelKind kind) { return assets.texture(folder / "a.png", {kind}); };
  CHECK(m.alpha_map.image == image(TexelKind::mask));
  CHECK(m.emissive_map.image == image(TexelKind::color));
  CHECK((m.layers.at(0).texture.image == image(TexelKind::color) && m.layers[0].uv_scale == glm::vec2(7, 8)));
  for (const Texture& map : {m.normal_map, m.splat, m.metallic_roughness_map, m.occlusion_map}) {
    CHECK(map.image == image(TexelKind::data));
  }
}

TEST_CASE_FIXTURE(SceneFixture, "an instance states only what differs, and what it replaces is never read") {
  write_image("a.png");
  const Scene scene = load(R"({"textures": {"unused": "absent.png"}, "meshes": {"unused": "absent.obj"},
    "materials": {"leaf": {"extends": "stem", "texture": "a.png", "blend": null}, "unused": "absent.json",
                  "stem": {"extends": {"shininess": 7}, "texture": "absent.png", "blend": "add", "color": "#0f0"}},
    "objects": [{"mesh": "cube", "material": "leaf"},
                {"mesh": "cube", "material": {"extends": "leaf", "opacity": 0.5}},
                {"mesh": "cube", "material": {"extends": "stem", "texture": null}}]})");
  const Material& leaf = *scene.objects[0].material;
  CHECK((leaf.shininess == 7 && leaf.color == Color(0, 1, 0) && leaf.texture && !leaf.blend));
  CHECK(scene.objects[1].material->texture.image == leaf.texture.image);
  CHECK((!scene.objects[2].material->texture && scene.objects[2].material->blend == Blend::add));
  CHECK(scene.materials.size() == 1);
  CHECK(scene.materials.at("leaf").get() == &leaf);
}

TEST_CASE_FIXTURE(SceneFixture, "a long chain of instances needs no deep stack") {
  constexpr int kLinks = 20'000;
  std::string text = R"({"objects": [{"mesh": "quad", "material": "0"}], "materials": {)";
  for (int i = 0; i < kLinks; ++i)
    text += '"' + std::to_string(i) + R"(":{"extends":")" + std::to_string(i + 1) + "\"},";
  CHECK(load(text + '"' + std::to_string(kLinks) + R"(": {"shininess": 3}}})").objects[0].material->shininess == 3);
}

TEST_CASE_FIXTURE(SceneFixture, "an override sets its own keys and leaves the rest") {
  write_hut();
  const Scene scene = load(R"({"objects": [{"mesh": "hut.obj", "parts": {"roof": {"color": "#00f"}},
    "override": {"type": "unlit", "opacity": 1, "normal_map": null, "emissive_map": "a.png"}}]})");
  const Object& hut = scene.objects[0];
  CHECK(hut.parts.at("roof")->color == Color(0, 0, 1));
  Material material = *hut.mesh->parts.at(0).material;
  material.normal_map = material.texture;
  material.opacity = 0.5F;
  material.shininess = 9;
  hut.override(material);
  CHECK((material.type == MaterialType::unlit && material.opacity == 1 && material.shininess == 9));
  CHECK((material.texture && !material.normal_map && material.emissive_map));
  CHECK((!material.blend && !material.alpha_cutoff));
}

TEST_CASE_FIXTURE(SceneFixture, "a material may be an image, an MTL file or a JSON file") {
  write_hut();
  folder.write("looks/m.json", R"({"texture": "../a.png", "shininess": 4})");
  const Scene scene = load(R"({"objects": [{"mesh": "cube", "material": "a.png"},
    {"mesh": "cube", "material": "looks/m.json"}, {"mesh": "cube", "material": {"extends": "hut.mtl", "opacity": 0}}]})");
  for (const Object& object : scene.objects) CHECK(object.material->texture.image == assets.texture(folder / "a.png"));
  CHECK(scene.objects[1].material->shininess == 4);
  CHECK(scene.objects[2].material->opacity == 0);
  CHECK(warnings == std::vector<std::string>{R"(hut.mtl: warning: the file has several materials; using "wall")"});
}

TEST_CASE_FIXTURE(SceneFixture, "definitions that are written alike are shared") {
  const Scene scene = load(R"({"meshes": {"ball": {"shape": "sphere"}, "orb": "ball"}, "objects": [
    {"mesh": {"shape": "sphere"}, "material": {"color": [1, 0, 0]}}, {"mesh": "orb", "material": { "color" : [1,0,0] }},
    {"mesh": "cube", "material": {"color": [0, 1, 0]}}, {"mesh": "cube"}]})");
  const std::vector<Object>& objects = scene.objects;
  CHECK(objects[0].mesh == objects[1].mesh);
  CHECK(objects[2].mesh == objects[3].mesh);
  CHECK(objects[0].mesh != objects[2].mesh);
  CHECK(objects[0].material == objects[1].material);
  CHECK(objects[0].material != objects[2].material);
}

TEST_CASE("terms choose by name, tag, queue and kind") {
  const std::vector<std::string_view> ancestors{"house"};
  const std::vector<std::string_view> tags{"wood"};
  const Candidate door{.name = "door1", .ancestors = ancestors, .tags = tags, .queue = "wall"};
  const Candidate sky{.queue = "sky", .kind = Kind::sky};
  for (const char* term : {"name:door[0-9]", "name:h*", "tag:wood", "queue:wall", "kind:3D"}) {
    CHECK(match_terms({"kind:2d", term})(door));
    CHECK(!match_terms({term})(sky));
    CHECK(!match_terms({}, {term})(door));
    CHECK(!match_terms({"name:*"}, {term})(door));
  }
  CHECK(match_terms({})(door));
  CHECK(!match_terms({"name:*"})(sky));
  CHECK(match_terms({"kind:3d"}, {"kind:sky"})({.kind = Kind::terrain}));
  CHECK(!match_terms({"kind:terrain", "name:door", "tag:woo"})(door));
  for (const char* term : {"", "door", "name:", "kind:4d", "colour:red"}) CHECK_THROWS_AS(match_terms({term}), Error);
}

}  // namespace
}  // namespace tessera::test
