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

template <bool kShiny>
void reflect_lights(const Batch& batch, const Lighting& lighting, const Vec3* normals, Rgba* colors) {
  const Material& material = *batch.shader.material;
  const Highlight highlight(kShiny ? material.shininess : 0);
  for (size_t i = 0; i < batch.size(); ++i) {
    const Fragments& f = batch.blocks[i];
    const Vec3& normal = normals[i];
    Vec3 diffuse = splat(lighting.ambient);
    Vec3 specular{0.0F, 0.0F, 0.0F};
    Vec3 mirrored_view = normal;  // Mirroring V once, in place of each L, gives the same cosines.
    if constexpr (kShiny) {
      const Vec3 view = toward_camera(f, batch.viewport);
      mirrored_view = normal * (dot(normal, view) * 2.0F) - view;
    }
    for (const ViewLight& light : lighting.lights) {
      const IncomingLight incoming = incoming_light(light, f, normal, batch.viewport);
      const Floats facing = dot(normal, incoming.toward);
      diffuse = diffuse + splat(light.color) * (max(facing, 0.0F) * incoming.strength);
      if constexpr (kShiny) {
        const Floats cosine = select(facing > 0.0F, dot(mirrored_view, incoming.toward), Floats(0.0F));
        specular = specular + splat(light.color) * (highlight(cosine) * incoming.strength);
      }
    }
    const Vec3 reflected = colors[i].rgb * diffuse;
    colors[i].rgb = kShiny ? reflected + splat(material.specular) * specular : reflected;
  }
}

}  // namespace

void light_phong(const Batch& batch, const Lighting& lighting, const Vec3* normals, Rgba* colors) {
  if (batch.shader.material->specular == Color(0)) {
    reflect_lights<false>(batch, lighting, normals, colors);
  } else {
    reflect_lights<true>(batch, lighting, normals, colors);
  }
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
