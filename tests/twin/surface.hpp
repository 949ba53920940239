// The twin's shading: it meets a primitive with the pixel's ray, reads the material's maps there, and lights the point.
// It knows no shadows, sky light, coatings or shaders.
#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include "render/targets.hpp"

namespace tessera::twin {

/// The x and y in view space of what a point of the picture shows at a view depth of 1.
inline glm::dvec2 unproject(const Lens& lens, const glm::dvec2& point) {
  return {(point.x - lens.cx) / lens.fx, (point.y - lens.cy) / lens.fy};
}

class Surface {
 public:
  struct Shaded {
    glm::dvec4 color;  ///< Not yet clamped; straight alpha.
    /// The primitive is too thin to interpolate across, or the ray meets its plane behind the camera.
    bool unspecified;
  };

  /// `steep` is for a line that runs further down than across. `uv_nudge` is added to every texture's uv.
  Surface(const Draw& draw, const Layer& layer, const Visible& source, bool steep, glm::dvec2 uv_nudge);

  Shaded shade(const glm::dvec2& point) const;

 private:
  /// Barycentric coordinates, and how they change from one pixel to the next.
  struct Weights {
    glm::dvec3 here, per_column, per_row;
  };

  void find_tangents(const Geometry& geometry, const Visible& source);
  glm::dvec3 weights_at(const glm::dvec2& point) const;
  glm::dvec4 texel(const Texture& texture, const Weights& weights, glm::dvec2 uv_scale = glm::dvec2(1)) const;
  glm::dvec4 mixed_layers(const Weights& weights) const;
  glm::dvec4 base_color(const Weights& weights) const;
  glm::dvec3 normal_at(const Weights& weights) const;
  glm::dvec3 lit(const Weights& weights, const glm::dvec3& position, const glm::dvec3& base) const;

  const Material& material_;
  const Layer& layer_;
  const Fog* fog_;
  Fill fill_;
  int corner_;
  bool steep_;
  glm::dvec2 uv_nudge_;
  /// A column for each corner, in view space.
  glm::dmat3 positions_{}, normals_{};
  std::array<glm::dmat3x2, 2> uvs_{};
  glm::dmat3x4 colors_{}, tangents_{};
};

}  // namespace tessera::twin
