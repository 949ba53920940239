// Percentage-closer filtering (Reeves, Salesin and Cook, "Rendering Antialiased Shadows with Depth Maps", 1987).
// The point that is looked up is first lifted off its triangle by as far as the filter reaches.
// No tap can then land on the triangle's own plane at any angle, so depths are compared with no bias.
#include <algorithm>

#include "base/simd_moves.hpp"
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
  const Plane plane = f.depth_plane();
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

// Where a wave looks in a map.
struct ShadowLookup {
  Floats x, y, z;
  int32_t corners[kLanes];  // Of the 4x4 texels around each.
  LaneBits on_map;
};

// Along one axis: its whole part is the first of four texels.
TESSERA_LANEWISE Floats first_tap(const Floats& position, int size) {
  return clamp(position - 1.5F, 0.0F, static_cast<float>(size - 4));
}

// Six times a cubic B-spline's.
struct TapWeights {
  Floats of[4];
};

TESSERA_LANEWISE TapWeights tap_weights(const Floats& position, int size) {
  const Floats t = first_tap(position, size) - to_floats(truncate(first_tap(position, size)));
  const Floats s = 1.0F - t;
  return {{s * s * s, t * t * (t * 3.0F - 6.0F) + 4.0F, s * s * (s * 3.0F - 6.0F) + 4.0F, t * t * t}};
}

// The weight of the texels that are nearer to the light.
TESSERA_LANEWISE Floats blocked_weight(const int32_t* texels, ptrdiff_t size, const ShadowLookup& at) {
  const TapWeights across = tap_weights(at.x, static_cast<int>(size));
  const TapWeights down = tap_weights(at.y, static_cast<int>(size));
  Floats blocked = 0.0F;
  for (int row = 0; row < 4; row += 2) {
    Ints words[2][4];
    gather_four_words(texels + row * size, texels + (row + 1) * size, at.corners, words[0], words[1]);
#pragma GCC unroll 2
    for (int k = 0; k < 2; ++k) {
      Floats in_row = 0.0F;
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i) {
        in_row = select(float_from_bits(words[k][i] ^ ZImage::kClearBits) > at.z, in_row + across.of[i], in_row);
      }
      blocked = blocked + in_row * down.of[row + k];
    }
  }
  return blocked;
}

HWY_NOINLINE void apply_map(const ShadowMap& map, const Batch& batch, IncomingLight* incoming) {
  const Lens& lens = map.lens;
  const glm::vec4 projection(lens.fx, lens.fy, lens.cx, lens.cy);
  const int size = map.size;
  const int32_t* texels = map.z->bits();
  ShadowLookup lookups[kBatchSize];
  Waves on_map;
  for (const int i : batch.waves) {
    Vec3 p = lifted_position(map, batch.fragments[i], batch.viewport, incoming[i].toward);
    const Ints face = map.is_cube ? turn_to_cube_face(p) : Ints(0);
    const Floats inverse_w = lens.perspective ? 1.0F / p.z : Floats(1.0F);
    ShadowLookup& at = lookups[i];
    at.x = p.x * inverse_w * projection.x + projection.z;
    at.y = p.y * inverse_w * projection.y + projection.w;
    at.z = lens.perspective ? inverse_w : -p.z;
    ((face * size + truncate(first_tap(at.y, size))) * size + truncate(first_tap(at.x, size))).store(at.corners);
    // No shadow falls outside a directional light's map. Any other light ends where its map does.
    at.on_map =
        lens.perspective ? kAllLanes : bits((min(at.x, at.y) > 0.0F) & (max(at.x, at.y) < static_cast<float>(size)));
    on_map.add_if(at.on_map != 0, i);
  }
  for (const int i : on_map) {
    for (int lane = 0; lane < kLanes; lane += 3)
      __builtin_prefetch(texels + lookups[i].corners[lane] + lane % 4 * size);
  }
  for (const int i : on_map) {
    const ShadowLookup& at = lookups[i];
    // The weights sum to 36, give or take rounding, which must not let light through.
    const Floats lit = max(1.0F - blocked_weight(texels, size, at) * (1.00001F / 36), 0.0F);
    incoming[i].strength = select(mask_of(at.on_map), incoming[i].strength * lit, incoming[i].strength);
  }
}

// Of each fragment's shadow, only the share that its depth gives this cascade.
HWY_NOINLINE void apply_cascade(const ShadowMap& map, const Batch& batch, IncomingLight* incoming) {
  const glm::vec4& depths = *map.depths;
  const auto per_length = [](float from, float to) { return 1 / std::max(to - from, 1e-30F); };
  const float rise = per_length(depths.x, depths.y);
  const float fall = per_length(depths.z, depths.w);
  Floats shares[kBatchSize];
  Floats before[kBatchSize];
  Waves within;
  for (const int i : batch.waves) {
    const Floats depth = view_position(batch.fragments[i], batch.viewport).z;
    shares[i] = min(saturate((depth - depths.x) * rise), saturate((depths.w - depth) * fall));
    before[i] = incoming[i].strength;
    within.add_if(any(shares[i] > 0.0F), i);
  }
  if (within.empty()) return;
  apply_map(map, batch.only(within), incoming);
  for (const int i : within) incoming[i].strength = mix(before[i], incoming[i].strength, shares[i]);
}

}  // namespace

void apply_shadow(const ShadowMap& map, const Batch& batch, IncomingLight* incoming) {
  (map.depths ? apply_cascade : apply_map)(map, batch, incoming);
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
