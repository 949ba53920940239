#include <algorithm>

#include "shade/incoming_light.hpp"
#include "shade/phong.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

// max(cosine, 0) ^ shininess.
class Highlight {
 public:
  explicit Highlight(float shininess) : shininess_(shininess) {
    constexpr float kLargestWhole = 1024;
    if (shininess >= 1 && shininess <= kLargestWhole && shininess == static_cast<float>(static_cast<int>(shininess))) {
      whole_ = static_cast<int>(shininess);
      // About 2^(-60 / shininess): the power of anything less is invisible, and could be a slow subnormal number.
      faintest_ = std::bit_cast<float>(std::bit_cast<int32_t>(1.0F) - (60 << 23) / whole_);
    }
  }

  TESSERA_LANEWISE Floats operator()(const Floats& cosine) const {
    const Floats base = clamp(cosine, faintest_, 1.0F);
    Floats power = base;
    if (whole_ == 0) {
      power = exp2(log2(base) * shininess_);
    } else {
      for (int bit = static_cast<int>(std::bit_floor(static_cast<unsigned>(whole_))) >> 1; bit != 0; bit >>= 1) {
        power = power * power;
        if ((whole_ & bit) != 0) power = power * base;
      }
    }
    return select(cosine > faintest_, power, Floats(0.0F));
  }

 private:
  float shininess_;
  int whole_ = 0;  // The shininess, if repeated squaring can raise to it.
  float faintest_ = 1e-30F;
};

// Light by light, so that each loop is short and makes the same choices for every block.
template <bool kShiny>
void reflect_lights(const Material& material, const Lighting& lighting, const Viewport& viewport,
                    std::span<Fragments> batch) {
  Vec3 base[kBatchSize];
  Vec3 mirrored_view[kBatchSize];  // Mirroring V once, in place of each L, gives the same cosines.
  for (size_t i = 0; i < batch.size(); ++i) {
    Fragments& f = batch[i];
    base[i] = f.color.rgb;
    f.color.rgb = base[i] * splat(lighting.ambient);
    if constexpr (kShiny) {
      const Vec3 view = toward_camera(f, viewport);
      mirrored_view[i] = f.normal * (dot(f.normal, view) * 2.0F) - view;
    }
  }
  const Highlight highlight(material.shininess);
  for (const ViewLight& light : lighting.lights) {
    for (size_t i = 0; i < batch.size(); ++i) {
      Fragments& f = batch[i];
      const IncomingLight incoming = incoming_light(light, f, viewport);
      const Floats facing = dot(f.normal, incoming.toward);
      Vec3 reflected = base[i] * max(facing, 0.0F);
      if constexpr (kShiny) {
        const Floats cosine = select(facing > 0.0F, dot(mirrored_view[i], incoming.toward), Floats(0.0F));
        reflected = reflected + splat(material.specular) * highlight(cosine);
      }
      f.color.rgb = f.color.rgb + reflected * (splat(light.color) * incoming.strength);
    }
  }
}

}  // namespace

void light_phong(const Material& material, const Lighting& lighting, const Viewport& viewport,
                 std::span<Fragments> batch) {
  if (material.specular == Color(0)) {
    reflect_lights<false>(material, lighting, viewport, batch);
  } else {
    reflect_lights<true>(material, lighting, viewport, batch);
  }
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
