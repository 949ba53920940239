#include "scene/asset_loads.hpp"

#include <algorithm>
#include <exception>
#include <mutex>
#include <unordered_set>

#include "assets/pending_levels.hpp"
#include "base/thread_pool.hpp"
#include "scene/cut_outs.hpp"

namespace tessera {
namespace {

// Until a scene's textures come to this many texels, they are decoded as soon as they are found, beside its models and
// its sky. That is all of most scenes, and about a second's work on one that is then refused.
constexpr uint64_t kTexelsDecodedUncounted = uint64_t{1} << 26;

// A TexelBudget that passes over a list that it has had before.
struct ImageCount {
  TexelBudget budget;
  std::unordered_set<const TextureImages*> lists;

  TextureImages add(const detail::DeferredImages& deferred) {
    const bool is_new = deferred.images && lists.insert(deferred.images.get()).second;
    return is_new ? budget.add(*deferred.images) : TextureImages();
  }
};

}  // namespace

template <typename Step>
void AssetLoads::Job::take(const Step& step) {
  failed = true;
  try {
    step();
  } catch (const Error& error) {
    fail_for_asker(error.diagnostic(), asker);
  }
  failed = false;
}

void AssetLoads::run(SceneSources& sources, const Scene& scene) {
  std::exception_ptr failure;
  try {
    load_assets(sources);
  } catch (const Error&) {
    failure = std::current_exception();
  }
  try {
    // A broken image is reported ahead of any later job's failure.
    const auto first_failed = std::ranges::find(jobs_, true, &Job::failed);
    const std::span loaded(jobs_.begin(), first_failed);
    count_images(loaded);
    if (sources.coverage_only()) keep_only(failure ? TextureImages() : images_that_cut_out(scene), loaded);
    ThreadPool& threads = *sources.assets().threads();
    std::vector<Job*> waiting;
    for (Job& job : loaded) {
      const auto is_undecoded = [](const auto& image) { return image->finest_ready_level() == image->level_count; };
      if (std::ranges::any_of(job.images, is_undecoded)) waiting.push_back(&job);
    }
    threads.for_each(waiting.size(), [&](size_t i, int /*worker*/) {
      waiting[i]->take([&] { decode_textures(waiting[i]->images, threads); });
    });
  } catch (const Error&) {
    failure = std::current_exception();
  }
  report_warnings(sources);
  if (failure) std::rethrow_exception(failure);
}

// A scene that began as a bare model may come to name other files, but the model still may not.
AssetRequest AssetLoads::confined(AssetRequest request, Json source) const {
  const Json file = source.is(JsonType::object) ? source.find("file") : source;
  if (!request.root && file && file.is(JsonType::string) && file.text() == memory_->reading().bare_model) {
    request.root = source.document().file.parent_path();
  }
  return request;
}

void AssetLoads::load_assets(SceneSources& sources) {
  AssetCache& assets = sources.assets();
  std::mutex counting;
  ImageCount count;
  assets.threads()->for_each(jobs_.size(), [&](size_t index, int /*worker*/) {
    Job& job = jobs_[index];
    job.deferred.coverage_only = sources.coverage_only();
    const WarningHandler keep = [&job](const Diagnostic& warning) { job.warnings.push_back(warning); };
    job.take([&] { job.work(assets, {sources.root(), keep, &job.deferred}); });
    if (sources.coverage_only()) return;

    std::unique_lock lock(counting);
    const TextureImages images = count.add(job.deferred);
    if (count.budget.texels() > kTexelsDecodedUncounted) return;
    lock.unlock();
    // Whether an image is decoded this early depends on timing, so its error must wait for its turn.
    try_to_decode_textures(images, *assets.threads());
  });
}

void AssetLoads::count_images(std::span<Job> jobs) {
  ImageCount count;
  for (Job& job : jobs) {
    job.images = count.add(job.deferred);
    job.take([&] { count.budget.check(); });
  }
}

void AssetLoads::keep_only(const TextureImages& wanted, std::span<Job> jobs) {
  const std::unordered_set<TextureImages::value_type> is_wanted(wanted.begin(), wanted.end());
  for (Job& job : jobs) {
    for (const auto& image : job.images) {
      if (image->pending) image->pending->reserve();
    }
    std::erase_if(job.images, [&](const auto& image) { return !is_wanted.contains(image); });
  }
}

void AssetLoads::report_warnings(SceneSources& sources) const {
  for (const Job& job : jobs_) {
    for (Diagnostic warning : job.warnings) {
      if (warning.place.file.empty()) warning.place = job.asker.diagnostic("").place;
      sources.warn(warning);
    }
    if (job.failed) return;
  }
}

}  // namespace tessera
