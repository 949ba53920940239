#include "query/summary.hpp"

#include "frame/renderer_state.hpp"
#include "plan/reach.hpp"

namespace tessera {
namespace {

ObjectSummary summarize_entry(const SceneTree& tree, Names& names, uint32_t id) {
  const Entry& entry = tree[id];
  ObjectSummary summary{.id = id, .parent = entry.parent, .name = names.of(id)};
  if (entry.object == nullptr || !entry.object->mesh) {
    summary.kind = entry.object == nullptr ? "sprite" : "group";
    return summary;
  }
  const Mesh& mesh = *entry.object->mesh;
  summary.kind = mesh.grid ? "terrain" : "mesh";
  summary.nodes = mesh.nodes;
  summary.clips = clips_of(mesh);
  summary.contents = contents_of(mesh);
  for (const MeshPart& part : mesh.parts) {
    // To the user, doubled faces belong to the part that has the others of their material.
    const MeshPart* const before = part.doubling != Doubling::none && !summary.parts.empty() ? &part - 1 : nullptr;
    if (before == nullptr || before->material != part.material) summary.parts.push_back({part.name, part.topology, 0});
    summary.parts.back().primitives += part.primitive_count;
    if (part.topology == Topology::triangles) summary.triangles += part.primitive_count;
  }
  return summary;
}

void summarize_draws(const PreparedScene& prepared, const DrawList& draws, ThreadPool& threads, SceneSummary& summary) {
  std::vector<bool> counted(prepared.tree().part_count());  // Several views may show a part.
  for (uint32_t draw = 0; draw < draws.parts.size(); ++draw) {
    const uint32_t index = draws.parts[draw];
    const PreparedPart& drawn = prepared.part(index);
    const auto screen = static_cast<int>(draws.sources[draws.layer_of(draw)].screen);
    summary.draws.push_back(
        {drawn.id, screen, drawn.part->name, std::string(prepared.queue_name(index)), drawn.depth, drawn.blend});
    ObjectSummary& object = summary.objects[drawn.id - 1];
    object.drawn = true;
    if (!prepared.flags(index).is_in(kSpatialDraws) || counted[index]) continue;
    counted[index] = true;

    if (drawn.part->topology == Topology::triangles) summary.triangles += drawn.part->primitive_count;
    const DoubleBox bounds = bounds_of(reach_of(prepared, {index}, threads));
    object.bounds.add(bounds);
    if (prepared.pose(drawn.id).camera_followers == 0) summary.bounds.add(bounds);
  }
  for (size_t layer = draws.layers.size(); layer-- > 0;) {
    if (const std::optional<SkyDraw>& sky = draws.layers[layer].sky) {
      summary.draws.insert(summary.draws.begin() + sky->before_draw,
                           {.screen = static_cast<int>(draws.sources[layer].screen), .queue = "sky"});
    }
  }
}

}  // namespace

SceneSummary summarize(Renderer& renderer, const Scene& scene, const Predicate& filter) {
  ThreadPool& threads = renderer.state().runner.threads();
  const PicturePlan plan(renderer.state(), scene, filter);
  const SceneTree& tree = plan.prepared().tree();

  SceneSummary summary{.camera = plan.prepared().camera()};
  if (summary.camera.position && !summary.camera.target) summary.camera.target = glm::dvec3(0);
  Names names(tree);
  for (uint32_t id = 1; id < tree.id_end(); ++id) summary.objects.push_back(summarize_entry(tree, names, id));
  summarize_draws(plan.prepared(), plan.list(), threads, summary);
  return summary;
}

}  // namespace tessera
