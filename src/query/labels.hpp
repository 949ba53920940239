// What a data set wants to know of each object that is seen.
#pragma once

#include <unordered_map>
#include <vector>

#include "query/silhouettes.hpp"

namespace tessera {

/// By id: its own class, or else that of its nearest ancestor that has one, or else 0.
std::vector<uint32_t> classes_by_id(const SceneTree& tree);

class Labeller {
 public:
  /// Gives the id of the object that a legend's number is a part of.
  using OwnerOf = std::function<uint32_t(uint32_t number)>;

  explicit Labeller(const Inspection& inspection);

  void add_labels(std::vector<Region>& legend, const OwnerOf& owner_of) const;
  /// To a legend that has its labels.
  void add_amodal(std::vector<Region>& legend, const OwnerOf& owner_of, const NumberOf& number_of) const;
  /// One for each entry of a legend of ids.
  void draw_masks(const std::vector<Region>& legend, Masks& masks) const;

 private:
  std::vector<const ObjectDraws*> objects_in(const std::vector<Region>& legend, const OwnerOf& owner_of) const;
  glm::dmat4 camera_from_object(uint32_t id) const;

  const Inspection& inspection_;
  std::vector<uint32_t> classes_;
  std::unordered_map<uint32_t, ObjectDraws> draws_;
};

}  // namespace tessera
