// Running scenes against their goldens.
#pragma once

#include <functional>
#include <span>

#include "golden/picture_check.hpp"

namespace tessera {

/// Several threads call its functions at once. What they throw breaks that scene only.
struct SuiteOptions {
  CheckOptions check;
  RendererOptions renderer;  ///< Its threads must be given.
  std::function<Scene(const SuiteScene&)> load;
};

/// Runs the scenes as a batch. `done` gets the results in the scenes' order, one at a time, as early as it can.
std::vector<SceneResult> run_scenes(std::span<const SuiteScene> scenes, const SuiteOptions& options,
                                    const std::function<void(const SceneResult&)>& done);

}  // namespace tessera
