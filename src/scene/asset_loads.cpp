#include "scene/asset_loads.hpp"

#include "base/text.hpp"
#include "base/thread_pool.hpp"

namespace tessera {
namespace {

/// Keeps the place in the asset's own file, and adds the scene's value that led there.
[[noreturn]] void fail_for_asker(const Diagnostic& fault, Json asker) {
  if (fault.place.file.empty()) asker.fail(fault.message);
  if (asker.document().made_up) throw Error(fault.place, fault.message);
  const Place place = asker.place();
  const std::string line = place.line > 0 ? ":" + std::to_string(place.line) : "";
  throw Error(fault.place, fault.message + " (used by " + place.pointer + " in " + printable(place.file) + line + ")");
}

}  // namespace

void AssetLoads::run(AssetCache& assets, SceneSources& sources) {
  try {
    assets.threads()->for_each(jobs_.size(), [&](size_t index, int /*worker*/) {
      Job& job = jobs_[index];
      const WarningHandler keep = [&job](const Diagnostic& warning) { job.warnings.push_back(warning); };
      try {
        job.work(assets, {sources.root(), keep});
      } catch (const Error& error) {
        fail_for_asker(error.diagnostic(), job.asker);
      }
      job.done = true;
    });
  } catch (const Error&) {
    report_warnings(sources);
    throw;
  }
  report_warnings(sources);
}

void AssetLoads::report_warnings(SceneSources& sources) const {
  for (const Job& job : jobs_) {
    for (const Diagnostic& warning : job.warnings) {
      sources.warn(warning.place.file.empty() ? job.asker.diagnostic(warning.message) : warning);
    }
    if (!job.done) return;
  }
}

}  // namespace tessera
