// However a pass is run, it gives the same bits.
#include <doctest/doctest.h>

#include <limits>

#include "render/scattered_pixels.hpp"
#include "tessera/renderer.hpp"
#include "twin/comparison.hpp"
#include "twin/random_pass.hpp"

namespace tessera::twin {
namespace {

void check_targets_agree(const Pass& pass) {
  const Output expected = run(pass);
  for (const std::string& target : simd_targets()) {
    if (target == simd_targets().front()) continue;
    CAPTURE(target);
    PassRunner runner(std::make_shared<ThreadPool>(1), target);
    CHECK(difference(run(runner, pass), expected) == "");
  }
}

// With enough meshlets to be binned in several chunks. They blend, so their order shows.
PassBuilder crowded_pass(glm::ivec2 size) {
  PassBuilder built = random_pass(size.x + size.y, size.x, size.y, Features::materials);
  Random random(size.x);
  const auto crowd = make_mesh(random_primitives(random, 1500, 0.06));
  for (const Blend blend : {Blend::alpha, Blend::none, Blend::multiply, Blend::alpha, Blend::none, Blend::alpha}) {
    Draw& draw = built.add(crowd, unlit(), placement({0, 0, 3.2}, random.vector(0, 360)));
    draw.blend = blend;
    draw.depth = DepthMode::none;
  }
  return built;
}

constexpr glm::ivec2 kAwkwardSizes[] = {{1, 1}, {3, 8}, {533, 401}, {16384, 3}};

double extreme_number(Random& random) {
  const double size = random.among({0.0, 1e-44, 1e-38, 1e-30, 1e-20, 1e-6, 1.0, 1.0, 1.0, 1e4, 1e9, 1e19, 1e29});
  return size * random.between(-1, 1);
}

// Corners anywhere that a mesh allows, some of them repeated or in a row.
MeshData extreme_primitives(Random& random, Topology topology) {
  MeshData data = random_primitives(random, 24, 1, topology);
  std::vector<glm::dvec3>& positions = data.positions;
  for (size_t i = 0; i < positions.size(); ++i) {
    if (random.chance(0.3)) positions[i] = {extreme_number(random), extreme_number(random), extreme_number(random)};
    if (i >= 2 && random.chance(0.1)) positions[i] = random.chance(0.5) ? positions[i - 1] : positions[i - 2] * 0.5;
    if (random.chance(0.2)) data.uvs.values[i] = {extreme_number(random), extreme_number(random)};
  }
  // A box around the origin keeps the small coordinates from being rounded away.
  positions[0] = glm::dvec3(1e29);
  positions.back() = glm::dvec3(-1e29);
  return data;
}

void add_extreme_draw(Random& random, PassBuilder& built) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const Topology topology = random.among({Topology::triangles, Topology::triangles, Topology::lines, Topology::points});
  const Material material = random_material(random, Features::materials);
  const double scale = random.among({1.0, 1.0, 1.0, 0.0, 1e-25, 1e-12, 1e9, 1e25});
  const glm::dmat4 place = placement({0, 0, 2 * scale}, random.vector(0, 360), glm::dvec3(scale));
  Draw& draw =
      built.add(random.chance(0.5) ? extreme_primitives(random, topology) : random_primitives(random, 10, 1, topology),
                material, place);
  randomize_state(random, Features::materials, draw);
  if (random.chance(0.1)) draw.geometry.line_width = draw.geometry.point_size = random.among({1e-9F, kMaxStrokeSize});
  if (random.chance(0.1)) draw.geometry.depth_bias = {random.among({-1e30F, 1e30F}), random.among({-1e30F, 0.0F})};
  if (random.chance(0.25)) {
    glm::vec3& column = draw.geometry.view_from_mesh[random.below(4)];
    column[random.below(3)] = random.among({kInfinity, -kInfinity, std::numeric_limits<float>::quiet_NaN(), 3e38F});
  }
}

}  // namespace

TEST_CASE("every SIMD target gives the same bits") {
  for (int seed = 100; seed < 116; ++seed) {
    CAPTURE(seed);
    check_targets_agree(random_pass(seed, 67, 45, Features::materials).pass);
  }
  for (const glm::ivec2 size : kAwkwardSizes) {
    CAPTURE(size.x);
    check_targets_agree(random_pass(size.y, size.x, size.y, Features::shading).pass);
  }
}

TEST_CASE("extreme and broken numbers give the same bits on every SIMD target") {
  for (int seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Lens lens = pinhole(21, 18, 15);
    lens.perspective = random.chance(0.7);
    PassBuilder built(21, 18, lens);
    built.pass.samples = random.among({1, 4});
    if (random.chance(0.3)) built.pass.background.reset();
    built.layer().lighting = random_lighting(random);
    for (int i = 0; i < 3; ++i) add_extreme_draw(random, built);
    check_targets_agree(built.pass);
  }
}

TEST_CASE("threads, the order of tasks and the room in the bins change no bit") {
  struct Setting {
    int threads;
    uint32_t shuffle_seed;
    size_t max_bin_entries = PassRunner::kDefaultMaxBinEntries;
  };
  for (const glm::ivec2 size : kAwkwardSizes) {
    const PassBuilder built = crowded_pass(size);
    const Output expected = run(built.pass);
    for (const Setting& setting : {Setting{2, 0}, {7, 0}, {1, 5}, {7, 6}, {2, 7, 400}}) {
      INFO("width ", size.x, ", ", setting.threads, " threads, shuffle ", setting.shuffle_seed);
      PassRunner runner(std::make_shared<ThreadPool>(setting.threads, setting.shuffle_seed), "",
                        setting.max_bin_entries);
      CHECK(difference(run(runner, built.pass), expected) == "");
    }
  }
}

TEST_CASE("a world a million times smaller or a billion times larger looks the same") {
  for (int seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    const float scale = seed % 2 == 0 ? 0x1p-20F : 0x1p30F;
    PassBuilder built = random_pass(seed, 50, 40, Features::materials);
    const auto fades = [](const ViewLight& light) { return light.type != LightType::directional; };
    for (Layer& layer : built.pass.layers) std::erase_if(layer.lighting.lights, fades);
    for (Draw& draw : built.draws) draw.is_fogged = false;
    const Output expected = run(built.pass);

    for (Draw& draw : built.draws) draw.geometry.view_from_mesh *= scale;
    for (Layer& layer : built.pass.layers) {
      layer.lens.near *= scale;
      layer.lens.far *= scale;
      layer.lens.fx /= layer.lens.perspective ? 1 : scale;
      layer.lens.fy /= layer.lens.perspective ? 1 : scale;
    }
    const Output scaled = run(built.pass);
    CHECK(scaled.color == expected.color);
    CHECK(scaled.visible == expected.visible);
  }
}

TEST_CASE("a runner keeps nothing of one pass for the next") {
  PassRunner reused = plain_runner();
  for (int seed = 200; seed < 212; ++seed) {
    CAPTURE(seed);
    const PassBuilder built = random_pass(seed, 30 + seed % 4 * 41, 100 - seed % 3 * 37, Features::materials);
    CHECK(difference(run(reused, built.pass), run(built.pass)) == "");
  }
}

TEST_CASE("a scissor and scattered pixels show what the whole picture does") {
  constexpr int kWidth = 203, kHeight = 150;
  PassRunner runner(std::make_shared<ThreadPool>(2), "");
  for (int seed = 300; seed < 310; ++seed) {
    CAPTURE(seed);
    const PassBuilder built = random_pass(seed, kWidth, kHeight, Features::textures);
    const Output whole = run(runner, built.pass);
    Random random(seed);

    Rect area{random.below(kWidth), random.below(kHeight)};
    area.width = 1 + random.below(kWidth - area.x);
    area.height = 1 + random.below(kHeight - area.y);
    Pass cut = built.pass;
    cut.scissor = area;
    Output only_area{Image(kWidth, kHeight), std::vector<Visible>(whole.visible.size()),
                     std::vector(whole.depth.size(), kClearZ)};
    for (int y = area.y; y < area.y + area.height; ++y) {
      for (int x = area.x; x < area.x + area.width; ++x) {
        only_area.color.at(x, y) = whole.color.at(x, y);
        only_area.visible[whole.index(x, y)] = whole.visible[whole.index(x, y)];
        only_area.depth[whole.index(x, y)] = whole.depth[whole.index(x, y)];
      }
    }
    CHECK(difference(run(runner, cut), only_area) == "");

    std::vector<glm::ivec2> pixels(random.among({1, 7, 300}));
    std::vector<Visible> expected;
    for (glm::ivec2& pixel : pixels) {
      pixel = {random.below(kWidth), random.below(kHeight)};
      expected.push_back(whole.visible[whole.index(pixel.x, pixel.y)]);
    }
    CHECK(visible_at(runner, built.pass, kEveryDraw, pixels) == expected);
  }
}

}  // namespace tessera::twin
