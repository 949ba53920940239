#include <algorithm>

#include "shade/bilinear.hpp"
#include "shade/sampler.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

constexpr int kMaxAnisotropy = 16;

// One filtered read, with its addresses worked out. Working out several before loading any hides the loads' latency.
struct Tap {
  Footprint levels[2];
  Ints level_weight;
  bool two_levels;
};

// To 0..1.
TESSERA_LANEWISE Floats wrap(const Floats& coordinate, Wrap mode) {
  if (mode == Wrap::repeat) return max(coordinate - floor(coordinate), 0.0F);
  if (mode == Wrap::clamp) return saturate(coordinate);
  return saturate(abs(coordinate - floor(coordinate * 0.5F + 0.5F) * 2.0F));
}

TESSERA_LANEWISE Ints linear_position(const Floats& coordinate, const Ints& size, Wrap mode) {
  const Ints position = subtexel_position(coordinate, size);
  return mode == Wrap::repeat ? position : min(max(position, kSubtexels), shift_left<kSubtexelBits>(size));
}

TESSERA_LANEWISE Ints nearest_position(const Floats& coordinate, int32_t size) {
  return shift_left<kSubtexelBits>(min(truncate(coordinate * static_cast<float>(size)) + 1, size));
}

TESSERA_LANEWISE void locate_in_level(const Texture& texture, const Floats& u, const Floats& v, const Ints& level,
                                      Footprint& out) {
  const TextureImage& image = *texture.image;
  const Ints width = permute(Ints::load(image.width.data()), level);
  const Ints height = permute(Ints::load(image.height.data()), level);
  locate(linear_position(u, width, texture.wrap_u), linear_position(v, height, texture.wrap_v),
         permute(Ints::load(image.offset.data()), level), width, out);
}

// `stretch` is the square of the texels that a pixel spans; up to 1, the first level serves.
TESSERA_LANEWISE void plan_tap(const Texture& texture, const Floats& any_u, const Floats& any_v, const Floats& stretch,
                               Tap& tap) {
  const TextureImage& image = *texture.image;
  const Floats u = wrap(any_u, texture.wrap_u);
  const Floats v = wrap(any_v, texture.wrap_v);
  tap.two_levels = any(stretch > 1.0F);
  if (tap.two_levels) {
    const Floats level = min(coarse_log2(max(stretch, 1.0F)) * 0.5F, static_cast<float>(image.level_count - 1));
    const Ints position = round_to_ints(level * float{kSubtexels});
    tap.level_weight = mix_weight(position);
    locate_in_level(texture, u, v, shift_right<kSubtexelBits>(position), tap.levels[0]);
    locate_in_level(texture, u, v, shift_right<kSubtexelBits>(position) + 1, tap.levels[1]);
  } else if (texture.filter == Filter::nearest) {
    locate(nearest_position(u, image.width[0]), nearest_position(v, image.height[0]), image.offset[0], image.width[0],
           tap.levels[0]);
  } else {
    locate(linear_position(u, image.width[0], texture.wrap_u), linear_position(v, image.height[0], texture.wrap_v),
           image.offset[0], image.width[0], tap.levels[0]);
  }
}

HWY_NOINLINE void read_taps(const Texel* texels, std::span<const Tap> taps, Rgba* out) {
  for (const Tap& tap : taps) {
    PackedTexels result = filter_footprint(texels, tap.levels[0]);
    if (tap.two_levels) result = mix(result, filter_footprint(texels, tap.levels[1]), tap.level_weight);
    *out++ = unpack(result);
  }
}

TESSERA_LANEWISE TexCoord transform_uv(const glm::mat3x2& m, const TexCoord& t) {
  return {t.u * m[0].x + t.v * m[1].x + m[2].x, t.u * m[0].y + t.v * m[1].y + m[2].y,
          t.du_dx * m[0].x + t.dv_dx * m[1].x,  t.du_dx * m[0].y + t.dv_dx * m[1].y,
          t.du_dy * m[0].x + t.dv_dy * m[1].x,  t.du_dy * m[0].y + t.dv_dy * m[1].y};
}

TESSERA_LANEWISE Floats squared_texels(const TextureImage& image, const Floats& du, const Floats& dv) {
  const Floats x = du * static_cast<float>(image.width[0]);
  const Floats y = dv * static_cast<float>(image.height[0]);
  return x * x + y * y;
}

// The mean of taps spread along the longer screen derivative, as many as it is longer than the other one.
HWY_NOINLINE void sample_anisotropic(const Texture& texture, const TexCoord& t, Rgba& out) {
  const Floats across = squared_texels(*texture.image, t.du_dx, t.dv_dx);
  const Floats down = squared_texels(*texture.image, t.du_dy, t.dv_dy);
  const Floats longer = max(across, down);
  // The slack keeps rounding from doubling the taps of a square footprint.
  const Floats ratio = sqrt(longer / max(min(across, down), 1.0F)) - 0.01F;
  const Floats count = clamp(-floor(-ratio), 1.0F, static_cast<float>(std::min(texture.anisotropy, kMaxAnisotropy)));
  const Floats share = 1.0F / count;
  const Floats du = select(across > down, t.du_dx, t.du_dy);
  const Floats dv = select(across > down, t.dv_dx, t.dv_dy);

  Tap taps[kMaxAnisotropy];
  size_t tap_count = 0;
  for (; any(count > static_cast<float>(tap_count)); ++tap_count) {
    const Floats offset = share * (static_cast<float>(tap_count) + 0.5F) - 0.5F;
    plan_tap(texture, t.u + du * offset, t.v + dv * offset, longer * share * share, taps[tap_count]);
  }
  Rgba values[kMaxAnisotropy];
  read_taps(texture.image->texels.data(), {taps, tap_count}, values);
  Rgba sum{{0.0F, 0.0F, 0.0F}, 0.0F};
  for (size_t i = 0; i < tap_count; ++i) {
    const Mask used = count > static_cast<float>(i);
    sum = {select(used, sum.rgb + values[i].rgb, sum.rgb), select(used, sum.alpha + values[i].alpha, sum.alpha)};
  }
  out = {sum.rgb * share, sum.alpha / count};
}

}  // namespace

void sample(const Texture& texture, std::span<const Fragments> batch, Rgba* out, glm::vec2 uv_scale) {
  const TextureImage& image = *texture.image;
  const glm::mat3x2 matrix(texture.transform[0] * uv_scale.x, texture.transform[1] * uv_scale.y, texture.transform[2]);
  const bool transformed = matrix != glm::mat3x2(1);
  const bool mipmapped = texture.filter == Filter::trilinear;
  const bool anisotropic = mipmapped && texture.anisotropy > 1;
  Tap taps[kBatchSize];
  for (size_t i = 0; i < batch.size(); ++i) {
    TexCoord moved;
    const TexCoord* t = &batch[i].uv[texture.uv_set == 1 ? 1 : 0];
    if (transformed) {
      moved = transform_uv(matrix, *t);
      t = &moved;
    }
    if (anisotropic) {
      sample_anisotropic(texture, *t, out[i]);
    } else {
      const Floats stretch = mipmapped ? max(squared_texels(image, t->du_dx, t->dv_dx),  //
                                             squared_texels(image, t->du_dy, t->dv_dy))
                                       : Floats(0.0F);
      plan_tap(texture, t->u, t->v, stretch, taps[i]);
    }
  }
  if (!anisotropic) read_taps(image.texels.data(), {taps, batch.size()}, out);
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
