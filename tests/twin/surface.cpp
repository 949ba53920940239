#include "twin/surface.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "assets/mesh_access.hpp"
#include "raster/screen.hpp"
#include "twin/reflection.hpp"
#include "twin/sampling.hpp"

namespace tessera::twin {

Surface::Surface(const Draw& draw, const Layer& layer, const Visible& source, bool steep, glm::dvec2 uv_nudge)
    : material_(*draw.material),
      layer_(layer),
      fog_(draw.is_fogged ? layer.lighting.fog : nullptr),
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
  if (material_.normal_map) find_tangents(draw.geometry, source);
}

void Surface::find_tangents(const Geometry& geometry, const Visible& source) {
  const double side = source.back_face ? -1 : 1;
  const auto stored = corner_tangents(*geometry.mesh, source.primitive);
  if (glm::vec3(stored[0]) != glm::vec3(0)) {
    const glm::dmat3 turn(geometry.view_from_mesh);
    const double mirroring = glm::sign(glm::determinant(turn));
    for (int k = 0; k < 3; ++k) tangents_[k] = glm::dvec4(turn * glm::dvec3(stored[k]), stored[k].w * mirroring) * side;
    return;
  }
  // The columns of `growth` are the ways in which u and v grow across the triangle.
  const glm::dmat3x2& uvs = uvs_[material_.normal_map.uv_set];
  const glm::dmat2x3 sides(positions_[1] - positions_[0], positions_[2] - positions_[0]);
  const glm::dmat2 steps(uvs[1] - uvs[0], uvs[2] - uvs[0]);
  if (glm::determinant(steps) == 0) return;
  const glm::dmat2x3 growth = sides * glm::inverse(steps);
  const glm::dvec3 normal = normals_ * glm::dvec3(side);
  const glm::dvec4 tangent(growth[0], glm::sign(glm::dot(glm::cross(normal, growth[0]), growth[1])));
  tangents_ = {tangent * side, tangent * side, tangent * side};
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

glm::dvec3 Surface::normal_at(const Weights& weights) const {
  const glm::dvec3 normal = glm::normalize(normals_ * weights.here);
  if (!material_.normal_map) return normal;
  const glm::dvec3 bump = glm::dvec3(texel(material_.normal_map, weights)) * 2.0 - 1.0;
  const glm::dvec4 tangent = tangents_ * weights.here;
  if (tangent == glm::dvec4(0)) return normal * glm::sign(bump.z);
  const glm::dvec3 along_u = glm::normalize(glm::dvec3(tangent) - normal * glm::dot(normal, glm::dvec3(tangent)));
  const glm::dvec3 along_v = glm::cross(normal, along_u) * glm::sign(tangent.w);
  return glm::normalize((along_u * bump.x + along_v * bump.y) * double{material_.normal_scale} + normal * bump.z);
}

glm::dvec3 Surface::lit(const Weights& weights, const glm::dvec3& position, const glm::dvec3& base) const {
  const glm::dvec4 finish = texel(material_.metallic_roughness_map, weights);
  const SurfacePoint point{
      .position = position,
      .normal = normal_at(weights),
      .to_camera = layer_.lens.perspective ? -glm::normalize(position) : glm::dvec3(0, 0, -1),
      .base = base,
      .metallic = material_.metallic * finish.b,
      .roughness = material_.roughness * finish.g,
      .occlusion = glm::mix(1.0, texel(material_.occlusion_map, weights).r, material_.occlusion_strength)};
  const Lighting& lighting = layer_.lighting;
  const glm::dvec3 reflected =
      material_.type == MaterialType::pbr ? pbr(point, lighting) : phong(material_, point, lighting);
  const glm::dvec3 emitted = glm::dvec3(material_.emissive) * glm::dvec3(texel(material_.emissive_map, weights));
  return tone_mapped(reflected + emitted, lighting);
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
  const glm::dvec3 position(unproject(layer_.lens, point) * (layer_.lens.perspective ? depth : 1), depth);
  glm::dvec3 color = material_.type == MaterialType::unlit ? glm::dvec3(base) : lit(weights, position, base);
  if (fog_ != nullptr) color = fogged(color, *fog_, depth);
  return {{color, base.a}, false};
}

}  // namespace tessera::twin
