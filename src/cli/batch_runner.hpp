// Drawing a batch: small pictures side by side, one on each thread, and large ones in turn on all of them.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "cli/batch.hpp"
#include "cli/batch_report.hpp"
#include "frame/orbit.hpp"

namespace tessera::cli {

class BatchRunner {
 public:
  /// `chosen` is from `choose_pictures`.
  BatchRunner(Batch& batch, Context& context, std::vector<bool> chosen);

  /// Returns how many pictures failed. Throws only if the results cannot be printed.
  size_t run();

 private:
  struct Job {
    size_t turn = 0;
    Picture picture;
    std::shared_ptr<LazyScene> scene;  ///< Null for a picture that is skipped.
  };

  /// What one thread reuses from picture to picture.
  struct Lane {
    std::optional<Renderer> renderer;
    Image image;
    std::optional<Turntable> turntable;
    size_t turntable_viewpoint = 0;
  };

  void draw_small_pictures(Lane& lane, BatchReport& report);
  std::optional<Job> claim_job();
  void pause(std::optional<Job> large_job);
  PictureResult do_job(Lane& lane, const Job& job);
  void draw(Lane& lane, const Scene& loaded, PictureResult& result);
  std::optional<Scene> with_camera_moved(Lane& lane, Renderer& renderer, const Scene& loaded,
                                         const Picture& picture) const;

  Batch& batch_;
  Context& context_;
  const std::vector<bool> chosen_;
  std::vector<Lane> lanes_;
  std::mutex mutex_;
  size_t next_turn_ = 0;
  bool paused_ = false;
  std::vector<Job> large_jobs_;
};

}  // namespace tessera::cli
