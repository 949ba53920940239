#include "shade/light_stage.hpp"
#include "shade/pbr.hpp"
#include "shade/pbr_traits.hpp"
#include "shade/phong.hpp"
#include "shade/sampler.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

void reflect_lights(const Receiver& receiver, const LightList& lights, Rgba* colors, Vec3* unfilled) {
  const Material& material = *receiver.batch.shader.material;
  if (material.type == MaterialType::phong) {
    light_phong(receiver, lights, colors);
  } else if (is_layered(material)) {
    light_layered_pbr(receiver, lights, colors, unfilled);
  } else {
    light_pbr(receiver, lights, colors);
  }
}

HWY_NOINLINE void add_emission(const Batch& batch, Rgba* colors) {
  const Material& material = *batch.shader.material;
  Rgba texels[kBatchSize];
  if (material.emissive_map) sample(material.emissive_map, batch, texels, glm::vec4(material.emissive, 1));
  for (const int i : batch.waves) {
    colors[i].rgb = colors[i].rgb + (material.emissive_map ? texels[i].rgb : splat(material.emissive));
  }
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
