// tessera bench
#include <algorithm>
#include <chrono>
#include <cmath>

#include "base/thread_pool.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/scene_flags.hpp"
#include "cli/table.hpp"
#include "cli/values.hpp"
#include "image/png_writer.hpp"

namespace tessera::cli {
namespace {

constexpr int kMostBenchFrames = 1'000'000;

struct TimedFrame : FrameStats {
  double frame_ms = 0, serial_ms = 0;
};

template <typename Work>
double milliseconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

// To the microsecond, so that the figure prints short.
double shortened(double milliseconds) { return std::round(milliseconds * 1000) / 1000; }

double median_of(std::vector<TimedFrame>& frames, double TimedFrame::*stage) {
  std::ranges::sort(frames, {}, stage);
  return shortened((frames[(frames.size() - 1) / 2].*stage + frames[frames.size() / 2].*stage) / 2);
}

class BenchCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.argument("INPUT", kInputHelp, input_);
    flags.option("--frames", "N", "Frames to time, after one that warms up (default: 20)",
                 [this](const std::string& value) { frame_count_ = parse_integer(value, 1, kMostBenchFrames); });
    scene_flags_.declare(flags);
    flags.example("The median time of a frame and of each stage", "tessera bench room.json --size 1920x1080");
    flags.example("One thread, for a script", "tessera bench room.json --frames 9 --threads 1 --json");
  }

  ExitCode run(Context& context) override {
    const double load_ms = milliseconds_of([&] { scene_ = scene_flags_.load(input_, context); });
    const TimedFrame first = time_frame(context);
    if (!first.drew_something) context.warn(nothing_drawn(input_, scene_, context.renderer(), scene_flags_.filter()));
    std::vector<TimedFrame> frames(frame_count_);
    for (TimedFrame& frame : frames) frame = time_frame(context);
    const double encode_ms = milliseconds_of([&] { encode_png(picture_, {.threads = context.threads().get()}); });

    const std::string simd = context.renderer_options().simd;
    print_figures(context.json(), {{"frame_ms", median_of(frames, &TimedFrame::frame_ms)},
                                   {"plan_ms", median_of(frames, &TimedFrame::plan_ms)},
                                   {"shadows_ms", median_of(frames, &TimedFrame::shadows_ms)},
                                   {"geometry_ms", median_of(frames, &TimedFrame::geometry_ms)},
                                   {"tiles_ms", median_of(frames, &TimedFrame::tiles_ms)},
                                   {"serial_ms", median_of(frames, &TimedFrame::serial_ms)},
                                   {"first_frame_ms", shortened(first.frame_ms)},
                                   {"load_ms", shortened(load_ms)},
                                   {"encode_ms", shortened(encode_ms)},
                                   {"frames", frame_count_},
                                   {"triangles", first.triangles},
                                   {"pixels", picture_.pixels().size()},
                                   {"threads", context.threads()->size()},
                                   {"simd", simd.empty() ? simd_targets().front() : simd}});
    return ExitCode::done;
  }

 private:
  TimedFrame time_frame(Context& context) {
    Renderer& renderer = context.renderer();
    const Predicate filter = scene_flags_.filter();
    const double parallel_before = context.threads()->parallel_ms();
    FrameStats stats;
    const double frame_ms = milliseconds_of([&] { stats = renderer.render_into(picture_, scene_, filter); });
    return {stats, frame_ms, frame_ms - (context.threads()->parallel_ms() - parallel_before)};
  }

  static void print_figures(bool json, std::initializer_list<JsonMember> figures) {
    if (json) return print_json(JsonObject(figures));
    Table table;
    for (const auto& [name, value] : figures) {
      std::string text = value.text();
      std::erase(text, '"');
      table.add({std::string(name), text});
    }
    print(table.text());
  }

  std::string input_;
  int frame_count_ = 20;
  SceneFlags scene_flags_;
  Scene scene_;
  Image picture_;
};

}  // namespace

std::unique_ptr<Command> make_bench_command() { return std::make_unique<BenchCommand>(); }

}  // namespace tessera::cli
