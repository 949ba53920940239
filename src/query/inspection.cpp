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
    : runner_(renderer.state().runner),
      plan_(renderer.state().plan(scene, filter)),
      view_(view_of(plan_->camera(), plan_->picture_size())),
      names_(stage().outline()) {}

Hit Inspection::describe(const SurfacePoint& point) {
  const Outline& outline = stage().outline();
  const StagedPart& staged = part(point.draw);
  const Surface on = surface(point.draw);
  const PrimitiveSource source = source_of(*staged.mesh, point.primitive);
  Hit hit{.object = name(staged.id),
          .id = staged.id,
          .node = source.node >= 0 ? staged.mesh->nodes[source.node] : "",
          .part = staged.part->name,
          .triangle = source.triangle,
          .uv = on.uv(point),
          .barycentric = point.barycentric + 0.0};
  for (const uint32_t ancestor : outline.ancestors(staged.id)) {
    hit.ancestors.push_back(name(ancestor));
    add_new_tags(outline.own_tags(ancestor), hit.tags);
  }
  add_new_tags(outline.own_tags(staged.id), hit.tags);

  const Entry& entry = outline[staged.id];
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
  }
  return hit;
}

Image Inspection::picture() {
  draws_ = &plan_->lit_draws(runner_);
  const Pass& pass = draws_->pass();
  Image image(pass.width, pass.height);
  runner_.draw_color(pass, image);
  return image;
}

}  // namespace tessera
