#include "shade/incoming_light.hpp"
#include "shade/shadow.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

Receiver::Receiver(const Batch& lit_batch, const Vec3* unit_normals, const LightList& lights)
    : batch(lit_batch), normals(unit_normals) {
  if (!lights.has_lamps()) return;
  for (const int i : batch.waves) positions[i] = view_position(batch.fragments[i], batch.viewport);
  if (!lights.has_ranges()) return;
  Vec3 low = splat(bounds.low);
  Vec3 high = splat(bounds.high);
  for (const int i : batch.waves) {
    const Vec3& p = positions[i];  // A NaN is passed over, and gets no light from a lamp with a range.
    low = {min(p.x, low.x), min(p.y, low.y), min(p.z, low.z)};
    high = {max(p.x, high.x), max(p.y, high.y), max(p.z, high.z)};
  }
  bounds = {{least(low.x), least(low.y), least(low.z)}, {greatest(high.x), greatest(high.y), greatest(high.z)}};
}

// It rounds as `LightRays` does, so a lamp that it rules out has a strength of exactly 0 all over the bounds.
bool Receiver::is_out_of_reach(const ViewLight& light) const {
  if (!light.has_range()) return false;
  const glm::vec3 gap = glm::max(glm::max(bounds.low - light.position, light.position - bounds.high), 0.0F);
  return (gap.x * gap.x + gap.y * gap.y + gap.z * gap.z) * light.inverse_range_squared >= 1;
}

HWY_NOINLINE Waves receive_light(const ViewLight& light, const Receiver& receiver, IncomingLight* incoming) {
  Floats per_distance[kBatchSize];
  const LightRays rays(light, receiver, per_distance);
  Waves lit;
  for (const int i : receiver.batch.waves) {
    const IncomingLight arriving = rays.at(i);
    incoming[i] = arriving;
    lit.add_if(any(arriving.arrives()), i);
  }
  if (light.shadow == nullptr || lit.empty()) return lit;
  for (const ShadowMap* map = light.shadow; map != nullptr; map = map->next)
    apply_shadow(*map, receiver.batch.only(lit), incoming);
  Waves unshadowed;
  for (const int i : lit) unshadowed.add_if(any(incoming[i].arrives()), i);
  return unshadowed;
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
