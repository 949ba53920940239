// The formulas of docs/cameras-and-lights.md and docs/shadows-and-pbr.md, in doubles.
#pragma once

#include <glm/vec3.hpp>

#include "shade/lighting.hpp"

namespace tessera::twin {

/// In view space, with its maps read.
struct SurfacePoint {
  glm::dvec3 position, normal, to_camera;
  glm::dvec3 base;
  double metallic, roughness, occlusion;
};

glm::dvec3 phong(const Material& material, const SurfacePoint& point, const Lighting& lighting);
glm::dvec3 pbr(const SurfacePoint& point, const Lighting& lighting);
glm::dvec3 tone_mapped(const glm::dvec3& color, const Lighting& lighting);
glm::dvec3 fogged(const glm::dvec3& color, const Fog& fog, double depth);

}  // namespace tessera::twin
