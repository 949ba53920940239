// Loading all that a scene uses side by side, once all of the scene has been checked.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <typeinfo>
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

  /// With a memory, what an earlier reading of the scene has loaded is not loaded again.
  explicit AssetLoads(SceneMemory* memory = nullptr) : memory_(memory) {}

  /// Plans one load, for the scene's value `asker`. The caller adds to the slots. The asset must follow from `use` and
  /// from the text of `source`, which is `asker` unless it is given.
  template <typename Asset>
  AssetSlots<Asset>& add(Json asker, Load<Asset> load, const std::string& use = "", Json source = {}) {
    if (memory_ != nullptr) load = remembered(std::move(load), source ? source : asker, typeid(Asset).name() + use);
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
    detail::DeferredImages deferred;
    TextureImages images;  ///< Those that are its to decode: no earlier job has them.
    bool failed = false;

    /// Lays any error at the asker.
    template <typename Step>
    void take(const Step& step);
  };

  template <typename Asset>
  Load<Asset> remembered(Load<Asset> load, Json source, const std::string& use) {
    return [this, source, &known = memory_->asset(source, use), load = std::move(load)](AssetCache& assets,
                                                                                        const AssetRequest& request) {
      if (!known) known = load(assets, confined(request, source));
      return std::static_pointer_cast<const Asset>(known);
    };
  }

  AssetRequest confined(AssetRequest request, Json source) const;
  void load_assets(SceneSources& sources);
  static void count_images(std::span<Job> jobs);
  static void keep_only(const TextureImages& wanted, std::span<Job> jobs);
  void report_warnings(SceneSources& sources) const;

  SceneMemory* memory_;
  std::vector<Job> jobs_;
};

}  // namespace tessera
