// Everything along a ray.
#include <algorithm>
#include <functional>
#include <tuple>
#include <unordered_set>

#include "model/rules.hpp"
#include "query/cast.hpp"
#include "query/inspection.hpp"
#include "render/scattered_pixels.hpp"

namespace tessera {
namespace {

using CrossingFinder = std::function<std::optional<SurfacePoint>(const Surface&)>;

std::vector<SurfacePoint> crossings_of_objects(const Inspection& inspection, std::span<const uint32_t> draws,
                                               const CrossingFinder& find) {
  std::vector<std::vector<SurfacePoint>> by_task(draws.size() / kPlanGrain + 1);
  inspection.threads().for_ranges(draws.size(), kPlanGrain, [&](size_t begin, size_t end) {
    for (const uint32_t draw : draws.subspan(begin, end - begin)) {
      if (inspection.is_sprite(draw)) continue;
      if (const auto point = find(inspection.surface(draw))) by_task[begin / kPlanGrain].push_back(*point);
    }
  });
  std::vector<SurfacePoint> points;
  for (const std::vector<SurfacePoint>& found : by_task) points.insert(points.end(), found.begin(), found.end());
  return points;
}

/// Sprites, lines and points have their size in pixels, so only the rasterizer knows whether they cover one.
void add_flat_fragments(const Inspection& inspection, std::vector<uint32_t> draws, glm::ivec2 pixel,
                        std::vector<SurfacePoint>& points) {
  const DrawList& list = inspection.list();
  std::erase_if(draws, [&](uint32_t draw) { return !is_flat(list.draws[draw]); });
  if (draws.empty()) return;

  std::vector<Draw> room;
  const Pass pass = with_only(inspection.pass(), draws, room);
  for (const TracedFragment& fragment : trace_at(inspection.runner(), pass, kEveryDraw, pixel)) {
    const uint32_t draw = draws[fragment.source.draw];
    if (inspection.is_sprite(draw) && fragment.fate == TracedFragment::Fate::cut_out) continue;
    points.push_back(inspection.surface(draw).under(pixel, fragment.source));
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
  const std::vector<uint32_t> draws = state_->draws_near([&](const View& view) { return pixel_ray(view.lens, pixel); });
  std::vector<SurfacePoint> points = crossings_of_objects(*state_, draws, [&](const Surface& surface) {
    const Lens& lens = surface.view().lens;
    RaySpan span{lens.near, lens.far};
    if (surface.geometry().depth_clamp) span = {.from = lens.perspective ? 0 : -RaySpan{}.to};
    return first_crossing(surface, pixel_ray(lens, pixel), span, Faces::drawn_first);
  });
  add_flat_fragments(*state_, draws, pixel, points);
  return nearest_of_each(*state_, std::move(points), Faces::drawn_first);
}

std::vector<Hit> Inspector::cast(const Ray& ray) {
  if (!is_usable(ray.origin) || !is_usable(ray.direction) || ray.direction == glm::dvec3(0)) {
    throw Error("a ray needs a finite origin, and a direction that is finite and not zero");
  }
  const glm::dvec3 direction = direction_of(ray.direction);
  const auto in_view = [&](const View& view) {
    return Ray{view.to_view(ray.origin), view.view_from_world * direction};
  };
  std::vector<SurfacePoint> points = crossings_of_objects(
      *state_, state_->draws_near(in_view),
      [&](const Surface& surface) { return first_crossing(surface, in_view(surface.view()), {}, Faces::any); });
  return nearest_of_each(*state_, std::move(points), Faces::any);
}

}  // namespace tessera
