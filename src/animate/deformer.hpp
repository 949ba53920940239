// A rigged mesh in another pose, made in vectors. The pipeline reads the result as it reads any mesh.
#pragma once

#include <memory>

#include "assets/rigged_mesh.hpp"
#include "render/kernels.hpp"

namespace tessera {

/// One thread at a time may use it. It shares a large mesh's work among all.
class Deformer {
 public:
  Deformer(const Kernels& kernels, ThreadPool& threads) : kernels_(kernels), threads_(threads) {}

  /// What `posed_mesh` gives, but for rounding. `room` is null, or a mesh whose memory it may take. Throws Error.
  std::shared_ptr<Mesh> deform(const Mesh& rest, const RigPose& pose, std::shared_ptr<Mesh> room);

 private:
  bool move_vertices(const Mesh& rest, const Deformation& deformation, const RigPose& pose, Mesh& mesh);
  void pack(const Deformation& deformation, Mesh& mesh) const;

  const Kernels& kernels_;
  ThreadPool& threads_;
  Buffer<glm::vec4> positions_;  ///< Of the latest mesh's vertices.
};

/// Drops all that a posed mesh refers to, and leaves its memory.
void make_room_of(Mesh& mesh);

}  // namespace tessera
