#include "shade/thin_film.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

TESSERA_LANEWISE Floats reflectance_between(const Floats& ior, const Floats& other) {
  const Floats ratio = (ior - other) / (ior + other);
  return ratio * ratio;
}

// A Gaussian lobe of one of the eye's responses, Fourier-transformed at a path difference in nanometres.
TESSERA_LANEWISE Floats fringe(const Floats& path, float height, float per_nanometre, float variance) {
  constexpr float kDamping = -5.6955e-17F;  // -(2 pi nm)^2 / ln 2
  const Floats turns = path * per_nanometre;
  // cos(2 pi t) = sin(2 pi (1/4 - |t|)) for |t| <= 1/2, by its Taylor series.
  const Floats angle = (0.25F - abs(turns - to_floats(round_to_ints(turns)))) * 6.2831853F;
  const Floats cosine = angle * polynomial(angle * angle, 1.0F, -1.0F / 6, 1.0F / 120, -1.0F / 5040);
  return cosine * exp2(max(path * path * (variance * kDamping), -40.0F)) * height;
}

HWY_NOINLINE void see_fringes(const Floats& path, Vec3& rgb) {
  const Floats x = fringe(path, 0.84659F, 1.6810e-3F, 4.3278e9F) + fringe(path, 0.15387F, 2.2399e-3F, 4.5282e9F);
  const Floats y = fringe(path, 1.00022F, 1.7953e-3F, 9.3046e9F);
  const Floats z = fringe(path, 1.00112F, 2.2084e-3F, 6.6121e9F);
  rgb = Vec3{3.2404542F, -0.969266F, 0.0556434F} * x + Vec3{-1.5371385F, 1.8760108F, -0.2040259F} * y +
        Vec3{-0.4985314F, 0.041556F, 1.0572252F} * z;
}

}  // namespace

HWY_NOINLINE ThinFilm::ThinFilm(float ior, const Floats& thickness, const Floats& facing_view)
    : ior_(mix(1.0F, ior, saturate(thickness * (1 / 0.03F)))) {  // A film that thins to nothing turns into air.
  const Floats inner_cosine = sqrt(max(1.0F - (1.0F - facing_view * facing_view) / (ior_ * ior_), 0.0F));
  top_ = mix(reflectance_between(ior_, 1.0F), 1.0F, fresnel_weight(facing_view));
  inner_weight_ = fresnel_weight(inner_cosine);
  const Floats path = min(ior_ * thickness * inner_cosine * 2.0F, 1e5F);
  see_fringes(path, once_);
  see_fringes(path * 2.0F, twice_);
}

// Airy's sum, to its second order. Reflecting off a rarer medium leaves the phase as it is, and off a denser one turns
// it by pi, which changes the sign of the odd orders.
TESSERA_LANEWISE Floats ThinFilm::reflect_channel(const Floats& base, const Floats& once, const Floats& twice) const {
  const Floats amplitude = sqrt(clamp(base, 0.0F, 0.9999F));
  const Floats base_ior = (1.0F + amplitude) / (1.0F - amplitude);
  const Floats bottom = mix(reflectance_between(base_ior, ior_), 1.0F, inner_weight_);
  const Floats round_trip = clamp(top_ * bottom, 1e-5F, 0.9999F);
  const Floats passed = 1.0F - top_;
  const Floats returned = passed * passed * bottom / (1.0F - round_trip);
  const Floats orders = select(base_ior < ior_, once, -once) * sqrt(round_trip) + twice * round_trip;
  return saturate(top_ + returned + (returned - passed) * orders * 2.0F);
}

HWY_NOINLINE void ThinFilm::reflect(const Vec3& base, Vec3& out) const {
  out = {reflect_channel(base.x, once_.x, twice_.x), reflect_channel(base.y, once_.y, twice_.y),
         reflect_channel(base.z, once_.z, twice_.z)};
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
