// The picture is the middle one of 3x3 panes, and an object is drawn once for each pane that its bounds reach. In the
// middle the pass is the picture's own, so a silhouette holds every pixel at which its object is seen.
#include "query/silhouettes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/rect.hpp"

namespace tessera {
namespace {

constexpr size_t kSilhouettesAtOnce = 16;
constexpr uint64_t kMaxMaskBytes = uint64_t{1} << 31;

/// One object in one pane, of which it can reach only `area`. Both are in the picture's pixels.
struct PaneJob {
  size_t object = 0;
  Rect pane, area;
};

/// Takes a run of pixels in a row. `seen` is in terms of the picture's draws.
using RunReader = std::function<void(const PaneJob& job, const Rect& run, const Visible& seen, int worker)>;

/// Where these draws may put pixels, in x and y.
DoubleBox projected_bounds(const DrawList& list, const ObjectDraws& draws) {
  DoubleBox bounds;
  for (const uint32_t draw : draws) {
    const Geometry& geometry = list.draws[draw].geometry;
    const Lens& lens = list.layers[list.layer_of(draw)].lens;
    const Box& box = geometry.part->bounds;
    const glm::dvec3 slack(stroke_reach(geometry) + 2);
    for (int corner = 0; corner < 8; ++corner) {
      const glm::dvec3 seen = glm::dmat4x3(geometry.view_from_mesh) * glm::dvec4(box.corner(corner), 1);
      const glm::dvec3 place(lens.project(seen), 0);
      if (!lens.is_in_front(seen) || !std::isfinite(place.x + place.y)) {
        const glm::dvec3 everywhere(std::numeric_limits<double>::max());
        return {-everywhere, everywhere};
      }
      bounds.add(place - slack);
      bounds.add(place + slack);
    }
  }
  return bounds;
}

Rect part_within(const Rect& pane, const DoubleBox& bounds) {
  const glm::dvec2 first(pane.x, pane.y), end = first + glm::dvec2(pane.width, pane.height);
  const glm::ivec2 low = glm::floor(glm::clamp(glm::dvec2(bounds.low), first, end));
  const glm::ivec2 high = glm::ceil(glm::clamp(glm::dvec2(bounds.high), first, end));
  return {low.x, low.y, high.x - low.x, high.y - low.y};
}

std::vector<PaneJob> plan_panes(const Inspection& inspection, std::span<const ObjectDraws* const> objects,
                                const glm::ivec2& margin) {
  const glm::ivec2 size = inspection.prepared().picture_size();
  const std::array<glm::ivec2, 4> borders = {-margin, glm::ivec2(0), size, size + margin};
  std::vector<PaneJob> jobs;
  for (size_t object = 0; object < objects.size(); ++object) {
    const DoubleBox bounds = projected_bounds(inspection.list(), *objects[object]);
    for (size_t row = 0; row < 3; ++row) {
      for (size_t column = 0; column < 3; ++column) {
        const int x = borders[column].x, y = borders[row].y;
        const Rect pane{x, y, borders[column + 1].x - x, borders[row + 1].y - y};
        const Rect area = part_within(pane, bounds);
        if (area.width > 0 && area.height > 0) jobs.push_back({object, pane, area});
      }
    }
  }
  return jobs;
}

/// `alone` has only the object's draws, and the windows that they are seen through.
Pass pass_for_pane(Pass alone, const PaneJob& job) {
  alone.width = job.pane.width;
  alone.height = job.pane.height;
  alone.scissor = Rect{job.area.x - job.pane.x, job.area.y - job.pane.y, job.area.width, job.area.height};
  for (Layer& layer : alone.layers) {
    layer.lens.cx -= job.pane.x;
    layer.lens.cy -= job.pane.y;
    if (!layer.scissor) continue;
    layer.scissor->x -= job.pane.x;
    layer.scissor->y -= job.pane.y;
  }
  return alone;
}

void draw_panes(const Inspection& inspection, std::span<const ObjectDraws* const> objects, const glm::ivec2& margin,
                const RunReader& read_run) {
  const std::vector<PaneJob> jobs = plan_panes(inspection, objects, margin);
  const Pass whole = inspection.pass();
  std::array<std::vector<Draw>, kSilhouettesAtOnce> rooms;
  std::array<ObjectDraws, kSilhouettesAtOnce> chosen;
  for (auto next = jobs.begin(); next != jobs.end();) {
    std::vector<PassJob> passes;
    for (; next != jobs.end() && passes.size() < rooms.size(); ++next) {
      const PaneJob& job = *next;
      const ObjectDraws& draws = chosen[passes.size()] = with_windows(inspection.list(), *objects[job.object]);
      const auto read_tile = [&](const VisibleTile& tile, int worker) {
        tile.for_each_run([&](int x, int y, int count, int32_t handle) {
          Visible seen = visible_of(tile.sets, handle);
          if (!seen.is_a_draw()) return;
          seen.draw = draws[seen.draw];
          read_run(job, {job.pane.x + x, job.pane.y + y, count, 1}, seen, worker);
        });
      };
      passes.push_back({pass_for_pane(with_only(whole, draws, rooms[passes.size()]), job),
                        {.visibility = {{kPickableDraws, read_tile}}}});
    }
    inspection.runner().run(passes);
  }
}

}  // namespace

void Coverage::add(const Coverage& more) {
  box = enclosing(box, more.box);
  pixels += more.pixels;
}

std::map<uint32_t, Coverage> measure_silhouettes(const Inspection& inspection,
                                                 std::span<const ObjectDraws* const> objects,
                                                 const NumberOf& number_of) {
  std::vector<std::map<uint32_t, Coverage>> by_worker(inspection.threads().size());
  draw_panes(inspection, objects, glm::max(inspection.prepared().picture_size(), kAmodalMargin),
             [&](const PaneJob& /*job*/, const Rect& run, const Visible& seen, int worker) {
               by_worker[worker][number_of(seen)].add({static_cast<uint64_t>(run.width), run});
             });
  std::map<uint32_t, Coverage> all;
  for (const auto& found : by_worker) {
    for (const auto& [number, coverage] : found) all[number].add(coverage);
  }
  return all;
}

void draw_silhouettes(const Inspection& inspection, std::span<const ObjectDraws* const> objects, Masks& masks) {
  const glm::ivec2 size = inspection.prepared().picture_size();
  const uint64_t bytes = uint64_t{objects.size()} * size.x * size.y;
  if (bytes > kMaxMaskBytes) {
    throw Error("the amodal masks of " + std::to_string(objects.size()) + " objects at " + std::to_string(size.x) +
                "x" + std::to_string(size.y) + " are past the limit of 2 GiB; draw fewer objects or pixels");
  }
  masks.count = static_cast<int>(objects.size());
  masks.width = size.x;
  masks.height = size.y;
  masks.values.assign(bytes, 0);
  draw_panes(inspection, objects, {0, 0}, [&](const PaneJob& job, const Rect& run, const Visible&, int /*worker*/) {
    std::fill_n(&masks.values[(job.object * size.y + run.y) * size.x + run.x], run.width, 1);
  });
}

}  // namespace tessera
