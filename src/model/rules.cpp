#include "model/rules.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "assets/material_maps.hpp"

namespace tessera {
namespace {

/// On the length of each column of R^T R - I. Calibration files round their rotations.
constexpr double kRigidTolerance = 1e-2;

bool keeps(const Rule& ranges, double value) { return ranges.drawable.contains(value); }

bool is_rigid(const glm::dmat4& matrix) {
  if (!is_usable(matrix) || !is_affine(matrix)) return false;
  const glm::dmat3 turn(matrix);
  const glm::dmat3 error = glm::transpose(turn) * turn - glm::dmat3(1);
  for (int column = 0; column < 3; ++column) {
    if (glm::length(error[column]) > kRigidTolerance) return false;
  }
  return glm::determinant(turn) > 0;
}

const char* problem_with_pose(const Camera& camera) {
  if (camera.extrinsics) {
    return is_rigid(*camera.extrinsics) ? nullptr : "extrinsics must be a rotation and a translation";
  }
  const glm::dvec3 target = camera.target.value_or(glm::dvec3(0));
  if (!is_usable(camera.position.value_or(target)) || !is_usable(target)) {
    return "position and target must be finite, and no larger than 1e30";
  }
  if (camera.position == target) return "position and target are the same point, so it looks nowhere";
  if (!is_usable(camera.up) || camera.up == glm::dvec3(0)) return "up must be finite and not zero";
  return is_usable(camera.view) ? nullptr : "view must be finite";
}

const char* problem_with_lens(const Camera& camera) {
  const bool perspective = camera.projection == Projection::perspective;
  if (!keeps(rule::kFov, camera.fov)) return "fov must be above 0 and below 180";
  if (!keeps(rule::kViewHeight, camera.height.value_or(1))) return "height must be above 0";
  const double near = camera.near.value_or(0);
  if (!(perspective ? keeps(rule::kPerspectivePlane, near) : is_usable(near))) {
    return "near must be finite, and not negative in perspective";
  }
  if (camera.far && !(*camera.far > near && is_usable(*camera.far))) return "far must be finite and beyond near";
  if (!camera.intrinsics) return nullptr;

  const Intrinsics& k = *camera.intrinsics;
  if (!perspective) return "intrinsics describe a perspective camera, not an orthographic one";
  if (!keeps(rule::kFocalLength, k.fx) || !keeps(rule::kFocalLength, k.fy)) {
    return "the intrinsics' fx and fy must be above 0";
  }
  if (!is_usable(k.cx) || !is_usable(k.cy)) return "the intrinsics' cx and cy must be finite";
  const bool has_size = keeps(rule::kCalibratedSide, k.width) && keeps(rule::kCalibratedSide, k.height);
  return has_size ? nullptr : "the intrinsics' width and height must be above 0";
}

const char* problem_with_texture(const Texture& texture) {
  if (!keeps(rule::kAnisotropy, texture.anisotropy)) return "a texture's anisotropy must be in 1..16";
  if (!keeps(rule::kUvSet, texture.uv_set)) return "a texture's uv_set must be 0 or 1";
  return is_usable(texture.transform) ? nullptr : "a texture's transform must be finite";
}

const char* problem_with_maps(const Material& material) {
  if (material.layers.size() > kMaxSplatLayers) return "a material has at most 4 layers";
  for (const SplatLayer& layer : material.layers) {
    if (!is_usable(layer.uv_scale)) return "a layer's uv_scale must be finite";
  }
  const char* problem = nullptr;
  for_each_map(material, [&](const Texture& texture) {
    if (problem == nullptr) problem = problem_with_texture(texture);
  });
  return problem;
}

const char* problem_with_extensions(const Material& m) {
  if (!is_usable(m.specular_color) || !is_usable(m.attenuation_color) || !is_usable(m.sheen_color)) {
    return "a material's colours must be finite";
  }
  for (const float factor :
       {m.specular_weight, m.glossiness.value_or(0), m.transmission, m.clearcoat, m.clearcoat_roughness,
        m.clearcoat_normal_scale, m.sheen_roughness, m.iridescence, m.anisotropy, m.anisotropy_rotation}) {
    if (!keeps(rule::kPbrFactor, factor)) return "a pbr material's numbers must be finite";
  }
  if (!keeps(rule::kIor, m.ior) || !keeps(rule::kIor, m.iridescence_ior)) {
    return "ior and iridescence_ior must be finite and at least 1";
  }
  for (const float thickness : {m.thickness, m.iridescence_thickness.x, m.iridescence_thickness.y}) {
    if (!keeps(rule::kThickness, thickness)) return "a thickness must be finite and not negative";
  }
  const bool absorbs_soundly = keeps(rule::kAttenuationDistance, m.attenuation_distance.value_or(1));
  return absorbs_soundly ? nullptr : "attenuation_distance must be finite and above 0";
}

const char* problem_with_effects(const ImageSettings& image) {
  if (!keeps(rule::kSupersample, image.supersample)) return "supersample must be in 1..4";
  if (!keeps(rule::kImageSide, std::max(image.width, image.height) * image.supersample)) {
    return "width and height times supersample must be at most 16384; lower supersample or the size";
  }
  const AmbientOcclusion occlusion = image.ambient_occlusion.value_or(AmbientOcclusion{});
  if (!keeps(rule::kOcclusionRadius, occlusion.radius) || !keeps(rule::kEffectStrength, occlusion.strength)) {
    return "ambient occlusion needs a radius above 0 and up to 1, and a strength in 0..10";
  }
  const Edges edges = image.edges.value_or(Edges{});
  if (!keeps(rule::kEdgeWidth, edges.width) || !keeps(rule::kCreaseAngle, edges.angle) || !is_usable(edges.color)) {
    return "edges need a finite colour, a width above 0 and up to 16, and an angle in 0..180";
  }
  return nullptr;
}

}  // namespace

bool is_affine(const glm::dmat4& matrix) {
  return glm::length(glm::dvec4(matrix[0].w, matrix[1].w, matrix[2].w, matrix[3].w - 1)) < 1e-5;
}

const char* problem_with(const ImageSettings& image) {
  if (!keeps(rule::kImageSide, image.width) || !keeps(rule::kImageSide, image.height)) {
    return "width and height must be in 1..16384";
  }
  if (!is_sample_count(image.samples)) return "samples must be 1 or 4";
  if (!keeps(rule::kPortalDepth, image.portal_depth)) return "portal_depth must be in 0..64";
  if (image.background && !is_usable(*image.background)) return "background must be finite";
  if (!keeps(rule::kExposure, image.exposure)) return "exposure must be finite and not negative";
  return problem_with_effects(image);
}

const char* problem_with(const Skybox& skybox) {
  if (!skybox.image) return "it has no image";
  return is_usable(skybox.rotation) && is_usable(skybox.intensity) ? nullptr : "rotation and intensity must be finite";
}

const char* problem_with(const Ground& ground) {
  if (!is_usable(ground.height.value_or(0)) || !keeps(rule::kAlpha, ground.opacity)) {
    return "height and opacity must be finite";
  }
  return keeps(rule::kEffectStrength, ground.softness) ? nullptr : "softness must be in 0..10";
}

const char* problem_with(const Camera& camera) {
  const char* problem = problem_with_pose(camera);
  return problem != nullptr ? problem : problem_with_lens(camera);
}

const char* problem_with(const Light& light) {
  if (!is_usable(glm::dvec3(light.color) * double{light.intensity})) return "color and intensity must be finite";
  if (!is_usable(light.position)) return "position must be finite";
  const bool aims = light.type == LightType::directional || light.type == LightType::spot;
  if (aims && (!is_usable(light.direction) || light.direction == glm::dvec3(0))) {
    return "direction must be finite and not zero";
  }
  if (light.range && !keeps(rule::kLightRange, *light.range)) return "range must be above 0";
  if (!keeps(rule::kInnerAngle, light.inner_angle) || !keeps(rule::kOuterAngle, light.outer_angle)) {
    return "inner_angle and outer_angle must be in 0..180";
  }
  if (light.shadows && !keeps(rule::kShadowSize, light.shadows->size)) {
    return "the size of its shadows must be in 16..8192";
  }
  if (light.shadows && !keeps(rule::kCascades, light.shadows->cascades)) return "its shadows take 1 to 4 cascades";
  if (light.shadows && !keeps(rule::kShadowDistance, light.shadows->distance.value_or(1))) {
    return "the distance of its shadows must be finite and above 0";
  }
  return nullptr;
}

const char* problem_with(const Material& material) {
  if (!is_usable(material.color) || !is_usable(material.specular) || !is_usable(material.emissive)) {
    return "a material's colours must be finite";
  }
  if (!keeps(rule::kAlpha, material.opacity) || !keeps(rule::kAlpha, material.alpha_cutoff.value_or(0))) {
    return "opacity and alpha_cutoff must be finite";
  }
  if (!is_usable(material.uv_scale) || !is_usable(material.uv_offset)) return "uv_scale and uv_offset must be finite";
  if (!keeps(rule::kShininess, material.shininess)) return "shininess must be finite and not negative";
  if (!is_usable(
          glm::vec4(material.metallic, material.roughness, material.normal_scale, material.occlusion_strength))) {
    return "metallic, roughness, normal_scale and occlusion_strength must be finite";
  }
  const char* problem = material.type == MaterialType::pbr ? problem_with_extensions(material) : nullptr;
  return problem != nullptr ? problem : problem_with_maps(material);
}

const char* problem_with(const Fog& fog) {
  if (!is_usable(fog.color)) return "color must be finite";
  if (fog.density) return keeps(rule::kFogDensity, *fog.density) ? nullptr : "density must be finite and not negative";
  return is_usable(fog.start) && is_usable(fog.end) && fog.end > fog.start ? nullptr
                                                                           : "end must be finite and beyond start";
}

const char* problem_with_viewport(const Rect& viewport) {
  const bool is_sound = keeps(rule::kRectNumber, viewport.x) && keeps(rule::kRectNumber, viewport.y) &&
                        keeps(rule::kImageSide, viewport.width) && keeps(rule::kImageSide, viewport.height);
  return is_sound ? nullptr : "a viewport's width and height must be in 1..16384, and its x and y within 16384 of 0";
}

const char* problem_with(const RasterState& raster) {
  if (!keeps(rule::kStrokeSize, raster.line_width) || !keeps(rule::kStrokeSize, raster.point_size)) {
    return "line_width and point_size must be above 0 and at most 1024";
  }
  const DepthBias& bias = raster.depth_bias;
  return is_usable(bias.constant) && is_usable(bias.slope) ? nullptr : "depth_bias must be finite";
}

}  // namespace tessera
