// Why a pixel has its colour. The rasterizer reports the fragments that it makes; those that it never makes are found
// by tracing the pixel again with culling off and depth clamped.
#include <algorithm>
#include <iterator>

#include "assets/mesh_access.hpp"
#include "frame/frame.hpp"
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

std::vector<Happening> real_fragments(const TraceTarget& trace) {
  std::vector<Happening> happenings;
  happenings.reserve(trace.fragments.size());
  for (const TracedFragment& fragment : trace.fragments) {
    happenings.push_back({fragment.source, outcome_of(fragment.fate), fragment.color_after});
  }
  return happenings;
}

/// Each as if the real pass had dropped it.
std::vector<Happening> possible_fragments(const TraceTarget& lenient, const Pass& pass) {
  std::vector<Happening> happenings;
  for (const TracedFragment& fragment : lenient.fragments) {
    const Visible& source = fragment.source;
    if (!source.is_a_draw()) continue;
    const bool culled = is_culled(pass.draws[source.draw].geometry, source.back_face);
    happenings.push_back({source, culled ? Outcome::culled : Outcome::clipped});
  }
  return happenings;
}

size_t layer_of(const DrawList& list, const Visible& source) {
  return source.is_a_draw() ? list.layer_of(source.draw) : source.primitive;
}

std::vector<Happening> merged(const TraceTarget& trace, const TraceTarget& lenient, const Pass& pass,
                              const DrawList& list) {
  const std::vector<Happening> real = real_fragments(trace);
  std::vector<Happening> possible = possible_fragments(lenient, pass);
  const auto turn = [&](const Happening& happening) {
    const Visible& source = happening.source;
    // What a window shows comes just after the window. A sky or a background comes just before a draw.
    const size_t layer = layer_of(list, source);
    std::vector<uint64_t> place;
    for (const uint32_t window : list.windows[layer]) place.insert(place.end(), {window, UINT64_MAX});
    if (source.is_a_draw()) {
      place.insert(place.end(), {source.draw, uint64_t{1} << 32 | source.primitive, source.corner});
    } else if (source.draw == Visible::kSky) {
      place.insert(place.end(), {list.layers[layer].sky->before_draw, 2 * layer + 1});
    } else {
      place.insert(place.end(), {list.draws_of(layer).begin, 2 * layer});
    }
    return place;
  };
  std::vector<Happening> by_turn = real;
  std::ranges::stable_sort(by_turn, {}, turn);
  std::ranges::stable_sort(possible, {}, turn);
  // Of two equals, a union takes the first range's.
  std::vector<Happening> all;
  std::ranges::set_union(by_turn, possible, std::back_inserter(all), {}, turn, turn);
  // Fragments that were sorted by depth go back to the order in which they were composited.
  auto next = real.begin();
  for (Happening& happening : all) {
    if (happening.color_after) happening = *next++;
  }
  return all;
}

std::vector<Draw> unculled_and_clamped(std::vector<Draw> draws) {
  for (Draw& draw : draws) {
    if (draw.window != 0) continue;
    draw.geometry.cull = Cull::none;
    draw.geometry.depth_clamp = true;
  }
  return draws;
}

Rgba8 background_of(PassRunner& runner, const Pass& pass) {
  Image pixel(1, 1);
  runner.run({{.width = 1, .height = 1, .background = pass.background}, {.color = &pixel}});
  return pixel.at(0, 0);
}

PixelEvent event_of(Inspection& inspection, const Visible& source, glm::ivec2 pixel) {
  if (!source.is_a_draw()) return {.queue = source.draw == Visible::kSky ? "sky" : "background"};
  const PreparedPart& drawn = inspection.part(source.draw);
  return {.object = inspection.name(drawn.id),
          .id = drawn.id,
          .part = drawn.part->name,
          .queue = std::string(inspection.prepared().queue_name(inspection.list().parts[source.draw])),
          .triangle = source_of(*drawn.mesh, source.primitive).triangle,
          .depth = inspection.is_sprite(source.draw) ? 0 : inspection.surface(source.draw).under(pixel, source).t};
}

}  // namespace

Explanation Inspector::explain(glm::ivec2 pixel) {
  state_->check(pixel);
  Frame frame(state_->plan());
  Pass pass = frame.lit_pass();
  pass.scissor = {pixel.x, pixel.y, 1, 1};
  const std::vector<Draw> lenient_draws = unculled_and_clamped(state_->list().draws);
  Pass lenient_pass = pass;
  lenient_pass.draws = lenient_draws;
  Image picture(pass.width, pass.height);
  TraceTarget trace;
  TraceTarget lenient;
  frame.add({{pass, {.color = &picture, .trace = &trace}}, {lenient_pass, {.trace = &lenient}}});
  frame.run();
  if (is_decorated(state_->prepared().scene())) draw_picture(state_->plan(), picture);

  Explanation explanation{.color = picture.at(pixel.x, pixel.y)};
  Rgba8 color = background_of(state_->runner(), pass);
  for (const Happening& happening : merged(trace, lenient, pass, state_->list())) {
    color = happening.color_after.value_or(color);
    PixelEvent& event = explanation.events.emplace_back(event_of(*state_, happening.source, pixel));
    event.outcome = happening.outcome;
    event.color_after = color;
    event.through = state_->portals_to(state_->list().sources[layer_of(state_->list(), happening.source)]);
  }
  return explanation;
}

}  // namespace tessera
