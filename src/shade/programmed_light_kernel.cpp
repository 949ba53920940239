#include "shade/light_stage.hpp"
#include "shade/occlusion.hpp"
#include "shade/programmed_surface.hpp"
#include "shade/shader_math.hpp"
#include "shade/shadow.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

// Gives `machine` its Light, and `reached` the lanes within the light's range and cone, in shadow or not and whichever
// way they face. Returns the waves that have any.
HWY_NOINLINE Waves feed_light(const ViewLight& light, const Receiver& receiver, const Lighting& lighting,
                              glsl::Side side, Machine& machine, Floats* reached) {
  namespace slot = glsl::slot;
  const Waves waves = receiver.batch.waves;
  Floats per_distance[kBatchSize];
  const LightRays rays(light, receiver, per_distance);
  Floats* direction[3];
  Floats* color[3];
  for (int k = 0; k < 3; ++k) {
    direction[k] = machine.input(side, slot::kLightDirection.first + k);
    color[k] = machine.input(side, slot::kLightColor.first + k);
  }
  const auto give = [](Floats* const(&rows)[3], int i, const Vec3& value) {
    rows[0][i] = value.x;
    rows[1][i] = value.y;
    rows[2][i] = value.z;
  };
  const glm::mat3 world_from_view = lighting.world_from_view;
  const Color tint = light.color;
  const bool is_shadowed = light.shadow != nullptr && machine.routine().inputs.has(slot::kLightColor, side);
  IncomingLight incoming[kBatchSize];
  Waves lit;
  for (const int i : waves) {
    const IncomingLight arriving = rays.at(i);
    reached[i] = mask_words(arriving.strength > 0.0F);
    lit.add_if(any(arriving.strength > 0.0F), i);
    give(direction, i, transform(world_from_view, arriving.toward));
    give(color, i, splat(tint) * arriving.strength);
    if (!is_shadowed) continue;
    incoming[i].toward = arriving.toward;
    incoming[i].strength = arriving.strength;
  }
  if (!is_shadowed || lit.empty()) return lit;
  apply_shadow(*light.shadow, receiver.batch.only(lit), incoming);
  for (const int i : lit) give(color, i, splat(tint) * incoming[i].strength);
  return lit;
}

}  // namespace

void ProgrammedSurface::light(Waves waves, const LightList& lights, bool blended, Rgba* colors, Vec3* unfilled) const {
  namespace slot = glsl::slot;
  using glsl::kHere;
  const Material& material = *batch_.shader.material;
  const Batch batch = batch_.only(waves);
  Receiver receiver(batch, sides_[kHere].normals, lights);
  receiver.metallic = changed(kHere, slot::kMetallic.first);
  receiver.roughness = changed(kHere, slot::kRoughness.first);
  const bool varies_highlight =
      changed(kHere, slot::kSpecular.first) != nullptr || changed(kHere, slot::kShininess.first) != nullptr;
  if (shader_.code->has(glsl::kLightStage)) {
    reflect_lights(receiver, LightList(lighting_), colors, unfilled);
    run_light(receiver, lights, blended, colors);
  } else if (material.type == MaterialType::phong && varies_highlight) {
    reflect_lights(receiver, LightList(lighting_), colors, unfilled);
    light_varied_phong(receiver, lights, colors);
  } else {
    reflect_lights(receiver, lights, colors, unfilled);
  }
  if (lighting_.occlusion != nullptr) apply_occlusion(*lighting_.occlusion, batch, colors);
  if (const Floats* red = changed(kHere, slot::kEmissive.first)) {
    const Floats *green = changed(kHere, slot::kEmissive.first + 1), *blue = changed(kHere, slot::kEmissive.first + 2);
    for (const int i : waves) colors[i].rgb = colors[i].rgb + Vec3{red[i], green[i], blue[i]};
  } else if (material.emissive != Color(0)) {
    add_emission(batch, colors);
  }
}

HWY_NOINLINE void ProgrammedSurface::run_light(const Receiver& receiver, const LightList& lights, bool blended,
                                               Rgba* colors) const {
  namespace slot = glsl::slot;
  Machine& machine = Machine::loaded(shader_, glsl::kLightStage);
  feed(machine, receiver.batch.waves);
  const Floats* radiance[3];
  for (int k = 0; k < 3; ++k) radiance[k] = machine.output(glsl::kHere, slot::kRadiance.first + k);
  for (const ViewLight* light : lights) {
    if (receiver.is_out_of_reach(*light)) continue;
    Floats reached[kBatchSize];
    const Waves lit = feed_light(*light, receiver, lighting_, glsl::kHere, machine, reached);
    if (lit.empty()) continue;
    for (const glsl::Side side : glsl::kNeighbours) {
      if (!machine.routine().inputs.has(slot::kLight, side)) continue;
      const Batch neighbours = batch_at(side, lit);
      Floats ignored[kBatchSize];
      feed_light(*light, Receiver(neighbours, receiver.normals, lights), lighting_, side, machine, ignored);
    }
    for (const int i : blended ? lit : Waves()) reached[i] = select(colors[i].alpha > 0.0F, reached[i], Floats(0.0F));
    machine.run(lit, reached);
    for (const int i : lit) {
      const Vec3 sum = colors[i].rgb + Vec3{radiance[0][i], radiance[1][i], radiance[2][i]};
      colors[i].rgb = select(float_bits(reached[i]) < 0, sum, colors[i].rgb);
    }
  }
}

// Adds the lights by the formula of `light_phong`, with a highlight of its own for each fragment.
HWY_NOINLINE void ProgrammedSurface::light_varied_phong(const Receiver& receiver, const LightList& lights,
                                                        Rgba* colors) const {
  namespace slot = glsl::slot;
  const Batch& batch = receiver.batch;
  const Material& material = *batch.shader.material;
  const Rgba* base = sides_[glsl::kHere].colors;
  const Floats* shininess = changed(glsl::kHere, slot::kShininess.first);
  const Floats* specular[3];
  for (int k = 0; k < 3; ++k) specular[k] = changed(glsl::kHere, slot::kSpecular.first + k);
  Vec3 mirrored_views[kBatchSize];
  for (const int i : batch.waves) {
    const Vec3 view = toward_camera(batch.fragments[i], batch.viewport);
    mirrored_views[i] = receiver.normals[i] * (dot(receiver.normals[i], view) * 2.0F) - view;
  }
  for (const ViewLight* light : lights) {
    if (receiver.is_out_of_reach(*light)) continue;
    IncomingLight incoming[kBatchSize];
    for (const int i : receive_light(*light, receiver, incoming)) {
      const Floats exponent = shininess != nullptr ? max(shininess[i], 0.0F) : Floats(material.shininess);
      const Floats highlight = shader_math::power(min(dot(mirrored_views[i], incoming[i].toward), 1.0F), exponent);
      const Vec3 tint =
          specular[0] != nullptr ? Vec3{specular[0][i], specular[1][i], specular[2][i]} : splat(material.specular);
      const Vec3 reflected = (base[i].rgb * incoming[i].facing + tint * highlight) * splat(light->color);
      colors[i].rgb = select(incoming[i].arrives(), colors[i].rgb + reflected * incoming[i].strength, colors[i].rgb);
    }
  }
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
