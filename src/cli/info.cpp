// tessera info
#include "base/text.hpp"
#include "base/thread_pool.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/scene_flags.hpp"
#include "cli/scene_report.hpp"
#include "cli/table.hpp"
#include "tessera/version.hpp"

namespace tessera::cli {
namespace {

void print_build(Context& context) {
  std::vector<std::string> models;
  for (const std::string& extension : context.assets().extensions()) models.push_back(extension.substr(1));
  const std::vector<std::string> images = {"bmp", "dds", "gif", "hdr", "jpeg", "pic",
                                           "png", "pnm", "psd", "tga", "tiff", "webp"};
  const std::vector<std::string> outputs = {"apng", "jpeg", "npy", "pfm", "png", "webp"};
  const int threads = context.threads()->size();
  if (context.json()) {
    return print_json(JsonObject{{"version", version()},
                                 {"pixel_revision", pixel_revision()},
                                 {"formats", JsonObject{{"models", models}, {"images", images}, {"outputs", outputs}}},
                                 {"simd", simd_targets()},
                                 {"threads", threads}});
  }
  Table table;
  table.add({"pixel revision", std::to_string(pixel_revision())});
  table.add({"reads models", joined(models)});
  table.add({"reads images", joined(images)});
  table.add({"writes", joined(outputs)});
  table.add({"SIMD targets", joined(simd_targets())});
  table.add({"threads", std::to_string(threads)});
  print("tessera " + std::string(version()) + "\n" + table.text());
}

class InfoCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.optional_argument("INPUT", kInputHelp, input_);
    scene_flags_.declare(flags);
    flags.example("The version, the formats and the SIMD targets", "tessera info");
    flags.example("A model's parts, nodes, size and triangle count", "tessera info chair.obj");
    flags.example("Check a scene in a script", "tessera info room.json --strict --json");
  }

  ExitCode run(Context& context) override {
    if (!input_) {
      print_build(context);
      return ExitCode::done;
    }
    const Scene scene = scene_flags_.load(*input_, context);
    const SceneSummary summary = summarize(context.renderer(), scene, scene_flags_.filter());
    if (context.json()) {
      print_json(scene_report_json(scene, summary));
    } else {
      print(scene_report_text(scene, summary));
    }
    return ExitCode::done;
  }

 private:
  std::optional<std::string> input_;
  SceneFlags scene_flags_;
};

}  // namespace

std::unique_ptr<Command> make_info_command() { return std::make_unique<InfoCommand>(); }

}  // namespace tessera::cli
