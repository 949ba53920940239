// The records say what was edited, so nothing else is ever blamed. The pixels say which of the edits show:
//
// 1. A pixel that shows an edited object, or showed one, is that object's.
// 2. The rest are tried against the edited objects' bounds, for what lies behind glass and for shadows. A monitor
//    may show any of them.
// 3. Settings reach everywhere, and come first unless step 1 has left them nothing.
#include "golden/diagnosis.hpp"

#include <algorithm>
#include <cassert>
#include <set>

#include "golden/influence.hpp"

namespace tessera {
namespace {

/// Past this many tests of a pixel against an object's bounds, only every nth pixel is tried, and stands for n.
constexpr size_t kMostInfluenceTests = size_t{1} << 25;

std::vector<uint32_t> edit_at_each_pixel(const IdChunk& ids, const std::vector<uint32_t>& edit_of_object) {
  std::vector<uint32_t> picture;
  picture.reserve(size_t{ids.width} * ids.height);
  for (const IdChunk::Run& run : ids.runs) picture.insert(picture.end(), run.length, edit_of_object[run.object]);
  return picture;
}

bool is_lighting(const Cause& cause) { return cause.kind == "light" || cause.kind == "default lighting"; }

class Diagnoser {
 public:
  Diagnoser(const RecordedPicture& before, const RecordedPicture& after, const PreparedScene& scene)
      : scene_(scene),
        size_(scene.picture_size()),
        edits_(find_edits(before.scene, after.scene)),
        before_(edit_at_each_pixel(before.ids, edits_.drawn_before)),
        after_(edit_at_each_pixel(after.ids, edits_.drawn_after)),
        view_changed_(before.ids.camera_checksum != after.ids.camera_checksum),
        has_soft_edges_(scene.scene().image.samples > 1),
        pixels_(edits_.objects.size()) {}

  Diagnosis run(std::span<const PixelVerdict> verdicts, const std::function<PixelMap<float>()>& depths) && {
    for (uint32_t pixel = 0; pixel < verdicts.size(); ++pixel) {
      if (verdicts[pixel] == PixelVerdict::different && !charge_shown(pixel)) rest_.push_back(pixel);
    }
    std::vector<Cause>& settings = edits_.settings;
    const auto idle = std::stable_partition(settings.begin(), settings.end(), [&](auto& each) { return shows(each); });
    result_.causes.assign(settings.begin(), idle);

    const uint64_t unexplained = view_changed_ ? rest_.size() : charge_unshown(depths);
    if (unexplained > 0 && result_.causes.empty()) charge_what_is_left(unexplained);
    name_objects();
    if (result_.causes.empty() && edits_.is_reordered) result_.causes.push_back({.kind = "order of the objects"});
    result_.causes.insert(result_.causes.end(), idle, settings.end());
    name_effects();
    return std::move(result_);
  }

 private:
  const ObjectEdit& edit(uint32_t place) const { return edits_.objects[place]; }
  bool shows_one_with(ObjectTrait trait, uint32_t pixel) const {
    return edit(before_[pixel]).has(trait) || edit(after_[pixel]).has(trait);
  }

  bool charge_objects_at(uint32_t pixel) {
    const uint32_t was = before_[pixel], is = after_[pixel];
    if (edit(is).is_affected()) ++pixels_[is];
    // Two that one ancestor took along have only one pixel to give it.
    const bool counts_twice = was == is || (!edit(was).change && edit(was).carrier == edit(is).carrier);
    if (edit(was).is_affected() && !counts_twice) ++pixels_[was];
    return edit(was).is_affected() || edit(is).is_affected();
  }

  // With soft edges, an object tints the pixels next to its own.
  bool charge_shown(uint32_t pixel) {
    if (charge_objects_at(pixel)) return true;
    if (!has_soft_edges_) return false;
    const glm::ivec2 middle = place_of(pixel);
    for (int y = std::max(middle.y - 1, 0); y <= std::min(middle.y + 1, size_.y - 1); ++y) {
      for (int x = std::max(middle.x - 1, 0); x <= std::min(middle.x + 1, size_.x - 1); ++x) {
        if (charge_objects_at(y * size_.x + x)) return true;
      }
    }
    return false;
  }

  glm::ivec2 place_of(uint32_t pixel) const { return {pixel % size_.x, pixel / size_.x}; }

  bool shows(const Cause& setting) const {
    // These move or hide objects, which have then taken their pixels.
    if (setting.kind == "time" || setting.kind == "screen" || (setting.kind == "camera" && view_changed_)) return true;
    return std::ranges::any_of(rest_, [&](uint32_t pixel) {
      if (shows_one_with(kMonitor, pixel) || shows_one_with(kSeeThrough, pixel)) return true;
      return is_lighting(setting) ? shows_one_with(kLit, pixel) : setting.kind != "texture camera";
    });
  }

  struct Suspect {
    uint32_t place = 0;
    std::vector<Influence> influences;  ///< As it was and as it is.
    bool may_be_sliver = false;         ///< It may have samples in pixels and yet miss all of their centres.
  };

  std::vector<Suspect> suspects() const {
    std::vector<Suspect> all;
    for (uint32_t place = 1; place < edits_.objects.size(); ++place) {
      if (!edit(place).is_affected() || !edit(place).has(kDrawn)) continue;
      all.push_back({.place = place, .may_be_sliver = has_soft_edges_ && pixels_[place] == 0});
      for (const SceneRecord::Object* side : {edit(place).before, edit(place).after}) {
        if (side != nullptr && side->has(kDrawn)) all.back().influences.emplace_back(*side, scene_);
      }
    }
    return all;
  }

  bool may_reach(const Suspect& suspect, uint32_t pixel, double depth) const {
    if (shows_one_with(kMonitor, pixel) && !edit(suspect.place).has(kSprite)) return true;
    const ShownPoint point{place_of(pixel), depth};
    const bool is_see_through = shows_one_with(kSeeThrough, pixel);
    const bool takes_its_shadow = edit(suspect.place).is_displaced() && (is_see_through || shows_one_with(kLit, pixel));
    return std::ranges::any_of(suspect.influences, [&](const Influence& influence) {
      return (is_see_through && influence.may_cover(point.pixel)) ||
             (suspect.may_be_sliver && influence.may_lie_before(point)) ||
             (takes_its_shadow && influence.may_shadow(point));
    });
  }

  // Returns how many pixels no object can have reached.
  uint64_t charge_unshown(const std::function<PixelMap<float>()>& find_depths) {
    if (rest_.empty()) return 0;
    const std::vector<Suspect> all = suspects();
    if (all.empty()) return rest_.size();
    const PixelMap<float> depths = find_depths();
    const size_t step = 1 + rest_.size() * all.size() / kMostInfluenceTests;
    uint64_t unexplained = 0;
    for (size_t i = 0; i < rest_.size(); i += step) {
      const size_t weight = std::min(step, rest_.size() - i);
      bool is_explained = false;
      for (const Suspect& suspect : all) {
        if (!may_reach(suspect, rest_[i], depths.values[rest_[i]])) continue;
        pixels_[suspect.place] += weight;
        is_explained = true;
      }
      if (!is_explained) unexplained += weight;
    }
    return unexplained;
  }

  // An object also reaches past its bounds: a shadow map is fitted to all its casters, a camera may frame them, and a
  // light may hang on one. That is held against those that show already, and only failing them against the others.
  void charge_what_is_left(uint64_t pixels) {
    const auto reaches_far = [&](uint32_t place) {
      return edit(place).has(kCastsShadow) ||
             (edit(place).is_displaced() && (view_changed_ || edit(place).has(kMount)));
    };
    std::vector<uint32_t> unseen;
    bool any_shows = false;
    for (uint32_t place = 1; place < edits_.objects.size(); ++place) {
      if (!edit(place).is_affected()) continue;
      if (pixels_[place] > 0 && reaches_far(place)) return;
      any_shows = any_shows || pixels_[place] > 0;
      if (pixels_[place] == 0) unseen.push_back(place);
    }
    const bool any_reaches_far = std::ranges::any_of(unseen, reaches_far);
    for (const uint32_t place : unseen) {
      if (any_reaches_far ? reaches_far(place) : !any_shows) pixels_[place] = pixels;
    }
  }

  void name_objects() {
    const auto count = static_cast<uint32_t>(edits_.objects.size());
    for (uint32_t place = count - 1; place > 0; --place) {
      if (const uint32_t carrier = edit(place).carrier) pixels_[carrier] += pixels_[place];
    }
    std::vector<uint32_t> named;
    for (uint32_t place = 1; place < count; ++place) {
      if (edit(place).change && pixels_[place] > 0) named.push_back(place);
    }
    std::ranges::stable_sort(named, std::greater(), [&](uint32_t place) { return pixels_[place]; });

    std::vector<std::optional<size_t>> cause_of_material(edits_.materials.size());
    for (const uint32_t place : named) {
      const ObjectEdit& object = edit(place);
      result_.changes.push_back({object.name(), *object.change, pixels_[place]});
      if (object.change != ChangeKind::changed_colour || !object.keys.empty()) {
        result_.causes.push_back({"object", object.name(), *object.change, object.keys});
      }
      for (const uint32_t material : object.materials) {
        if (!cause_of_material[material]) {
          cause_of_material[material] = result_.causes.size();
          result_.causes.push_back(edits_.materials[material]);
        }
        result_.causes[*cause_of_material[material]].objects.push_back(object.name());
      }
    }
  }

  void name_effects() {
    std::vector<uint64_t> counts(edits_.objects.size());
    for (const uint32_t pixel : rest_) ++counts[after_[pixel]];
    // A camera or a setting of the image changes everything, so a list would tell nothing.
    const bool is_local = !view_changed_ && std::ranges::all_of(result_.causes, [](const Cause& cause) {
      return is_lighting(cause) || cause.kind == "sky" || cause.kind == "object" || cause.kind == "material" ||
             cause.kind == "time" || cause.kind == "texture camera";
    });
    const bool time_changed = std::ranges::count(result_.causes, "time", &Cause::kind) > 0;
    for (uint32_t place = 0; place < counts.size(); ++place) {
      if (counts[place] == 0) continue;
      if (result_.causes.empty()) {
        const auto name = place == 0 ? std::nullopt : std::optional(edit(place).name());
        result_.changes.push_back({name, ChangeKind::changed_colour, counts[place]});
      } else if (is_local && place > 0 && (time_changed || edit(place).has(kLit) || edit(place).has(kMonitor)) &&
                 !edit(place).has(kSeeThrough)) {
        result_.effects.push_back({edit(place).name(), counts[place]});
      }
    }
    std::ranges::stable_sort(result_.changes, std::greater(), &ObjectChange::pixels);
    std::ranges::stable_sort(result_.effects, std::greater(), &Effect::pixels);
  }

  const PreparedScene& scene_;
  glm::ivec2 size_;
  SceneEdits edits_;
  std::vector<uint32_t> before_, after_;  ///< What each pixel shows, as a place among the edits' objects.
  bool view_changed_, has_soft_edges_;
  std::vector<uint64_t> pixels_;  ///< Put down to each of those objects.
  std::vector<uint32_t> rest_;    ///< The different pixels that show no edited object.
  Diagnosis result_;
};

/// What is no longer different at the golden's time was never edited: it is an effect of the time.
void put_down_to_time(Diagnosis& diagnosis, const SceneEdits& lasting) {
  std::set<std::pair<std::string, std::string>> edited;
  for (const std::vector<Cause>* causes : {&lasting.settings, &lasting.materials}) {
    for (const Cause& cause : *causes) edited.emplace(cause.kind, cause.name);
  }
  for (const ObjectEdit& object : lasting.objects) {
    if (object.change) edited.emplace("object", object.name());
  }
  const size_t explained = std::erase_if(diagnosis.causes, [&](const Cause& cause) {
    return cause.kind != "time" && !edited.contains({cause.kind, cause.name});
  });
  std::erase_if(diagnosis.changes, [&](const ObjectChange& change) {
    if (!change.object || edited.contains({"object", *change.object})) return false;
    diagnosis.effects.push_back({*change.object, change.pixels});
    return true;
  });
  std::ranges::stable_sort(diagnosis.effects, std::greater(), &Effect::pixels);
  // Where nothing follows the time, it is the least likely cause.
  if (explained == 0 && diagnosis.effects.empty()) {
    std::ranges::stable_partition(diagnosis.causes, [](const Cause& cause) { return cause.kind != "time"; });
  }
}

}  // namespace

Diagnosis diagnose_change(const RecordedPicture& before, const RecordedPicture& after,
                          std::span<const PixelVerdict> verdicts, const LiveScene& scene) {
  assert(before.ids.width == after.ids.width && before.ids.height == after.ids.height);
  assert(verdicts.size() == size_t{after.ids.width} * after.ids.height);
  Diagnosis diagnosis = Diagnoser(before, after, scene.prepared).run(verdicts, scene.depths);
  if (std::ranges::count(diagnosis.causes, "time", &Cause::kind) > 0) {
    const SceneRecord rewound = scene.at_golden_time();
    put_down_to_time(diagnosis, find_edits(before.scene, rewound));
  }
  return diagnosis;
}

}  // namespace tessera
