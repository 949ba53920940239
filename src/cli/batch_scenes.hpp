// The scenes of a batch: each is loaded once for all of its pictures, and let go after the last.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "batch/inputs.hpp"
#include "cli/scene_flags.hpp"

namespace tessera::cli {

struct LoadedScene {
  Scene scene;
  std::vector<Diagnostic> warnings;
  std::optional<Diagnostic> error;
};

/// Loaded by the first thread that asks for it, while any others wait.
class LazyScene {
 public:
  LazyScene(const std::string& file, const SceneFlags& flags, Context& context)
      : file_(file), flags_(flags), context_(context) {}

  const LoadedScene& get();

 private:
  const std::string& file_;
  const SceneFlags& flags_;
  Context& context_;
  std::mutex mutex_;
  std::optional<LoadedScene> loaded_;
};

/// Any thread may use it. Its arguments must outlive it.
class BatchScenes {
 public:
  BatchScenes(const std::vector<BatchInput>& inputs, const SceneFlags& flags, Context& context);

  /// Asking for one input several times in a row gives the same scene.
  std::shared_ptr<LazyScene> open(size_t input);

 private:
  const std::vector<BatchInput>& inputs_;
  const SceneFlags& flags_;
  Context& context_;
  std::mutex mutex_;
  std::map<size_t, std::shared_ptr<LazyScene>> kept_;
  std::optional<size_t> latest_file_;
};

}  // namespace tessera::cli
