#pragma once

#include "shade/fragments.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// The directions in which u and v grow, square to a normal.
struct TangentFrame {
  Vec3 along_u, along_v;
};

/// `first` is where the tangent starts among the varyings.
TESSERA_LANEWISE TangentFrame tangent_frame(const Fragments& f, int first, const Vec3& normal) {
  const Vec3 tangent = f.direction(first);
  const Vec3 along_u = normalize(tangent - normal * dot(normal, tangent));
  return {along_u,
          cross(normal, along_u) * select(f.at(f.varying(first + 3)) * f.w < 0.0F, Floats(-1.0F), Floats(1.0F))};
}

/// Bends the mesh's unit `normals` by a normal map, whose x and y count `scale` times.
void map_normals(const Texture& map, float scale, const Batch& batch, Vec3* normals);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
