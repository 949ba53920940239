// The keys of the effects in tessera/look.hpp.
#pragma once

#include "scene/record.hpp"
#include "tessera/look.hpp"

namespace tessera::form {

struct OcclusionKeys {
  static std::string_view noun() { return "ambient occlusion"; }

  static void list(auto& key) {
    key("radius", &AmbientOcclusion::radius, Number{rule::kOcclusionRadius},
        "How far it looks, as a share of the picture's shorter side. Default 0.08.");
    key("strength", &AmbientOcclusion::strength, Number{rule::kEffectStrength}, "Default 1.");
  }
};

struct EdgeKeys {
  static std::string_view noun() { return "edges"; }

  static void list(auto& key) {
    key("color", &Edges::color, Colour{}, "Default nearly black.");
    key("width", &Edges::width, Number{rule::kEdgeWidth}, "In pixels. Default 1.25.");
    key("angle", &Edges::angle, Number{rule::kCreaseAngle},
        "The degrees that a surface must bend by to have a crease. Default 30.");
  }
};

struct GroundKeys {
  static std::string_view noun() { return "the ground"; }

  static void list(auto& key) {
    key("height", &Ground::height, Number{}, "Its y. Default that of the scene's lowest point.");
    key("opacity", &Ground::opacity, Number{rule::kAlpha}, "Of the darkest shadow. Default 0.6.");
    key("softness", &Ground::softness, Number{rule::kEffectStrength},
        "Multiplies how far the shadow spreads. Default 1.");
  }
};

}  // namespace tessera::form
