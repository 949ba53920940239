// Percentage-closer filtering. Each texel is compared with the receiver's own plane at that texel, so a flat surface
// never shadows itself and needs next to no bias.
#include <algorithm>

#include "shade/shadow.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

// In texels. The lift, off the surface, clears the neighbouring facets of a curved one. The steepest slope keeps a
// facet that is edge-on to the light from reaching out past whatever shadows it.
constexpr float kShadowLift = 1.5F;
constexpr float kSteepestReceiver = 16;

struct Receiver {
  Vec3 position, normal;  // In the space of the map's face.
  Ints face;
};

TESSERA_LANEWISE Receiver on_cube_face(const Vec3& position, const Vec3& normal) {
  const Mask on_x = abs(position.x) >= max(abs(position.y), abs(position.z));
  const Mask on_y = ~on_x & (abs(position.y) >= abs(position.z));
  Receiver turned{
      select(on_x, {position.y, position.z, position.x}, select(on_y, {position.z, position.x, position.y}, position)),
      select(on_x, {normal.y, normal.z, normal.x}, select(on_y, {normal.z, normal.x, normal.y}, normal)),
      select(on_x, Ints(0), select(on_y, Ints(2), Ints(4)))};
  const Mask backward = turned.position.z < 0.0F;
  turned.position.z = abs(turned.position.z);
  turned.normal.z = select(backward, -turned.normal.z, turned.normal.z);
  turned.face = select(backward, turned.face + 1, turned.face);
  return turned;
}

TESSERA_LANEWISE Receiver place_receiver(const ShadowMap& map, const Fragments& f, const Viewport& viewport) {
  const glm::mat3 turn(map.light_from_view);
  Vec3 position = transform(map.light_from_view, view_position(f, viewport));
  Vec3 face = face_normal(f, viewport);
  face = normalize(face * (1.0F / largest_magnitude(face)));
  const auto lift = static_cast<float>(kShadowLift / std::min(map.lens.fx, map.lens.fy));
  const Floats height = map.lens.perspective ? largest_magnitude(position) * lift : Floats(lift);
  position = position + transform(turn, face) * select(dot(face, f.direction(0)) < 0.0F, -height, height);
  return map.is_cube ? on_cube_face(position, transform(turn, face)) : Receiver{position, transform(turn, face), 0};
}

// Four texels along one axis: the first, their weights (a cubic B-spline's), and how much nearer the receiver is at
// each.
struct ShadowTaps {
  Ints first;
  Floats weight[4], rise[4];
};

TESSERA_LANEWISE void spread_taps(const Floats& position, const Floats& slope, int size, ShadowTaps& out) {
  const Floats from_first = clamp(position - 1.5F, 0.0F, static_cast<float>(size - 4));
  out.first = truncate(from_first);
  const Floats t = from_first - to_floats(out.first);
  const Floats s = 1.0F - t;
  out.weight[0] = s * s * s;
  out.weight[1] = t * t * (t * 3.0F - 6.0F) + 4.0F;
  out.weight[2] = s * s * (s * 3.0F - 6.0F) + 4.0F;
  out.weight[3] = t * t * t;
  for (int i = 0; i < 4; ++i) out.rise[i] = max(slope * (static_cast<float>(i - 1) - t), 0.0F);
}

}  // namespace

void look_up_shadow(const ShadowMap& map, const Fragments& f, const Viewport& viewport, Floats& lit) {
  const Receiver receiver = place_receiver(map, f, viewport);
  const Vec3& p = receiver.position;
  const Lens& lens = map.lens;
  const Floats inverse_w = lens.perspective ? 1.0F / p.z : Floats(1.0F);
  const Floats key = lens.perspective ? inverse_w : -p.z;
  const Floats x = p.x * inverse_w * static_cast<float>(lens.fx) + static_cast<float>(lens.cx);
  const Floats y = p.y * inverse_w * static_cast<float>(lens.fy) + static_cast<float>(lens.cy);
  const Floats per_facing = 1.0F / (lens.perspective ? dot(receiver.normal, p) : receiver.normal.z);
  const Floats steepest = inverse_w * kSteepestReceiver;
  ShadowTaps across;
  ShadowTaps down;
  spread_taps(x, clamp(receiver.normal.x * per_facing, -steepest, steepest) * static_cast<float>(1 / lens.fx), map.size,
              across);
  spread_taps(y, clamp(receiver.normal.y * per_facing, -steepest, steepest) * static_cast<float>(1 / lens.fy), map.size,
              down);

  alignas(64) int32_t corners[kLanes];
  ((receiver.face * map.size + down.first) * map.size + across.first).store(corners);
  Floats blocked = 0.0F;
  for (int row = 0; row < 4; ++row) {
    Ints keys[4];
    gather_four_words(map.keys.data() + ptrdiff_t{row} * map.size, corners, keys);
    const Floats row_key = key + down.rise[row];
    Floats in_row = 0.0F;
    for (int i = 0; i < 4; ++i) {
      in_row = select(float_from_bits(keys[i]) > row_key + across.rise[i], in_row + across.weight[i], in_row);
    }
    blocked = blocked + in_row * down.weight[row];
  }
  // No caster lies outside the map. The weights sum to 36, give or take rounding, which must not let light through.
  const Mask mapped = (min(x, y) > 0.0F) & (max(x, y) < static_cast<float>(map.size)) & (inverse_w > 0.0F);
  lit = select(mapped, max(1.0F - blocked * (1.00001F / 36), 0.0F), Floats(1.0F));
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
