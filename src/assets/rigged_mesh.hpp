// Meshes of a rig, at rest and in other poses.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "assets/deformation.hpp"
#include "assets/mesh.hpp"
#include "assets/mesh_placement.hpp"
#include "assets/rig.hpp"
#include "base/thread_pool.hpp"

namespace tessera {

/// It is made when a mesh is first posed, so that one which is only drawn at rest pays nothing.
struct KeptDeformation {
  std::once_flag made;
  std::optional<Deformation> value;
};

/// How a mesh was made of its rig.
struct Rigging {
  std::shared_ptr<const Rig> rig;            ///< Null unless it has clips.
  std::shared_ptr<const Fixtures> fixtures;  ///< In the mesh's pose. Not null.
  std::vector<uint32_t> pieces;              ///< Those that it shows, rising.
  std::vector<uint32_t> drawn;               ///< For each of the mesh's `sources`, which of those it is.
  MeshOptions options;
  MeshPlacement placement;
  std::shared_ptr<KeptDeformation> deformation = std::make_shared<KeptDeformation>();
};

/// A SourceRange's `scale`, from its piece's.
float source_scale(double piece_scale, const MeshPlacement& placement);

/// For tests, which compare the two ways to store a mesh.
enum class Sharing { where_worthwhile, never, always };

/// At rest. Throws Error if it is past the limits or a position is out of range.
std::shared_ptr<const Mesh> make_mesh(std::shared_ptr<const Rig> rig, const MeshOptions& options, ThreadPool& pool,
                                      Sharing sharing = Sharing::where_worthwhile);

/// The same, with its cameras and lights where the pose has them.
Rigging posed_rigging(Rigging rigging, const RigPose& pose);

/// `rest`, which has a rig, in another pose. It keeps its parts, materials and numbers, and is fitted and centred as at
/// rest. Throws Error as `make_mesh` does.
std::shared_ptr<Mesh> posed_mesh(const Mesh& rest, const RigPose& pose, ThreadPool& pool);

}  // namespace tessera
