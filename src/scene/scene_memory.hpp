// For a scene that is read again each time that it is edited, as Python's are: what later readings take from earlier
// ones, so that they load nothing twice, and what they are given in place of files.
#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "image/sample_grid.hpp"
#include "scene/json.hpp"
#include "tessera/mesh.hpp"
#include "tessera/scene_file.hpp"

namespace tessera {

/// Stands for a file: a mesh, or else an image.
struct ArrayAsset {
  std::shared_ptr<const Mesh> mesh;
  SampleGrid image;
};

/// One thread at a time may read with it.
class SceneMemory {
 public:
  /// A scene's file, as JSON that may have been edited since.
  struct File {
    std::filesystem::path path;
    std::string text;
    bool made_up = false;
  };

  struct Reading {
    std::vector<File> parts;
    std::map<std::string, ArrayAsset, std::less<>> arrays;  ///< By the names that the parts call them.
    std::set<std::string, std::less<>> renewed;             ///< The names of files that are to be looked at again.
    std::string bare_model;    ///< The name of a model that may read only from its own folder.
    bool keeps_files = false;  ///< Whether `finish` returns the files that were merged.

    /// A scene that includes each of the parts, and has nothing else.
    std::string including_text() const;
  };

  void begin(Reading reading);
  /// As `load_scene`.
  Scene load(const std::filesystem::path& file, AssetCache& assets, const LoadOptions& options);
  /// The scene that the reading's parts make up. Messages call it `file`.
  Scene load_parts(const std::filesystem::path& file, AssetCache& assets, const LoadOptions& options);
  /// After a reading that succeeded. What a failed one loaded is not remembered: its images may not be decoded.
  std::vector<File> finish();

  // The rest is for the reader.

  const Reading& reading() const { return reading_; }
  /// What an include names, or null.
  const File* part(Json name) const;
  void note_merged(Json file);

  /// Where the file that `name` names was found, or null.
  const std::filesystem::path* found(Json name) const;
  void note_found(Json name, const std::filesystem::path& file);
  /// The asset that `source` gave when it was last read, or null, for the caller to fill. `use` tells apart the assets
  /// that one source can give. The place lasts until the reading ends, and may be filled from any thread.
  std::shared_ptr<const void>& asset(Json source, const std::string& use);

 private:
  bool is_renewed(Json source) const;

  Reading reading_;
  std::vector<File> merged_;
  std::unordered_map<std::string, std::filesystem::path> found_, newly_found_;
  std::deque<std::pair<std::string, std::shared_ptr<const void>>> in_use_;
  /// Scenes keep them alive.
  std::unordered_map<std::string, std::weak_ptr<const void>> assets_;
  size_t assets_after_sweep_ = 0;
};

}  // namespace tessera
