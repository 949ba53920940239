// The pictures that one `render` stands for: each frame of each camera of each input, numbered in that order.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "batch/inputs.hpp"
#include "cli/batch_scenes.hpp"
#include "cli/output_flags.hpp"
#include "cli/values.hpp"

namespace tessera::cli {

/// The flags of `render`.
struct BatchRequest {
  std::vector<std::string> arguments;
  std::optional<std::string> list;
  bool all_cameras = false;
  std::optional<int> turntable;
  Shard shard;
  bool skip_existing = false;
  OutputFlags outputs;
  SceneFlags scene;
};

struct Picture {
  size_t input = 0;
  size_t viewpoint = 0;  ///< Counts the pairs of an input and a camera.
  NameFields fields;
};

/// It holds nothing for each frame, so a long turntable takes no more memory than a short one.
class Batch {
 public:
  /// Finds the inputs and their cameras. The arguments must outlive the batch. Throws Error.
  Batch(const BatchRequest& request, Context& context);

  const BatchRequest& request() const { return request_; }
  const std::vector<BatchInput>& inputs() const { return inputs_; }
  BatchScenes& scenes() { return scenes_; }

  /// Of all shards together.
  size_t size() const { return viewpoints_.size() * frame_count_; }
  Picture picture(size_t number) const;
  std::vector<std::filesystem::path> files(size_t number) const;

  /// Whether the input can do no more than a bare model does, which --set may change.
  bool is_bare_model(size_t input) const;

 private:
  struct Viewpoint {
    size_t input;
    std::string camera;
  };

  const BatchRequest& request_;
  const std::vector<BatchInput> inputs_;
  BatchScenes scenes_;
  const size_t frame_count_;
  std::vector<Viewpoint> viewpoints_;
};

}  // namespace tessera::cli
