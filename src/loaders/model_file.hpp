// A model on disk, as a loader sees it.
#pragma once

#include <filesystem>
#include <functional>
#include <mutex>

#include "base/files.hpp"
#include "loaders/file_search.hpp"
#include "tessera/assets.hpp"

namespace tessera {

/// A loader may use it from several threads at once.
class ModelFile final : public ModelSource {
 public:
  /// How files are read once they have been found.
  struct Readers {
    std::function<FileBytes(const std::filesystem::path&)> bytes;
    std::function<std::shared_ptr<const TextureImage>(const std::filesystem::path&, const TexelOptions&)> texture;
  };

  /// Throws Error if the file is empty or only stands in for the model.
  ModelFile(std::filesystem::path path, AssetRequest request, Readers readers, const MeshOptions& options = {});

  const std::filesystem::path& path() const override { return path_; }
  std::string_view bytes() const override { return bytes_.view(); }
  std::optional<Companion> read(std::string_view name, const Place& named_at) override;
  bool exists(std::string_view name, const Place& named_at) const override;
  std::shared_ptr<const TextureImage> texture(std::string_view name, const Place& named_at,
                                              const TexelOptions& options) override;
  void warn(Diagnostic warning) override;
  ColorSpace color_space() const override { return color_space_; }
  std::string_view scalar_name() const override { return scalar_name_; }

 private:
  friend std::shared_ptr<const TextureImage> extra_texture(ModelSource& source, std::string_view name,
                                                           const Place& named_at, const TexelOptions& options);

  FoundFile find(std::string_view name, const Place& named_at) const;
  std::optional<std::filesystem::path> find_and_warn(std::string_view name, const Place& named_at,
                                                     bool is_advisory = false);

  const std::filesystem::path path_;
  const AssetRequest request_;
  const Readers readers_;
  const ColorSpace color_space_;
  const std::string scalar_name_;
  const FileBytes bytes_;
  std::mutex warning_;
};

/// As `source.texture`, for an image that release 1.0 did not read: a model on disk then gives only advisories.
std::shared_ptr<const TextureImage> extra_texture(ModelSource& source, std::string_view name, const Place& named_at,
                                                  const TexelOptions& options);

}  // namespace tessera
