// Iridescence: Belcour and Barla, "A Practical Extension to Microfacet Theory for the Modeling of Varying
// Iridescence", 2017, in the form that KHR_materials_iridescence gives it.
#pragma once

#include "shade/microfacet.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// A film in air, seen at one angle.
class ThinFilm {
 public:
  /// `thickness` is in nanometres.
  ThinFilm(float ior, const Floats& thickness, const Floats& facing_view);

  /// What the film reflects together with a surface under it, which in air would reflect `base` head-on.
  void reflect(const Vec3& base, Vec3& out) const;

 private:
  Floats reflect_channel(const Floats& base, const Floats& once, const Floats& twice) const;

  Floats ior_;
  Floats top_;           ///< The reflectance of its outer face.
  Floats inner_weight_;  ///< Fresnel's, at the angle of the ray inside it.
  Vec3 once_, twice_;    ///< How the eye sees the fringes of one and of two trips through it.
};

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
