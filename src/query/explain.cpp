// Why a pixel has its colour. The rasterizer reports the fragments that it makes; those that it never makes are found
// by tracing the pixel again with culling off and depth clamped.
#include <algorithm>
#include <iterator>
#include <tuple>

#include "assets/mesh_access.hpp"
#include "query/cast.hpp"
#include "query/inspection.hpp"

namespace tessera {
namespace {

struct Happening {
  Visible source;
  Outcome outcome = Outcome::drawn;
  std::optional<Rgba8> color_after;  ///< Absent if there was no fragment.
};

Outcome outcome_of(TracedFragment::Fate fate) {
  switch (fate) {
    case TracedFragment::Fate::drawn: return Outcome::drawn;
    case TracedFragment::Fate::blended: return Outcome::blended;
    case TracedFragment::Fate::depth_failed: return Outcome::depth_failed;
    case TracedFragment::Fate::cut_out: break;
  }
  return Outcome::cut_out;
}

std::vector<Happening> real_fragments(PassRunner& runner, const Pass& pass, glm::ivec2 pixel) {
  std::vector<Happening> happenings;
  for (const TracedFragment& fragment : runner.trace(pass, pixel)) {
    happenings.push_back({fragment.source, outcome_of(fragment.fate), fragment.color_after});
  }
  return happenings;
}

/// Each as if the real pass had dropped it.
std::vector<Happening> possible_fragments(PassRunner& runner, const Pass& pass, glm::ivec2 pixel) {
  Pass lenient = pass;
  for (Draw& draw : lenient.draws) {
    draw.geometry.cull = Cull::none;
    draw.geometry.depth_clamp = true;
  }
  std::vector<Happening> happenings;
  for (const TracedFragment& fragment : runner.trace(lenient, pixel)) {
    const Visible& source = fragment.source;
    if (!is_a_draw(source)) continue;
    const bool culled = is_culled(pass.draws[source.draw].geometry, source.back_face);
    happenings.push_back({source, culled ? Outcome::culled : Outcome::clipped});
  }
  return happenings;
}

std::vector<Happening> happenings_at(PassRunner& runner, const Pass& pass, glm::ivec2 pixel) {
  const std::vector<Happening> real = real_fragments(runner, pass, pixel);
  const std::vector<Happening> possible = possible_fragments(runner, pass, pixel);
  const auto turn = [&](const Happening& happening) {
    const Visible& source = happening.source;
    if (is_a_draw(source)) return std::tuple(source.draw, true, source.primitive, source.corner);
    return std::tuple(pass.layers.front().sky.value_or(SkyDraw{}).before_draw, false, 0U, uint8_t{0});
  };
  // Of two equals, a union takes the first range's.
  std::vector<Happening> all;
  std::ranges::set_union(real, possible, std::back_inserter(all), {}, turn, turn);
  return all;
}

Rgba8 background_of(PassRunner& runner, const Pass& pass) {
  Image pixel(1, 1);
  runner.draw_color({.width = 1, .height = 1, .background = pass.background}, pixel);
  return pixel.at(0, 0);
}

PixelEvent event_of(Inspection& inspection, const DrawList& draws, const Visible& source, glm::ivec2 pixel) {
  if (!is_a_draw(source)) return {.queue = "sky"};
  const StagedPart& staged = inspection.part(source.draw);
  return {.object = inspection.name(staged.id),
          .id = staged.id,
          .part = staged.part->name,
          .queue = std::string(inspection.stage().queue_name(draws.parts()[source.draw])),
          .triangle = source_of(*staged.mesh, source.primitive).triangle,
          .depth = inspection.is_sprite(source.draw) ? 0 : inspection.surface(source.draw).under(pixel, source).t};
}

}  // namespace

Explanation Inspector::explain(glm::ivec2 pixel) {
  state_->check(pixel);
  Explanation explanation{.color = state_->picture().at(pixel.x, pixel.y)};
  const DrawList& draws = state_->choose(kPictureMarks);
  Rgba8 color = background_of(state_->runner(), draws.pass());
  for (const Happening& happening : happenings_at(state_->runner(), draws.pass(), pixel)) {
    color = happening.color_after.value_or(color);
    PixelEvent& event = explanation.events.emplace_back(event_of(*state_, draws, happening.source, pixel));
    event.outcome = happening.outcome;
    event.color_after = color;
  }
  return explanation;
}

}  // namespace tessera
