#include "query/labels.hpp"

#include <algorithm>

namespace tessera {

std::vector<uint32_t> classes_by_id(const SceneTree& tree) {
  std::vector<uint32_t> classes(tree.id_end());
  for (uint32_t id = 1; id < tree.id_end(); ++id) {
    const Entry& entry = tree[id];
    if (entry.object != nullptr) classes[id] = entry.object->class_id.value_or(classes[entry.parent]);
  }
  return classes;
}

Labeller::Labeller(const Inspection& inspection)
    : inspection_(inspection), classes_(classes_by_id(inspection.prepared().tree())) {
  const std::vector<Draw>& draws = inspection.list().draws;
  for (uint32_t draw = 0; draw < draws.size(); ++draw) {
    if ((draws[draw].mask & kPickableDraws) != 0) draws_[inspection.part(draw).id].push_back(draw);
  }
}

void Labeller::add_labels(std::vector<Region>& legend, const OwnerOf& owner_of) const {
  for (Region& region : legend) {
    const uint32_t id = owner_of(region.id);
    const Entry& entry = inspection_.prepared().tree()[id];
    Labels& labels = region.labels.emplace(Labels{.tags = inspection_.tags(id), .class_id = classes_[id]});
    labels.extras = entry.object != nullptr ? entry.object->extras : entry.sprite->extras;
    if (entry.object != nullptr) labels.camera_from_object = camera_from_object(id);
  }
}

void Labeller::add_amodal(std::vector<Region>& legend, const OwnerOf& owner_of, const NumberOf& number_of) const {
  std::map<uint32_t, Coverage> alone = measure_silhouettes(inspection_, objects_in(legend, owner_of), number_of);
  for (Region& region : legend) {
    // A node can be seen and yet not be there alone, where another object's depth stopped a part that would cover it.
    Coverage whole = alone[region.id];
    if (whole.pixels < region.pixels) whole = {region.pixels, region.box};
    region.labels->amodal = {whole.pixels, whole.box, region.pixels / static_cast<double>(whole.pixels)};
  }
}

void Labeller::draw_masks(const std::vector<Region>& legend, Masks& masks) const {
  draw_silhouettes(inspection_, objects_in(legend, std::identity()), masks);
}

std::vector<const ObjectDraws*> Labeller::objects_in(const std::vector<Region>& legend, const OwnerOf& owner_of) const {
  std::vector<const ObjectDraws*> objects;
  for (const Region& region : legend) {
    const ObjectDraws* const draws = &draws_.at(owner_of(region.id));
    if (objects.empty() || objects.back() != draws) objects.push_back(draws);  // An object's nodes come together.
  }
  return objects;
}

// View space has OpenCV's axes already.
glm::dmat4 Labeller::camera_from_object(uint32_t id) const {
  const uint32_t draw = draws_.at(id).front();
  const Mesh& mesh = *inspection_.part(draw).mesh;
  const View& view = inspection_.list().view_of(draw);
  Affine placed = view_from_mesh(view, inspection_.prepared().pose(id, view.eye), mesh);
  placed[3] -= transform_vector(placed, mesh.origin);
  for (int column = 0; column < 4; ++column) placed[column] += 0.0;  // No -0 in a file.
  return glm::dmat4(placed);
}

}  // namespace tessera
