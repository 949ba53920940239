// The pictures that one `render` stands for: each frame of each camera of each input, numbered in that order.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "batch/inputs.hpp"
#include "cli/batch_scenes.hpp"
#include "cli/output_flags.hpp"
#include "cli/values.hpp"
#include "frame/sequence.hpp"

namespace tessera::cli {

inline constexpr double kDefaultFps = 30;

/// The flags of `render`.
struct BatchRequest {
  std::vector<std::string> arguments;
  std::optional<std::string> list;
  bool all_cameras = false;
  std::optional<int> turntable, frames;
  std::optional<double> fps;
  Shard shard;
  bool skip_existing = false;
  OutputFlags outputs;
  SceneFlags scene;

  bool has_frames() const { return frames || turntable; }
  int frame_count() const { return frames.value_or(turntable.value_or(1)); }
  FramePlan frame_plan(const Scene& loaded) const;
};

struct Picture {
  size_t input = 0;
  size_t viewpoint = 0;  ///< Counts the pairs of an input and a camera.
  NameFields fields;
  bool ends_group = true;
};

/// How the frames of one viewpoint leave: each to a file of its own, all to one, or in turn to standard output.
enum class Delivery { files, film, stream };

/// Consecutive pictures that share a file, and so are sharded and skipped together.
struct PictureGroup {
  size_t first = 0, count = 1;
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

  Delivery delivery() const { return delivery_; }
  size_t group_count() const { return size() / group_size(); }
  PictureGroup group(size_t index) const { return {index * group_size(), group_size()}; }
  /// Whether the picture's first file is meant to be that of the picture before it too.
  bool continues_file(size_t number) const { return delivery_ != Delivery::files && number % frame_count_ != 0; }

  /// Whether the input can do no more than a bare model does, which --set may change.
  bool is_bare_model(size_t input) const;

 private:
  struct Viewpoint {
    size_t input;
    std::string camera;
  };

  Delivery choose_delivery() const;
  size_t group_size() const { return delivery_ == Delivery::film ? frame_count_ : 1; }

  const BatchRequest& request_;
  const std::vector<BatchInput> inputs_;
  BatchScenes scenes_;
  const size_t frame_count_;
  std::vector<Viewpoint> viewpoints_;
  Delivery delivery_ = Delivery::files;
};

}  // namespace tessera::cli
