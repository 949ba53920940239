#include "twin/pass_builder.hpp"

#include <numeric>

#include "base/portable_math.hpp"

namespace tessera::twin {

Lens pinhole(int width, int height, double focal_length) {
  return {.fx = focal_length, .fy = focal_length, .cx = width / 2.0, .cy = height / 2.0};
}

Material unlit(const Color& color) { return {.type = MaterialType::unlit, .color = color}; }

glm::dmat4 placement(const glm::dvec3& position, const glm::dvec3& degrees, const glm::dvec3& scale) {
  glm::dmat4 result(1);
  for (int axis = 0; axis < 3; ++axis) result[axis][axis] = scale[axis];
  for (int axis = 0; axis < 3; ++axis) {
    const auto [sin, cos] = portable::sin_cos_degrees(degrees[axis]);
    const int from = (axis + 1) % 3;
    const int to = (axis + 2) % 3;
    glm::dmat4 turn(1);
    turn[from][from] = turn[to][to] = cos;
    turn[from][to] = sin;
    turn[to][from] = -sin;
    result = turn * result;
  }
  result[3] = {position, 1};
  return result;
}

MeshData primitives(std::vector<glm::dvec3> corners, Topology topology) {
  MeshData data{.positions = std::move(corners)};
  data.indices.resize(data.positions.size());
  std::iota(data.indices.begin(), data.indices.end(), 0);
  data.sections = {{topology, static_cast<uint32_t>(data.indices.size())}};
  return data;
}

MeshData rectangle(double x, double y, double width, double height, double depth) {
  return {.positions = {{x, y, depth}, {x, y + height, depth}, {x + width, y, depth}, {x + width, y + height, depth}},
          .indices = {0, 1, 2, 2, 1, 3},
          .uvs = {.values = {{0, 1}, {0, 0}, {1, 1}, {1, 0}}}};
}

Image paint(int width, int height, const std::function<Rgba8(int x, int y)>& color_at) {
  Image image(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) image.at(x, y) = color_at(x, y);
  }
  return image;
}

PassBuilder::PassBuilder(int width, int height, const Lens& lens)
    : pass{.width = width, .height = height, .background = Color(0)} {
  add_layer(lens);
}

void PassBuilder::add_layer(const Lens& lens) {
  pass.layers.push_back({.lens = lens, .end_draw = static_cast<uint32_t>(pass.draws.size())});
}

void PassBuilder::add_sky(std::shared_ptr<const SkyImage> image, const Lens& lens) {
  layer().sky = {.image = image.get(), .lens = lens, .before_draw = layer().end_draw};
  assets_.push_back(std::move(image));
}

void PassBuilder::add_fog(const Fog& fog) {
  auto kept = std::make_shared<Fog>(fog);
  layer().lighting.fog = kept.get();
  assets_.push_back(std::move(kept));
}

Draw& PassBuilder::add(std::shared_ptr<const Mesh> mesh, const Material& material, const glm::dmat4& view_from_model) {
  auto kept = std::make_shared<Material>(material);
  const Geometry geometry{.mesh = mesh.get(),
                          .part = mesh->parts.data(),
                          .view_from_mesh = glm::mat4x3(view_from_model * placement(mesh->origin)),
                          .cull = Cull::none};
  assets_.push_back(std::move(mesh));
  assets_.push_back(kept);
  return repeat({.geometry = geometry, .material = kept.get()});
}

Draw& PassBuilder::repeat(const Draw& draw) {
  draws.push_back(draw);
  pass.draws = draws;
  ++layer().end_draw;
  return draws.back();
}

Draw& PassBuilder::add(MeshData data, const Material& material, const glm::dmat4& view_from_model) {
  return add(make_mesh(std::move(data)), material, view_from_model);
}

PassRunner plain_runner() { return {std::make_shared<ThreadPool>(1), ""}; }

VisibilityTarget visibility_target(std::vector<Visible>& visible, int width, DrawMask group) {
  return {group, [&visible, width](const VisibleTile& tile, int /*worker*/) {
            for (int y = tile.area.y; y < tile.area.y + tile.area.height; ++y) {
              for (int x = tile.area.x; x < tile.area.x + tile.area.width; ++x) visible[y * width + x] = tile.at(x, y);
            }
          }};
}

Output run(PassRunner& runner, const Pass& pass) {
  const size_t count = static_cast<size_t>(pass.width) * pass.height;
  Output output{Image(pass.width, pass.height), std::vector<Visible>(count), std::vector<float>(count)};
  ZImage z(pass.width, pass.height);
  runner.run({pass, {.color = &output.color, .z = &z, .visibility = {visibility_target(output.visible, pass.width)}}});
  for (int y = 0; y < pass.height; ++y) {
    for (int x = 0; x < pass.width; ++x) output.depth[output.index(x, y)] = z.at(x, y);
  }
  return output;
}

Output run(const Pass& pass) {
  PassRunner runner = plain_runner();
  return run(runner, pass);
}

}  // namespace tessera::twin
