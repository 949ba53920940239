#include "golden/matching.hpp"

#include <algorithm>
#include <functional>
#include <glm/geometric.hpp>
#include <map>
#include <optional>
#include <string>
#include <tuple>

#include "base/checksum.hpp"
#include "model/names.hpp"

namespace tessera {
namespace {

/// Up to so many ways to pair things that are alike, the nearest are paired. Past it, they are paired in order.
constexpr size_t kMostPairingsWeighed = 4096;

/// What must be equal for two things to be paired in one round. Absent keeps a thing out of the round.
using Likeness = std::optional<std::string>;

/// Pairs the items of two lists, counted from 1, in rounds that ask for less and less.
class Pairing {
 public:
  using Distance = std::function<float(uint32_t before, uint32_t after)>;

  Pairing(size_t before_count, size_t after_count, Distance distance = {})
      : after_of_(before_count + 1), before_of_(after_count + 1), distance_(std::move(distance)) {}

  uint32_t before_of(uint32_t after) const { return before_of_[after]; }

  void pair_if_free(uint32_t before, uint32_t after) {
    if (after_of_[before] != 0 || before_of_[after] != 0) return;
    after_of_[before] = after;
    before_of_[after] = before;
  }

  /// `likeness(side, item)` has 0 for the side before and 1 for the side after.
  void round(const std::function<Likeness(int side, uint32_t item)>& likeness) {
    std::map<std::string, std::array<std::vector<uint32_t>, 2>> groups;
    for (int side = 0; side < 2; ++side) {
      const std::vector<uint32_t>& partners = side == 0 ? after_of_ : before_of_;
      for (uint32_t item = 1; item < partners.size(); ++item) {
        if (partners[item] != 0) continue;
        if (const Likeness key = likeness(side, item)) groups[*key][side].push_back(item);
      }
    }
    for (const auto& [key, group] : groups) pair_alike(group[0], group[1]);
  }

  std::vector<Match> matches() const {
    std::vector<Match> all;
    for (uint32_t after = 1; after < before_of_.size(); ++after) all.push_back({before_of_[after], after});
    for (uint32_t before = 1; before < after_of_.size(); ++before) {
      if (after_of_[before] == 0) all.push_back({before, 0});
    }
    return all;
  }

 private:
  void pair_alike(const std::vector<uint32_t>& befores, const std::vector<uint32_t>& afters) {
    if (!distance_ || befores.size() == afters.size() || befores.size() * afters.size() > kMostPairingsWeighed) {
      for (size_t i = 0; i < std::min(befores.size(), afters.size()); ++i) pair_if_free(befores[i], afters[i]);
      return;
    }
    std::vector<std::tuple<float, uint32_t, uint32_t>> by_distance;
    for (const uint32_t before : befores) {
      for (const uint32_t after : afters) by_distance.emplace_back(distance_(before, after), before, after);
    }
    std::ranges::sort(by_distance);
    for (const auto& [distance, before, after] : by_distance) pair_if_free(before, after);
  }

  std::vector<uint32_t> after_of_, before_of_;
  Distance distance_;
};

/// A checksum of each description, or only of its facts with this key.
std::vector<uint32_t> description_checksums(const SceneRecord& record, std::string_view only_key = {}) {
  std::vector<uint32_t> checksums;
  for (const Description& facts : record.descriptions) {
    Checksum checksum;
    for (const Fact& fact : facts) {
      if (only_key.empty() || fact.key == only_key) checksum.add(fact.key, fact.value);
    }
    checksums.push_back(checksum.value());
  }
  return checksums;
}

class ObjectLikenesses {
 public:
  enum Aspect { name = 1, look = 2, mesh = 4, own_pose = 8, world_pose = 16 };

  explicit ObjectLikenesses(const SceneRecord& record)
      : record_(record),
        descriptions_(description_checksums(record)),
        meshes_(description_checksums(record, "mesh")),
        world_poses_(world_poses(record)) {}

  std::string of(uint32_t number, int aspects) const {
    const SceneRecord::Object& object = record_.objects[number - 1];
    Checksum appearance;
    appearance.add(descriptions_[object.description]);
    for (const uint32_t material : object.materials) {
      appearance.add(descriptions_[record_.materials[material].description]);
    }
    std::string key = object.has(kSprite) ? "sprite" : "object";
    for (const auto& [aspect, value] : {std::pair{look, appearance.value()},
                                        {mesh, meshes_[object.description]},
                                        {own_pose, object.pose},
                                        {world_pose, world_poses_[number]}}) {
      if ((aspects & aspect) != 0) key += " " + std::to_string(value);
    }
    return (aspects & name) != 0 ? key + " " + object.name : key;
  }

 private:
  const SceneRecord& record_;
  std::vector<uint32_t> descriptions_, meshes_, world_poses_;
};

}  // namespace

std::vector<uint32_t> world_poses(const SceneRecord& record) {
  std::vector<uint32_t> poses = {0};
  for (const SceneRecord::Object& object : record.objects) {
    Checksum pose;
    pose.add(poses[object.parent], object.pose);
    poses.push_back(object.pose == 0 ? poses[object.parent] : pose.value());
  }
  return poses;
}

std::vector<Match> match_objects(const SceneRecord& before, const SceneRecord& after) {
  using enum ObjectLikenesses::Aspect;
  const std::array likenesses = {ObjectLikenesses(before), ObjectLikenesses(after)};
  const auto object = [&](int side, uint32_t number) -> const SceneRecord::Object& {
    return (side == 0 ? before : after).objects[number - 1];
  };
  const auto is_unnamed = [&](int side, uint32_t number) { return is_generated_name(object(side, number).name); };
  Pairing pairing(before.objects.size(), after.objects.size(), [&](uint32_t was, uint32_t is) {
    return glm::distance(object(0, was).bounds.center(), object(1, is).bounds.center());
  });
  const auto pair_by = [&](int aspects, const auto& takes_part) {
    pairing.round([&](int side, uint32_t number) {
      return takes_part(side, number) ? Likeness(likenesses[side].of(number, aspects)) : std::nullopt;
    });
  };
  const auto is_drawn = [&](int side, uint32_t number) { return object(side, number).has(kDrawn); };

  pair_by(name, std::not_fn(is_unnamed));
  pair_by(look | world_pose, is_drawn);  // It is untouched, though perhaps renamed.
  for (const int aspects : {look | own_pose, mesh | world_pose, int{look}, int{world_pose}, name | mesh}) {
    pair_by(aspects, [&](int side, uint32_t number) { return is_drawn(side, number) && is_unnamed(side, number); });
  }
  // A group is known by its children.
  for (auto child = static_cast<uint32_t>(after.objects.size()); child > 0; --child) {
    if (pairing.before_of(child) == 0) continue;
    const uint32_t was = object(0, pairing.before_of(child)).parent, is = object(1, child).parent;
    if (was != 0 && is != 0 && !is_drawn(0, was) && !is_drawn(1, is)) pairing.pair_if_free(was, is);
  }
  pair_by(name | mesh | world_pose, is_unnamed);  // It was hidden or shown.
  return pairing.matches();
}

std::vector<Match> match_settings(const SceneRecord& before, const SceneRecord& after) {
  const auto setting = [&](int side, uint32_t number) -> const SceneRecord::Item& {
    return (side == 0 ? before : after).settings[number - 1];
  };
  const auto kind_and = [&](std::string_view key) {
    const std::array checksums = {description_checksums(before, key), description_checksums(after, key)};
    return [&setting, checksums](int side, uint32_t number) {
      const SceneRecord::Item& item = setting(side, number);
      return item.kind + " " + std::to_string(checksums[side][item.description]);
    };
  };
  const auto kind_and_type = kind_and("type"), kind_and_keys = kind_and("");
  Pairing pairing(before.settings.size(), after.settings.size());
  pairing.round([&](int side, uint32_t number) {
    const SceneRecord::Item& item = setting(side, number);
    return item.name.empty() ? std::nullopt : Likeness(item.kind + " " + item.name);
  });
  pairing.round(kind_and_keys);
  pairing.round([&](int side, uint32_t number) {
    return setting(side, number).name.empty() ? Likeness(kind_and_type(side, number)) : std::nullopt;
  });
  return pairing.matches();
}

}  // namespace tessera
