#include <algorithm>

#include "shade/phong.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

constexpr int kChains = 4;

// max(cosine, 0) ^ shininess.
class Highlight {
 public:
  explicit Highlight(float shininess) : shininess_(shininess) {
    constexpr float kLargestWhole = 1024;
    if (shininess >= 1 && shininess <= kLargestWhole && shininess == static_cast<float>(static_cast<int>(shininess))) {
      whole_ = static_cast<unsigned>(shininess);
      // About 2^(-60 / shininess): the power of anything less is invisible, and could be a slow subnormal number.
      faintest_ = std::bit_cast<float>(std::bit_cast<int32_t>(1.0F) - (60 << 23) / static_cast<int>(whole_));
    }
  }

  // The power of a cosine up to this is 0.
  float faintest() const { return faintest_; }

  // Repeated squaring is one long chain, so it takes kChains waves side by side.
  TESSERA_LANEWISE void raise(Floats* cosines) const {
    Floats base[kChains];
    Floats power[kChains];
#pragma GCC unroll 4
    for (int k = 0; k < kChains; ++k) power[k] = base[k] = clamp(cosines[k], faintest_, 1.0F);
    if (whole_ == 0) {
#pragma GCC unroll 4
      for (int k = 0; k < kChains; ++k) power[k] = exp2(log2(base[k]) * shininess_);
    }
    for (unsigned bit = std::bit_floor(whole_) >> 1; bit != 0; bit >>= 1) {
#pragma GCC unroll 4
      for (Floats& value : power) value = value * value;
      if ((whole_ & bit) == 0) continue;
#pragma GCC unroll 4
      for (int k = 0; k < kChains; ++k) power[k] = power[k] * base[k];
    }
#pragma GCC unroll 4
    for (int k = 0; k < kChains; ++k) cosines[k] = select(cosines[k] > faintest_, power[k], Floats(0.0F));
  }

 private:
  float shininess_;
  unsigned whole_ = 0;  // The shininess, if repeated squaring can raise to it.
  float faintest_ = 1e-30F;
};

// What a batch has gathered of its lights so far.
struct PhongSums {
  Vec3 diffuse, specular;
  Vec3 mirrored_view;  // Mirroring V once, in place of each L, gives the same cosines.
};

// Where one light may make a highlight, by wave.
struct Glints {
  Floats cosines[kBatchSize], strengths[kBatchSize];
};

TESSERA_LANEWISE void add_highlights(const Highlight& highlight, Color color, const Glints& glints, Waves waves,
                                     PhongSums* sums) {
  while (!waves.empty()) {
    int chosen[kChains];
    Floats powers[kChains];
    int count = 0;
#pragma GCC unroll 4
    for (int k = 0; k < kChains; ++k, ++waves) {
      count += waves.empty() ? 0 : 1;
      chosen[k] = waves.empty() ? chosen[0] : *waves;
      powers[k] = glints.cosines[chosen[k]];
    }
    highlight.raise(powers);
#pragma GCC unroll 4
    for (int k = 0; k < kChains; ++k) {
      Vec3& specular = sums[chosen[k]].specular;
      if (k < count) specular = specular + splat(color) * (powers[k] * glints.strengths[chosen[k]]);
    }
  }
}

// Light that has been through the shadows already.
struct ReceivedLight {
  IncomingLight incoming[kBatchSize];

  TESSERA_LANEWISE const IncomingLight& at(int wave) const { return incoming[wave]; }
};

template <bool kShiny, typename Source>
TESSERA_LANEWISE void add_light(const Source& light, Color color, Waves waves, const Highlight& highlight,
                                PhongSums* sums) {
  const float faintest = highlight.faintest();
  Glints glints;
  Waves glinting;
  for (const int i : waves) {
    const IncomingLight incoming = light.at(i);
    sums[i].diffuse = sums[i].diffuse + splat(color) * (incoming.facing * incoming.strength);
    if constexpr (kShiny) {
      const Floats cosine = select(incoming.facing > 0.0F, dot(sums[i].mirrored_view, incoming.toward), Floats(0.0F));
      glints.cosines[i] = cosine;
      glints.strengths[i] = incoming.strength;
      glinting.add_if(any(cosine > faintest), i);
    }
  }
  add_highlights(highlight, color, glints, glinting, sums);
}

template <bool kShiny>
HWY_NOINLINE void add_shadowed_light(const ViewLight& light, const Receiver& receiver, const Highlight& highlight,
                                     PhongSums* sums) {
  ReceivedLight received;
  add_light<kShiny>(received, light.color, receive_light(light, receiver, received.incoming), highlight, sums);
}

template <bool kShiny>
HWY_NOINLINE void add_open_light(const ViewLight& light, const Receiver& receiver, const Highlight& highlight,
                                 PhongSums* sums) {
  Floats per_distance[kBatchSize];
  add_light<kShiny>(LightRays(light, receiver, per_distance), light.color, receiver.batch.waves, highlight, sums);
}

template <bool kShiny>
HWY_NOINLINE void add_lights(const Receiver& receiver, const LightList& lights, Rgba* colors) {
  const Batch batch = receiver.batch;
  const Material& material = *batch.shader.material;
  const Highlight highlight(kShiny ? material.shininess : 0);
  const Color ambient = lights.lighting().ambient;
  PhongSums sums[kBatchSize];
  Vec3 views[kBatchSize];
  for (const int i : kShiny ? batch.waves : Waves()) views[i] = toward_camera(batch.fragments[i], batch.viewport);
  for (const int i : batch.waves) {
    sums[i].diffuse = splat(ambient);
    if constexpr (kShiny) {
      const Vec3& normal = receiver.normals[i];
      const Vec3& view = views[i];
      sums[i].mirrored_view = normal * (dot(normal, view) * 2.0F) - view;
      sums[i].specular = {0.0F, 0.0F, 0.0F};
    }
  }
  for (const ViewLight* light : lights) {
    if (receiver.is_out_of_reach(*light)) continue;
    (light->shadow != nullptr ? add_shadowed_light<kShiny> : add_open_light<kShiny>)(*light, receiver, highlight, sums);
  }
  const Color tint = material.specular;
  for (const int i : batch.waves) {
    const Vec3 reflected = colors[i].rgb * sums[i].diffuse;
    colors[i].rgb = kShiny ? reflected + splat(tint) * sums[i].specular : reflected;
  }
}

// Under directional lights with no shadows, and with no highlight, all of a wave's light is found in registers.
HWY_NOINLINE void light_matte(const Receiver& receiver, const LightList& lights, Rgba* colors) {
  for (const int i : receiver.batch.waves) {
    Vec3 diffuse = splat(lights.lighting().ambient);
    for (const ViewLight* light : lights) {
      diffuse = diffuse + splat(light->color) * max(dot(receiver.normals[i], splat(-light->direction)), 0.0F);
    }
    colors[i].rgb = colors[i].rgb * diffuse;
  }
}

}  // namespace

// base (ambient + sum of C max(N.L, 0)) + specular (sum of C max(R.V, 0)^shininess), with C the light that arrives and
// R the mirrored L (Phong, "Illumination for Computer Generated Pictures", 1975).
void light_phong(const Receiver& receiver, const LightList& lights, Rgba* colors) {
  const Lighting& lighting = lights.lighting();
  const Waves under_sky = lighting.sky != nullptr && lighting.sky_lights_phong ? receiver.batch.waves : Waves();
  Vec3 from_sky[kBatchSize];
  if (!under_sky.empty()) reflect_sky_phong(receiver, lighting, colors, from_sky);
  if (receiver.batch.shader.material->specular != Color(0) && lights.begin() != lights.end()) {
    add_lights<true>(receiver, lights, colors);
  } else if (lights.are_uniform()) {
    light_matte(receiver, lights, colors);
  } else {
    add_lights<false>(receiver, lights, colors);
  }
  for (const int i : under_sky) colors[i].rgb = colors[i].rgb + from_sky[i];
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
