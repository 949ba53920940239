#include "query/answers.hpp"

#include <array>

namespace tessera {
namespace {

JsonValue name_or_null(const std::string& name) { return name.empty() ? JsonValue() : JsonValue(name); }

JsonValue event_json(const PixelEvent& event) {
  const auto unless = [](bool absent, const JsonValue& value) { return absent ? JsonValue() : value; };
  const bool sky = event.id == 0;
  return JsonObject{{"object", unless(sky, event.object)},
                    {"id", event.id},
                    {"part", unless(event.part.empty(), event.part)},
                    {"triangle", event.triangle},
                    {"queue", unless(event.queue.empty(), event.queue)},
                    {"depth", unless(sky, event.depth)},
                    {"outcome", outcome_word(event.outcome)},
                    {"color", hex_color(event.color_after)},
                    {"alpha", event.color_after.a},
                    {"through", event.through}};
}

}  // namespace

std::string hit_text(const Hit& hit) {
  const JsonObject json{{"object", hit.object},
                        {"id", hit.id},
                        {"ancestors", hit.ancestors},
                        {"node", name_or_null(hit.node)},
                        {"part", name_or_null(hit.part)},
                        {"triangle", hit.triangle},
                        {"distance", hit.distance},
                        {"depth", hit.depth},
                        {"position", hit.position},
                        {"normal", hit.normal},
                        {"uv", hit.uv},
                        {"barycentric", hit.barycentric},
                        {"tags", hit.tags},
                        {"through", hit.through}};
  return hit.extras.empty() ? json.text() : json.text_with("extras", hit.extras);
}

JsonValue explanation_json(glm::ivec2 pixel, const Explanation& explanation) {
  return JsonObject{{"x", pixel.x},
                    {"y", pixel.y},
                    {"color", hex_color(explanation.color)},
                    {"alpha", explanation.color.a},
                    {"events", json_array(explanation.events, event_json)}};
}

std::string outcome_word(Outcome outcome) {
  constexpr std::array kWords{"drawn", "blended", "depth-failed", "culled", "cut-out", "clipped"};
  return kWords.at(static_cast<size_t>(outcome));
}

std::string hex_color(Rgba8 color) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text = "#";
  for (const uint8_t channel : {color.r, color.g, color.b}) text += {kDigits[channel / 16], kDigits[channel % 16]};
  return text;
}

}  // namespace tessera
