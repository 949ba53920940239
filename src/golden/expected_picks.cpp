#include "golden/expected_picks.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <map>
#include <set>
#include <type_traits>

#include "base/text.hpp"
#include "model/walk.hpp"
#include "plan/sprite_layout.hpp"

namespace tessera {
namespace {

/// Looking for the nearest spelling takes a pass over all of the names.
constexpr size_t kMostHints = 12;

bool pick_holds(const ExpectedPick& expected, const std::optional<Hit>& hit) {
  if (!hit || !expected.object) return !hit && !expected.object;
  return hit->object == *expected.object || std::ranges::count(hit->ancestors, *expected.object) > 0;
}

void hint_at_unknown_names(const std::vector<std::string>& names, SceneResult& result) {
  std::set<std::string_view> dealt_with(names.begin(), names.end());
  size_t hints = 0;
  for (const FailedPick& pick : result.failed_picks) {
    const std::optional<std::string>& wanted = pick.expected.object;
    if (!wanted || !dealt_with.insert(*wanted).second) continue;
    const std::string hint = hints++ < kMostHints ? did_you_mean(*wanted, std::span(names).subspan(1)) : "";
    result.notes.push_back("the scene has no object named " + quoted(*wanted) + hint);
  }
}

}  // namespace

void check_picks(const Scene& scene, Inspector& inspector, SceneResult& result) {
  const std::vector<ExpectedPick>& picks = scene.test.picks;
  std::vector<glm::ivec2> pixels(picks.size());
  std::ranges::transform(picks, pixels.begin(), &ExpectedPick::pixel);
  const std::vector<std::optional<Hit>> hits = inspector.pick(pixels);
  for (size_t i = 0; i < picks.size(); ++i) {
    if (pick_holds(picks[i], hits[i])) continue;
    result.failed_picks.push_back({picks[i], hits[i] ? std::optional(hits[i]->object) : std::nullopt});
  }
  if (!result.failed_picks.empty()) hint_at_unknown_names(inspector.names(), result);
}

void scale_picks(Scene& scene, const glm::ivec2& size) {
  std::map<std::string_view, Anchor> anchors;  // Sprites keep their size, and go only where their anchors do.
  walk_scene(scene, [&]<typename Item>(const Item& item) {
    if constexpr (std::is_same_v<Item, Sprite>) {
      if (item.attach.empty()) anchors[item.name] = item.anchor;
    }
  });
  // A field of view is vertical, so a wider picture shows more at its sides. Intrinsics stretch with the picture.
  const glm::dvec2 from(scene.image.width, scene.image.height), to(size);
  const glm::dvec2 scale = scene.camera.intrinsics ? to / from : glm::dvec2(to.y / from.y);
  for (ExpectedPick& pick : scene.test.picks) {
    const glm::dvec2 centre = glm::dvec2(pick.pixel) + 0.5;
    if (centre.x > from.x || centre.y > from.y) continue;
    const auto sprite = pick.object ? anchors.find(*pick.object) : anchors.end();
    const glm::dvec2 moved = sprite != anchors.end() ? centre + share_of(sprite->second) * (to - from)
                                                     : (centre - from / 2.0) * scale + to / 2.0;
    pick.pixel = glm::clamp(moved, glm::dvec2(0), to - 1.0);
  }
}

}  // namespace tessera
