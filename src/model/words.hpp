// What each value of a scene's enumerations is called, in the enumeration's order.
#pragma once

#include <array>
#include <string_view>

namespace tessera {

/// The sector that every scene has.
inline constexpr std::string_view kMainSector = "main";

inline constexpr auto kToneMapWords = std::to_array<std::string_view>({"none", "neutral"});
inline constexpr auto kLookWords = std::to_array<std::string_view>({"studio", "cad"});
inline constexpr auto kProjectionWords = std::to_array<std::string_view>({"perspective", "orthographic"});
inline constexpr auto kLightWords =
    std::to_array<std::string_view>({"ambient", "directional", "point", "spot", "model"});

inline constexpr auto kShapeWords =
    std::to_array<std::string_view>({"quad", "plane", "cube", "sphere", "cylinder", "cone", "torus"});
inline constexpr auto kTopologyWords = std::to_array<std::string_view>({"triangles", "lines", "points"});
inline constexpr auto kShadingWords = std::to_array<std::string_view>({"auto", "smooth", "flat"});
inline constexpr auto kUpWords = std::to_array<std::string_view>({"y", "z"});
inline constexpr auto kOriginWords = std::to_array<std::string_view>({"file", "center", "bottom"});
inline constexpr auto kColorMapWords =
    std::to_array<std::string_view>({"viridis", "inferno", "turbo", "coolwarm", "gray"});
inline constexpr auto kColorSpaceWords = std::to_array<std::string_view>({"srgb", "linear"});
inline constexpr auto kHeightEncodingWords =
    std::to_array<std::string_view>({"brightness", "terrarium", "terrain_rgb"});

inline constexpr auto kMaterialTypeWords = std::to_array<std::string_view>({"unlit", "phong", "pbr"});
inline constexpr auto kBlendWords = std::to_array<std::string_view>({"none", "alpha", "add", "multiply"});
inline constexpr auto kWrapWords = std::to_array<std::string_view>({"repeat", "clamp", "mirror"});
inline constexpr auto kFilterWords = std::to_array<std::string_view>({"trilinear", "bilinear", "nearest"});

inline constexpr auto kCullWords = std::to_array<std::string_view>({"back", "front", "none"});
inline constexpr auto kFrontFaceWords = std::to_array<std::string_view>({"ccw", "cw"});
inline constexpr auto kFillWords = std::to_array<std::string_view>({"solid", "wireframe", "point"});
inline constexpr auto kSortWords =
    std::to_array<std::string_view>({"none", "back_to_front", "front_to_back", "per_pixel"});
inline constexpr auto kAlignWords = std::to_array<std::string_view>({"left", "center", "right"});
inline constexpr auto kAnchorWords = std::to_array<std::string_view>(
    {"top_left", "top", "top_right", "left", "center", "right", "bottom_left", "bottom", "bottom_right"});
/// Each of the four modes has a second name.
inline constexpr auto kDepthWords =
    std::to_array<std::string_view>({"use", "fill", "test", "none", "zuse", "zfill", "ztest", "znone"});

}  // namespace tessera
