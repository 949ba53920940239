#include "shade/sampler.hpp"
#include "shade/tangent_space.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

HWY_NOINLINE void map_normals(const Texture& map, float scale, const Batch& batch, Vec3* normals) {
  const int first = VaryingLayout(batch.shader).tangent;
  Rgba texels[kBatchSize];
  sample(map, batch, texels);
  for (const int i : batch.waves) {
    const Vec3 bump = texels[i].rgb * 2.0F - Vec3{1.0F, 1.0F, 1.0F};
    const Vec3 normal = normals[i];
    const TangentFrame frame = tangent_frame(batch.fragments[i], first, normal);
    normals[i] = normalize((frame.along_u * bump.x + frame.along_v * bump.y) * scale + normal * bump.z);
  }
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
