// One picture of `render`, as a job for the batch runner.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "batch/runner.hpp"
#include "cli/batch.hpp"
#include "cli/batch_report.hpp"
#include "frame/orbit.hpp"

namespace tessera::cli {

/// What the jobs of one run share.
struct RenderRun {
  /// Setting a turntable up takes a look at the whole scene, so each lane keeps its latest.
  struct LaneTurntable {
    std::optional<Turntable> turntable;
    size_t viewpoint = 0;
  };

  Batch& batch;
  Context& context;
  BatchReport& report;
  std::vector<LaneTurntable> turntables;
};

class RenderJob : public BatchJob {
 public:
  RenderJob(RenderRun& run, const Picture& picture, bool skipped);

  size_t load() override;
  void draw(Lane& lane) override;
  void report() override { run_.report.add(result_); }

 private:
  void check_and_draw(Lane& lane, const Scene& loaded);
  void draw_and_write(Lane& lane, const Scene& scene);
  std::optional<Scene> with_camera_moved(Lane& lane, const Scene& loaded) const;
  void warn(const Diagnostic& warning);
  const std::string& input() const { return run_.batch.inputs()[result_.picture.input].file; }

  RenderRun& run_;
  const BatchRequest& request_;
  PictureResult result_;
  std::shared_ptr<LazyScene> scene_;  ///< Null for a picture that is skipped, or drawn already.
};

}  // namespace tessera::cli
