// Making the parts whose materials have shaders ready to be drawn.
#pragma once

#include <span>
#include <vector>

#include "assets/mesh.hpp"
#include "base/thread_pool.hpp"
#include "plan/scene_tree.hpp"

namespace tessera {

struct PreparedPart;

/// It holds the materials and the meshes that it gives the parts.
class ShadedParts {
 public:
  /// Binds each shader to its material's parameters and the scene's time, and moves vertices. Throws Error.
  void prepare(const SceneTree& tree, std::span<PreparedPart> parts, double time, ThreadPool& threads);
  bool has_moved_meshes() const { return !meshes_.empty(); }

 private:
  void bind_materials(const SceneTree& tree, std::span<PreparedPart> parts, double time, ThreadPool& threads);
  void move_meshes(const SceneTree& tree, std::span<PreparedPart> parts, ThreadPool& threads);

  std::vector<Material> materials_;
  std::vector<Mesh> meshes_;
};

}  // namespace tessera
