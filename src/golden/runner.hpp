// Running scenes against their goldens.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "golden/report.hpp"
#include "golden/results.hpp"
#include "tessera/renderer.hpp"

namespace tessera {

using WriteGolden = std::function<void(const std::filesystem::path& file, std::string_view bytes)>;

/// Several threads call its functions at once. What they throw breaks that scene only.
struct SuiteOptions {
  std::filesystem::path golden;
  Tolerances tolerances;  ///< For scenes that set none of their own.
  Predicate filter;
  RendererOptions renderer;  ///< Its threads must be given.
  std::function<Scene(const std::filesystem::path& file)> load;
  /// The error for a picture that is only its background.
  std::function<Diagnostic(const std::filesystem::path& file)> nothing_drawn;
  WriteGolden update;              ///< Empty leaves the goldens as they are.
  const Report* report = nullptr;  ///< Gets the pictures of what didn't match.
};

/// Runs the scenes as a batch. `done` gets the results in the scenes' order, one at a time, as early as it can.
std::vector<SceneResult> run_scenes(std::span<const SuiteScene> scenes, const SuiteOptions& options,
                                    const std::function<void(const SceneResult&)>& done);

}  // namespace tessera
