// What a shader and the pipeline hand to one another. Each scalar of these structs has a slot, in their order.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tessera::glsl {

/// Stands before the user's text. The entry point only initialises the globals.
inline constexpr std::string_view kPrelude = R"(#version 450
struct Fragment {
  vec3 position, local_position, normal, view;
  vec2 uv, uv2; vec4 color; vec2 pixel; float depth; bool front; float time;
};
struct Surface { vec3 color; float alpha; vec3 normal, emissive, specular; float shininess, metallic, roughness; };
struct Light { vec3 direction, color; };
struct Vertex { vec3 position, normal; vec2 uv; float time; };
void main() {}
)";

/// A bit for each slot.
using SlotSet = uint64_t;

/// Consecutive slots.
struct Slots {
  int first, count;

  constexpr int end() const { return first + count; }
  constexpr Slots then(int more) const { return {end(), more}; }
  constexpr SlotSet set() const { return ((SlotSet{1} << count) - 1) << first; }
  constexpr bool is_in(SlotSet slots) const { return (slots & set()) != 0; }
};

namespace slot {
inline constexpr Slots kPosition{0, 3}, kLocalPosition = kPosition.then(3), kNormal = kLocalPosition.then(3);
inline constexpr Slots kView = kNormal.then(3), kUv = kView.then(2), kSecondUv = kUv.then(2);
inline constexpr Slots kColor = kSecondUv.then(4), kPixel = kColor.then(2), kDepth = kPixel.then(1);
inline constexpr Slots kFront = kDepth.then(1);
inline constexpr Slots kFragment{0, kFront.end()};  ///< `time` is a uniform, and has no slot.
/// Those that are interpolated for shaders alone.
inline constexpr SlotSet kAtCorners =
    kPosition.set() | kLocalPosition.set() | kUv.set() | kSecondUv.set() | kColor.set() | kFront.set();

inline constexpr Slots kBaseColor = kFragment.then(3), kAlpha = kBaseColor.then(1), kSurfaceNormal = kAlpha.then(3);
inline constexpr Slots kEmissive = kSurfaceNormal.then(3), kSpecular = kEmissive.then(3);
inline constexpr Slots kShininess = kSpecular.then(1), kMetallic = kShininess.then(1), kRoughness = kMetallic.then(1);
inline constexpr Slots kPbrFactors{kMetallic.first, 2};
inline constexpr Slots kSurface = kFragment.then(kRoughness.end() - kBaseColor.first);
inline constexpr std::array kSurfaceMembers{kBaseColor, kAlpha,     kSurfaceNormal, kEmissive,
                                            kSpecular,  kShininess, kMetallic,      kRoughness};

inline constexpr Slots kLightDirection = kSurface.then(3), kLightColor = kLightDirection.then(3);
inline constexpr Slots kLight = kSurface.then(6);

inline constexpr Slots kVertexPosition = kLight.then(3), kVertexNormal = kVertexPosition.then(3);
inline constexpr Slots kVertexUv = kVertexNormal.then(2);
inline constexpr Slots kVertex = kLight.then(8);
inline constexpr std::array kVertexMembers{kVertexPosition, kVertexNormal, kVertexUv};

inline constexpr Slots kRadiance = kVertex.then(3);  ///< What `light` returns.
inline constexpr Slots kDiscarded = kRadiance.then(1);
inline constexpr Slots kLive = kDiscarded.then(1);  ///< The lanes whose results count. Only those keep a loop going.
}  // namespace slot

inline constexpr int kSlotCount = slot::kLive.end();
static_assert(kSlotCount <= 64);

/// Where a value is taken. A derivative is the difference between a neighbouring pixel and the pixel itself.
enum Side : int { kHere, kRight, kAbove };
inline constexpr std::array kSides{kHere, kRight, kAbove};
inline constexpr std::array kNeighbours{kRight, kAbove};

}  // namespace tessera::glsl
