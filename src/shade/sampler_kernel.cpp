// Each step is a long chain of arithmetic. Taking all of a batch's waves through one before the next lets the chains
// overlap.
#include <algorithm>

#include "shade/mip_chain.hpp"
#include "shade/sampler.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

constexpr int kMaxAnisotropy = 16;

// A uv, and how many texels of the first level it moves from one pixel to the next.
struct TexCoord {
  Floats u, v;
  Floats s_per_column, t_per_column, s_per_row, t_per_row;

  TESSERA_LANEWISE Floats across_squared() const { return s_per_column * s_per_column + t_per_column * t_per_column; }
  TESSERA_LANEWISE Floats down_squared() const { return s_per_row * s_per_row + t_per_row * t_per_row; }
};

// From fragments to a texture's coordinates.
class TexCoords {
 public:
  TESSERA_LANEWISE TexCoords(const Texture& texture, const Batch& batch, glm::vec2 uv_scale)
      : matrix_(texture.transform[0] * uv_scale.x, texture.transform[1] * uv_scale.y, texture.transform[2]),
        per_column_(glm::vec2(texture.image->width[0], texture.image->height[0]) / batch.viewport.fx),
        per_row_(glm::vec2(texture.image->width[0], texture.image->height[0]) / batch.viewport.fy),
        first_varying_(VaryingLayout(batch.shader).uv_of(texture)),
        perspective_(batch.viewport.perspective),
        transformed_(matrix_ != glm::mat3x2(1)) {}

  // The derivatives are exact, by the quotient rule: u = U / W has du/dx = (U_x - u W_x) / W.
  TESSERA_LANEWISE TexCoord at(const Fragments& f) const {
    Plane u_plane = f.varying(first_varying_);
    Plane v_plane = f.varying(first_varying_ + 1);
    const Plane inverse_w = perspective_ ? f.depth_plane() : Plane{0.0F, 0.0F, 1.0F};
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

 private:
  const glm::mat3x2 matrix_;
  const glm::vec2 per_column_, per_row_;
  const int first_varying_;
  const bool perspective_, transformed_;
};

// Where a wave reads.
struct Lookup {
  Floats u, v, stretch;
  Ints detail;
};

float coarsest_detail(const Texture& texture) { return in_subtexels(texture.image->level_count - 1); }

HWY_NOINLINE DetailRange find_places(const Texture& texture, const Batch& batch, glm::vec2 uv_scale, Lookup* places) {
  const TexCoords coords(texture, batch, uv_scale);
  const Fragments* fragments = batch.fragments;
  const Waves waves = batch.waves;
  Floats most = 1.0F;
  for (const int i : waves) {
    const TexCoord t = coords.at(fragments[i]);
    const Floats stretch = max(t.across_squared(), t.down_squared());
    places[i].u = t.u;
    places[i].v = t.v;
    places[i].stretch = stretch;
    most = max(stretch, most);
  }
  if (texture.filter != Filter::trilinear || !any(most > 1.0F)) return {};
  const float coarsest = coarsest_detail(texture);
  Ints low = INT32_MAX;
  Ints high = 0;
  for (const int i : waves) {
    const Ints detail = places[i].detail = level_of_detail(places[i].stretch, coarsest);
    low = min(low, detail);
    high = max(high, detail);
  }
  return {least(low), greatest(high)};
}

template <Levels kLevels, bool kColor>
HWY_NOINLINE void read_places(const Texture& texture, const DetailRange& range, Waves waves, const Lookup* places,
                              glm::vec4 tint, Rgba* out) {
  const MipChain<kLevels> chain(texture, range);
  Tap taps[kBatchSize];
  for (const int i : waves) chain.locate_tap(places[i].u, places[i].v, places[i].detail, taps[i]);
  if (HWY_UNLIKELY(chain.is_pending())) {
    for (const int i : waves) chain.require(taps[i]);
  }
  if (chain.is_large()) {
    for (const int i : waves) chain.prefetch(taps[i]);
  }
  for (const int i : waves) {
    const Rgba value = unpack(chain.read_tap(taps[i], places[i].detail), tint);
    if constexpr (kColor) out[i].rgb = value.rgb;
    out[i].alpha = value.alpha;
  }
}

// Where the taps of an anisotropic read lie.
struct TapLine {
  Floats u, v, du, dv;
  Floats count, share, stretch;
  Ints detail;
  DetailRange range;
  int most_taps;
};

template <Levels kLevels>
HWY_NOINLINE void read_line(const Texture& texture, const TapLine& line, const glm::vec4& shared_tint, Rgba& out) {
  const MipChain<kLevels> chain(texture, line.range);
  const glm::vec4 tint = shared_tint;
  const Ints detail = line.detail;
  const Floats count = line.count;
  const int most_taps = line.most_taps;
  Tap taps[kMaxAnisotropy];
  Floats place = 0.5F;
  for (int k = 0; k < most_taps; ++k, place = place + 1.0F) {
    const Floats offset = line.share * place - 0.5F;
    chain.locate_tap(line.u + line.du * offset, line.v + line.dv * offset, detail, taps[k]);
  }
  for (int k = 0; HWY_UNLIKELY(chain.is_pending()) && k < most_taps; ++k) chain.require(taps[k]);
  Rgba sum{{0.0F, 0.0F, 0.0F}, 0.0F};
  place = 0.5F;
  for (int k = 0; k < most_taps; ++k, place = place + 1.0F) {
    const Rgba value = unpack(chain.read_tap(taps[k], detail), tint);
    const Mask used = count > place;
    sum = {select(used, sum.rgb + value.rgb, sum.rgb), select(used, sum.alpha + value.alpha, sum.alpha)};
  }
  out = {sum.rgb * line.share, sum.alpha / count};
}

// The mean of taps spread along the longer screen derivative, as many as it is longer than the other one
// (EXT_texture_filter_anisotropic).
HWY_NOINLINE void sample_anisotropic(const Texture& texture, const Batch& batch, Rgba* out, glm::vec4 tint,
                                     glm::vec2 uv_scale) {
  const TexCoords coords(texture, batch, uv_scale);
  const glm::vec2 texel = 1.0F / glm::vec2(texture.image->width[0], texture.image->height[0]);
  const auto limit = static_cast<float>(std::min(texture.anisotropy, kMaxAnisotropy));
  TapLine lines[kBatchSize];
  for (const int i : batch.waves) {
    const TexCoord t = coords.at(batch.fragments[i]);
    const Floats across = t.across_squared();
    const Floats down = t.down_squared();
    const Floats longer = max(across, down);
    // The slack keeps rounding from doubling the taps of a square footprint.
    const Floats ratio = sqrt(longer / max(min(across, down), 1.0F)) - 0.01F;
    TapLine& line = lines[i];
    line.u = t.u;
    line.v = t.v;
    line.du = select(across > down, t.s_per_column, t.s_per_row) * texel.x;
    line.dv = select(across > down, t.t_per_column, t.t_per_row) * texel.y;
    line.count = clamp(-floor(-ratio), 1.0F, limit);
    line.stretch = longer;
  }
  const float coarsest = coarsest_detail(texture);
  for (const int i : batch.waves) {
    TapLine& line = lines[i];
    const Floats share = line.share = 1.0F / line.count;
    const Ints detail = line.detail = level_of_detail(line.stretch * share * share, coarsest);
    line.range = {least(detail), greatest(detail)};
    line.most_taps = static_cast<int>(greatest(line.count));
  }
  for (const int i : batch.waves) {
    switch (lines[i].range.levels()) {
      case Levels::one: read_line<Levels::one>(texture, lines[i], tint, out[i]); break;
      case Levels::two: read_line<Levels::two>(texture, lines[i], tint, out[i]); break;
      case Levels::any: read_line<Levels::any>(texture, lines[i], tint, out[i]); break;
    }
  }
}

template <bool kColor>
TESSERA_LANEWISE void sample_channels(const Texture& texture, const Batch& batch, Rgba* out, const glm::vec4& tint,
                                      glm::vec2 uv_scale) {
  if (texture.filter == Filter::trilinear && texture.anisotropy > 1) {
    sample_anisotropic(texture, batch, out, tint, uv_scale);
    return;
  }
  Lookup places[kBatchSize];
  const DetailRange range = find_places(texture, batch, uv_scale, places);
  switch (range.levels()) {
    case Levels::one: read_places<Levels::one, kColor>(texture, range, batch.waves, places, tint, out); break;
    case Levels::two: read_places<Levels::two, kColor>(texture, range, batch.waves, places, tint, out); break;
    case Levels::any: read_places<Levels::any, kColor>(texture, range, batch.waves, places, tint, out); break;
  }
}

}  // namespace

void sample(const Texture& texture, const Batch& batch, Rgba* out, const glm::vec4& tint, glm::vec2 uv_scale) {
  assert(texture && !batch.waves.empty());
  sample_channels<true>(texture, batch, out, tint, uv_scale);
}

void sample_alpha(const Texture& texture, const Batch& batch, Rgba* out, float opacity) {
  assert(texture && !batch.waves.empty());
  sample_channels<false>(texture, batch, out, glm::vec4(opacity), glm::vec2(1));
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
