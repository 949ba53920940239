// Loading all that a scene uses side by side, once all of the scene has been checked.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "loaders/deferred_images.hpp"
#include "scene/sources.hpp"
#include "tessera/assets.hpp"
#include "tessera/scene.hpp"

namespace tessera {

/// The places that wait for one asset. They must not move until it is loaded.
template <typename Asset>
using AssetSlots = std::vector<std::shared_ptr<const Asset>*>;

class AssetLoads {
 public:
  template <typename Asset>
  using Load = std::function<std::shared_ptr<const Asset>(AssetCache&, const AssetRequest&)>;

  /// Plans one load, for the scene's value `asker`. The caller adds to the slots.
  template <typename Asset>
  AssetSlots<Asset>& add(Json asker, Load<Asset> load) {
    const auto slots = std::make_shared<AssetSlots<Asset>>();
    jobs_.push_back({asker, [slots, load = std::move(load)](AssetCache& assets, const AssetRequest& request) {
                       const std::shared_ptr<const Asset> asset = load(assets, request);
                       for (std::shared_ptr<const Asset>* slot : *slots) *slot = asset;
                     }});
    return *slots;
  }

  /// Fills every slot of `scene`, holds its textures against their limit, and then decodes them. The warnings and the
  /// error don't depend on threads.
  void run(SceneSources& sources, const Scene& scene);

 private:
  struct Job {
    Json asker;
    std::function<void(AssetCache&, const AssetRequest&)> work;
    std::vector<Diagnostic> warnings;
    DeferredImages deferred;
    TextureImages images;  ///< Those that are its to decode: no earlier job has them.
    bool failed = false;

    /// Lays any error at the asker.
    template <typename Step>
    void take(const Step& step);
  };

  void load_assets(SceneSources& sources);
  static void count_images(std::span<Job> jobs);
  static void keep_only(const TextureImages& wanted, std::span<Job> jobs);
  void report_warnings(SceneSources& sources) const;

  std::vector<Job> jobs_;
};

}  // namespace tessera
