// Everything along a ray.
#include <algorithm>
#include <functional>
#include <tuple>
#include <unordered_set>

#include "model/rules.hpp"
#include "query/cast.hpp"
#include "query/inspection.hpp"

namespace tessera {
namespace {

using CrossingFinder = std::function<std::optional<SurfacePoint>(const Surface&)>;

std::vector<SurfacePoint> crossings_of_objects(const Inspection& inspection, size_t draw_count,
                                               const CrossingFinder& find) {
  std::vector<std::vector<SurfacePoint>> by_task(draw_count / kPlanGrain + 1);
  inspection.threads().for_ranges(draw_count, kPlanGrain, [&](size_t begin, size_t end) {
    for (auto draw = static_cast<uint32_t>(begin); draw < end; ++draw) {
      if (inspection.is_sprite(draw)) continue;
      if (const auto point = find(inspection.surface(draw))) by_task[begin / kPlanGrain].push_back(*point);
    }
  });
  std::vector<SurfacePoint> points;
  for (const std::vector<SurfacePoint>& found : by_task) points.insert(points.end(), found.begin(), found.end());
  return points;
}

/// Sprites, lines and points have their size in pixels, so only the rasterizer knows whether they cover one.
void add_flat_fragments(const Inspection& inspection, const Pass& pass, glm::ivec2 pixel,
                        std::vector<SurfacePoint>& points) {
  const auto is_flat = [&](uint32_t draw) {
    const Geometry& geometry = pass.draws[draw].geometry;
    return inspection.is_sprite(draw) || geometry.part->topology != Topology::triangles || geometry.fill != Fill::solid;
  };
  uint32_t first_flat = 0;
  while (first_flat < pass.draws.size() && !is_flat(first_flat)) ++first_flat;
  if (first_flat == pass.draws.size()) return;

  for (const TracedFragment& fragment : inspection.runner().trace(pass, pixel)) {
    const Visible& source = fragment.source;
    if (!is_a_draw(source) || !is_flat(source.draw)) continue;
    if (inspection.is_sprite(source.draw) && fragment.fate == TracedFragment::Fate::cut_out) continue;
    points.push_back(inspection.surface(source.draw).under(pixel, source));
  }
}

/// One hit for each object, nearest first, with sprites before all and the later of two equals first.
std::vector<Hit> nearest_of_each(Inspection& inspection, std::vector<SurfacePoint> points, Faces faces) {
  const auto place = [&](const SurfacePoint& point) {
    const bool sprite = inspection.is_sprite(point.draw);
    return std::tuple(!sprite, sprite ? 0 : point.distance(), ~point.draw, ~point.primitive);
  };
  const auto is_shown = [&](const SurfacePoint& point) {
    return faces == Faces::any || !is_culled(inspection.surface(point.draw).geometry(), point.back_face);
  };
  std::unordered_set<uint32_t> shown;
  for (const SurfacePoint& point : points) {
    if (is_shown(point)) shown.insert(inspection.part(point.draw).id);
  }
  std::stable_sort(points.begin(), points.end(),
                   [&](const SurfacePoint& a, const SurfacePoint& b) { return place(a) < place(b); });

  std::unordered_set<uint32_t> listed;
  std::vector<Hit> hits;
  for (const SurfacePoint& point : points) {
    const uint32_t id = inspection.part(point.draw).id;
    if ((is_shown(point) || !shown.contains(id)) && listed.insert(id).second)
      hits.push_back(inspection.describe(point));
  }
  return hits;
}

}  // namespace

std::vector<Hit> Inspector::pick_all(glm::ivec2 pixel) {
  state_->check(pixel);
  const Pass& pass = state_->choose(kPickableMark).pass();
  std::vector<SurfacePoint> points = crossings_of_objects(*state_, pass.draws.size(), [&](const Surface& surface) {
    const Lens& lens = surface.view().lens;
    RaySpan span{lens.near, lens.far};
    if (surface.geometry().depth_clamp) span = {.from = lens.perspective ? 0 : -RaySpan{}.to};
    return first_crossing(surface, pixel_ray(lens, pixel), span, Faces::drawn_first);
  });
  add_flat_fragments(*state_, pass, pixel, points);
  return nearest_of_each(*state_, std::move(points), Faces::drawn_first);
}

std::vector<Hit> Inspector::cast(const Ray& ray) {
  if (!is_usable(ray.origin) || !is_usable(ray.direction) || ray.direction == glm::dvec3(0)) {
    throw Error("a ray needs a finite origin, and a direction that is finite and not zero");
  }
  const glm::dvec3 direction = direction_of(ray.direction);
  const size_t draw_count = state_->choose(kPickableMark).parts().size();
  std::vector<SurfacePoint> points = crossings_of_objects(*state_, draw_count, [&](const Surface& surface) {
    const View& view = surface.view();
    return first_crossing(surface, {view.to_view(ray.origin), view.view_from_world * direction}, {}, Faces::any);
  });
  return nearest_of_each(*state_, std::move(points), Faces::any);
}

}  // namespace tessera
