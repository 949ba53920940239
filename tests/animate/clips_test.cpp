#include <numbers>
#include <random>

#include "animate/clip_player.hpp"
#include "animate/clip_pose.hpp"
#include "animate/deformer.hpp"
#include "loaders/gltf_fixture.hpp"
#include "scene/fixture.hpp"
#include "tessera/query.hpp"

namespace tessera::gltf_test {
namespace {

struct ClipFixture : GltfFixture {
  void add_channel(int node, const char* path, const char* interpolation, const char* type,
                   const std::vector<float>& times, const std::vector<float>& values) {
    const size_t width = type[0] == 'V' ? type[3] - '0' : 1;
    const json sampler = {{"input", add("SCALAR", times.size(), times)},
                          {"output", add(type, values.size() / width, values)},
                          {"interpolation", interpolation}};
    json& clip = file["animations"][0];
    clip["samplers"].push_back(sampler);
    clip["channels"].push_back(
        {{"sampler", clip["samplers"].size() - 1}, {"target", {{"node", node}, {"path", path}}}});
  }

  glm::dvec3 moved(const glm::dvec3& point, double time) const {
    return pose_at(*rig, rig->clips[0], time).model_from_node[0] * glm::dvec4(point, 1);
  }

  size_t add_random(const char* type, size_t count, float low, float high) {
    std::vector<float> values(count * (type[3] - '0'));
    for (float& value : values) value = low + (high - low) * static_cast<float>(random() % 1000) / 1000;
    return add(type, count, values);
  }

  /// Random triangles with every attribute, a morph target and two sets of joints, of which some vertices use none.
  json random_primitive(size_t count) {
    json attributes = {{"POSITION", add_random("VEC3", count, -1, 1)},
                       {"NORMAL", add_random("VEC3", count, 0.5F, 1)},
                       {"TANGENT", add_random("VEC4", count, -1, 1)},
                       {"TEXCOORD_0", add_random("VEC2", count, 0, 1)}};
    for (const std::string set : {"0", "1"}) {
      std::vector<uint8_t> joints(4 * count), weights(4 * count);
      for (size_t i = 0; i < joints.size(); ++i) {
        joints[i] = random() % 2;
        weights[i] = i / 4 % 7 == 3 || random() % 2 == 0 ? 0 : random() % 256;
      }
      attributes["JOINTS_" + set] = add("VEC4", count, joints);
      attributes["WEIGHTS_" + set] = add("VEC4", count, weights, true);
    }
    json target;
    for (const char* name : {"POSITION", "NORMAL", "TANGENT"}) target[name] = add_random("VEC3", count, -0.2F, 0.2F);
    return {{"attributes", attributes}, {"targets", json::array({target})}};
  }

  std::minstd_rand random{5};
};

void check_same_geometry(const Mesh& mesh, const Mesh& twin, double tolerance) {
  double most = 0;
  size_t outside = 0;
  for (const MeshPart& part : twin.parts) {
    for (uint32_t p = part.first_primitive; p < part.first_primitive + part.primitive_count; ++p) {
      const Box& box = mesh.meshlet_bounds[part.first_meshlet + (p - part.first_primitive) / 128];
      const auto differ = [&](const auto& a, const auto& b) {
        for (int k = 0; k < 3; ++k) most = std::max<double>(glm::distance(a[k], b[k]), most);
      };
      differ(corner_positions(mesh, p), corner_positions(twin, p));
      differ(corner_normals(mesh, p), corner_normals(twin, p));
      differ(corner_tangents(mesh, p), corner_tangents(twin, p));
      differ(corner_uvs(mesh, p), corner_uvs(twin, p));
      for (const glm::vec3& corner : corner_positions(mesh, p))
        outside += glm::clamp(corner, box.low, box.high) != corner;
    }
  }
  CHECK(most <= tolerance);
  CHECK(outside == 0);
  CHECK(glm::distance(mesh.bounds.low, twin.bounds.low) + glm::distance(mesh.bounds.high, twin.bounds.high) <=
        tolerance);
  CHECK(mesh.sources.back().scale == twin.sources.back().scale);
}

TEST_CASE_FIXTURE(ClipFixture, "a channel steps, mixes or follows a spline, and holds its ends") {
  SUBCASE("step, with a key at a time that floats round up") {
    add_channel(0, "translation", "STEP", "VEC3", {0, 0.1F, 1}, {1, 0, 0, 2, 0, 0, 3, 0, 0});
    load();
    for (const auto& [time, x] : {std::pair(-1.0, 1), {0.09, 1}, {3 / 30.0, 2}, {9.0, 3}})
      CHECK(moved({}, time).x == x);
  }
  SUBCASE("a rotation takes the shorter way, at an even pace") {
    const float half = std::sqrt(0.5F);
    add_channel(0, "rotation", "LINEAR", "VEC4", {1, 4}, {0, 0, 0, 1, 0, 0, -half, -half});
    load();
    CHECK(is_near(moved({1, 0, 0}, 2), {std::numbers::sqrt3 / 2, 0.5, 0}));
  }
  SUBCASE("the spline through t cubed, whose tangents are per second") {
    add_channel(0, "scale", "CUBICSPLINE", "VEC3", {1, 3}, {9, 9, 9, 1, 1, 1, 3, 0, 0, 27, 0, 0, 27, 1, 1, 9, 9, 9});
    load();
    CHECK(is_near(moved({1, 1, 1}, 1.5), {3.375, 1, 1}));
  }
  SUBCASE("a node's matrix keeps what is not animated") {
    file["nodes"][0]["matrix"] = {0, -2, 0, 0, -3, 0, 0, 0, 0, 0, 1, 0, 7, 7, 7, 1};
    add_channel(0, "translation", "LINEAR", "VEC3", {0, 2}, {0, 0, 0, 0, 0, 4});
    load();
    CHECK(is_near(moved({1, 1, 1}, 1), {-3, -2, 3}));
  }
}

TEST_CASE_FIXTURE(ClipFixture, "posing in vectors gives what posing in doubles does, alike on every target") {
  file["nodes"] = R"([{"mesh": 0, "skin": 0, "children": [1, 3]}, {"children": [2]}, {"translation": [0, 1, 0]},
                      {"mesh": 1, "scale": [-1, 2, 1]}])"_json;
  file["skins"] = R"([{"joints": [1, 2]}])"_json;
  file["meshes"] = {{{"primitives", {random_primitive(450), random_primitive(21)}}},
                    {{"primitives", {random_primitive(6), random_primitive(4), random_primitive(5)}}}};
  json& rigid = file["meshes"][1]["primitives"];
  rigid[1]["mode"] = 1;
  rigid[2]["mode"] = 0;
  add_channel(1, "rotation", "LINEAR", "VEC4", {0, 1}, {0, 0, 0, 1, 0.3F, 0.2F, 0.1F, 0.9F});
  add_channel(2, "scale", "LINEAR", "VEC3", {0, 1}, {1, 1, 1, 3, 1, 0.5F});
  add_channel(0, "weights", "LINEAR", "SCALAR", {0, 1}, {0, 1});
  add_channel(3, "translation", "LINEAR", "VEC3", {0, 1}, {0, 0, 0, 1, 2, 3});
  bool is_in_vectors = true;
  SUBCASE("as the file has it") {}
  SUBCASE("stood up and fitted") { options = {.up = UpAxis::z, .fit = 3, .origin = MeshOrigin::bottom}; }
  SUBCASE("flat") { options.shading = Shading::flat; }
  SUBCASE("partly without normals") { primitive()["attributes"].erase("NORMAL"); }
  SUBCASE("smooth") {
    options.shading = Shading::smooth;
    is_in_vectors = false;
  }
  SUBCASE("mirrored on the way") {
    add_channel(3, "scale", "STEP", "VEC3", {0}, {1, 1, 1});
    is_in_vectors = false;
  }
  const std::shared_ptr<const Mesh> rest = load();
  const RigPose pose = pose_at(*rig, rig->clips[0], 0.7);
  std::shared_ptr<Mesh> first;
  for (const std::string& target : simd_targets()) {
    const Kernels kernels = kernels_for(target);
    Deformer deformer(kernels, pool);
    const std::shared_ptr<Mesh> room = deformer.deform(*rest, rig->rest, nullptr);
    make_room_of(*room);
    const std::shared_ptr<Mesh> mesh = deformer.deform(*rest, pose, room);
    CHECK((mesh == room) == is_in_vectors);
    check_same_geometry(*mesh, first ? *first : *posed_mesh(*rest, pose, pool), first ? 0 : 1e-4);
    first = mesh;
  }
}

TEST_CASE_FIXTURE(ClipFixture, "objects play their own moments of one model") {
  add_channel(0, "translation", "LINEAR", "VEC3", {0, 4}, {0, 0, 0, 8, 0, 0});
  file["animations"][0]["name"] = "slide";
  test::SceneFixture scenes;
  scenes.folder.write("a.glb", glb());
  const auto with_clips = [](const std::vector<std::string>& clips) {
    std::string objects;
    for (const std::string& clip : clips) objects += R"(,{"mesh": "a.glb", "clip": )" + clip + "}";
    return R"({"time": 1, "objects": [)" + objects.substr(1) + "]}";
  };
  Scene scene = scenes.load(with_clips({"0", "null", R"({"offset": 2, "speed": 3})", R"({"speed": -1})",
                                        R"({"name": "slide", "offset": 9, "loop": false})", R"("slide")"}));
  REQUIRE(clips_of(*scene.objects[0].mesh).size() == 1);
  CHECK(clips_of(*scene.objects[0].mesh)[0].duration == 4);

  Renderer renderer;
  const Ray down{{6.2, 0.2, 5}, {0, 0, -1}};
  CHECK(Inspector(renderer, scene).cast(down).size() == 1);
  Scene still = scene;
  still.time.reset();
  CHECK(Inspector(renderer, still).cast(down).empty());

  CHECK(play_clips(scene, {}, kernels_for(""), pool).size() == 3);
  std::vector<float> lefts;
  lefts.reserve(scene.objects.size());
  for (const Object& object : scene.objects) lefts.emplace_back(object.mesh->bounds.low.x);
  CHECK(lefts == std::vector<float>{2, 0, 2, 6, 8, 2});

  scenes.check_refusal(with_clips({R"("slid")"}), R"(/objects/0/clip: the model has no clip "slid"; did you mean)");
  scenes.check_refusal(with_clips({"1"}), "/objects/0/clip: there is no clip 1");
  scenes.check_refusal(with_clips({"true"}), "a name, an index");
  scenes.check_refusal(with_clips({R"({"name": "slide", "index": 0})"}), "index");
  scenes.check_refusal(R"({"objects": [{"mesh": "cube", "clip": 0}]})", "has no clips");
  scenes.check_refusal(R"({"objects": [{"clip": 0}]})", "a group has no clips");
  still.time = 0;
  still.objects[2].clip->name = "run";
  CHECK(scenes.refusal_of([&] { renderer.render(still); }).find(R"("Actor3": the model has no clip)") !=
        std::string::npos);
}

TEST_CASE_FIXTURE(ClipFixture, "a broken clip, or a pose out of range, is an error only when it is played") {
  std::string expected = "/animations/0/samplers/0/input";
  SUBCASE("times that fall") { add_channel(0, "scale", "LINEAR", "VEC3", {1, 0}, {1, 1, 1, 2, 2, 2}); }
  SUBCASE("too far") {
    add_channel(0, "scale", "STEP", "VEC3", {0}, {3e38F, 1, 1});
    expected = "/meshes/0/primitives/0";
  }
  Scene scene{.image = {.width = 8, .height = 8}, .objects = {{.mesh = load()}}};
  Renderer renderer;
  renderer.render(scene);
  scene.time = 0;
  CHECK(test::error_text([&] { renderer.render(scene); }).find(expected) != std::string::npos);
}

}  // namespace
}  // namespace tessera::gltf_test
