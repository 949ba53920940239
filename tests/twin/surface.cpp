#include "twin/surface.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "assets/mesh_access.hpp"
#include "raster/screen.hpp"
#include "twin/sampling.hpp"

namespace tessera::twin {
namespace {

double attenuation(const ViewLight& light, const glm::dvec3& position) {
  if (light.type == LightType::directional) return 1;
  const glm::dvec3 offset = position - glm::dvec3(light.position);
  const double squared = glm::dot(offset, offset);
  const double window = std::clamp(1 - std::pow(squared * light.inverse_range_squared, 2), 0.0, 1.0);
  const double cosine = glm::dot(glm::normalize(offset), glm::dvec3(light.direction));
  const double t = std::clamp((cosine - light.cos_outer) * light.inverse_cone_width, 0.0, 1.0);
  return window / std::max(squared, 0.0001) * (light.type == LightType::spot ? t * t : 1);
}

// Khronos PBR Neutral, in the terms of its specification.
glm::dvec3 pbr_neutral(const glm::dvec3& color) {
  constexpr double kF90 = 0.04, kKs = 0.8 - kF90, kKd = 0.15;
  const double x = std::min({color.r, color.g, color.b});
  const glm::dvec3 offset = color - (x <= 2 * kF90 ? x - x * x / (4 * kF90) : kF90);
  const double p = std::max({offset.r, offset.g, offset.b});
  if (p <= kKs) return offset;
  const double pn = 1 - (1 - kKs) * (1 - kKs) / (p + 1 - 2 * kKs);
  const double g = 1 / (kKd * (p - pn) + 1);
  return offset * (pn / p * g) + pn * (1 - g);
}

}  // namespace

Surface::Surface(const Draw& draw, const Layer& layer, const Visible& source, bool steep, glm::dvec2 uv_nudge)
    : material_(*draw.material),
      layer_(layer),
      fill_(effective_fill(draw.geometry)),
      corner_(source.corner),
      steep_(steep),
      uv_nudge_(uv_nudge) {
  const Mesh& mesh = *draw.geometry.mesh;
  const glm::dmat4x3 view_from_mesh(draw.geometry.view_from_mesh);
  const glm::dmat3 inverse_transpose = glm::transpose(glm::inverse(glm::dmat3(view_from_mesh)));
  const auto positions = corner_positions(mesh, source.primitive);
  const auto normals = corner_normals(mesh, source.primitive);
  const std::array uvs{corner_uvs(mesh, source.primitive, 0), corner_uvs(mesh, source.primitive, 1)};
  for (int k = 0; k < 3; ++k) {
    positions_[k] = view_from_mesh * glm::dvec4(positions[k], 1);
    normals_[k] = inverse_transpose * glm::dvec3(normals[k]) * (source.back_face ? -1.0 : 1.0);
    if (normals[k] == glm::vec3(0)) normals_[k] = {0, 0, -1};
    for (int set = 0; set < 2; ++set) uvs_[set][k] = uvs[set][k] * material_.uv_scale + material_.uv_offset;
    colors_[k] = material_.vertex_colors ? corner_colors(mesh, source.primitive)[k] : glm::vec4(1);
  }
}

glm::dvec3 Surface::weights_at(const glm::dvec2& point) const {
  // Each corner's place beside the ray: the ray meets the primitive where these average to zero.
  const glm::dvec2 ray = unproject(layer_.lens, point);
  const glm::dvec3 w = layer_.lens.perspective ? glm::transpose(positions_)[2] : glm::dvec3(1);
  const glm::dvec3 x = glm::transpose(positions_)[0] - ray.x * w;
  const glm::dvec3 y = glm::transpose(positions_)[1] - ray.y * w;
  glm::dvec3 weights(0);
  if (fill_ == Fill::solid) {
    weights = glm::cross(x, y);
  } else if (fill_ == Fill::wireframe) {
    const int end = (corner_ + 1) % 3;
    weights[corner_] = (steep_ ? y : x)[end];
    weights[end] = -(steep_ ? y : x)[corner_];
  } else {
    weights[corner_] = 1;
  }
  return weights / (weights.x + weights.y + weights.z);
}

glm::dvec4 Surface::texel(const Texture& texture, const Weights& weights, glm::dvec2 uv_scale) const {
  if (!texture) return glm::dvec4(1);
  const auto uv = [&](const glm::dvec3& of, double is_point) {
    return glm::dmat3x2(texture.transform) * glm::dvec3(uvs_[texture.uv_set] * of * uv_scale, is_point);
  };
  return sample_texture(texture, uv(weights.here, 1) + uv_nudge_, uv(weights.per_column, 0), uv(weights.per_row, 0));
}

glm::dvec4 Surface::mixed_layers(const Weights& weights) const {
  const glm::dvec4 shares = material_.splat ? texel(material_.splat, weights) : glm::dvec4(0);
  glm::dvec4 sum(0);
  double total = 0;
  for (int i = 0; i < std::ssize(material_.layers); ++i) {
    sum += shares[i] * texel(material_.layers[i].texture, weights, material_.layers[i].uv_scale);
    total += shares[i];
  }
  return total > 0 ? sum / total : texel(material_.layers[0].texture, weights, material_.layers[0].uv_scale);
}

glm::dvec4 Surface::base_color(const Weights& weights) const {
  glm::dvec4 base = glm::dvec4(material_.color, material_.opacity) * glm::clamp(colors_ * weights.here, 0.0, 1.0);
  base *= material_.layers.empty() ? texel(material_.texture, weights) : mixed_layers(weights);
  base.a *= texel(material_.alpha_map, weights).a;
  return base;
}

glm::dvec3 Surface::phong(const glm::dvec3& base, const glm::dvec3& position, const glm::dvec3& normal) const {
  const glm::dvec3 to_camera = layer_.lens.perspective ? -glm::normalize(position) : glm::dvec3(0, 0, -1);
  glm::dvec3 color = base * glm::dvec3(layer_.lighting.ambient);
  for (const ViewLight& light : layer_.lighting.lights) {
    const glm::dvec3 to_light = light.type == LightType::directional
                                    ? -glm::dvec3(light.direction)
                                    : glm::normalize(glm::dvec3(light.position) - position);
    const double facing = glm::dot(normal, to_light);
    if (facing <= 0) continue;
    const double mirrored = std::max(glm::dot(glm::reflect(-to_light, normal), to_camera), 0.0);
    const glm::dvec3 highlight = glm::dvec3(material_.specular) * std::pow(mirrored, material_.shininess);
    color += glm::dvec3(light.color) * attenuation(light, position) * (base * facing + highlight);
  }
  return color;
}

Surface::Shaded Surface::shade(const glm::dvec2& point) const {
  constexpr double kStep = 1e-5;
  constexpr double kThinnest = 1.0 / 256;
  const glm::dvec3 here = weights_at(point);
  const Weights weights{here, (weights_at(point + glm::dvec2(kStep, 0)) - here) / kStep,
                        (weights_at(point + glm::dvec2(0, kStep)) - here) / kStep};
  const double depth = (positions_ * here).z;
  const bool thick = glm::length(weights.per_column) + glm::length(weights.per_row) < 1 / kThinnest;
  if (!thick || (layer_.lens.perspective && depth <= 0)) return {glm::dvec4(1), true};

  const glm::dvec4 base = base_color(weights);
  if (material_.type == MaterialType::unlit) return {base, false};
  const glm::dvec3 position(unproject(layer_.lens, point) * (layer_.lens.perspective ? depth : 1), depth);
  glm::dvec3 color = phong(base, position, glm::normalize(normals_ * here));
  color += glm::dvec3(material_.emissive) * glm::dvec3(texel(material_.emissive_map, weights));
  color *= layer_.lighting.exposure;
  return {{layer_.lighting.tone_map == ToneMap::neutral ? pbr_neutral(color) : color, base.a}, false};
}

}  // namespace tessera::twin
