// What a picture shows besides its objects: ambient occlusion, a ground, edges and a photo. docs/looks.md describes
// them. None has an id or a depth, so they are added only to the pass that makes the colours.
#pragma once

#include <deque>
#include <vector>

#include "frame/renderer_state.hpp"
#include "shade/occlusion_map.hpp"

namespace tessera {

/// Whether `Effects::decorate` changes the picture's draws or their size.
bool is_decorated(const Scene& scene);

/// It holds what the changed pass refers to. Each `pass` is the plan's own.
class Effects {
 public:
  explicit Effects(const PicturePlan& plan) : plan_(plan) {}

  void occlude(Pass& pass);
  /// Adds draws and layers, and then makes the pass as large as supersampling needs.
  void decorate(Pass& pass);

 private:
  bool is_spatial(size_t layer) const;
  std::vector<Draw>::iterator insert(Pass& pass, size_t layer, uint32_t at, Material material, const Affine& placed);
  void add_overlay(Pass& pass, size_t layer, const Rect& area, Material material);
  void add_ground(Pass& pass, const Ground& ground);
  void add_edges(Pass& pass, const Edges& edges);
  void add_photo(Pass& pass, const std::shared_ptr<const TextureImage>& photo);
  void add_beyond_windows(Pass& pass, const Material& photo);

  const PicturePlan& plan_;
  std::deque<OcclusionMap> occlusion_;
  std::vector<Draw> draws_;
  std::deque<Material> materials_;
  std::shared_ptr<const Mesh> quad_;
};

}  // namespace tessera
