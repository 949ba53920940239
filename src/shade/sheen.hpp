// The sheen of cloth: Estevez and Kulla, "Production Friendly Microfacet Sheen BRDF", 2017.
#pragma once

#include "base/simd_math.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// The least roughness that the paper's fit of the masking covers.
inline constexpr float kSmoothestSheen = 0.07F;

/// The paper's L(x), for the logarithm of Lambda. `smoothness` is (1 - alpha)^2.
TESSERA_LANEWISE Floats sheen_fit(const Floats& x, const Floats& smoothness) {
  const Floats power = exp2(log2(max(x, 1e-6F)) * mix(0.19823F, 0.16801F, smoothness));
  return mix(21.5473F, 25.3245F, smoothness) / (1.0F + mix(3.82987F, 3.32435F, smoothness) * power) +
         mix(-1.97760F, -1.27393F, smoothness) * x + mix(-4.32054F, -4.85967F, smoothness);
}

/// Smith's Lambda for the fibres.
TESSERA_LANEWISE Floats sheen_lambda(const Floats& cosine, const Floats& smoothness) {
  const Floats nearer_end = sheen_fit(min(cosine, 1.0F - cosine), smoothness);
  return exp2(select(cosine < 0.5F, nearer_end, sheen_fit(0.5F, smoothness) * 2.0F - nearer_end) *
              std::numbers::log2e_v<float>);
}

/// Pi times the NDF, (2 + 1 / alpha) sin^(1 / alpha) / (2 pi), times the visibility term. The others are cosines.
TESSERA_LANEWISE Floats sheen_lobe(const Floats& roughness, const Floats& halfway, const Floats& light,
                                   const Floats& view) {
  const Floats alpha = roughness * roughness;
  const Floats smoothness = (1.0F - alpha) * (1.0F - alpha);
  const Floats ndf = (1.0F + 0.5F / alpha) * exp2(log2(max(1.0F - halfway * halfway, 1e-9F)) * (0.5F / alpha));
  const Floats masking = 1.0F + sheen_lambda(light, smoothness) + sheen_lambda(view, smoothness);
  return ndf / max(masking * 4.0F * light * view, 1.0F);
}

/// The integral of that lobe over the hemisphere. This is a least-squares fit to its root, off by 0.007 on average.
TESSERA_LANEWISE Floats sheen_albedo(const Floats& roughness, const Floats& view) {
  Floats root = polynomial(view, -2.0743F, 22.538F, -48.951F, 28.463F);
  root = root * roughness + polynomial(view, 4.3723F, -47.609F, 100.26F, -57.325F);
  root = root * roughness + polynomial(view, -2.8602F, 32.901F, -65.793F, 36.724F);
  root = saturate(root * roughness + polynomial(view, 1.4416F, -8.3372F, 14.279F, -7.6156F));
  return root * root;
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
