// The picture, with what was picked outlined and named.
#include <array>
#include <unordered_set>

#include "frame/frame.hpp"
#include "query/overlay.hpp"
#include "query/pixel_maps.hpp"

namespace tessera {
namespace {

/// Light enough for black letters, and easy to tell apart.
constexpr std::array<Rgba8, 6> kLabelColors{{{255, 224, 32, 255},
                                             {64, 224, 255, 255},
                                             {255, 144, 224, 255},
                                             {144, 255, 96, 255},
                                             {255, 168, 88, 255},
                                             {192, 184, 255, 255}}};

/// Where an object would be seen if it were alone, whichever way it faces.
PixelMap<uint32_t> silhouette(Inspection& inspection, uint32_t id) {
  std::vector<uint32_t> own;
  for (uint32_t draw = 0; draw < inspection.list().draws.size(); ++draw) {
    if (inspection.part(draw).id == id) own.push_back(draw);
  }
  std::vector<Draw> room;
  const Pass alone = with_only(inspection.pass(), with_windows(inspection.list(), std::move(own)), room);
  for (Draw& draw : room) draw.geometry.cull = Cull::none;
  PixelMap<uint32_t> map;
  inspection.runner().run(
      {alone,
       {.visibility = {primitive_target(kEveryDraw, alone.area(), map, 0U, [id](const Visible&) { return id; })}}});
  return map;
}

/// A picked pixel on the region if there is one, and else the region's pixel nearest to the middle of its box.
glm::ivec2 anchor_of(const PixelMap<uint32_t>& ids, const Region& region, std::span<const glm::ivec2> pixels) {
  for (const glm::ivec2& pixel : pixels) {
    if (ids.at(pixel.x, pixel.y) == region.id) return pixel;
  }
  const Rect& box = region.box;
  const glm::ivec2 middle(box.x + box.width / 2, box.y + box.height / 2);
  glm::ivec2 nearest = middle;
  int least = std::numeric_limits<int>::max();
  for (int y = box.y; y < box.y + box.height; ++y) {
    for (int x = box.x; x < box.x + box.width; ++x) {
      const int squared = (x - middle.x) * (x - middle.x) + (y - middle.y) * (y - middle.y);
      if (squared >= least || ids.at(x, y) != region.id) continue;
      least = squared;
      nearest = {x, y};
    }
  }
  return nearest;
}

}  // namespace

Image Inspector::annotate(std::span<const uint32_t> ids, std::span<const glm::ivec2> pixels) {
  for (const glm::ivec2& pixel : pixels) state_->check(pixel);
  for (const uint32_t id : ids) {
    if (id == 0 || id >= state_->prepared().tree().id_end()) throw Error("no object has the id " + std::to_string(id));
  }
  Image picture;
  PixelMap<uint32_t> seen;
  RegionCounter counter(state_->threads().size());
  draw_picture(state_->plan(), picture, {id_target(*state_, kPickableDraws, state_->pass().area(), seen, counter)});
  const std::vector<Region> regions = counter.regions();

  Overlay overlay(picture);
  for (const glm::ivec2& pixel : pixels) overlay.add_mark(pixel);
  std::unordered_set<uint32_t> done;
  for (const uint32_t id : ids) {
    const Rgba8 color = kLabelColors[done.size() % kLabelColors.size()];
    if (!done.insert(id).second) continue;
    const auto show = [&](const PixelMap<uint32_t>& map, const Region& region) {
      overlay.outline(map, region, color);
      overlay.add_label(state_->name(id), anchor_of(map, region, pixels), color);
    };
    const auto region = std::ranges::lower_bound(regions, id, {}, &Region::id);
    if (region != regions.end() && region->id == id) {
      show(seen, *region);
    } else {
      const PixelMap<uint32_t> hidden = silhouette(*state_, id);
      for (const Region& whole : regions_of(hidden)) show(hidden, whole);
    }
  }
  overlay.draw();
  return picture;
}

}  // namespace tessera
