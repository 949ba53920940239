// Shows each part of a prepared scene to a predicate.
#include "plan/prepared_scene.hpp"

namespace tessera {
namespace {

Kind kind_of(const Entry& entry) {
  if (entry.sprite != nullptr) return Kind::sprite;
  return entry.object->mesh->grid ? Kind::terrain : Kind::mesh;
}

/// The names and tags along the way from the top of the tree to one object.
class Lineage {
 public:
  explicit Lineage(const SceneTree& tree) : tree_(tree), names_(tree) {}

  /// Each id is entered in turn.
  void enter(uint32_t id) {
    while (!path_.empty() && path_.back().id != tree_[id].parent) {
      tags_.resize(path_.back().first_tag);
      path_.pop_back();
      path_names_.pop_back();
    }
    path_.push_back({id, tags_.size()});
    path_names_.emplace_back(names_.of(id));
    for (const std::string& tag : tree_.own_tags(id)) tags_.emplace_back(tag);
  }

  Candidate candidate(const Pose& pose) const {
    const Entry& entry = tree_[path_.back().id];
    Candidate candidate{.name = path_names_.back(),
                        .ancestors = std::span(path_names_).first(path_names_.size() - 1),
                        .tags = tags_,
                        .kind = kind_of(entry),
                        .extras = entry.sprite != nullptr ? entry.sprite->extras : entry.object->extras};
    if (entry.sprite != nullptr) return candidate;
    const Mesh& mesh = *entry.object->mesh;
    const glm::dvec3 center = transform_point(pose.world_from_object, mesh.origin + widened(mesh.bounds).center());
    const glm::dvec3 half = half_extent(pose.world_from_object, widened(mesh.bounds).size() / 2.0);
    candidate.bounds_min = center - half;
    candidate.bounds_max = center + half;
    return candidate;
  }

 private:
  struct Step {
    uint32_t id;
    size_t first_tag;
  };

  const SceneTree& tree_;
  Names names_;
  std::vector<Step> path_;
  std::vector<std::string_view> path_names_, tags_;
};

}  // namespace

std::vector<bool> PreparedScene::accepted_by(const Predicate& predicate) const {
  std::vector<bool> accepted(tree_.part_count());
  Lineage lineage(tree_);
  for (uint32_t id = 1; id < tree_.id_end(); ++id) {
    // A hidden object's children are hidden too, so nothing will look for it in the lineage.
    if (!poses_[id].visible) continue;
    lineage.enter(id);
    const IndexRange parts = parts_of(id);
    if (parts.size() == 0) continue;
    Candidate candidate = lineage.candidate(poses_[id]);
    for (uint32_t index = parts.begin; index < parts.end; ++index) {
      candidate.queue = queue_name(index);
      accepted[index] = flags_[index].is_in(kEveryDraw) && predicate(candidate);
    }
  }
  return accepted;
}

}  // namespace tessera
