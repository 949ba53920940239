#include <algorithm>

#include "shade/bilinear.hpp"
#include "shade/sampler.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

constexpr int kMaxAnisotropy = 16;

// One filtered read, with its addresses worked out. Working out several before loading any hides the loads' latency.
struct Tap {
  Floats u, v, stretch;
  Ints level;  // In 1/1024ths.
  Footprint levels[2];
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

// A uv, and how many texels of the first level it moves from one pixel to the next.
struct TexCoord {
  Floats u, v;
  Floats s_per_column, t_per_column, s_per_row, t_per_row;

  TESSERA_LANEWISE Floats across_squared() const { return s_per_column * s_per_column + t_per_column * t_per_column; }
  TESSERA_LANEWISE Floats down_squared() const { return s_per_row * s_per_row + t_per_row * t_per_row; }
};

// A texture's settings, copied to where the compiler can see that no store changes them.
class Sampler {
 public:
  TESSERA_LANEWISE Sampler(const Texture& texture, const Batch& batch, glm::vec2 uv_scale)
      : widths_(Ints::load(texture.image->width.data())),
        heights_(Ints::load(texture.image->height.data())),
        offsets_(Ints::load(texture.image->offset.data())),
        matrix_(texture.transform[0] * uv_scale.x, texture.transform[1] * uv_scale.y, texture.transform[2]),
        width_(texture.image->width[0]),
        height_(texture.image->height[0]),
        offset_(texture.image->offset[0]),
        last_level_(static_cast<float>((texture.image->level_count - 1) * kSubtexels)),
        per_column_(glm::vec2(width_, height_) / batch.viewport.fx),
        per_row_(glm::vec2(width_, height_) / batch.viewport.fy),
        first_varying_(VaryingLayout(batch.shader).uv_of(texture)),
        wrap_u_(texture.wrap_u),
        wrap_v_(texture.wrap_v),
        nearest_(texture.filter == Filter::nearest),
        perspective_(batch.viewport.perspective),
        transformed_(matrix_ != glm::mat3x2(1)) {}

  TESSERA_LANEWISE TexCoord coordinate(const Fragments& f) const {
    Plane u_plane = f.varying(first_varying_);
    Plane v_plane = f.varying(first_varying_ + 1);
    const Plane inverse_w = perspective_ ? f.planes[0] : Plane{0.0F, 0.0F, 1.0F};
    if (HWY_UNLIKELY(transformed_)) {
      const Plane moved_u = u_plane * matrix_[0].x + v_plane * matrix_[1].x + inverse_w * matrix_[2].x;
      v_plane = u_plane * matrix_[0].y + v_plane * matrix_[1].y + inverse_w * matrix_[2].y;
      u_plane = moved_u;
    }
    const Floats u = f.at(u_plane) * f.w;
    const Floats v = f.at(v_plane) * f.w;
    return {u,
            v,
            (u_plane.x - u * inverse_w.x) * (f.w * per_column_.x),
            (v_plane.x - v * inverse_w.x) * (f.w * per_column_.y),
            (u_plane.y - u * inverse_w.y) * (f.w * per_row_.x),
            (v_plane.y - v * inverse_w.y) * (f.w * per_row_.y)};
  }

  // `stretch` is the square of the texels that a pixel spans; up to 1, the first level serves.
  TESSERA_LANEWISE void begin_tap(const Floats& u, const Floats& v, const Floats& stretch, Tap& tap) const {
    tap.u = wrap(u, wrap_u_);
    tap.v = wrap(v, wrap_v_);
    tap.stretch = stretch;
  }

  // Each step is a long chain of arithmetic. Taking all of the taps through one before the next lets the chains
  // overlap.
  TESSERA_LANEWISE void locate_taps(std::span<Tap> taps) const {
    for (Tap& tap : taps) {
      tap.two_levels = any(tap.stretch > 1.0F);
      if (!tap.two_levels) continue;
      tap.level = round_to_ints(min(coarse_log2(max(tap.stretch, 1.0F)) * (0.5F * kSubtexels), last_level_));
    }
    for (Tap& tap : taps) {
      if (tap.two_levels) {
        locate_in_levels(tap);
      } else if (nearest_) {
        locate(nearest_position(tap.u, width_), nearest_position(tap.v, height_), offset_, width_, tap.levels[0]);
      } else {
        locate_in_level(tap, width_, height_, offset_, tap.levels[0]);
      }
    }
  }

 private:
  TESSERA_LANEWISE void locate_in_level(const Tap& tap, const Ints& width, const Ints& height, const Ints& offset,
                                        Footprint& out) const {
    locate(linear_position(tap.u, width, wrap_u_), linear_position(tap.v, height, wrap_v_), offset, width, out);
  }

  TESSERA_LANEWISE void locate_in_levels(Tap& tap) const {
    const Ints level = shift_right<kSubtexelBits>(tap.level);
    // Most blocks lie within one level. That is worth finding out where a permutation takes several instructions.
    if (const int first = tap.level[0] >> kSubtexelBits; kParts > 1 && bits(equal(level, first)) == kAllLanes) {
      for (int i = 0; i < 2; ++i) {
        locate_in_level(tap, widths_[first + i], heights_[first + i], offsets_[first + i], tap.levels[i]);
      }
      return;
    }
    for (int i = 0; i < 2; ++i) {
      locate_in_level(tap, permute(widths_, level + i), permute(heights_, level + i), permute(offsets_, level + i),
                      tap.levels[i]);
    }
  }

  Ints widths_, heights_, offsets_;  // By level.
  glm::mat3x2 matrix_;
  int32_t width_, height_, offset_;
  float last_level_;
  glm::vec2 per_column_, per_row_;
  int first_varying_;
  Wrap wrap_u_, wrap_v_;
  bool nearest_, perspective_, transformed_;
};

HWY_NOINLINE void read_taps(const Texel* texels, std::span<const Tap> taps, glm::vec4 tint, Rgba* out) {
  for (const Tap& tap : taps) {
    // A block's diagonal touches most of the rows of texels that the block does.
    for (const int lane : {3, 6, 9, 12}) __builtin_prefetch(texels + tap.levels[0].rows[lane & 1][lane]);
  }
  for (const Tap& tap : taps) {
    PackedTexels result = filter_footprint(texels, tap.levels[0]);
    if (tap.two_levels) result = mix(result, filter_footprint(texels, tap.levels[1]), mix_weight(tap.level));
    *out++ = unpack(result, tint);
  }
}

// The mean of taps spread along the longer screen derivative, as many as it is longer than the other one.
HWY_NOINLINE void sample_anisotropic(const Texture& texture, const Batch& batch, Rgba* out, glm::vec4 tint,
                                     glm::vec2 uv_scale) {
  const Sampler sampler(texture, batch, uv_scale);
  const TextureImage& image = *texture.image;
  for (const Fragments& f : batch.blocks) {
    const TexCoord t = sampler.coordinate(f);
    const Floats across = t.across_squared();
    const Floats down = t.down_squared();
    const Floats longer = max(across, down);
    // The slack keeps rounding from doubling the taps of a square footprint.
    const Floats ratio = sqrt(longer / max(min(across, down), 1.0F)) - 0.01F;
    const Floats count = clamp(-floor(-ratio), 1.0F, static_cast<float>(std::min(texture.anisotropy, kMaxAnisotropy)));
    const Floats share = 1.0F / count;
    const Floats du = select(across > down, t.s_per_column, t.s_per_row) * (1 / static_cast<float>(image.width[0]));
    const Floats dv = select(across > down, t.t_per_column, t.t_per_row) * (1 / static_cast<float>(image.height[0]));

    Tap taps[kMaxAnisotropy];
    size_t tap_count = 0;
    for (; any(count > static_cast<float>(tap_count)); ++tap_count) {
      const Floats offset = share * (static_cast<float>(tap_count) + 0.5F) - 0.5F;
      sampler.begin_tap(t.u + du * offset, t.v + dv * offset, longer * share * share, taps[tap_count]);
    }
    sampler.locate_taps({taps, tap_count});
    Rgba values[kMaxAnisotropy];
    read_taps(image.texels.data(), {taps, tap_count}, tint, values);
    Rgba sum{{0.0F, 0.0F, 0.0F}, 0.0F};
    for (size_t i = 0; i < tap_count; ++i) {
      const Mask used = count > static_cast<float>(i);
      sum = {select(used, sum.rgb + values[i].rgb, sum.rgb), select(used, sum.alpha + values[i].alpha, sum.alpha)};
    }
    *out++ = {sum.rgb * share, sum.alpha / count};
  }
}

}  // namespace

void sample(const Texture& texture, const Batch& batch, Rgba* out, glm::vec4 tint, glm::vec2 uv_scale) {
  const bool mipmapped = texture.filter == Filter::trilinear;
  if (mipmapped && texture.anisotropy > 1) {
    sample_anisotropic(texture, batch, out, tint, uv_scale);
    return;
  }
  const Sampler sampler(texture, batch, uv_scale);
  Tap taps[kBatchSize];
  Tap* tap = taps;
  for (const Fragments& f : batch.blocks) {
    const TexCoord t = sampler.coordinate(f);
    sampler.begin_tap(t.u, t.v, mipmapped ? max(t.across_squared(), t.down_squared()) : Floats(0.0F), *tap++);
  }
  sampler.locate_taps({taps, tap});
  read_taps(texture.image->texels.data(), {taps, tap}, tint, out);
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
