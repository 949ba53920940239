#include "loaders/ply_colors.hpp"

#include <algorithm>
#include <bit>
#include <glm/vector_relational.hpp>
#include <string>
#include <utility>

#include "assets/mesh_check.hpp"
#include "base/huge_vector.hpp"
#include "base/text.hpp"
#include "loaders/vertex_colors.hpp"

namespace tessera {
namespace {

// The constant spherical harmonic, 1 / (2 sqrt(pi)), by which a splat's `f_dc` moves its colour from mid grey.
constexpr double kConstantHarmonic = 0.28209479177387814;

bool is_floating(PlyType type) { return type == PlyType::float32 || type == PlyType::float64; }

// The Point Cloud Library passes the same 32 bits off as a float.
uint32_t word_at(const PlyRows& rows, const PlyElement& element, size_t property) {
  const double value = rows.value(property);
  if (element.properties[property].type == PlyType::float32 && !(value >= 1 && value <= UINT32_MAX)) {
    return std::bit_cast<uint32_t>(static_cast<float>(value));
  }
  return value >= INT32_MIN && value <= UINT32_MAX ? static_cast<uint32_t>(static_cast<int64_t>(value)) : 0;
}

double fraction_in(uint32_t word, int shift, int bits) {
  const uint32_t full = (1U << bits) - 1;
  return static_cast<double>(word >> shift & full) / full;
}

std::vector<size_t> find_channels(const PlyElement& element, const std::string& prefix) {
  return element.find_vector(
      {{prefix + "red", prefix + "r"}, {prefix + "green", prefix + "g"}, {prefix + "blue", prefix + "b"}});
}

std::optional<size_t> find_colorlike(const PlyElement& element) {
  for (size_t i = 0; i < element.properties.size(); ++i) {
    const std::string name = std::string("_").append(element.properties[i].name).append("_");
    for (const char* part : {"_red_", "_green_", "_blue_", "rgb", "color", "colour"}) {
      if (name.find(part) != std::string::npos) return i;
    }
  }
  return std::nullopt;
}

}  // namespace

PlyColors::PlyColors(const PlyElement& element) : element_(&element) {
  const auto consider = [&](Kind kind, std::vector<size_t> properties) {
    if (kind_ != Kind::none || properties.empty()) return;
    kind_ = kind;
    properties_ = std::move(properties);
    reserve_on_huge_pages(colors_, element.count);
  };
  consider(Kind::channels,
           element.find_vector(
               {{"red", "diffuse_red", "r"}, {"green", "diffuse_green", "g"}, {"blue", "diffuse_blue", "b"}}));
  // Release 1.0 reads only these, and about any others a warning would fail what it passes.
  may_warn_of_scale_ = kind_ == Kind::channels && (element.name == "vertex" || element.name == "face");
  consider(Kind::harmonics, element.find_vector({{"f_dc_0"}, {"f_dc_1"}, {"f_dc_2"}}));
  const std::optional<size_t> list = element.find({"color", "colour", "rgb", "rgba"}, true);
  if (list) consider(Kind::list, {*list});
  consider(Kind::packed, element.find_vector({{"rgb", "rgba"}}));
  for (const char* prefix : {"diffuse_", "color_", "colour_", "scalar_"}) {
    consider(Kind::channels, find_channels(element, prefix));
  }
  if (kind_ != Kind::list) undrawn_ = kind_ == Kind::none ? find_colorlike(element) : list;
  consider(Kind::material, element.find_vector({{"material_index"}}));
  alpha_ = element.find({"alpha", "diffuse_alpha", "color_a", "color_alpha", "scalar_alpha"});
}

void PlyColors::take_listed(std::span<const double> list) {
  colors_.push_back(list.size() >= 3 ? glm::vec4(list[0], list[1], list[2], 1) : kNoVertexColor);
  if (list.size() == 4) note_alpha(list[3]);
  if (list.size() > 4) undrawn_ = properties_[0];
}

void PlyColors::take_corners(const PlyRows& rows, size_t corners) {
  const std::span<const double> list = rows.list(properties_[0]);
  const size_t each = list.size() == 4 * corners ? 4 : 3;
  for (size_t i = 0; i < corners; ++i) take_listed(list.size() == each * corners ? list.subspan(i * each, each) : list);
}

void PlyColors::take_rare(const PlyRows& rows) {
  const size_t first = properties_[0];
  if (kind_ == Kind::list) return take_listed(rows.list(first));
  glm::vec4& color = colors_.emplace_back(1);
  if (kind_ == Kind::harmonics) {
    for (int i = 0; i < 3; ++i) color[i] = static_cast<float>(0.5 + kConstantHarmonic * rows.value(properties_[i]));
  } else if (kind_ == Kind::packed) {
    const uint32_t word = word_at(rows, *element_, first);
    color = {word >> 16 & 255, word >> 8 & 255, word & 255, 1};
  } else {
    color.r = static_cast<float>(rows.value(first));
  }
}

float PlyColors::full_brightness(ModelSource& source) const {
  if (kind_ == Kind::harmonics) return 1;
  if (kind_ == Kind::packed) return 255;
  const PlyType type = element_->properties[properties_[0]].type;
  if (is_floating(type)) return may_warn_of_scale_ ? guess_color_scale(colors_, source) : color_scale_of(colors_);
  const auto is_wide = [](const glm::vec4& color) { return color.r > 255 || color.g > 255 || color.b > 255; };
  return size_of(type) > 1 && std::ranges::any_of(colors_, is_wide) ? 65535 : 255;
}

std::vector<glm::vec4> PlyColors::decoded(std::span<const glm::vec4> materials, ModelSource& source) && {
  const auto advise = [&](std::string message) {
    source.warn(advisory({.file = source.path().string(), .line = element_->line}, std::move(message)));
  };
  if (undrawn_) {
    advise("the property " + quoted(element_->properties[*undrawn_].name) + " may hold colours that are not drawn");
  }
  if (colors_.empty() || (kind_ == Kind::material && materials.empty())) return {};
  if (kind_ == Kind::material) {
    for (glm::vec4& color : colors_) {
      const bool exists = color.r >= 0 && static_cast<double>(color.r) < static_cast<double>(materials.size());
      color = exists ? materials[static_cast<size_t>(color.r)] : glm::vec4(1);
    }
    return std::move(colors_);
  }
  if (kind_ != Kind::harmonics && element_->properties[properties_[0]].type == PlyType::int8) {
    // Bytes that are only declared as signed.
    for (glm::vec4& color : colors_) color += 256.0F * glm::vec4(glm::lessThan(color, glm::vec4(0)));
  }
  const float scale = full_brightness(source);
  // An alpha that is 0 throughout is only padding.
  if (most_alpha_ > 0 && least_alpha_ < (most_alpha_ > 1 ? 255 : 1)) advise(std::string(kColorAlphaAdvisory));
  decode_vertex_colors(colors_, scale, source.color_space());
  return std::move(colors_);
}

bool PackedSplats::holds(const PlyElement& vertices) {
  return !vertices.find({"x"}) && vertices.find({"packed_position"}) && vertices.find({"packed_color"});
}

void PackedSplats::read_chunks(const PlyElement& chunks, PlyRows& rows) {
  const auto bounds = chunks.find_vector({{"min_x"}, {"min_y"}, {"min_z"}, {"max_x"}, {"max_y"}, {"max_z"}});
  const auto colors = chunks.find_vector({{"min_r"}, {"min_g"}, {"min_b"}, {"max_r"}, {"max_g"}, {"max_b"}});
  const auto vector_at = [&](const size_t* properties) {
    return glm::dvec3(rows.value(properties[0]), rows.value(properties[1]), rows.value(properties[2]));
  };
  for (uint64_t i = 0; i < chunks.count; ++i) {
    rows.read(chunks, i);
    if (bounds.empty()) rows.fail("it has no bounds, min_x to max_z");
    Chunk chunk{.low = vector_at(bounds.data()), .high = vector_at(&bounds[3])};
    if (!colors.empty()) chunk = {chunk.low, chunk.high, vector_at(colors.data()), vector_at(&colors[3])};
    chunks_.push_back(chunk);
  }
}

void PackedSplats::read_vertices(const PlyElement& vertices, PlyRows& rows, ColorSpace space, MeshData& data) const {
  constexpr uint64_t kChunkSize = 256;
  const size_t packed_position = vertices.find({"packed_position"}).value_or(0);
  const size_t packed_color = vertices.find({"packed_color"}).value_or(0);
  for (uint64_t i = 0; i < vertices.count; ++i) {
    rows.read(vertices, i);
    if (i / kChunkSize >= chunks_.size()) rows.fail("no chunk before it gives its bounds");
    const Chunk& chunk = chunks_[i / kChunkSize];
    const uint32_t place = word_at(rows, vertices, packed_position), paint = word_at(rows, vertices, packed_color);
    const glm::dvec3 across(fraction_in(place, 21, 11), fraction_in(place, 11, 10), fraction_in(place, 0, 11));
    const glm::dvec3 shade(fraction_in(paint, 24, 8), fraction_in(paint, 16, 8), fraction_in(paint, 8, 8));
    data.positions.push_back(chunk.low + across * (chunk.high - chunk.low));
    if (!is_position(data.positions.back())) throw Error(rows.place(), position_fault("vertex", i));
    data.colors.values.emplace_back(chunk.darkest + shade * (chunk.brightest - chunk.darkest), 1);
  }
  decode_vertex_colors(data.colors.values, 1, space);
}

}  // namespace tessera
