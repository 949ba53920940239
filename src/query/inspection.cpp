#include "query/inspection.hpp"

#include <algorithm>

#include "assets/mesh_access.hpp"

namespace tessera {
namespace {

void add_new_tags(const std::vector<std::string>& own, std::vector<std::string>& tags) {
  for (const std::string& tag : own) {
    if (std::find(tags.begin(), tags.end(), tag) == tags.end()) tags.push_back(tag);
  }
}

}  // namespace

Inspection::Inspection(Renderer& renderer, const Scene& scene, const Predicate& filter)
    : plan_(renderer.state(), scene, filter),
      view_(view_of(prepared().camera(), prepared().picture_size())),
      names_(prepared().tree()) {}

std::vector<uint32_t> Inspection::draws_near(size_t layer, const Ray& line) {
  while (trees_.size() <= layer) trees_.emplace_back(list(), trees_.size(), kPickableDraws);
  std::vector<uint32_t> draws;
  trees_[layer].find_near(line, draws);
  std::ranges::sort(draws);
  return draws;
}

std::vector<std::string> Inspection::tags(uint32_t id) const {
  const SceneTree& tree = prepared().tree();
  std::vector<std::string> all;
  for (const uint32_t ancestor : tree.ancestors(id)) add_new_tags(tree.own_tags(ancestor), all);
  add_new_tags(tree.own_tags(id), all);
  return all;
}

std::vector<std::string> Inspection::portals_to(const LayerView& seen) {
  std::vector<std::string> portals;
  portals.reserve(seen.through.size());
  for (const uint32_t id : seen.through) portals.push_back(name(id));
  return portals;
}

Hit Inspection::describe(const DrawList& draws, const SurfacePoint& point) {
  const SceneTree& tree = prepared().tree();
  const PreparedPart& drawn = prepared().part(draws.parts[point.draw]);
  const Surface on(prepared(), draws, point.draw);
  const PrimitiveSource source = source_of(*drawn.mesh, point.primitive);
  Hit hit{.object = name(drawn.id),
          .id = drawn.id,
          .node = source.node >= 0 ? drawn.mesh->nodes[source.node] : "",
          .part = drawn.part->name,
          .triangle = source.triangle,
          .uv = on.uv(point),
          .barycentric = point.barycentric + 0.0};
  for (const uint32_t ancestor : tree.ancestors(drawn.id)) hit.ancestors.push_back(name(ancestor));
  hit.tags = tags(drawn.id);

  const Entry& entry = tree[drawn.id];
  if (entry.sprite != nullptr) {
    hit.position = point.ray.origin;
    hit.normal = {0, 0, 1};
    hit.extras = entry.sprite->extras;
  } else {
    hit.distance = point.distance();
    hit.depth = point.in_view().z;
    hit.position = on.view().to_world(point.in_view());
    hit.normal = on.normal(point);
    hit.extras = entry.object->extras;
    hit.through = portals_to(draws.sources[draws.layer_of(point.draw)]);
  }
  return hit;
}

}  // namespace tessera
