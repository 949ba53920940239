#include "assets/scalars.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "assets/mesh_check.hpp"
#include "base/text.hpp"
#include "image/srgb.hpp"

namespace tessera {
namespace {

constexpr double kNoData = std::numeric_limits<double>::quiet_NaN();

// Nine samples of each published map, as 0xRRGGBB.
constexpr std::array<uint32_t, 9> kColorMaps[] = {
    {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725},  // van der Walt, Smith
    {0x000004, 0x210c4a, 0x57106e, 0x8a226a, 0xbc3754, 0xe45a31, 0xf98e09, 0xf9cb35, 0xfcffa4},  // The same.
    {0x30123b, 0x466be3, 0x28bbec, 0x31f299, 0xa2fc3c, 0xedd03a, 0xfb8022, 0xd23105, 0x7a0403},  // Mikhailov
    {0x3b4cc0, 0x6282ea, 0x8db0fe, 0xb8d0f9, 0xdddddd, 0xf5c4ad, 0xf49a7b, 0xde604d, 0xb40426},  // Moreland
    {0x000000, 0x202020, 0x404040, 0x606060, 0x808080, 0x9f9f9f, 0xbfbfbf, 0xdfdfdf, 0xffffff}};

std::vector<Rgba8> map_colors(const Scalars& scalars) {
  if (scalars.colors.size() == 1 || scalars.colors.size() > kMostMapColors) {
    throw Error("a colour map needs 2 to " + std::to_string(kMostMapColors) + " colours");
  }
  std::vector<Rgba8> colors;
  colors.reserve(kMostMapColors);
  for (const Color& color : scalars.colors) {
    colors.push_back({srgb8_from_linear(color.r), srgb8_from_linear(color.g), srgb8_from_linear(color.b), 255});
  }
  if (!colors.empty()) return colors;
  for (const uint32_t rgb : kColorMaps[static_cast<size_t>(scalars.color_map)]) {
    colors.push_back({static_cast<uint8_t>(rgb >> 16), static_cast<uint8_t>(rgb >> 8), static_cast<uint8_t>(rgb), 255});
  }
  return colors;
}

// The colours mix as sRGB values, whose steps look even. Each of them has a texel, and the bottom row is for no data.
Texture map_texture(const std::vector<Rgba8>& colors) {
  const int spans = static_cast<int>(colors.size()) - 1, steps = (static_cast<int>(kMostMapColors) - 1) / spans;
  Image image(spans * steps + 1, 2);
  for (int x = 0; x < image.width(); ++x) {
    const Rgba8 from = colors[x / steps], to = colors[std::min(x / steps + 1, spans)];
    const auto mixed = [&, step = x % steps](uint8_t Rgba8::*channel) {
      return static_cast<uint8_t>((from.*channel * (steps - step) + to.*channel * step + steps / 2) / steps);
    };
    image.at(x, 0) = {mixed(&Rgba8::r), mixed(&Rgba8::g), mixed(&Rgba8::b), 255};
    image.at(x, 1) = {128, 128, 128, 255};
  }
  const float texel = 1 / static_cast<float>(image.width());
  return {.image = make_texture_image(image),
          .wrap_u = Wrap::clamp,
          .wrap_v = Wrap::clamp,
          .filter = Filter::bilinear,
          .uv_set = 1,
          .transform = {1 - texel, 0, 0, 1, texel / 2, 0}};
}

// Lines and points get a last value, which is no data.
Attribute<double> values_of_triangles(const std::vector<double>& values, const MeshData& data) {
  Attribute<double> scalars{.values = values};
  scalars.values.push_back(kNoData);
  scalars.indices.reserve(data.indices.size());
  size_t triangles = 0;
  for (const MeshSection& section : data.sections) {
    const bool has_triangles = section.topology == Topology::triangles;
    for (uint32_t corner = 0; corner < section.index_count; ++corner) {
      scalars.indices.push_back(static_cast<uint32_t>(has_triangles ? triangles + corner / 3 : values.size()));
    }
    triangles += has_triangles ? section.index_count / 3 : 0;
  }
  if (triangles == values.size()) return scalars;
  throw Error("the scalars have " + std::to_string(values.size()) + " values, but the mesh has " +
              std::to_string(data.positions.size()) + " positions and " + std::to_string(triangles) + " triangles");
}

Attribute<double> chosen_values(const Scalars& scalars, MeshData& data) {
  if (!scalars.values.empty()) {
    if (scalars.values.size() == data.positions.size()) return {.values = scalars.values};
    return values_of_triangles(scalars.values, data);
  }
  if (!data.scalars.values.empty()) return std::move(data.scalars);
  const size_t axis = scalars.name.size() == 1 ? std::string_view("xyz").find(scalars.name) : std::string_view::npos;
  if (axis == std::string_view::npos) {
    throw Error("the mesh has no data called " + quoted(scalars.name) +
                R"(; choose "x", "y" or "z", or give "values")");
  }
  Attribute<double> coordinates{.values = std::vector<double>(data.positions.size())};
  std::ranges::transform(data.positions, coordinates.values.begin(),
                         [axis](const glm::dvec3& position) { return position[static_cast<int>(axis)]; });
  return coordinates;
}

// Of the values that are drawn.
glm::dvec2 range_of(const std::vector<double>& values, const std::vector<uint32_t>& corners) {
  glm::dvec2 range(std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity());
  for (const uint32_t index : corners) {
    if (std::isfinite(values[index])) range = {std::min(range.x, values[index]), std::max(range.y, values[index])};
  }
  if (range.x > range.y) throw Error("none of the scalars is a number");
  return range;
}

glm::vec2 place_in_map(double value, glm::dvec2 range) {
  constexpr double kFarthest = 1000;  // Outside the range, values still count where they are interpolated.
  if (!std::isfinite(value)) return {0, 0};
  const double half_length = range.y / 2 - range.x / 2;  // The whole could overflow.
  return {half_length > 0 ? std::clamp((value / 2 - range.x / 2) / half_length, -kFarthest, kFarthest) : 0.5, 1};
}

// Between a value and none there is nothing to interpolate, so one corner without data leaves its primitive without.
void spread_missing_data(MeshData& data) {
  Attribute<glm::vec2>& places = data.second_uvs;
  if (std::ranges::none_of(places.values, [](glm::vec2 place) { return place.y == 0; })) return;
  if (places.indices.empty()) places.indices = data.indices;
  const auto is_missing = [&](uint32_t index) { return places.values[index].y == 0; };
  uint32_t* next = places.indices.data();
  for (const MeshSection& section : data.sections) {
    const uint32_t count = corners_of(section.topology);
    for (uint32_t done = 0; done < section.index_count; done += count, next += count) {
      const uint32_t* const missing = std::find_if(next, next + count, is_missing);
      if (missing != next + count) std::fill_n(next, count, uint32_t{*missing});
    }
  }
}

}  // namespace

std::shared_ptr<const ScalarLegend> map_scalars(const Scalars& scalars, MeshData& data) {
  if (const auto& range = scalars.range; range && !(range->x < range->y && std::isfinite(range->y - range->x))) {
    throw Error("the range of the scalars must rise");
  }
  Attribute<double> chosen = chosen_values(scalars, data);
  ScalarLegend legend{.title = scalars.title.empty() ? scalars.name : scalars.title,
                      .range = scalars.range
                                   ? *scalars.range
                                   : range_of(chosen.values, chosen.indices.empty() ? data.indices : chosen.indices),
                      .colors = map_colors(scalars),
                      .has_bar = scalars.bar};
  legend.texture = map_texture(legend.colors);

  data.second_uvs = {std::vector<glm::vec2>(chosen.values.size()), std::move(chosen.indices)};
  std::ranges::transform(chosen.values, data.second_uvs.values.begin(),
                         [&](double value) { return place_in_map(value, legend.range); });
  spread_missing_data(data);
  return std::make_shared<const ScalarLegend>(std::move(legend));
}

Material painted_with(const ScalarLegend& legend, Material material) {
  material.color = Color(1);
  material.texture = legend.texture;
  material.layers.clear();
  material.vertex_colors = false;
  material.uv_scale = glm::vec2(1);
  material.uv_offset = glm::vec2(0);
  return material;
}

}  // namespace tessera
