// Everything along a ray. A portal leaves a ray as it is in view space, and changes only the view.
#include <algorithm>
#include <iterator>
#include <tuple>
#include <unordered_set>
#include <utility>

#include "base/rect.hpp"
#include "model/rules.hpp"
#include "plan/portals.hpp"
#include "query/cast.hpp"
#include "query/inspection.hpp"
#include "render/scattered_pixels.hpp"

namespace tessera {
namespace {

/// The ray through a pixel's centre in each view, or else one in the world.
struct Probe {
  std::optional<glm::ivec2> pixel;
  Ray ray;

  Faces faces() const { return pixel ? Faces::drawn_first : Faces::any; }
};

/// A ray's way through one layer.
struct Leg {
  Ray ray;  ///< In view space.
  RaySpan span;
  std::optional<uint32_t> portal;  ///< The id of the one that ends it.
};

class RayCaster {
 public:
  RayCaster(Inspection& inspection, const Probe& probe)
      : inspection_(inspection), prepared_(inspection.prepared()), probe_(probe) {}

  std::vector<Hit> run() {
    const DrawList& list = inspection_.list();
    std::vector<SurfacePoint> points;
    std::vector<Hit> beyond;
    for (size_t layer = 0; layer < list.layers.size() && !list.layers[layer].is_nested; ++layer) {
      const LayerView& seen = list.sources[layer];
      if (probe_.pixel && seen.scissor && !contains(*seen.scissor, probe_.pixel->x, probe_.pixel->y)) continue;
      Leg leg = first_leg(seen.view);
      add_crossings(list, inspection_.draws_near(layer, leg.ray), leg, points);
      follow(seen, leg, beyond);
    }
    std::vector<Hit> hits = nearest_of_each(list, std::move(points));
    if (beyond.empty()) return hits;
    std::ranges::move(beyond, std::back_inserter(hits));
    std::ranges::stable_sort(hits, {}, &Hit::distance);
    std::unordered_set<uint32_t> listed;
    std::erase_if(hits, [&](const Hit& hit) { return !listed.insert(hit.id).second; });
    return hits;
  }

 private:
  /// What lies in a portal's own plane is on neither side of it.
  static constexpr double kPortalThickness = 1e-6;

  Leg first_leg(const View& view) const {
    constexpr double kEndless = RaySpan{}.to;
    if (probe_.pixel) return {pixel_ray(view.lens, *probe_.pixel), {view.lens.perspective ? 0 : -kEndless}};
    return {{view.to_view(probe_.ray.origin), view.view_from_world * probe_.ray.direction}};
  }

  /// The ray may go through portals that the picture doesn't show, so each view is planned when the ray gets there.
  void follow(LayerView seen, Leg leg, std::vector<Hit>& hits) {
    while (leg.portal && std::cmp_less(seen.through.size(), prepared_.scene().image.portal_depth)) {
      seen = view_through(prepared_, seen, *leg.portal);
      seen.follows_portals = false;
      const DrawList list = plan_draws(prepared_, std::span(&seen, 1), inspection_.threads());
      std::vector<uint32_t> draws;
      for (uint32_t draw = 0; draw < list.draws.size(); ++draw) {
        if ((list.draws[draw].mask & kPickableDraws) != 0) draws.push_back(draw);
      }
      leg = {leg.ray, {leg.span.to + 2 * kPortalThickness * std::abs(leg.span.to)}};
      std::vector<SurfacePoint> points;
      add_crossings(list, std::move(draws), leg, points);
      std::ranges::move(nearest_of_each(list, std::move(points)), std::back_inserter(hits));
    }
  }

  /// Ends the leg at the first portal whose front it meets.
  void find_portal(const DrawList& list, std::span<const uint32_t> draws, Leg& leg) const {
    for (const uint32_t draw : draws) {
      if (list.draws[draw].window == 0) continue;
      const Surface surface(prepared_, list, draw);
      const std::optional<SurfacePoint> point =
          first_crossing(surface, leg.ray, span_on(surface, leg), Faces::drawn_first);
      if (!point || point->back_face) continue;
      leg.span.to = point->t - kPortalThickness * std::abs(point->t);
      leg.portal = prepared_.part(list.parts[draw]).id;
    }
  }

  RaySpan span_on(const Surface& surface, const Leg& leg) const {
    if (!probe_.pixel || surface.geometry().depth_clamp) return leg.span;
    return {std::max(leg.span.from, surface.view().lens.near), std::min(leg.span.to, surface.view().lens.far)};
  }

  void add_crossings(const DrawList& list, std::vector<uint32_t> draws, Leg& leg, std::vector<SurfacePoint>& points) {
    find_portal(list, draws, leg);
    std::erase_if(draws, [&](uint32_t draw) { return list.draws[draw].window != 0; });
    std::vector<std::vector<SurfacePoint>> by_task(draws.size() / kPlanGrain + 1);
    inspection_.threads().for_ranges(draws.size(), kPlanGrain, [&](size_t begin, size_t end) {
      for (const uint32_t draw : std::span(draws).subspan(begin, end - begin)) {
        if (is_sprite(list, draw)) continue;
        const Surface surface(prepared_, list, draw);
        if (const auto point = first_crossing(surface, leg.ray, span_on(surface, leg), probe_.faces()))
          by_task[begin / kPlanGrain].push_back(*point);
      }
    });
    for (const std::vector<SurfacePoint>& found : by_task) points.insert(points.end(), found.begin(), found.end());
    if (probe_.pixel) add_flat_fragments(list, std::move(draws), leg, points);
  }

  /// Sprites, lines and points have their size in pixels, so only the rasterizer knows whether they cover one.
  void add_flat_fragments(const DrawList& list, std::vector<uint32_t> draws, const Leg& leg,
                          std::vector<SurfacePoint>& points) const {
    std::erase_if(draws, [&](uint32_t draw) { return !is_flat(list.draws[draw]); });
    if (draws.empty()) return;

    std::vector<Draw> room;
    const Pass pass = with_only(pass_of(prepared_, list), draws, room);
    for (const TracedFragment& fragment : trace_at(inspection_.runner(), pass, kEveryDraw, *probe_.pixel)) {
      const uint32_t draw = draws[fragment.source.draw];
      if (is_sprite(list, draw) && fragment.fate == TracedFragment::Fate::cut_out) continue;
      const SurfacePoint point = Surface(prepared_, list, draw).under(*probe_.pixel, fragment.source);
      if (!(point.t > leg.span.to)) points.push_back(point);
    }
  }

  /// One hit for each object, nearest first, with sprites before all and the later of two equals first.
  std::vector<Hit> nearest_of_each(const DrawList& list, std::vector<SurfacePoint> points) {
    const auto id_of = [&](const SurfacePoint& point) { return prepared_.part(list.parts[point.draw]).id; };
    const auto place = [&](const SurfacePoint& point) {
      const bool sprite = is_sprite(list, point.draw);
      return std::tuple(!sprite, sprite ? 0 : point.distance(), ~point.draw, ~point.primitive);
    };
    const auto is_shown = [&](const SurfacePoint& point) {
      return probe_.faces() == Faces::any || !is_culled(list.draws[point.draw].geometry, point.back_face);
    };
    std::unordered_set<uint32_t> shown;
    for (const SurfacePoint& point : points) {
      if (is_shown(point)) shown.insert(id_of(point));
    }
    std::stable_sort(points.begin(), points.end(),
                     [&](const SurfacePoint& a, const SurfacePoint& b) { return place(a) < place(b); });

    std::unordered_set<uint32_t> listed;
    std::vector<Hit> hits;
    for (const SurfacePoint& point : points) {
      if ((is_shown(point) || !shown.contains(id_of(point))) && listed.insert(id_of(point)).second)
        hits.push_back(inspection_.describe(list, point));
    }
    return hits;
  }

  /// For a pickable draw.
  static bool is_sprite(const DrawList& list, uint32_t draw) { return (list.draws[draw].mask & kSpatialDraws) == 0; }

  Inspection& inspection_;
  const PreparedScene& prepared_;
  const Probe probe_;
};

}  // namespace

std::vector<Hit> Inspector::pick_all(glm::ivec2 pixel) {
  state_->check(pixel);
  return RayCaster(*state_, {.pixel = pixel}).run();
}

std::vector<Hit> Inspector::cast(const Ray& ray) {
  if (!is_usable(ray.origin) || !is_usable(ray.direction) || ray.direction == glm::dvec3(0)) {
    throw Error("a ray needs a finite origin, and a direction that is finite and not zero");
  }
  return RayCaster(*state_, {.ray = {ray.origin, direction_of(ray.direction)}}).run();
}

}  // namespace tessera
