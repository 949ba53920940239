// The step from linear light to 8-bit sRGB.
#pragma once

#include <span>

#include "shade/fragments.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// From linear 0..1 to sRGB 0..255. The curve is a polynomial in the square root, off by less than 0.04 of a level, so
/// every 8-bit colour comes back as it went in.
TESSERA_LANEWISE Ints encode_srgb(const Floats& linear) {
  const Floats curve = polynomial(sqrt(linear), -10.7691629F, 401.694358F, -484.368237F, 994.107329F, -1275.81438F,
                                  871.769326F, -241.657219F);
  return round_to_ints(select(linear > 0.0031308F, curve, linear * (12.92F * 255)));
}

/// From premultiplied colour to an Rgba8 in each lane.
TESSERA_LANEWISE Ints encode_pixels(const Rgba& color, bool opaque) {
  const Vec3 rgb = opaque ? color.rgb : saturate(color.rgb * (1.0F / color.alpha));
  const Ints packed = encode_srgb(rgb.x) | shift_left<8>(encode_srgb(rgb.y)) | shift_left<16>(encode_srgb(rgb.z));
  if (opaque) return packed | static_cast<int32_t>(0xff000000U);
  const Ints alpha = round_to_ints(color.alpha * 255.0F);
  return select(alpha > 0, packed | shift_left<24>(alpha), Ints(0));
}

/// The same for pixels in memory, which are first clamped to 0..1.
void encode_row(std::span<const glm::vec4> linear, bool opaque, Rgba8* out);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
