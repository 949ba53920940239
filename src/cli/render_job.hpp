// One picture of `render`, as a job for the batch runner.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "batch/runner.hpp"
#include "cli/batch.hpp"
#include "cli/batch_report.hpp"
#include "cli/gatherer.hpp"

namespace tessera::cli {

/// What the jobs of one run share.
struct RenderRun {
  /// Setting a sequence up takes a look at the whole scene, so each lane keeps its latest.
  struct LaneSequence {
    std::optional<Sequence> sequence;
    std::optional<Diagnostic> error;
    size_t viewpoint = 0;
  };

  Batch& batch;
  Context& context;
  BatchReport& report;
  Gatherer gatherer;
  std::vector<LaneSequence> sequences;
};

class RenderJob : public BatchJob {
 public:
  RenderJob(RenderRun& run, const Picture& picture, bool skipped);

  size_t load() override;
  void draw(Lane& lane) override;
  void report() override;

 private:
  void check_and_draw(Lane& lane, const Scene& loaded);
  void draw_and_write(Lane& lane, const Scene& scene);
  void deliver(const Image& picture, const Scene& scene);
  std::optional<Scene> own_scene(Lane& lane, const Scene& loaded);
  const Sequence& sequence(Lane& lane, const Scene& scene, const FramePlan& plan) const;
  void warn(const Diagnostic& warning);
  const std::string& input() const { return run_.batch.inputs()[result_.picture.input].file; }

  RenderRun& run_;
  const BatchRequest& request_;
  PictureResult result_;
  std::shared_ptr<LazyScene> scene_;  ///< Null for a picture that is skipped, or drawn already.
  Still still_;
};

}  // namespace tessera::cli
