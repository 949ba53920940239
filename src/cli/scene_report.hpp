// What `tessera info` says about a scene.
#pragma once

#include <string>

#include "base/json_value.hpp"
#include "query/summary.hpp"

namespace tessera::cli {

JsonValue scene_report_json(const Scene& scene, const SceneSummary& summary);
std::string scene_report_text(const Scene& scene, const SceneSummary& summary);

}  // namespace tessera::cli
