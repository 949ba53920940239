// Reading models and images from files, each once.
#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tessera/error.hpp"
#include "tessera/mesh.hpp"
#include "tessera/text.hpp"
#include "tessera/texture.hpp"
#include "tessera/threads.hpp"

namespace tessera {

/// What a loader is given: the model's bytes, and its only way to the files that the model names.
class ModelSource {
 public:
  /// A file that the model names, found and read.
  struct Companion {
    std::filesystem::path path;
    std::string bytes;
  };

  virtual ~ModelSource() = default;

  virtual const std::filesystem::path& path() const = 0;
  virtual std::string_view bytes() const = 0;

  /// Finds `name`, which was written at `named_at` and is relative to that place's file. A name that has to be guessed
  /// at gets a warning; so does a file that is missing or outside the asset root, and the result is then empty.
  virtual std::optional<Companion> read(std::string_view name, const Place& named_at) = 0;
  /// Whether `read` would find `name`. It never warns.
  virtual bool exists(std::string_view name, const Place& named_at) const = 0;
  /// As `read`, for an image. Null if it is missing; throws Error if it is broken.
  virtual std::shared_ptr<const TextureImage> texture(std::string_view name, const Place& named_at,
                                                      const TexelOptions& options) = 0;

  virtual void warn(Diagnostic warning) = 0;

  /// How to read the colours of a format that doesn't say: the user's `MeshOptions::color_space`.
  virtual ColorSpace color_space() const { return ColorSpace::srgb; }
  /// The data that the user wants in `MeshData::scalars`; empty for none.
  virtual std::string_view scalar_name() const { return {}; }
};

/// Reads one format. It throws Error for a bad file, and may run on several threads at once.
using MeshLoader = std::function<MeshData(ModelSource&)>;

namespace detail {
struct DeferredImages;
}

/// Who asks for an asset.
struct AssetRequest {
  /// Files outside this folder, links resolved, count as missing. Absent, any file may be read.
  std::optional<std::filesystem::path> root;
  /// Gets the asset's warnings on the calling thread, whether or not the asset was already loaded.
  WarningHandler warn;
  detail::DeferredImages* deferred = nullptr;  ///< For the library's own use.
};

/// How a heightmap's pixels hold heights. Map tiles spread an elevation in metres over red, green and blue.
enum class HeightEncoding { brightness, terrarium, terrain_rgb };

struct HeightOptions {
  /// Absent: `brightness`, with an advisory if the image is not grey.
  std::optional<HeightEncoding> encoding;
  /// The elevations that lie at 0 and at the terrain's full height. Absent: the image's lowest and highest.
  std::optional<glm::dvec2> range;
};

struct AssetCacheOptions {
  std::shared_ptr<ThreadPool> threads;  ///< Null makes a pool of the default size.
  /// Past this many bytes, the assets that have gone unused the longest are let go.
  size_t capacity = size_t{1} << 30;
};

/// Loads assets and shares them. Once its loaders are registered, any number of threads may use it at once.
/// The loading functions throw Error.
class AssetCache {
 public:
  /// Knows OBJ, STL, PLY, glTF and GLB.
  explicit AssetCache(AssetCacheOptions options = {});
  AssetCache(const AssetCache&) = delete;
  AssetCache& operator=(const AssetCache&) = delete;
  ~AssetCache();

  /// `extension` is such as ".off", and matches in any letter case. It replaces an earlier loader.
  void register_loader(std::string_view extension, MeshLoader loader);
  /// The extensions that have a loader: lower case, with the dot, sorted.
  std::vector<std::string> extensions() const;

  std::shared_ptr<const Mesh> mesh(const std::filesystem::path& file, const MeshOptions& options = {},
                                   const AssetRequest& request = {});
  std::shared_ptr<const Mesh> terrain(const std::filesystem::path& heightmap, const glm::dvec3& size,
                                      const AssetRequest& request = {}, const HeightOptions& options = {});
  std::shared_ptr<const TextureImage> texture(const std::filesystem::path& file, const TexelOptions& options = {},
                                              const AssetRequest& request = {});
  /// From a 4:3 cross or a 2:1 panorama.
  std::shared_ptr<const SkyImage> sky(const std::filesystem::path& file, const AssetRequest& request = {});
  std::shared_ptr<const SkyImage> sky(const std::array<std::filesystem::path, 6>& faces,
                                      const AssetRequest& request = {});
  std::shared_ptr<const Font> font(const std::filesystem::path& file, const AssetRequest& request = {});

  /// Every file read so far, so that a program can avoid writing over one.
  std::vector<std::filesystem::path> files_read() const;
  /// Adds a file that was read some other way to them, as loading a scene does with its includes.
  void note_read(const std::filesystem::path& file);
  const std::shared_ptr<ThreadPool>& threads() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tessera
