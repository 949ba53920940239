#include "shade/finish_stage.hpp"
#include "shade/fog.hpp"
#include "shade/glass.hpp"
#include "shade/pbr_traits.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

// Khronos PBR Neutral: colours up to 0.8 lose only the 4% that a dielectric reflects; brighter ones roll off to white.
TESSERA_LANEWISE Vec3 neutral_tone(const Vec3& color) {
  constexpr float kReflectance = 0.04F;
  constexpr float kKnee = 0.8F - kReflectance;
  constexpr float kDesaturation = 0.15F;
  const Floats darkest = min(min(color.x, color.y), color.z);
  const Floats toe =
      select(darkest < 2 * kReflectance, darkest - darkest * darkest * (1 / (4 * kReflectance)), Floats(kReflectance));
  const Vec3 lowered = color - Vec3{toe, toe, toe};
  const Floats peak = max(max(lowered.x, lowered.y), lowered.z);
  const Floats new_peak = 1.0F - (1 - kKnee) * (1 - kKnee) / (peak + (1 - 2 * kKnee));
  const Floats kept = 1.0F / ((peak - new_peak) * kDesaturation + 1.0F);
  return select(peak > kKnee, mix({new_peak, new_peak, new_peak}, lowered * (new_peak / peak), kept), lowered);
}

HWY_NOINLINE void map_tones(const Lighting& lighting, Waves waves, Rgba* colors) {
  for (const int i : waves) {
    const Vec3 exposed = colors[i].rgb * lighting.exposure;
    colors[i].rgb = lighting.tone_map == ToneMap::neutral ? neutral_tone(exposed) : exposed;
  }
}

TESSERA_LANEWISE Floats fog_share(const FogCurve& curve, const Fragments& f, const Viewport& viewport) {
  const Floats thickness = max((view_position(f, viewport).z - curve.start) * curve.rate, 0.0F);
  return saturate(curve.is_exponential ? 1.0F - exp2(-thickness) : thickness);
}

}  // namespace

void finish_lit(const Batch& batch, const Lighting& lighting, const Vec3* unfilled, bool blended, Rgba* colors) {
  if (lighting.exposure != 1 || lighting.tone_map != ToneMap::none) map_tones(lighting, batch.waves, colors);
  if (is_see_through(*batch.shader.material, lighting)) make_see_through(batch.waves, unfilled, blended, colors);
}

HWY_NOINLINE void add_fog(const Batch& batch, const Lighting& lighting, Rgba* colors) {
  if (lighting.fog == nullptr) return;
  const Fog& fog = *lighting.fog;
  // What is added or multiplied fades to the colour that changes nothing.
  const std::optional<Blend>& mode = batch.shader.material->blend;
  const Vec3 far = saturate(splat(mode == Blend::add ? Color(0) : mode == Blend::multiply ? Color(1) : fog.color));
  const FogCurve curve(fog);
  for (const int i : batch.waves)
    colors[i].rgb = mix(saturate(colors[i].rgb), far, fog_share(curve, batch.fragments[i], batch.viewport));
}

HWY_NOINLINE void remove_fog(const Fog& fog, const Fragments& f, const Viewport& viewport, Rgba& color) {
  const Floats share = fog_share(FogCurve(fog), f, viewport);
  const Vec3 rest = color.rgb - saturate(splat(fog.color)) * (share * color.alpha);
  color.rgb = saturate(rest * (1.0F / max(1.0F - share, 1e-6F)));
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
