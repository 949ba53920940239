#include "twin/random_pass.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "assets/sky_builder.hpp"

namespace tessera::twin {
namespace {

Image random_noise(Random& random, bool opaque) {
  const int width = random.among({1, 2, 5, 16, 37, 64});
  return noise(random, width, random.among({1, 3, 8, 21, 64}), opaque);
}

std::shared_ptr<const SkyImage> random_sky(Random& random) {
  const int side = random.among({1, 4, 9});
  const bool cross = random.chance(0.5);
  const Image image = noise(random, 4 * side, (cross ? 3 : 2) * side);
  ThreadPool threads(1);
  return make_unfolded_sky({SampleGrid::view_of(image)}, threads);
}

Lens random_lens(Random& random, int width, int height, bool perspective) {
  const double scale = std::max(width, height) * random.between(0.5, 1.2) * (perspective ? 1 : 0.25);
  Lens lens{.perspective = perspective,
            .fx = scale,
            .fy = scale * random.among({1.0, 0.8}),
            .cx = width * random.among({0.5, 0.41}),
            .cy = height * random.among({0.5, 0.57})};
  if (random.chance(0.6)) lens.near = random.between(0.3, 2.5);
  if (random.chance(0.5)) lens.far = random.between(4, 7);
  lens.has_both_planes = lens.near > 0 && lens.far < 10;
  return lens;
}

Fog random_fog(Random& random) {
  Fog fog{.color = random.vector(0, 1), .start = random.between(0, 3), .end = random.between(4, 9)};
  if (random.chance(0.5)) fog.density = random.between(0, 0.4);
  return fog;
}

std::shared_ptr<const Mesh> random_terrain(Random& random) {
  const int columns = random.among({2, 9, 10, 23});
  const int rows = random.among({2, 7, 12});
  std::vector<float> heights(static_cast<size_t>(columns) * rows);
  for (float& height : heights) height = random.number(0, 1);
  return make_terrain(heights, columns, rows, {2, 0.2, 2});
}

std::shared_ptr<const Mesh> random_mesh(Random& random) {
  switch (random.below(8)) {
    case 0: return random_terrain(random);
    case 1: return make_shape(random.among({Shape::sphere, Shape::torus, Shape::cone}), 12);
    case 2: return make_shape(random.among({Shape::cube, Shape::quad, Shape::cylinder}), 7);
    case 3: return make_mesh(random_primitives(random, 20, 2, Topology::lines));
    case 4: return make_mesh(random_primitives(random, 40, 0, Topology::points));
    case 5: return make_mesh(random_primitives(random, 300, 0.15));
    default: return make_mesh(random_primitives(random, 17, 1.5));
  }
}

void add_random_draw(Random& random, Features features, PassBuilder& builder) {
  const glm::dvec3 position = random.vector(-1, 1) * glm::dvec3(1, 1, 2.5) + glm::dvec3(0, 0, 3.5);
  const glm::dvec3 degrees = random.vector(0, 360);
  const glm::dvec3 scale = random.vector(0.7, 2.5);
  const glm::dmat4 place = placement(position, degrees, scale * random.among({1.0, 1.0, -1.0}));
  const Material material = random_material(random, features);
  Draw& draw = builder.add(random_mesh(random), material, place);
  randomize_state(random, features, draw);

  // The same geometry again ties on depth, and an earlier material is shaded along with its other draws.
  if (random.chance(0.25)) {
    Draw again = draw;
    again.material = builder.pass.draws[random.below(static_cast<int>(builder.pass.draws.size()))].material;
    randomize_state(random, features, again);
    builder.repeat(again);
  }
}

// Its normals lean by up to 35 degrees each way. Any filtered between opposite ones would be mostly rounding.
Texture random_normal_map(Random& random) {
  const auto lean = [&] { return static_cast<uint8_t>(64 + random.below(128)); };
  Texture map = random_texture(random, TexelKind::data);
  map.image = make_texture_image(paint(9, 7,
                                       [&](int, int) {
                                         return Rgba8{lean(), lean(), 220, 255};
                                       }),
                                 {.kind = TexelKind::data});
  return map;
}

void add_random_maps(Random& random, Features features, Material& material) {
  if (random.chance(0.7)) material.texture = random_texture(random);
  if (random.chance(0.15)) material.alpha_map = random_texture(random, TexelKind::mask);
  if (random.chance(0.3)) material.uv_scale = random.vector(-3, 3);
  if (random.chance(0.3)) material.uv_offset = random.vector(-3, 3);
  if (random.chance(0.15)) {
    material.layers.resize(1 + random.below(kMaxSplatLayers));
    for (SplatLayer& layer : material.layers) layer = {random_texture(random), random.vector(0.5, 3)};
    material.splat = random_texture(random, TexelKind::data);
  }
  if (features < Features::materials) return;
  if (random.chance(0.4)) material.normal_map = random_normal_map(random);
  material.normal_scale = random.number(0.3, 1.5);
  if (random.chance(0.5)) {
    material.type = MaterialType::pbr;
    material.metallic = random.number(0, 1);
    material.roughness = random.number(0, 1);
    if (random.chance(0.5)) material.metallic_roughness_map = random_texture(random, TexelKind::data);
    if (random.chance(0.5)) material.occlusion_map = random_texture(random, TexelKind::data);
    material.occlusion_strength = random.number(0, 1);
    material.emissive_map = random_texture(random);
  }
}

}  // namespace

Image noise(Random& random, int width, int height, bool opaque) {
  const auto level = [&] { return static_cast<uint8_t>(40 + random.below(216)); };
  return paint(width, height, [&](int, int) {
    return Rgba8{level(), level(), level(), opaque ? uint8_t{255} : random.among<uint8_t>({0, 90, 170, 255, 255})};
  });
}

Texture random_texture(Random& random, TexelKind kind) {
  const bool opaque = kind == TexelKind::data || random.chance(0.5);
  Texture texture{.image = make_texture_image(random_noise(random, opaque), {.kind = kind}),
                  .wrap_u = random.among({Wrap::repeat, Wrap::clamp, Wrap::mirror}),
                  .wrap_v = random.among({Wrap::repeat, Wrap::clamp, Wrap::mirror}),
                  .filter = random.among({Filter::trilinear, Filter::trilinear, Filter::bilinear, Filter::nearest}),
                  .anisotropy = random.among({1, 1, 3, 16}),
                  .uv_set = random.among({0, 0, 1})};
  if (random.chance(0.2)) texture.transform = {random.vector(-2, 2), random.vector(-2, 2), random.vector(-2, 2)};
  return texture;
}

Material random_material(Random& random, Features features) {
  Material material = unlit(random.vector(0.2, 1));
  material.vertex_colors = features >= Features::shading && random.chance(0.5);
  if (features == Features::geometry) return material;
  material.opacity = random.among({1.0F, 1.0F, 1.0F, 0.8F, 0.8F, 0.35F, 0.0F});
  if (random.chance(0.7)) material.type = MaterialType::phong;
  if (random.chance(0.6)) material.specular = random.vector(0, 1);
  if (random.chance(0.3)) material.emissive = random.vector(0, 0.3);
  material.shininess = random.among({1.0F, 2.5F, 7.0F, 32.0F, 90.5F});
  if (features >= Features::textures) add_random_maps(random, features, material);
  return material;
}

Lighting random_lighting(Random& random) {
  Lighting lighting;
  lighting.ambient = random.vector(0, 0.3);
  lighting.tone_map = random.among({ToneMap::none, ToneMap::none, ToneMap::neutral});
  lighting.exposure = random.among({1.0F, 1.0F, 0.6F, 1.7F});
  lighting.sky_from_view = glm::dmat3(placement(glm::dvec3(0), random.vector(0, 360)));
  for (const LightType type : {LightType::directional, LightType::point, LightType::spot}) {
    for (int count = random.below(3); count > 0; --count) {
      lighting.lights.push_back({.type = type,
                                 .color = random.vector(0, type == LightType::directional ? 0.7 : 4),
                                 .direction = glm::normalize(random.vector(-1, 1) + glm::dvec3(0, 0, 0.8)),
                                 .position = random.vector(-2, 2),
                                 .inverse_range_squared = random.among({0.0F, 0.04F}),
                                 .cos_outer = random.number(0.3, 0.8),
                                 .inverse_cone_width = random.number(5, 20)});
    }
  }
  return lighting;
}

MeshData random_primitives(Random& random, int count, double size, Topology topology) {
  const int corners = topology == Topology::triangles ? 3 : (topology == Topology::lines ? 2 : 1);
  std::vector<glm::dvec3> positions;
  for (int i = 0; i < count; ++i) {
    const glm::dvec3 center = random.vector(-0.7, 0.7);
    for (int k = 0; k < corners; ++k) positions.push_back(center + random.vector(-size / 2, size / 2));
  }
  MeshData data = primitives(std::move(positions), topology);
  const bool has_normals = random.chance(0.6);
  const bool has_tangents = random.chance(0.5);
  for (size_t i = 0; i < data.positions.size(); ++i) {
    if (has_normals) data.normals.values.emplace_back(glm::normalize(random.vector(-1, 1) + glm::dvec3(0, 0, 1.3)));
    if (has_tangents) data.tangents.values.emplace_back(glm::normalize(random.vector(-1, 1)), 1);
    data.uvs.values.emplace_back(random.vector(-0.5, 1.5));
    data.second_uvs.values.emplace_back(random.vector(0, 1));
    const glm::vec4 color{random.vector(0.1, 1), random.between(0.1, 1)};
    data.colors.values.push_back(color);
  }
  return data;
}

void randomize_state(Random& random, Features features, Draw& draw) {
  Geometry& geometry = draw.geometry;
  geometry.cull = random.among({Cull::back, Cull::front, Cull::none, Cull::none});
  geometry.clockwise_front = random.chance(0.3);
  geometry.fill = random.among({Fill::solid, Fill::solid, Fill::solid, Fill::solid, Fill::wireframe, Fill::point});
  geometry.depth_clamp = random.chance(0.25);
  geometry.line_width = random.among({1.0F, 1.0F, 0.4F, 2.5F});
  geometry.point_size = random.among({1.0F, 2.0F, 5.3F});
  geometry.depth_bias = {random.among({0.0F, 0.0F, -4.0F, 90000.0F}), random.among({0.0F, 0.0F, -1.0F, 2.5F})};
  draw.depth = random.among({DepthMode::use, DepthMode::use, DepthMode::fill, DepthMode::test, DepthMode::none});
  if (features == Features::geometry) return;
  draw.blend = random.among({Blend::none, Blend::none, Blend::none, Blend::alpha, Blend::add, Blend::multiply});
  draw.alpha_cutoff = random.among({0.0F, 0.0F, 0.0F, 0.3F, 0.55F});
  if (features >= Features::materials) draw.is_fogged = random.chance(0.8);
}

PassBuilder random_pass(uint64_t seed, int width, int height, Features features) {
  Random random(seed);
  PassBuilder builder(width, height, random_lens(random, width, height, random.chance(0.7)));
  if (features >= Features::shading) {
    builder.pass.samples = random.among({1, 4});
    builder.pass.background = random.chance(0.6) ? std::optional<Color>(random.vector(0, 1)) : std::nullopt;
  }
  for (int layer = 0, layers = random.among({1, 1, 2, 3}); layer < layers; ++layer) {
    if (layer > 0) builder.add_layer(random_lens(random, width, height, random.chance(0.7)));
    builder.layer().lighting = random_lighting(random);
    if (features >= Features::materials && random.chance(0.5)) builder.add_fog(random_fog(random));
    const int draws = layer == 0 ? 8 : random.below(4);
    const bool has_sky = features >= Features::textures && random.chance(layer == 0 ? 0.5 : 0.1);
    const int before_sky = has_sky ? random.below(std::min(draws, 3) + 1) : draws;
    for (int i = 0; i < before_sky; ++i) add_random_draw(random, features, builder);
    if (has_sky) {
      const Lens lens = random_lens(random, width, height, true);
      builder.add_sky(random_sky(random), lens);
    }
    for (int i = before_sky; i < draws; ++i) add_random_draw(random, features, builder);
  }
  return builder;
}

}  // namespace tessera::twin
