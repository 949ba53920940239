// How much a scene may hold. The limits that programs can ask for, such as kMaxObjects, are in the public headers.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tessera/mesh.hpp"

namespace tessera {

/// Generations of children, and terrains that stand on one another. Both are followed by recursion.
inline constexpr int kMaxObjectDepth = 1024;
/// The parts of all objects together.
inline constexpr uint32_t kMaxSceneParts = 1U << 28;
inline constexpr size_t kMaxQueues = UINT16_MAX;
/// Each object brings all the lights of its model, so a scene that asks for those is held to this many.
inline constexpr size_t kMaxLightsWithModels = 65536;
/// The texels of all shadow maps together. They take four bytes each.
inline constexpr uint64_t kMaxShadowTexels = uint64_t{1} << 29;
/// The pixels that all texts of a picture reach over, together. They take eight bytes each.
inline constexpr uint64_t kMaxTextPixels = uint64_t{1} << 28;
/// Facing mirrors multiply views. These hold for all views through portals in one picture, and the parts in them.
inline constexpr size_t kMaxPortalViews = 1024, kMaxPortalDraws = size_t{1} << 23;
/// Each such view that has glass in it takes a linear picture. This bounds their pixels.
inline constexpr uint64_t kMaxPortalGlassPixels = uint64_t{1} << 27;
/// With ambient occlusion, each such view has a map as large as its portal is in the picture.
inline constexpr uint64_t kMaxPortalOcclusionPixels = uint64_t{1} << 27;
/// The different camera textures that one picture shows, and their texels.
inline constexpr size_t kMaxCameraTextures = 256;
inline constexpr uint64_t kMaxCameraTexels = uint64_t{1} << 28;
/// A few bytes ask for a sphere of millions of triangles, so all spheres and tori share a budget of segments squared.
inline constexpr size_t kMaxSquaredSegments = size_t{4} * kMaxSegments * kMaxSegments;

}  // namespace tessera
