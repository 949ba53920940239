#include "cli/batch_scenes.hpp"

#include <cassert>

#include "cli/console.hpp"

namespace tessera::cli {

const LoadedScene& LazyScene::get() {
  const std::lock_guard lock(mutex_);
  if (loaded_) return *loaded_;
  LoadedScene& loaded = loaded_.emplace();
  try {
    loaded.scene = flags_.load(file_, context_, [&](const Diagnostic& warning) {
      context_.refuse_if_strict(warning);
      loaded.warnings.push_back(warning);
    });
  } catch (const std::exception& exception) {
    loaded.error = diagnose(exception);
  }
  return loaded;
}

BatchScenes::BatchScenes(const std::vector<BatchInput>& inputs, const SceneFlags& flags, Context& context)
    : inputs_(inputs), flags_(flags), context_(context) {}

std::shared_ptr<LazyScene> BatchScenes::open(size_t input) {
  assert(input < inputs_.size());
  const std::lock_guard lock(mutex_);
  if (const auto kept = kept_.find(input); kept != kept_.end()) return kept->second;

  // A file can be read again, so it makes way for the next. A pipe cannot, and stays.
  const std::string& file = inputs_[input].file;
  std::error_code ignored;
  if (file != "-" && !std::filesystem::is_fifo(file, ignored)) {
    if (latest_file_) kept_.erase(*latest_file_);
    latest_file_ = input;
  }
  return kept_[input] = std::make_shared<LazyScene>(file, flags_, context_);
}

}  // namespace tessera::cli
