// Percentage-closer filtering. The point that is looked up is first lifted off its triangle by as far as the filter
// reaches. No tap can then land on the triangle's own plane at any angle, so depths are compared with no bias.
#include <algorithm>

#include "shade/shadow.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

constexpr float kLiftInTexels = 2;
// In radians: half the turn of the normals across the coarsest facet that is to pass for a curved surface.
constexpr float kCoarsestFacet = 0.35F;
// As a share of the map's side.
constexpr float kHighestBulge = 1.0F / 32;

// With several samples, a pixel's centre may lie off its triangle and inside whatever is next to it. So the point is
// drawn toward the camera, to the depth of the nearest sample.
TESSERA_LANEWISE Vec3 exposed_position(const Fragments& f, const Viewport& viewport) {
  const Plane& plane = f.planes[0];
  const Floats across = abs(plane.x) * (1 / viewport.fx);
  const Floats down = abs(plane.y) * (1 / viewport.fy);
  const Floats step = max(across, down) * 0.375F + min(across, down) * 0.125F;
  if (!viewport.perspective) return {f.ray_x, f.ray_y, f.at(plane) - step};
  return Vec3{f.ray_x, f.ray_y, 1.0F} * (1.0F / (f.at(plane) + step));
}

// A facet may face away from the light while its smooth normals still face it. Its neighbour's shadow would then end
// the shading in a saw edge. This is how far to lift such a point for it to clear the neighbour, as the curved surface
// would: the facet's slope to the light times its half width, which is known only through the normals' curvature.
TESSERA_LANEWISE Floats bulge(const Fragments& f, const Viewport& viewport, const Vec3& toward, const Floats& slope) {
  const Vec3 along{toward.x, toward.y, viewport.perspective ? toward.z : Floats(0.0F)};
  const Vec3 turn{dot(f.varying(0), along), dot(f.varying(1), along), dot(f.varying(2), along)};
  const Vec3 normal = f.direction(0) * f.w;
  return slope * kCoarsestFacet * sqrt(dot(normal, normal) / max(dot(turn, turn), 1e-30F));
}

// In the light's space.
TESSERA_LANEWISE Vec3 lifted_position(const ShadowMap& map, const Fragments& f, const Viewport& viewport,
                                      const Vec3& toward) {
  const Vec3 position =
      transform(map.light_from_view, map.multisampled ? exposed_position(f, viewport) : view_position(f, viewport));
  const Vec3 smooth = f.direction(0);
  Vec3 face = face_normal(f, viewport);
  face = normalize(face * (1.0F / largest_magnitude(face)));
  face = face * select(dot(face, smooth) < 0.0F, Floats(-1.0F), Floats(1.0F));

  const auto unit = static_cast<float>(1 / std::min(map.lens.fx, map.lens.fy));
  const Floats texel = map.lens.perspective ? largest_magnitude(position) * unit : Floats(unit);
  Floats height = texel * kLiftInTexels;
  const Floats slope = -dot(face, toward);
  if (const Mask averted = (slope > 0.0F) & (dot(smooth, toward) > 0.0F); any(averted)) {
    const Floats highest = texel * (kHighestBulge * static_cast<float>(map.size));
    height = select(averted, height + min(bulge(f, viewport, toward, slope), highest), height);
  }
  return position + transform(glm::mat3(map.light_from_view), face * height);
}

// Turns `position` into the space of the cube's face that sees it, and returns that face.
TESSERA_LANEWISE Ints turn_to_cube_face(Vec3& position) {
  const Vec3 p = position;
  const Mask on_x = abs(p.x) >= max(abs(p.y), abs(p.z));
  const Mask on_y = ~on_x & (abs(p.y) >= abs(p.z));
  position = select(on_x, {p.y, p.z, p.x}, select(on_y, {p.z, p.x, p.y}, p));
  const Ints forward = select(on_x, Ints(0), select(on_y, Ints(2), Ints(4)));
  const Mask backward = position.z < 0.0F;
  position.z = abs(position.z);
  return select(backward, forward + 1, forward);
}

// Four texels along one axis: the first, and their weights, which are six times a cubic B-spline's.
struct ShadowTaps {
  Ints first;
  Floats weight[4];
};

TESSERA_LANEWISE ShadowTaps spread_taps(const Floats& position, int size) {
  const Floats from_first = clamp(position - 1.5F, 0.0F, static_cast<float>(size - 4));
  const Ints first = truncate(from_first);
  const Floats t = from_first - to_floats(first);
  const Floats s = 1.0F - t;
  return {first, {s * s * s, t * t * (t * 3.0F - 6.0F) + 4.0F, s * s * (s * 3.0F - 6.0F) + 4.0F, t * t * t}};
}

}  // namespace

void look_up_shadow(const ShadowMap& map, const Fragments& f, const Viewport& viewport, const Vec3& toward,
                    Floats& lit) {
  Vec3 p = lifted_position(map, f, viewport, toward);
  const Ints face = map.is_cube ? turn_to_cube_face(p) : Ints(0);
  const Lens& lens = map.lens;
  const Floats inverse_w = lens.perspective ? 1.0F / p.z : Floats(1.0F);
  const Floats key = lens.perspective ? inverse_w : -p.z;
  const Floats x = p.x * inverse_w * static_cast<float>(lens.fx) + static_cast<float>(lens.cx);
  const Floats y = p.y * inverse_w * static_cast<float>(lens.fy) + static_cast<float>(lens.cy);
  const ShadowTaps across = spread_taps(x, map.size);
  const ShadowTaps down = spread_taps(y, map.size);

  alignas(64) int32_t corners[kLanes];
  ((face * map.size + down.first) * map.size + across.first).store(corners);
  Floats blocked = 0.0F;
  for (int row = 0; row < 4; ++row) {
    Ints keys[4];
    gather_four_words(map.keys.data() + ptrdiff_t{row} * map.size, corners, keys);
    Floats in_row = 0.0F;
    for (int i = 0; i < 4; ++i) in_row = select(float_from_bits(keys[i]) > key, in_row + across.weight[i], in_row);
    blocked = blocked + in_row * down.weight[row];
  }
  // The weights sum to 36, give or take rounding, which must not let light through.
  lit = max(1.0F - blocked * (1.00001F / 36), 0.0F);
  // No shadow falls outside a directional light's map. Any other light ends where its map does.
  if (!lens.perspective) {
    lit = select((min(x, y) > 0.0F) & (max(x, y) < static_cast<float>(map.size)), lit, Floats(1.0F));
  }
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
