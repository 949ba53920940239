// Reading scene files.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tessera/assets.hpp"
#include "tessera/scene.hpp"

namespace tessera {

/// Changes or adds one value of the scene file before it is read.
struct SceneEdit {
  std::string pointer;  ///< A JSON pointer.
  std::string value;    ///< JSON text; anything else is taken as a string.
  std::string origin;   ///< What messages call the edit. Empty is "--set POINTER".
};

struct LoadOptions {
  std::vector<SceneEdit> edits;
  /// Replaces `up` in every mesh file of the scene.
  std::optional<UpAxis> up;
  /// No file outside this folder is read. Absent, a bare model is held to its own folder and a scene to none.
  std::optional<std::filesystem::path> asset_root;
  /// Called on the calling thread, in an order that doesn't depend on threads.
  WarningHandler warn;
  /// For a scene that is only picked or gives only buffers. Just the images that can cut something out are decoded and
  /// checked, and the sky is left black.
  bool coverage_only = false;
  /// Lets `warn` turn advisories into errors too. Later releases may add advisories.
  bool advisories_may_fail = false;
  /// Replaces `variant` in every mesh file that has one of this name. It is an error if none has.
  std::string variant;
  /// One of the scene's `test.shots`, to load in its place. `edits` come after the shot's own. The result has the
  /// shot's picks and tolerances, and no shots.
  std::optional<std::string> shot;
};

/// Loads a scene file with its assets, or a bare model as a scene that shows it. Throws Error.
Scene load_scene(const std::filesystem::path& file, AssetCache& assets, const LoadOptions& options = {});

/// As `load_scene`, for text. Messages call it `file`, and its paths are relative to that name's folder.
Scene parse_scene(std::string_view text, const std::filesystem::path& file, AssetCache& assets,
                  const LoadOptions& options = {});

/// The scene format's JSON Schema.
std::string scene_schema();

}  // namespace tessera
