#include "query/pixel_maps.hpp"

#include <unordered_map>

#include "assets/mesh_access.hpp"

namespace tessera {
namespace {

Rect enclosing(const Rect& a, const Rect& b) {
  const int x = std::min(a.x, b.x);
  const int y = std::min(a.y, b.y);
  return {x, y, std::max(a.x + a.width, b.x + b.width) - x, std::max(a.y + a.height, b.y + b.height) - y};
}

std::vector<Region> named(Inspection& inspection, std::vector<Region> regions) {
  for (Region& region : regions) region.object = inspection.name(region.id);
  return regions;
}

/// `value_of(surface, point)` for the last 3D fragment at each pixel.
template <typename T, typename ValueOf>
PixelMap<T> map_surfaces(Inspection& inspection, const ValueOf& value_of) {
  const Pass& pass = inspection.choose(kSpatialMark).pass();
  return map_pixels(inspection.runner(), pass, inspection.whole_picture(), T(0),
                    [&, surface = std::optional<Surface>()](const glm::ivec2& pixel, const Visible& seen) mutable {
                      if (!surface || surface->draw() != seen.draw) surface = inspection.surface(seen.draw);
                      return T(value_of(*surface, surface->under(pixel, seen)));
                    });
}

/// Numbers the nodes of all objects from 1. An object takes one number for what belongs to no node, if it has any such
/// thing or no nodes at all, and then one for each node. Hidden objects take theirs too.
class NodeNumbers {
 public:
  explicit NodeNumbers(const Outline& outline)
      : outline_(outline), first_(outline.id_end() + 1), first_node_(outline.id_end()) {
    const Mesh* last_mesh = nullptr;
    bool loose = true;
    uint64_t next = 1;
    for (uint32_t id = 1; id < outline.id_end(); ++id) {
      const Mesh* mesh = outline[id].object != nullptr ? outline[id].object->mesh.get() : nullptr;
      if (mesh != last_mesh) loose = mesh == nullptr || has_loose_primitives(*mesh);
      last_mesh = mesh;
      first_[id] = static_cast<uint32_t>(next);
      next += loose ? 1 : 0;
      first_node_[id] = static_cast<uint32_t>(next);
      next += mesh != nullptr ? mesh->nodes.size() : 0;
      if (next > UINT32_MAX) throw Error("the scene's objects have more nodes than 32 bits can number");
    }
    first_.back() = static_cast<uint32_t>(next);
  }

  /// `node` is -1 for none.
  uint32_t number(uint32_t id, int node) const {
    return node < 0 || first_node_[id] == first_[id + 1] ? first_[id] : first_node_[id] + node;
  }
  uint32_t id_of(uint32_t number) const {
    return static_cast<uint32_t>(std::upper_bound(first_.begin(), first_.end(), number) - first_.begin() - 1);
  }
  std::string node_name(uint32_t number) const {
    const uint32_t id = id_of(number);
    return number < first_node_[id] ? "" : outline_[id].object->mesh->nodes[number - first_node_[id]];
  }

 private:
  static bool has_loose_primitives(const Mesh& mesh) {
    return mesh.nodes.empty() ||
           std::ranges::any_of(mesh.sources, [](const SourceRange& range) { return range.node < 0; });
  }

  const Outline& outline_;
  std::vector<uint32_t> first_, first_node_;
};

}  // namespace

PixelMap<uint32_t> map_ids(Inspection& inspection, Marks marks, const Rect& area) {
  return map_pixels(inspection.runner(), inspection.choose(marks).pass(), area, 0U,
                    [&](const glm::ivec2& /*pixel*/, const Visible& seen) { return inspection.part(seen.draw).id; });
}

std::vector<Region> regions_of(const PixelMap<uint32_t>& ids, const glm::ivec2& corner) {
  std::vector<Region> regions;
  std::unordered_map<uint32_t, size_t> index_of;
  for (int y = 0; y < ids.height; ++y) {
    for (int x = 0, end = 0; x < ids.width; x = end) {
      const uint32_t id = ids.at(x, y);
      while (end < ids.width && ids.at(end, y) == id) ++end;
      if (id == 0) continue;
      const Rect run{corner.x + x, corner.y + y, end - x, 1};
      const auto [entry, is_new] = index_of.try_emplace(id, regions.size());
      if (is_new) regions.push_back({.id = id, .box = run});
      Region& region = regions[entry->second];
      region.pixels += run.width;
      region.box = enclosing(region.box, run);
    }
  }
  std::ranges::sort(regions, {}, &Region::id);
  return regions;
}

std::vector<Region> Inspector::pick_rect(const Rect& area) {
  state_->check(area);
  std::vector<Region> regions = named(*state_, regions_of(map_ids(*state_, kPickableMark, area), {area.x, area.y}));
  std::stable_sort(regions.begin(), regions.end(),
                   [](const Region& a, const Region& b) { return a.pixels > b.pixels; });
  return regions;
}

IdMap Inspector::ids(Unpickable unpickable) {
  const Marks marks = unpickable == Unpickable::included ? kPictureMarks : kPickableMark;
  IdMap map{.ids = map_ids(*state_, marks, state_->whole_picture())};
  map.legend = named(*state_, regions_of(map.ids));
  return map;
}

IdMap Inspector::nodes() {
  const NodeNumbers numbers(state_->stage().outline());
  IdMap map{.ids = map_pixels(state_->runner(), state_->choose(kPickableMark).pass(), state_->whole_picture(), 0U,
                              [&](const glm::ivec2& /*pixel*/, const Visible& seen) {
                                const StagedPart& staged = state_->part(seen.draw);
                                return numbers.number(staged.id, source_of(*staged.mesh, seen.primitive).node);
                              })};
  map.legend = regions_of(map.ids);
  for (Region& region : map.legend) {
    region.object = state_->name(numbers.id_of(region.id));
    region.node = numbers.node_name(region.id);
  }
  return map;
}

PixelMap<int32_t> Inspector::triangles() {
  return map_pixels(state_->runner(), state_->choose(kPickableMark).pass(), state_->whole_picture(), -1,
                    [&](const glm::ivec2& /*pixel*/, const Visible& seen) {
                      return source_of(*state_->part(seen.draw).mesh, seen.primitive).triangle;
                    });
}

PixelMap<float> Inspector::depth() {
  return map_surfaces<float>(*state_, [](const Surface& /*surface*/, const SurfacePoint& point) { return point.t; });
}

PixelMap<glm::vec3> Inspector::normals() {
  return map_surfaces<glm::vec3>(
      *state_, [](const Surface& surface, const SurfacePoint& point) { return surface.normal(point); });
}

}  // namespace tessera
