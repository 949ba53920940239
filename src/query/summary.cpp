#include "query/summary.hpp"

#include "frame/renderer_state.hpp"
#include "plan/reach.hpp"

namespace tessera {
namespace {

ObjectSummary summarize_entry(const Outline& outline, Names& names, uint32_t id) {
  const Entry& entry = outline[id];
  ObjectSummary summary{.id = id, .parent = entry.parent, .name = names.of(id)};
  if (entry.object == nullptr || !entry.object->mesh) {
    summary.kind = entry.object == nullptr ? "sprite" : "group";
    return summary;
  }
  const Mesh& mesh = *entry.object->mesh;
  summary.kind = mesh.grid ? "terrain" : "mesh";
  summary.nodes = mesh.nodes;
  for (const MeshPart& part : mesh.parts) {
    summary.parts.push_back({part.name, part.topology, part.primitive_count});
    if (part.topology == Topology::triangles) summary.triangles += part.primitive_count;
  }
  return summary;
}

int screen_of_part(const Outline& outline, uint32_t index, int at_least) {
  int screen = at_least;
  while (index >= outline.screens()[screen].sprite_parts.end) ++screen;
  return screen;
}

void summarize_draws(const Stage& stage, const DrawList& draws, ThreadPool& threads, SceneSummary& summary) {
  int screen = 0;
  for (const uint32_t index : draws.parts()) {
    const StagedPart& staged = stage.part(index);
    screen = screen_of_part(stage.outline(), index, screen);
    summary.draws.push_back(
        {staged.id, screen, staged.part->name, std::string(stage.queue_name(index)), staged.depth, staged.blend});
    ObjectSummary& object = summary.objects[staged.id - 1];
    object.drawn = true;
    if (!stage.key(index).has(kSpatialMark)) continue;

    if (staged.part->topology == Topology::triangles) summary.triangles += staged.part->primitive_count;
    const DoubleBox bounds = bounds_of(reach_of(stage, {index}, threads));
    object.bounds.add(bounds);
    if (stage.pose(staged.id).camera_followers == 0) summary.bounds.add(bounds);
  }
  const std::vector<Layer>& layers = draws.pass().layers;
  if (!layers.empty() && layers.front().sky) {
    summary.draws.insert(summary.draws.begin() + layers.front().sky->before_draw, {.queue = "sky"});
  }
}

}  // namespace

SceneSummary summarize(Renderer& renderer, const Scene& scene, const Predicate& filter) {
  ThreadPool& threads = renderer.state().runner.threads();
  const Renderer::State::BorrowedPlan plan = renderer.state().plan(scene, filter);
  const Outline& outline = plan->stage().outline();

  SceneSummary summary{.camera = plan->camera()};
  if (summary.camera.position && !summary.camera.target) summary.camera.target = glm::dvec3(0);
  Names names(outline);
  for (uint32_t id = 1; id < outline.id_end(); ++id) summary.objects.push_back(summarize_entry(outline, names, id));
  summarize_draws(plan->stage(), plan->draws(threads), threads, summary);
  return summary;
}

}  // namespace tessera
