// tessera test: scenes against their golden images.
#include <algorithm>

#include "base/folders.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/progress.hpp"
#include "cli/scene_flags.hpp"
#include "cli/test_output.hpp"
#include "cli/tolerance_flags.hpp"
#include "cli/values.hpp"
#include "golden/approve.hpp"
#include "golden/results_file.hpp"
#include "golden/runner.hpp"
#include "golden/wording.hpp"
#include "scene/shot_names.hpp"

namespace tessera::cli {
namespace {

// A warning fails its scene, but an advisory does so only with --strict=all.
WarningHandler refuse_warning(const Context& context) {
  return [&context](const Diagnostic& warning) {
    if (!warning.advisory) throw Error(warning.place, warning.message);
    context.warn(warning);
  };
}

// A pipe can be read only once, and that is to draw it.
ShotLister shot_lister(AssetCache& assets, LoadOptions options) {
  return [&assets, options = std::move(options)](const auto& file) -> std::optional<std::vector<std::string>> {
    try {
      if (is_regular_file(file)) return read_shot_names(file, assets, options);
    } catch (const std::exception&) {
      // Drawing the scene reports it.
    }
    return std::nullopt;
  };
}

class TestCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.arguments("SCENES", "Scene or model files, or folders of scenes (names that start with _ are skipped)",
                    inputs_);
    flags.option("--golden", "DIR", "The folder of golden images (required)", golden_);
    flags.option("--root", "DIR", "Name goldens by their scenes' paths below this (default: the folder given)", root_);
    flags.toggle("--update", "Write the goldens that are missing or don't match", update_);
    flags.toggle("--prune", "Remove the goldens that have no scene under the root", prune_);
    flags.option("--report", "DIR", "Write index.html, junit.xml, results.json and the failures' pictures", report_);
    flags.repeatable("--approve", "DIR", "Take this report's pictures as goldens, and render nothing",
                     approved_reports_);
    flags.repeatable("--filter", "GLOB", "Only scenes whose path below the root matches", globs_);
    flags.option("--shard", "K/N", "Only every Nth scene, starting with scene K (from 0)",
                 [this](const std::string& value) { shard_ = parse_shard(value); });
    declare_tolerances(flags, tolerances_);
    scene_flags_.declare(flags);
    flags.example("Make the first goldens", "tessera test scenes --golden golden --update");
    flags.example("Check them, with a report of what changed", "tessera test scenes --golden golden --report report");
    flags.example("Accept some of the changes", "tessera test --golden golden --approve report --filter 'props/*'");
  }

  ExitCode run(Context& context) override {
    const SuitePaths paths = checked_paths();
    return approved_reports_.empty() ? run_suite(paths, context) : approve_reports(paths, context);
  }

 private:
  SuitePaths checked_paths() const {
    if (!golden_) throw Error("--golden DIR is required, as in: tessera test scenes --golden golden");
    if (golden_->empty() || report_ == "") throw Error("a folder's name is empty; the working folder is \".\"");
    std::error_code ignored;
    if (std::filesystem::exists(*golden_, ignored) && !std::filesystem::is_directory(*golden_, ignored)) {
      throw Error({*golden_}, "--golden must be a folder");
    }
    if (approved_reports_.empty() && inputs_.empty())
      throw Error("no scenes given, as in: tessera test scenes --golden golden");
    if (!approved_reports_.empty() && (update_ || prune_ || report_ || shard_)) {
      throw Error("--approve runs no scenes, so it can't go with --update, --prune, --report or --shard");
    }
    return {{inputs_.begin(), inputs_.end()}, root_, *golden_, report_};
  }

  // A filter that matches nothing is surely a slip, unless the run is only to prune. A shard may well be empty.
  std::vector<SuiteScene> chosen_scenes(std::vector<SuiteScene> all) const {
    if (const std::optional<std::string>& shot = scene_flags_.load_options().shot) {
      std::erase_if(all, [&](const SuiteScene& scene) { return scene.shot != *shot; });
      if (all.empty()) throw Error("--shot: no scene has a shot named " + quoted(*shot));
    }
    std::vector<SuiteScene> chosen;
    size_t matches = 0;
    for (const SuiteScene& scene : all) {
      if (passes_filter(scene, globs_) && shard_.value_or(Shard()).holds(matches++)) chosen.push_back(scene);
    }
    if (matches == 0 && !prune_) {
      throw Error("no scene matches --filter " + quoted_list(globs_, "or") +
                  "; it is held against whole paths such as " + quoted(all.front().name()));
    }
    return chosen;
  }

  SuiteOptions suite_options(const SuitePaths& paths, Context& context) const {
    CheckOptions check{.golden = paths.golden, .tolerances = tolerances_, .filter = scene_flags_.filter()};
    check.on_nothing_drawn = [&](const auto& file, const Scene& scene, Renderer& renderer) {
      refuse_warning(context)(nothing_drawn(file, scene, renderer, scene_flags_.filter()));
    };
    if (update_) check.update = [&](const auto& file, std::string_view bytes) { context.write_output(file, bytes); };
    const auto load = [&](const SuiteScene& chosen) {
      Scene scene = scene_flags_.load(chosen.file, context, refuse_warning(context), chosen.shot);
      if (!scene.test.shots.empty()) throw Error("a scene with shots is read once for each, so it can't be a pipe");
      return scene;
    };
    return {check, context.renderer_options(), load};
  }

  ExitCode run_suite(const SuitePaths& paths, Context& context) const {
    AssetCache& assets = context.assets();
    const LoadOptions& loading = scene_flags_.load_options();
    const std::vector<SuiteScene> found = find_scenes(paths, shot_lister(assets, loading), *context.threads());
    const std::vector<SuiteScene> scenes = chosen_scenes(found);
    SuiteOptions options = suite_options(paths, context);
    std::optional<Report> report;
    if (paths.report) options.check.report = &report.emplace(*paths.report, paths);

    SuiteResult result{.pruned = prune_};
    {
      Progress progress(scenes.size(), context.quiet());
      result.scenes = run_scenes(scenes, options, [&](const SceneResult& scene) {
        if (!context.json()) print_scene_result(scene, context.quiet());
        if (scene.error) print_error(*scene.error);
        progress.advance();
      });
    }
    // Without --set, so that an experiment orphans nothing.
    result.orphans = find_orphans(paths, {found, assets.extensions(), assets.files_read(),
                                          shot_lister(assets, {.asset_root = loading.asset_root})});
    if (prune_) {
      for (const std::string& orphan : result.orphans) remove_below(paths.golden, orphan);
    }
    if (report) report->finish(result);

    if (context.json()) {
      print_json(results_json(result));
    } else {
      print_suite_summary(result, paths, context.quiet());
    }
    if (result.count(SceneStatus::broken) > 0) return ExitCode::error;
    return result.passed() ? ExitCode::done : ExitCode::expectation_failed;
  }

  // Every report is read before any golden is written.
  std::vector<Offer> chosen_offers(const SuitePaths& paths) const {
    const std::optional<std::string>& shot = scene_flags_.load_options().shot;
    std::vector<Offer> offers;
    for (const std::string& report : approved_reports_) {
      for (const Offer& offer : read_offers(report)) {
        if (shot && offer.scene.shot != *shot) continue;
        if (passes_filter(offer.scene, globs_) && is_among_inputs(offer.scene, paths)) offers.push_back(offer);
      }
    }
    return offers;
  }

  ExitCode approve_reports(const SuitePaths& paths, const Context& context) const {
    const bool talks = !context.json() && !context.quiet();
    std::vector<std::string> approved, unchanged, refused;
    for (const Offer& offer : chosen_offers(paths)) {
      const std::string name = offer.scene.name();
      try {
        const bool written = approve(offer, paths.golden);
        (written ? approved : unchanged).push_back(name);
        if (talks) print_labelled(written ? "approved" : "unchanged", Style::green, name);
      } catch (const Error& error) {
        refused.push_back(name);
        print_error(error.diagnostic());
      }
    }
    if (context.json()) print_json(JsonObject{{"approved", approved}, {"unchanged", unchanged}, {"refused", refused}});
    if (talks) print(counted(approved.size(), "golden") + " written\n");
    return refused.empty() ? ExitCode::done : ExitCode::error;
  }

  std::vector<std::string> inputs_, approved_reports_, globs_;
  std::optional<std::string> golden_, root_, report_;
  std::optional<Shard> shard_;
  bool update_ = false, prune_ = false;
  Tolerances tolerances_;
  SceneFlags scene_flags_;
};

}  // namespace

std::unique_ptr<Command> make_test_command() { return std::make_unique<TestCommand>(); }

}  // namespace tessera::cli
