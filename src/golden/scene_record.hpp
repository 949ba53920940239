// What a golden remembers of its scene, so that a failure can name its cause. docs/golden-files.md gives the format.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/box.hpp"
#include "scene/fact.hpp"

namespace tessera {

inline constexpr std::string_view kSceneChunkType = "tsSC";

enum ObjectTrait : uint32_t {
  kDrawn = 1,  ///< It has a part that a view may draw, which a group has not.
  kSprite = 2,
  kLit = 4,
  kSeeThrough = 8,
  kCastsShadow = 16,  ///< And the scene has a light with shadows.
  kMount = 32,        ///< It is the parent of a camera or a light.
  kInIdChunk = 64,    ///< A view of this picture does draw it. One in a sector out of sight is only kDrawn.
  kMonitor = 128,     ///< It shows a camera's picture.
  kLabel = 256,       ///< A sprite that is attached to an object, which then counts as its parent.
};

struct SceneRecord {
  /// A camera, a light, a material or some other part of a scene that is not an object.
  struct Item {
    std::string kind;
    std::string name;  ///< Empty if it has none.
    uint32_t description = 0;

    auto operator<=>(const Item&) const = default;
  };

  /// An object or a sprite that is not hidden.
  struct Object {
    std::string name;
    uint32_t parent = 0;  ///< Counts `objects` from 1, and comes before it; 0 is none.
    uint32_t traits = 0;
    uint32_t pose = 0;         ///< A checksum of the keys that place it in its parent; 0 if it has none.
    uint32_t description = 0;  ///< Of its other keys.
    // The rest is only for what is drawn.
    uint32_t screen = 0;
    std::vector<uint32_t> materials;  ///< Of its parts.
    Box bounds;                       ///< In the world with its camera at the origin, or in pixels for a sprite.

    bool has(ObjectTrait trait) const { return (traits & trait) != 0; }
  };

  std::vector<Description> descriptions;  ///< Each is stored once, however many have it.
  std::vector<Item> settings, materials;
  std::vector<Object> objects;  ///< In the order of their ids.
};

/// Bounds are rounded outward to 8 significant bits.
std::string encode_scene_record(const SceneRecord& record);

/// Takes any bytes, in time and memory proportional to their number. Absent if they are damaged or of another version.
std::optional<SceneRecord> parse_scene_record(std::string_view bytes);

}  // namespace tessera
