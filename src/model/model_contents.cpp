#include "model/model_contents.hpp"

#include <set>
#include <type_traits>

#include "model/walk.hpp"

namespace tessera {

ModelContents contents_of_models(const Scene& scene) {
  std::set<const Mesh*> seen;
  std::vector<ModelContents> each;
  walk_scene(scene, [&]<typename Item>(const Item& item) {
    if constexpr (std::is_same_v<Item, Object>) {
      if (item.mesh && seen.insert(item.mesh.get()).second) each.push_back(contents_of(*item.mesh));
    }
  });
  ModelContents all;
  for (const auto list : {&ModelContents::cameras, &ModelContents::lights, &ModelContents::variants}) {
    std::set<std::string_view> listed;
    for (const ModelContents& contents : each) {
      for (const std::string& name : contents.*list) {
        if (listed.insert(name).second) (all.*list).push_back(name);
      }
    }
  }
  return all;
}

}  // namespace tessera
