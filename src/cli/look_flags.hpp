// The flags that change how a picture looks, and not what it shows.
#pragma once

#include <optional>
#include <string>

#include "cli/context.hpp"
#include "cli/flags.hpp"
#include "tessera/scene_file.hpp"

namespace tessera::cli {

class LookFlags {
 public:
  /// `--look` goes into `options`, since it gives the defaults that the scene is read over.
  void declare(Flags& flags, LoadOptions& options);
  /// Lays the others over a scene that is loaded.
  void apply(Scene& scene, AssetCache& assets, const LoadOptions& options) const;

 private:
  void read_background(const std::string& text);

  std::optional<int> samples_, supersample_;
  bool has_background_ = false;
  std::optional<Color> background_;
  std::optional<std::string> photo_, environment_;
  bool occlusion_ = false, edges_ = false, ground_ = false;
};

}  // namespace tessera::cli
