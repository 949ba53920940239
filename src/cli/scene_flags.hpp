// The flags of every command that reads a scene, and loading a scene as they say.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/context.hpp"
#include "cli/flags.hpp"
#include "cli/look_flags.hpp"
#include "tessera/renderer.hpp"
#include "tessera/scene_file.hpp"

namespace tessera::cli {

/// The help for an INPUT argument.
inline constexpr const char* kInputHelp = "A scene file, - for a scene on standard input, or a model file";

class SceneFlags {
 public:
  void declare(Flags& flags);

  /// Loads `input`, which is "-" for standard input, and lays the flags over it. Warnings go to `context.warn`.
  Scene load(const std::string& input, Context& context) const;
  /// The same, with warnings going to `warn`, and for this shot if one is named. Once `context.assets()` exists,
  /// several threads may call it at once.
  Scene load(const std::string& input, Context& context, const WarningHandler& warn,
             const std::string& shot = "") const;

  /// What --only and --exclude let through.
  Predicate filter() const;

  const std::optional<std::string>& camera_name() const { return camera_; }
  bool has_size() const { return size_.has_value(); }
  bool has_view() const { return view_.has_value(); }
  /// What --set, --up and --asset-root ask of the reader.
  const LoadOptions& load_options() const { return options_; }

  /// For a command that draws no colour: see LoadOptions::coverage_only.
  void load_only_coverage() { options_.coverage_only = true; }
  /// For a command that gives each frame a time.
  void expect_times() { gets_times_ = true; }

 private:
  void declare_overrides(Flags& flags);
  void declare_scalars(Flags& flags);
  void declare_choices(Flags& flags);
  void override_scene(Scene& scene, const std::string& input) const;

  LoadOptions options_;
  std::optional<glm::ivec2> size_;
  LookFlags look_;
  bool shows_scalars_ = false, model_lights_ = false, gets_times_ = false;
  std::optional<std::string> camera_;
  std::optional<glm::dvec2> view_;
  std::optional<double> time_;
  std::optional<std::string> clip_;  ///< As JSON.
  std::vector<std::string> only_, exclude_;
};

/// The keys of the scene's `cameras`, in byte order.
std::vector<std::string> camera_names(const Scene& scene);

/// What messages call `input`.
std::string input_label(const std::string& input);

/// The warning for a picture that is only its background. To find the cause, it may draw the scene again.
Diagnostic nothing_drawn(const std::string& input, const Scene& scene, Renderer& renderer, const Predicate& filter);

}  // namespace tessera::cli
