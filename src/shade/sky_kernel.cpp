#include "shade/bilinear.hpp"
#include "shade/sky.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

// A panorama is as a cube of one face.
TESSERA_LANEWISE CubePoint panorama_point(const Vec3& d) {
  const Floats elevation = atan2_turns(d.y, sqrt(d.x * d.x + d.z * d.z));
  return {0, saturate(atan2_turns(d.x, -d.z) + 0.5F), saturate(0.5F - elevation * 2.0F)};
}

}  // namespace

void shade_sky(const SkyImage& sky, const glm::mat3& world_from_ray, std::span<Fragments> batch) {
  Footprint footprints[kBatchSize];
  for (size_t i = 0; i < batch.size(); ++i) {
    const Vec3 direction = transform(world_from_ray, {batch[i].ray_x, batch[i].ray_y, 1.0F});
    const CubePoint at = sky.layout == SkyLayout::cube ? cube_point(direction) : panorama_point(direction);
    locate(subtexel_position(at.s, sky.width), subtexel_position(at.t, sky.height),
           at.face * ((sky.width + 2) * (sky.height + 2)), sky.width, footprints[i]);
  }
  for (size_t i = 0; i < batch.size(); ++i) batch[i].color = unpack(filter_footprint(sky.texels.data(), footprints[i]));
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
