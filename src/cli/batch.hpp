// The pictures that one `render` stands for: each frame, at each size, of each camera or view of each input.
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
  std::vector<NamedView> views;
  std::vector<glm::ivec2> sizes;
  std::optional<glm::ivec2> sheet;     ///< Columns and rows; 0 rows are as many as it takes.
  std::optional<std::string> caption;  ///< With fields, as a name has.
  std::optional<int> turntable, frames;
  std::optional<double> fps;
  Shard shard;
  bool skip_existing = false;
  OutputFlags outputs;
  SceneFlags scene;

  bool has_cameras() const { return all_cameras || !views.empty(); }
  bool has_frames() const { return frames || turntable; }
  /// Whether frames get times even in a scene that has none.
  bool gives_times() const { return frames || (turntable && fps); }
  int frame_count() const { return frames.value_or(turntable.value_or(1)); }
  FramePlan frame_plan(const Scene& loaded) const;
};

struct Picture {
  size_t number = 0;
  size_t input = 0, camera = 0, size = 0;  ///< Each is an index into its list.
  size_t viewpoint = 0;                    ///< Counts their combinations.
  NameFields fields;
  bool ends_group = true;
};

/// How pictures leave: each to a file of its own, a viewpoint's frames to one file or in turn to standard output, or
/// as the cells of sheets.
enum class Delivery { files, film, stream, sheets };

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
  size_t group_count() const { return (size() + group_size() - 1) / group_size(); }
  PictureGroup group(size_t index) const;
  /// The columns and rows of each sheet.
  glm::ivec2 grid() const;
  /// Whether the picture's first file is meant to be that of the picture before it too.
  bool continues_file(size_t number) const;

  /// Whether the input can do no more than a bare model does, which --set may change.
  bool is_bare_model(size_t input) const;

 private:
  struct Viewpoint {
    size_t input, camera, size;
    std::string camera_name;
  };

  Delivery choose_delivery() const;
  size_t group_size() const;

  const BatchRequest& request_;
  const std::vector<BatchInput> inputs_;
  BatchScenes scenes_;
  const size_t frame_count_;
  std::vector<Viewpoint> viewpoints_;
  std::vector<std::string> size_names_;
  Delivery delivery_ = Delivery::files;
};

}  // namespace tessera::cli
