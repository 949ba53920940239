// tessera render
#include <algorithm>

#include "base/thread_pool.hpp"
#include "cli/batch_checks.hpp"
#include "cli/command.hpp"
#include "cli/render_job.hpp"

namespace tessera::cli {
namespace {

constexpr int kMostTurntableFrames = 1'000'000;

class RenderCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.arguments("INPUT", "Scene files, model files, folders of them, or - for a scene on standard input",
                    request_.arguments);
    request_.outputs.declare(flags);
    flags.section("Many pictures; names then take {name}, {path}, {camera} and {frame}");
    flags.option("--inputs", "LIST", "A file with one more input on each line, or - for standard input", request_.list);
    flags.toggle("--all-cameras", "A picture for each of the scene's \"cameras\"", request_.all_cameras);
    flags.option(
        "--turntable", "N", "N frames in which the camera circles its target",
        [this](const std::string& value) { request_.turntable = parse_integer(value, 1, kMostTurntableFrames); });
    flags.option("--shard", "K/N", "Only every Nth picture, from number K (which counts from 0)",
                 [this](const std::string& value) { request_.shard = parse_shard(value); });
    flags.toggle("--skip-existing", "Pass over the pictures whose outputs are all there", request_.skip_existing);
    request_.scene.declare(flags);

    flags.example("A model, framed and lit, to chair.png", "tessera render chair.obj");
    flags.example("A scene with its ids and depth",
                  "tessera render room.json -o room.png --ids ids.png --depth depth.npy");
    flags.example("A thumbnail of each model in a folder",
                  "tessera render models -o 'thumbs/{path}.png' --size 256x256");
    flags.example("The frames of a video", "tessera render chair.obj --turntable 120 -o 'frames/{frame}.png'");
  }

  ExitCode run(Context& context) override {
    if (request_.all_cameras && (request_.scene.camera_name() || request_.scene.has_view())) {
      throw Error("--all-cameras cannot be used with --camera or --view");
    }
    if (context.json() && request_.outputs.uses_standard_output()) {
      throw Error("--json and \"-o -\" cannot share standard output; write the picture to a file");
    }
    request_.outputs.set_default_name(std::string("{name}") + (request_.all_cameras ? "-{camera}" : "") +
                                      (request_.turntable ? "-{frame}" : "") + ".png");

    Batch& batch = batch_.emplace(request_, context);
    refuse_name_collisions(batch);
    const size_t failures = draw_pictures(batch, choose_pictures(batch, context), context);
    return failures == 0 ? ExitCode::done : ExitCode::error;
  }

 private:
  // Returns how many failed.
  size_t draw_pictures(Batch& batch, const std::vector<bool>& chosen, Context& context) {
    BatchReport report(batch, context, std::ranges::count(chosen, true));
    RenderRun shared{batch, context, report, std::vector<RenderRun::LaneTurntable>(context.threads()->size())};
    runner_.emplace(context.renderer_options()).run(chosen.size(), [&](size_t turn) {
      const Picture picture = batch.picture(request_.shard.index + turn * request_.shard.count);
      return std::make_unique<RenderJob>(shared, picture, !chosen[turn]);
    });
    return report.finish();
  }

  BatchRequest request_;
  // Members, because a command is never freed.
  std::optional<Batch> batch_;
  std::optional<BatchRunner> runner_;
};

}  // namespace

std::unique_ptr<Command> make_render_command() { return std::make_unique<RenderCommand>(); }

}  // namespace tessera::cli
