#include "assets/sky_light.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <utility>
#include <vector>

#include "assets/cube_faces.hpp"
#include "base/portable_math.hpp"

namespace tessera {
namespace {

constexpr int kFinestPatches = 64;
constexpr int kSkyBands = 6;
constexpr float kBrightestSky = 1e9F;

// `x` and `y` are in -1..1. The result is on the cube.
glm::vec3 on_cube_face(int face, float x, float y) {
  const CubeFaceAxes& axes = kCubeFaceAxes[face];
  return glm::vec3(axes.outward) + glm::vec3(axes.across) * x + glm::vec3(axes.down) * y;
}

float cell_middle(int index, int count) { return static_cast<float>(2 * index + 1) / static_cast<float>(count) - 1; }

// The solid angle of a small cell at `point` on the cube, over the cell's area.
float cube_density(const glm::vec3& point) {
  const float squared = glm::dot(point, point);
  return 1 / (squared * std::sqrt(squared));
}

// The cube's faces cut into `side` x `side` patches, each with its radiance times its solid angle, and that angle.
struct SkyPatches {
  explicit SkyPatches(int patches) : side(patches), power(size_t{6} * side * side) {
    for (int face = 0; face < 6; ++face) {
      for (int i = 0; i < side * side; ++i) {
        directions.push_back(
            glm::normalize(on_cube_face(face, cell_middle(i % side, side), cell_middle(i / side, side))));
      }
    }
  }

  int index(int face, int x, int y) const { return (face * side + y) * side + x; }

  int index(const glm::vec3& direction) const {
    const glm::vec3 size = glm::abs(direction);
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : (size.y >= size.z ? 1 : 2);
    const int face = 2 * axis + (direction[axis] < 0 ? 1 : 0);
    const auto cell = [&](const glm::ivec3& along) {
      const float position = glm::dot(direction, glm::vec3(along)) / size[axis] + 1;
      return std::min(static_cast<int>(position * 0.5F * static_cast<float>(side)), side - 1);
    };
    return index(face, cell(kCubeFaceAxes[face].across), cell(kCubeFaceAxes[face].down));
  }

  int side;
  std::vector<glm::vec4> power;
  std::vector<glm::vec3> directions;
};

glm::vec3 sky_radiance(const SkyImage& sky, size_t face, size_t x, size_t y) {
  if (!sky.radiance.empty()) return glm::min(sky.radiance[(face * sky.height + y) * sky.width + x], kBrightestSky);
  const Texel& texel = sky.texels[(face * (sky.height + 2) + y + 1) * (sky.width + 2) + x + 1];
  return glm::vec3(texel.r, texel.g, texel.b) / float{kTexelOne};
}

// Calls `add(direction, weight, radiance)` all over one band of the sky, which is a face if it has them. Texels that
// are larger than patches are cut up.
template <typename Add>
void sweep_sky(const SkyImage& sky, int band, const Add& add) {
  const bool cube = sky.layout == SkyLayout::cube;
  const int cuts = 1 + ((cube ? 2 : 8) * kFinestPatches - 1) / sky.height;
  const int columns = sky.width * cuts;
  const int rows = sky.height * cuts;
  std::vector<portable::SinCos> azimuths;
  for (int x = 0; x < columns && !cube; ++x)
    azimuths.push_back(portable::sin_cos_degrees(180.0 * cell_middle(x, columns)));
  const int face = cube ? band : 0;
  const int end = cube ? rows : rows * (band + 1) / kSkyBands;
  for (int y = cube ? 0 : rows * band / kSkyBands; y < end; ++y) {
    const portable::SinCos up = portable::sin_cos_degrees(-90.0 * cell_middle(y, rows));
    for (int x = 0; x < columns; ++x) {
      const glm::vec3 direction = cube ? on_cube_face(face, cell_middle(x, columns), cell_middle(y, rows))
                                       : glm::vec3(azimuths[x].sin * up.cos, up.sin, azimuths[x].cos * up.cos);
      add(direction, cube ? cube_density(direction) : static_cast<float>(up.cos),
          sky_radiance(sky, face, x / cuts, y / cuts));
    }
  }
}

// The finest patches of what a sky has above `threshold`.
SkyPatches measure_sky(const SkyImage& sky, float threshold, ThreadPool& threads) {
  SkyPatches patches(kFinestPatches);
  std::array<std::vector<glm::vec4>, kSkyBands> bands;
  threads.for_each(kSkyBands, [&](size_t band, int) {
    bands[band].assign(patches.power.size(), glm::vec4(0));
    sweep_sky(sky, static_cast<int>(band), [&](const glm::vec3& direction, float weight, const glm::vec3& radiance) {
      bands[band][patches.index(direction)] += glm::vec4(glm::max(radiance - threshold, 0.0F), 1) * weight;
    });
  });
  for (size_t i = 0; i < patches.power.size(); ++i) {
    glm::vec4 sum(0);
    for (const std::vector<glm::vec4>& band : bands) sum += band[i];
    const glm::vec3 size = glm::abs(patches.directions[i]);
    patches.power[i] = sum * (cube_density(size / std::max({size.x, size.y, size.z})) / sum.w);
  }
  return patches;
}

float brightness_of(const glm::vec4& power) { return power.r + power.g + power.b; }

// The GGX lobes, of a surface that is seen head on, around a square of nearby directions. They meet the same patches,
// so they are summed side by side. With the view along the normal n, light from l has the half vector h with
// (n.h)^2 = (1 + n.l) / 2, so the GGX NDF, D = a^2 / (pi ((n.h)^2 (a^2 - 1) + 1)^2), is in proportion to
// 1 / ((1 - n.l) + (1 + n.l) a^2)^2. A patch is weighted by D max(n.l, 0), and dividing by the total cancels the rest.
struct Lobes {
  static constexpr int kSide = 4, kCount = kSide * kSide;

  void add(const glm::vec3 direction, const glm::vec4 power) {
    const float squared_alpha = alpha * alpha;
    for (int i = 0; i < kCount; ++i) {
      const float cosine = x[i] * direction.x + y[i] * direction.y + z[i] * direction.z;
      const float ndf_denominator = (1 - cosine) + (1 + cosine) * squared_alpha;
      const float weight = (cosine + std::abs(cosine)) / (ndf_denominator * ndf_denominator);
      red[i] += power.r * weight;
      green[i] += power.g * weight;
      blue[i] += power.b * weight;
      total[i] += power.w * weight;
    }
  }

  float alpha = 1;
  glm::vec3 middle{0};
  float radius = 0;  // Of a ball around `middle` that holds the directions.
  std::array<float, kCount> x{}, y{}, z{};
  std::array<float, kCount> red{}, green{}, blue{}, total{};
};

// A sky as patches of every size from whole faces down. As by Barnes and Hut, dim and distant light is taken in large
// patches and the rest in small ones, so a blur has no noise and takes a few hundred steps.
class SkyTree {
 public:
  explicit SkyTree(SkyPatches finest) {
    for (int side = 1; side < finest.side; side *= 2) depths_.emplace_back(side);
    depths_.push_back(std::move(finest));
    for (size_t depth = depths_.size() - 1; depth > 0; --depth) {
      const SkyPatches& fine = depths_[depth];
      SkyPatches& coarse = depths_[depth - 1];
      for (int i = 0; i < 6 * fine.side * fine.side; ++i) {
        coarse.power[i / fine.side / 2 * coarse.side + i % fine.side / 2] += fine.power[i];
      }
    }
    for (const glm::vec4& face : depths_.front().power) brightest_patch_ += brightness_of(face) * kGreatestShare;
  }

  void shine_on(Lobes& lobes) const {
    for (int face = 0; face < 6; ++face) add_patch(0, face, 0, 0, lobes);
  }

 private:
  // A patch is split if it has more than this share of all light, or if its area is more than this share of its
  // squared distance from the lobes.
  static constexpr float kGreatestShare = 1.0F / 200, kWidestPatch = 0.2F;

  void add_patch(size_t depth, int face, int x, int y, Lobes& lobes) const {
    const SkyPatches& patches = depths_[depth];
    const int index = patches.index(face, x, y);
    const float cosine = glm::dot(patches.directions[index], lobes.middle);
    const float width = 2 / static_cast<float>(patches.side);
    if (cosine < -(width + lobes.radius)) return;
    const float gap = std::max(std::sqrt(std::abs(2 - 2 * cosine)) - lobes.radius, 0.0F);
    const bool too_large = width * width > kWidestPatch * (gap * gap + 4 * lobes.alpha * lobes.alpha) ||
                           brightness_of(patches.power[index]) > brightest_patch_;
    if (too_large && depth + 1 < depths_.size()) {
      for (int i = 0; i < 4; ++i) add_patch(depth + 1, face, 2 * x + i % 2, 2 * y + i / 2, lobes);
    } else {
      lobes.add(patches.directions[index], patches.power[index]);
    }
  }

  std::vector<SkyPatches> depths_;
  float brightest_patch_ = 0;
};

// Fills the square that starts at `corner` of a face with `side` x `side` nodes.
void blur_square(const SkyTree& tree, float alpha, int face, glm::ivec2 corner, int side, glm::vec4* nodes) {
  const auto node_of = [&](int lobe) {
    return glm::min(corner + glm::ivec2(lobe % Lobes::kSide, lobe / Lobes::kSide), side - 1);
  };
  const auto direction_at = [&](const glm::vec2& node) {
    const glm::vec2 place = node * (2 / static_cast<float>(side - 1)) - 1.0F;
    return glm::normalize(on_cube_face(face, place.x, place.y));
  };
  Lobes lobes{.alpha = alpha, .middle = direction_at(glm::vec2(corner + node_of(Lobes::kCount - 1)) / 2.0F)};
  for (int i = 0; i < Lobes::kCount; ++i) {
    const glm::vec3 direction = direction_at(node_of(i));
    lobes.x[i] = direction.x;
    lobes.y[i] = direction.y;
    lobes.z[i] = direction.z;
    lobes.radius = std::max(lobes.radius, glm::distance(direction, lobes.middle));
  }
  tree.shine_on(lobes);
  for (int i = 0; i < Lobes::kCount; ++i) {
    nodes[node_of(i).y * side + node_of(i).x] =
        glm::vec4(lobes.red[i], lobes.green[i], lobes.blue[i], 0) / lobes.total[i];
  }
}

void blur_level(const SkyTree& tree, int level, float alpha, SkyLight& light, ThreadPool& threads) {
  const int side = SkyLight::kCells[level] + 1;
  const int strips = (side + Lobes::kSide - 1) / Lobes::kSide;
  threads.for_each(size_t{6} * strips, [&](size_t strip, int) {
    const int face = static_cast<int>(strip) / strips;
    const int top = static_cast<int>(strip) % strips * Lobes::kSide;
    for (int left = 0; left < side; left += Lobes::kSide) {
      blur_square(tree, alpha, face, {left, top}, side, &light.nodes[light.first_node[level] + face * side * side]);
    }
  });
}

std::shared_ptr<const SkyLight> make_sky_light(const SkyImage& sky, ThreadPool& threads) {
  auto light = std::make_shared<SkyLight>();
  light->image = &sky;
  for (int level = 0; level < SkyLight::kLevels; ++level) {
    const int nodes = SkyLight::kCells[level] + 1;
    light->first_node[level + 1] = light->first_node[level] + 6 * nodes * nodes;
  }
  light->nodes = Buffer<glm::vec4>(light->first_node[SkyLight::kLevels]);
  threads.for_each(sky.radiance.empty() ? 1 : 2, [&](size_t job, int) {
    if (job == 1) {
      blur_level(SkyTree(measure_sky(sky, 1, threads)), 0, 0.5F / kFinestPatches, *light, threads);
      return;
    }
    const SkyTree tree(measure_sky(sky, 0, threads));
    for (int level = 1; level < SkyLight::kLevels; ++level) {
      const float roughness = static_cast<float>(level) / (SkyLight::kLevels - 1);
      blur_level(tree, level, roughness * roughness, *light, threads);
    }
  });
  return light;
}

}  // namespace

const SkyLight& light_of(const SkyImage& sky, ThreadPool& threads) {
  const std::lock_guard lock(sky.light_mutex);
  if (!sky.light) sky.light = make_sky_light(sky, threads);
  return *sky.light;
}

}  // namespace tessera
