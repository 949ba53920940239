#include "scene/asset_loads.hpp"

#include "base/thread_pool.hpp"

namespace tessera {

void AssetLoads::run(SceneSources& sources) {
  AssetCache& assets = sources.assets();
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
