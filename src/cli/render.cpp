// tessera render
#include <algorithm>
#include <set>

#include "base/thread_pool.hpp"
#include "cli/batch_checks.hpp"
#include "cli/command.hpp"
#include "cli/render_job.hpp"

namespace tessera::cli {
namespace {

constexpr int kMostFrames = 1'000'000;

// Sheets are numbered only if the names of their first pictures don't tell them apart.
std::string default_sheet_name(const Batch& batch) {
  std::set<std::filesystem::path> names;
  for (size_t sheet = 0; sheet < batch.group_count(); ++sheet) {
    const NameFields fields = batch.picture(batch.group(sheet).first).fields;
    if (!names.insert(expand_name("{name}", fields)).second) return "{name}-{sheet}.png";
  }
  return "{name}.png";
}

class RenderCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.arguments("INPUT", "Scene files, model files, folders of them, or - for a scene on standard input",
                    request_.arguments);
    request_.outputs.declare(flags);
    flags.section("Many pictures; names then take {name}, {path}, {camera}, {size}, {frame} and {sheet}");
    flags.option("--inputs", "LIST", "A file with one more input on each line, or - for standard input", request_.list);
    flags.toggle("--all-cameras", "A picture for each of the scene's \"cameras\"", request_.all_cameras);
    flags.option("--views", "LIST", "A picture from each of front, right, back, left, top, bottom, iso or AZ:EL",
                 [this](const std::string& value) { request_.views = parse_views(value); });
    flags.option("--sizes", "LIST", "A picture of each size, such as 64,128,640x480",
                 [this](const std::string& value) { request_.sizes = parse_sizes(value); });
    flags.option("--sheet", "CxR", "Lay the pictures out in C columns and R rows; C alone takes them all",
                 [this](const std::string& value) { request_.sheet = parse_grid(value); });
    flags.option_or_toggle("--caption", "TEXT", "Write this below each picture; it takes the fields of a name",
                           [this](const std::string& value) { request_.caption = value; });
    flags.option("--turntable", "N", "N frames in which the camera circles its target",
                 [this](const std::string& value) { request_.turntable = parse_integer(value, 1, kMostFrames); });
    flags.option("--frames", "N", "N frames of the animation: to {frame}, to one .apng or .webp, or to -",
                 [this](const std::string& value) { request_.frames = parse_integer(value, 1, kMostFrames); });
    flags.option("--fps", "RATE", "Frames a second (default: 30)",
                 [this](const std::string& value) { request_.fps = parse_fps(value); });
    flags.option("--shard", "K/N", "Only every Nth picture, from number K (which counts from 0)",
                 [this](const std::string& value) { request_.shard = parse_shard(value); });
    flags.toggle("--skip-existing", "Pass over the pictures whose outputs are all there", request_.skip_existing);
    request_.scene.declare(flags);

    flags.example("A model, framed and lit, to chair.png", "tessera render chair.obj");
    flags.example("A scene with its ids and depth",
                  "tessera render room.json -o room.png --ids ids.png --depth depth.npy");
    flags.example("A thumbnail of each model in a folder",
                  "tessera render models -o 'thumbs/{path}.png' --size 256x256");
    flags.example("Four sides of a model in one picture",
                  "tessera render chair.obj --look cad --views front,right,top,iso --sheet 2x2 --size 200x200");
    flags.example("The frames of a video", "tessera render chair.obj --turntable 120 -o 'frames/{frame}.png'");
    flags.example("A looping film", "tessera render chair.obj --turntable 36 --size 200x200 -o chair.webp");
  }

  ExitCode run(Context& context) override {
    check_flags(context);
    if (!request_.outputs.has_picture()) request_.scene.load_only_coverage();
    if (request_.gives_times()) request_.scene.expect_times();
    if (!request_.sheet) request_.outputs.set_default_name(telling_fields("-") + ".png");
    if (request_.caption == "") request_.caption = telling_fields(" ");
    if (request_.caption) expand_name(*request_.caption, {.size = request_.sizes.empty() ? "" : "1x1"});

    Batch& batch = batch_.emplace(request_, context);
    if (request_.sheet) request_.outputs.set_default_name(default_sheet_name(batch));
    refuse_name_collisions(batch);
    const size_t failures = draw_pictures(batch, choose_pictures(batch, context), context);
    return failures == 0 ? ExitCode::done : ExitCode::error;
  }

 private:
  void check_flags(const Context& context) const {
    if (request_.all_cameras && (request_.scene.camera_name() || request_.scene.has_view())) {
      throw Error("--all-cameras cannot be used with --camera or --view");
    }
    if (!request_.views.empty() && (request_.all_cameras || request_.scene.has_view()))
      throw Error("--views cannot be used with --all-cameras or --view");
    if (!request_.sizes.empty() && request_.scene.has_size()) throw Error("--sizes cannot be used with --size");
    if ((request_.sheet || request_.caption) && !request_.outputs.has_picture())
      throw Error("--buffers-only draws no picture, so it cannot be used with --sheet or --caption");
    if (request_.fps && !request_.has_frames()) throw Error("--fps needs --frames or --turntable");
    if (context.json() && request_.outputs.uses_standard_output()) {
      throw Error("--json and \"-o -\" cannot share standard output; write the picture to a file");
    }
    request_.outputs.check();
  }

  // The fields that tell this run's pictures apart.
  std::string telling_fields(const std::string& separator) const {
    std::string fields = "{name}";
    if (request_.has_cameras()) fields += separator + "{camera}";
    if (!request_.sizes.empty()) fields += separator + "{size}";
    if (request_.has_frames()) fields += separator + "{frame}";
    return fields;
  }

  // Returns how many failed.
  size_t draw_pictures(Batch& batch, const std::vector<bool>& chosen, Context& context) {
    const Shard& shard = request_.shard;
    const auto group = [&](size_t nth) { return batch.group(shard.index + nth * shard.count); };
    size_t pictures = 0, to_draw = 0;
    for (size_t turn = 0; turn < chosen.size(); ++turn) {
      pictures += group(turn).count;
      if (chosen[turn]) to_draw += group(turn).count;
    }
    BatchReport report(batch, context, to_draw);
    RenderRun shared{batch, context, report, Gatherer(batch, *context.threads()),
                     std::vector<RenderRun::LaneSequence>(context.threads()->size())};
    size_t turn = 0, within = 0;
    runner_.emplace(context.renderer_options()).run(pictures, [&](size_t /*number*/) {
      if (within == group(turn).count) {
        ++turn;
        within = 0;
      }
      return std::make_unique<RenderJob>(shared, batch.picture(group(turn).first + within++), !chosen[turn]);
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
