#include "shade/fragment_inputs.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

void feed_interpolated(const Batch& batch, glsl::SlotSet wanted, glsl::Side side, Machine& machine) {
  const VaryingLayout at(batch.shader);
  Floats second[kBatchSize];
  Floats third[kBatchSize];
  for (const int i : batch.waves) {
    const Fragments& f = batch.fragments[i];
    second[i] = f.at(f.varying(at.weights)) * f.w;
    third[i] = f.at(f.varying(at.weights + 1)) * f.w;
  }
  int varying = at.first_slot();
  for (const int slot : SetBits(batch.shader.slots)) {
    Floats* out = machine.input(side, slot);
    for (const int i : (wanted >> slot & 1) != 0 ? batch.waves : Waves()) {
      const Vec3 steps = batch.fragments[i].varying(varying);
      out[i] = steps.x * second[i] + steps.y * third[i] + steps.z;
    }
    ++varying;
  }
  if (!glsl::slot::kFront.is_in(wanted)) return;
  Floats* front = machine.input(side, glsl::slot::kFront.first);
  for (const int i : batch.waves) front[i] = mask_words(front[i] > 0.5F);
}

}  // namespace

HWY_NOINLINE void feed_directions(const Vec3* directions, Waves waves, const Lighting& lighting, glsl::Side side,
                                  glsl::Slots slots, Machine& machine) {
  if (!machine.routine().inputs.has(slots, side)) return;
  const glm::mat3 world_from_view = lighting.world_from_view;
  Floats *x = machine.input(side, slots.first), *y = machine.input(side, slots.first + 1);
  Floats* z = machine.input(side, slots.first + 2);
  for (const int i : waves) {
    const Vec3 in_world = transform(world_from_view, directions[i]);
    x[i] = in_world.x;
    y[i] = in_world.y;
    z[i] = in_world.z;
  }
}

HWY_NOINLINE void feed_fragment(const Batch& batch, const Lighting& lighting, glsl::Side side, Machine& machine) {
  namespace slot = glsl::slot;
  const glsl::SlotSet wanted = machine.routine().inputs.slots(side);
  const Viewport& viewport = batch.viewport;
  if ((wanted & slot::kAtCorners) != 0) feed_interpolated(batch, wanted, side, machine);
  Vec3 directions[kBatchSize];
  if (slot::kNormal.is_in(wanted)) {
    for (const int i : batch.waves) directions[i] = batch.fragments[i].unit_direction(0);
    feed_directions(directions, batch.waves, lighting, side, slot::kNormal, machine);
  }
  if (slot::kView.is_in(wanted)) {
    for (const int i : batch.waves) directions[i] = toward_camera(batch.fragments[i], viewport);
    feed_directions(directions, batch.waves, lighting, side, slot::kView, machine);
  }
  if (slot::kPixel.is_in(wanted)) {
    Floats *x = machine.input(side, slot::kPixel.first), *y = machine.input(side, slot::kPixel.first + 1);
    const float shrink = 1 / lighting.magnification;
    const glm::vec2 first = lighting.first_pixel;
    for (const int i : batch.waves) {
      x[i] = (floor(batch.fragments[i].ray_x * viewport.fx + viewport.cx) + 0.5F) * shrink + first.x;
      y[i] = (floor(batch.fragments[i].ray_y * viewport.fy + viewport.cy) + 0.5F) * shrink + first.y;
    }
  }
  if (slot::kDepth.is_in(wanted)) {
    Floats* depth = machine.input(side, slot::kDepth.first);
    for (const int i : batch.waves) depth[i] = view_position(batch.fragments[i], viewport).z;
  }
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
