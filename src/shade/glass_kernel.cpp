#include <algorithm>
#include <cmath>

#include "base/simd_moves.hpp"
#include "shade/backdrop.hpp"
#include "shade/finish_stage.hpp"
#include "shade/glass.hpp"
#include "shade/sampler.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

// Adds `weight` times a bilinear reading of `level`, at a place in its own pixels.
HWY_NOINLINE void add_backdrop_level(const Backdrop::Level& level, const Floats& x, const Floats& y,
                                     const Floats& weight, Rgba& sum) {
  const Floats u = clamp(x - 0.5F, 0.0F, static_cast<float>(level.width - 1));
  const Floats v = clamp(y - 0.5F, 0.0F, static_cast<float>(level.height - 1));
  for (int tap = 0; tap < 4; ++tap) {
    const Ints column = min(truncate(u) + tap % 2, Ints(level.width - 1));
    const Ints row = min(truncate(v) + tap / 2, Ints(level.height - 1));
    const Floats share = (tap % 2 == 1 ? u - floor(u) : 1.0F - (u - floor(u))) *
                         (tap / 2 == 1 ? v - floor(v) : 1.0F - (v - floor(v))) * weight;
    int32_t at[kLanes];
    store_offsets(row * level.width + column, at);
    Ints words[4];
    gather_four_words(level.pixels, at, words);
    sum.rgb = sum.rgb + Vec3{float_from_bits(words[0]), float_from_bits(words[1]), float_from_bits(words[2])} * share;
    sum.alpha = sum.alpha + float_from_bits(words[3]) * share;
  }
}

// A `blur` of b spreads over (2^(10 b) - 1) / 1024 of the picture, so that it looks the same at every size.
TESSERA_LANEWISE Rgba read_backdrop(const Backdrop& backdrop, const Floats& x, const Floats& y, const Floats& blur) {
  const float side =
      std::sqrt(static_cast<float>(backdrop.levels[0].width) * static_cast<float>(backdrop.levels[0].height));
  const Floats pixels = (exp2(blur * 10.0F) - 1.0F) * (side / 1024);
  const Floats level = clamp(log2(max(pixels, 1.0F)), 0.0F, static_cast<float>(backdrop.levels.size() - 1));
  Rgba sum{{0.0F, 0.0F, 0.0F}, 0.0F};
  const auto last = static_cast<int>(std::ceil(greatest(level)));
  for (auto i = static_cast<int>(least(level)); i <= last; ++i) {
    const float shrink = 1.0F / static_cast<float>(1 << i);
    const Floats weight = max(1.0F - abs(level - static_cast<float>(i)), 0.0F);
    add_backdrop_level(backdrop.levels[i], x * shrink, y * shrink, weight, sum);
  }
  return sum;
}

// Snell's law, for a ray from the air.
TESSERA_LANEWISE Vec3 refracted_ray(const PbrSurface& s, float ior) {
  const Floats cosine = dot(s.normal, s.view);
  const Floats inner_cosine = sqrt(max(1.0F - (1.0F - cosine * cosine) * (1 / (ior * ior)), 0.0F));
  return normalize(s.normal * (cosine * (1 / ior) - inner_cosine) - s.view * (1 / ior));
}

// Beer's law: color ^ distances.
TESSERA_LANEWISE Floats attenuated(float color, const Floats& distances) {
  return exp2(max(log2(std::clamp(color, 1e-30F, 1.0F)) * min(distances, 1e6F), -40.0F));
}

}  // namespace

HWY_NOINLINE void refract(const Batch& batch, const Lighting& lighting, const PbrSurface* surfaces, Refraction* out) {
  const Backdrop* backdrop = lighting.backdrop;
  const Fog* fog = batch.shader.needs(Shader::kFog) ? lighting.fog : nullptr;
  const Material& material = *batch.shader.material;
  const Viewport& viewport = batch.viewport;
  const bool is_solid = batch.shader.needs(Shader::kScale);
  Rgba texels[kBatchSize];
  if (is_solid && material.thickness_map) sample(material.thickness_map, batch, texels);
  for (const int i : batch.waves) {
    const Fragments& f = batch.fragments[i];
    Floats x = f.ray_x;
    Floats y = f.ray_y;
    out[i] = {{grey(0.0F), 1.0F}, grey(1.0F)};
    if (is_solid) {
      Floats length = max(f.at(f.varying(VaryingLayout(batch.shader).scale)) * f.w * material.thickness, 0.0F);
      if (material.thickness_map) length = length * texels[i].rgb.y;
      const Vec3 exit = view_position(f, viewport) + refracted_ray(surfaces[i], material.ior) * length;
      const Floats depth = viewport.perspective ? max(exit.z, 1e-30F) : Floats(1.0F);
      x = exit.x / depth;
      y = exit.y / depth;
      if (material.attenuation_distance) {
        const Color& color = material.attenuation_color;
        const Floats distances = length / *material.attenuation_distance;
        out[i].transmittance = {attenuated(color.r, distances), attenuated(color.g, distances),
                                attenuated(color.b, distances)};
      }
    }
    if (backdrop == nullptr) continue;
    // Microfacets scatter only as far as they refract, and so not at all if the index is 1.
    const Floats blur = surfaces[i].roughness * std::min(material.ior * 2 - 2, 1.0F);
    out[i].behind = read_backdrop(*backdrop, x * viewport.fx + viewport.cx, y * viewport.fy + viewport.cy, blur);
    if (fog != nullptr) remove_fog(*fog, f, viewport, out[i].behind);
  }
}

HWY_NOINLINE void peel_before_glass(const ZImage& glass, const Batch& batch, Rgba* colors) {
  constexpr float kRounding = 0x1p-17F;  // A decal on the glass counts as before it.
  const Viewport& viewport = batch.viewport;
  for (const int i : batch.waves) {
    const Fragments& f = batch.fragments[i];
    const Ints x = truncate(clamp(f.ray_x * viewport.fx + viewport.cx, 0.0F, static_cast<float>(glass.width() - 1)));
    const Ints y = truncate(clamp(f.ray_y * viewport.fy + viewport.cy, 0.0F, static_cast<float>(glass.height() - 1)));
    const Floats nearest = float_from_bits(gather(glass.bits(), y * glass.width() + x) ^ ZImage::kClearBits);
    const Floats z = viewport.perspective ? f.at(f.depth_plane()) : -f.at(f.depth_plane());
    colors[i].alpha = select((nearest > kClearZ) & (z + abs(z) * kRounding >= nearest), Floats(0.0F), colors[i].alpha);
  }
}

// One alpha can't stand for three transmittances. The least of them becomes transparency and the rest colour, which is
// exact on a white page, and leaves coloured glass its colour on a dark one.
HWY_NOINLINE void make_see_through(Waves waves, const Vec3* unfilled, bool blended, Rgba* colors) {
  for (const int i : waves) {
    const Vec3 open = saturate(unfilled[i]);
    const Floats clear = min(min(open.x, open.y), open.z);
    const Vec3 light = saturate(saturate(colors[i].rgb) + (open - grey(clear)));
    const Floats alpha = max(1.0F - clear, brightest(light));
    colors[i] = {light * (1.0F / max(alpha, 1e-9F)), blended ? saturate(colors[i].alpha) * alpha : alpha};
  }
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
