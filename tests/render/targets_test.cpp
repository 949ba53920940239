// What a pass can be given, and what it can fill.
#include <doctest/doctest.h>

#include <algorithm>

#include "post/downsample.hpp"
#include "twin/comparison.hpp"
#include "twin/random_pass.hpp"

namespace tessera::twin {

TEST_CASE("linear colours are not rounded, and round to the picture") {
  PassRunner runner = plain_runner();
  PassBuilder grey(5, 3);
  Draw& veil = grey.add(rectangle(0, 0, 5, 3), {.type = MaterialType::unlit, .color = Color(0.123F), .opacity = 0.5F});
  veil.blend = Blend::alpha;
  grey.pass.background.reset();
  LinearImage kept(5, 3);
  runner.run({grey.pass, {.linear = &kept}});
  CHECK(kept.row(2)[4] == glm::vec4(glm::vec3(0.123F * 0.5F), 0.5F));

  for (int seed = 400; seed < 410; ++seed) {
    CAPTURE(seed);
    const PassBuilder built = random_pass(seed, 83, 70, Features::materials);
    LinearImage linear(83, 70);
    runner.run({built.pass, {.linear = &linear}});
    Image rounded(83, 70);
    downsample(linear, 1, {0, 0, 83, 70}, built.pass.background.has_value(), runner, rounded);
    CHECK(rounded == run(runner, built.pass).color);
  }
}

TEST_CASE("each visibility target of one pass shows its group of draws as if it were alone") {
  PassRunner runner = plain_runner();
  for (int seed = 420; seed < 440; ++seed) {
    CAPTURE(seed);
    PassBuilder built = random_pass(seed, 150, 70, Features::textures);
    for (Layer& layer : built.pass.layers) layer.sky.reset();
    Random random(seed);
    for (Draw& draw : built.draws) draw.mask = kEveryDraw | (random.chance(0.8) ? 2 : 0) | (random.chance(0.8) ? 4 : 0);
    Image picture(150, 70);
    std::vector<Visible> found[2] = {std::vector<Visible>(150 * 70), std::vector<Visible>(150 * 70)};
    runner.run({built.pass,
                {.color = &picture,
                 .visibility = {visibility_target(found[0], 150, 2), visibility_target(found[1], 150, 4)}}});

    for (int i = 0; i < 2; ++i) {
      std::vector<uint32_t> members;
      for (uint32_t draw = 0; draw < built.draws.size(); ++draw) {
        if ((built.draws[draw].mask & 2 << i) != 0) members.push_back(draw);
      }
      std::vector<Draw> room;
      std::vector<Visible> alone(found[i].size());
      runner.run({with_only(built.pass, members, room), {.visibility = {visibility_target(alone, 150)}}});
      for (Visible& seen : alone) seen.draw = seen.is_a_draw() ? members[seen.draw] : seen.draw;
      CHECK(found[i] == alone);
    }
  }
}

TEST_CASE("passes that run side by side draw what they do alone, and leave nothing in a z-buffer that is used again") {
  PassRunner runner(std::make_shared<ThreadPool>(3, 2), "", 600);
  ZImage faces(150, 90, 3);
  for (int seed = 450; seed < 459; seed += 3) {
    std::vector<PassBuilder> built;
    std::vector<PassJob> jobs;
    for (int face = 0; face < 3; ++face) {
      built.push_back(face == seed / 3 % 3 ? PassBuilder(150, 90)
                                           : random_pass(seed + face, 150, 90, Features::shading));
      jobs.push_back({built.back().pass, {.z = &faces, .face = face}});
    }
    runner.run(jobs);
    for (int face = 0; face < 3; ++face) {
      const Output alone = run(built[face].pass);
      int wrong = 0;
      for (int y = 0; y < 90; ++y) {
        for (int x = 0; x < 150; ++x) wrong += faces.at(x, y, face) != alone.depth[alone.index(x, y)] ? 1 : 0;
      }
      CHECK(wrong == 0);
    }
  }
}

TEST_CASE("a clip plane cuts triangles, lines and points where geometry says") {
  for (int seed = 0; seed < 24; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Lens lens = pinhole(100, 80, seed % 2 == 0 ? 90 : 30);
    lens.perspective = seed % 2 == 0;
    const auto draw = [&](const Lens& through) {
      PassBuilder built(100, 80, through);
      Geometry& geometry =
          built.add(make_shape(Shape::plane, 3), unlit(), placement({0, 0, 3}, {90, 0, 20}, glm::dvec3(9))).geometry;
      if (seed % 3 == 1) geometry.fill = Fill::wireframe;
      if (seed % 3 == 2)
        built.add(make_terrain(std::vector<float>(900), 30, 30, {4, 1, 4}), unlit(), placement({0, 0, 3}, {90, 0, 0}))
            .geometry.fill = Fill::point;
      if (seed % 3 == 2) built.draws[0].mask = 0;
      return run(built.pass);
    };
    const Output whole = draw(lens);
    const glm::dvec3 normal = glm::normalize(random.vector(-1, 1) * glm::dvec3(1, 1, 0.5));
    lens.clip_plane = glm::dvec4(normal, -3 * normal.z);
    const Output cut = draw(lens);
    int wrong = 0;
    int kept = 0;
    for (int y = 0; y < 80; ++y) {
      for (int x = 0; x < 100; ++x) {
        // All lies at depth 3, where a unit is 30 pixels.
        const double pixels_above = glm::dot(glm::dvec2(x - 49.5, y - 39.5), glm::normalize(glm::dvec2(normal)));
        if (pixels_above < -1) wrong += cut.covers(x, y) ? 1 : 0;
        if (pixels_above > 1 && seed % 3 != 1) wrong += cut.covers(x, y) != whole.covers(x, y) ? 1 : 0;
        kept += cut.covers(x, y) ? 1 : 0;
      }
    }
    CHECK(wrong == 0);
    CHECK(kept > 10);
  }
}

TEST_CASE("a tile that runs out of room for handles or blended fragments goes on with the same result") {
  // Each layer is nearer than the last, and covers all but the last one's left edge.
  PassBuilder built(40, 8);
  const auto mesh = make_mesh(rectangle(0, 0, 40, 8, 0));
  built.add(mesh, unlit(Color(1, 0, 0)), placement({0, 0, 20000}));
  const Draw green = built.add(mesh, unlit(Color(0, 1, 0)), placement({10, 0, 19999}));
  for (int i = 2; i < 9000; ++i) built.repeat(green).geometry.view_from_mesh[3] = {20, 0, 20000 - i};
  Draw& glow = built.add(mesh, unlit(Color(0, 0, 0x1p-12F)), placement({0, 0, 1}));
  glow.blend = Blend::add;
  glow.depth = DepthMode::test;
  for (int i = 1; i < 1024; ++i) built.repeat(Draw(built.draws.back()));
  for (int i = 0; i < 9000; ++i) built.draws[i].mask |= 2;

  Image picture(40, 8);
  std::vector<Visible> visible(40 * 8);
  plain_runner().run({built.pass, {.color = &picture, .visibility = {visibility_target(visible, 40, 2)}}});
  CHECK(picture.at(5, 3) == Rgba8{255, 0, 137, 255});  // A quarter of blue.
  CHECK(picture.at(30, 3) == Rgba8{0, 255, 137, 255});
  CHECK(std::vector{visible[5].draw, visible[15].draw, visible[30].draw} == std::vector<uint32_t>{0, 1, 8999});
}

}  // namespace tessera::twin
