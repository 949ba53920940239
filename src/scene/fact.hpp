#pragma once

#include <compare>
#include <string>
#include <string_view>
#include <vector>

namespace tessera {

/// A key that is not at its default. The values are text for people, and differ whenever what they stand for does.
struct Fact {
  std::string key;  ///< Such as "intensity" or "shadows/size".
  std::string value, usual;

  auto operator<=>(const Fact&) const = default;
};

using Description = std::vector<Fact>;

/// Starts a value that stands for the contents of a mesh, an image or a shader.
inline constexpr std::string_view kDigestMark = "digest ";
/// Ends the key that names the camera whose picture a texture is.
inline constexpr std::string_view kTextureCameraKey = "/camera";

}  // namespace tessera
