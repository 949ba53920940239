#include "assets/sky_light.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <vector>

#include "assets/cube_faces.hpp"
#include "base/portable_math.hpp"

namespace tessera {
namespace {

constexpr int kFinestPatches = 64;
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

// Calls `add(direction, weight, radiance)` all over the sky, cutting up its texels if they are larger than patches.
template <typename Add>
void sweep_sky(const SkyImage& sky, const Add& add) {
  const bool cube = sky.layout == SkyLayout::cube;
  const int cuts = 1 + ((cube ? 2 : 8) * kFinestPatches - 1) / sky.height;
  const int columns = sky.width * cuts;
  const int rows = sky.height * cuts;
  std::vector<portable::SinCos> azimuths;
  for (int x = 0; x < columns && !cube; ++x)
    azimuths.push_back(portable::sin_cos_degrees(180.0 * cell_middle(x, columns)));
  for (int face = 0; face < (cube ? 6 : 1); ++face) {
    for (int y = 0; y < rows; ++y) {
      const portable::SinCos up = portable::sin_cos_degrees(-90.0 * cell_middle(y, rows));
      for (int x = 0; x < columns; ++x) {
        const glm::vec3 direction = cube ? on_cube_face(face, cell_middle(x, columns), cell_middle(y, rows))
                                         : glm::vec3(azimuths[x].sin * up.cos, up.sin, azimuths[x].cos * up.cos);
        add(direction, cube ? cube_density(direction) : static_cast<float>(up.cos),
            sky_radiance(sky, face, x / cuts, y / cuts));
      }
    }
  }
}

// What a sky has above `threshold`, as patches of every size from whole faces down. Distant light is taken in large
// patches and near light in small ones, as by Barnes and Hut, so a blur has no noise and takes a few hundred steps.
class SkyTree {
 public:
  SkyTree(const SkyImage& sky, float threshold) {
    for (int side = 1; side <= kFinestPatches; side *= 2) depths_.emplace_back(side);
    SkyPatches& finest = depths_.back();
    sweep_sky(sky, [&](const glm::vec3& direction, float weight, const glm::vec3& radiance) {
      finest.power[finest.index(direction)] += glm::vec4(glm::max(radiance - threshold, 0.0F), 1) * weight;
    });
    for (size_t i = 0; i < finest.power.size(); ++i) {
      const glm::vec3 size = glm::abs(finest.directions[i]);
      finest.power[i] *= cube_density(size / std::max({size.x, size.y, size.z})) / finest.power[i].w;
    }
    for (size_t depth = depths_.size() - 1; depth > 0; --depth) {
      const SkyPatches& fine = depths_[depth];
      SkyPatches& coarse = depths_[depth - 1];
      for (int i = 0; i < 6 * fine.side * fine.side; ++i) {
        coarse.power[i / fine.side / 2 * coarse.side + i % fine.side / 2] += fine.power[i];
      }
    }
  }

  // The mean around `direction`, weighted by GGX of this `alpha` for a surface that is seen head on.
  glm::vec4 blurred(const glm::vec3& direction, float alpha) const {
    glm::vec4 sum(0);
    for (int face = 0; face < 6; ++face) add_patch({direction, alpha}, 0, face, 0, 0, sum);
    return sum / sum.w;
  }

 private:
  struct Lobe {
    glm::vec3 direction;
    float alpha;
  };

  void add_patch(const Lobe& lobe, size_t depth, int face, int x, int y, glm::vec4& sum) const {
    const SkyPatches& patches = depths_[depth];
    const int index = patches.index(face, x, y);
    const float cosine = glm::dot(patches.directions[index], lobe.direction);
    const float width = 2 / static_cast<float>(patches.side);
    if (cosine < -width) return;
    const float squared_alpha = lobe.alpha * lobe.alpha;
    // A wide lobe still needs to know where the sun is.
    const bool too_large =
        width * width > 0.2F * (2 - 2 * cosine + 4 * squared_alpha) || (lobe.alpha > 0.1F && width > 0.2F);
    if (too_large && depth + 1 < depths_.size()) {
      for (int i = 0; i < 4; ++i) add_patch(lobe, depth + 1, face, 2 * x + i % 2, 2 * y + i / 2, sum);
    } else if (cosine > 0) {
      const float spread = (1 - cosine) + (1 + cosine) * squared_alpha;
      sum += patches.power[index] * (cosine / (spread * spread));
    }
  }

  std::vector<SkyPatches> depths_;
};

void blur_level(const SkyTree& tree, int level, float alpha, SkyLight& light, ThreadPool& threads) {
  const int nodes = SkyLight::kCells[level] + 1;
  const auto place = [nodes](int node) {
    return static_cast<float>(2 * node - nodes + 1) / static_cast<float>(nodes - 1);
  };
  threads.for_each(size_t{6} * nodes, [&](size_t row, int) {
    for (int x = 0; x < nodes; ++x) {
      const glm::vec3 point =
          on_cube_face(static_cast<int>(row) / nodes, place(x), place(static_cast<int>(row) % nodes));
      light.nodes[light.first_node[level] + row * nodes + x] = tree.blurred(glm::normalize(point), alpha);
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
      blur_level(SkyTree(sky, 1), 0, 0.5F / kFinestPatches, *light, threads);
      return;
    }
    const SkyTree tree(sky, 0);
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
