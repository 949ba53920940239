// A rig's shapes as its nodes show them: morphed, skinned and moved into the model's space.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "assets/rig.hpp"
#include "base/thread_pool.hpp"

namespace tessera {

/// The most vertices, and the most primitives, that are stored of one rig or of one mesh that is made of it.
inline constexpr size_t kMaxStoredElements = size_t{1} << 25;
/// Of vertices times the morph targets and sets of joints that move them.
inline constexpr size_t kMaxVertexMoves = 8 * kMaxStoredElements;

/// Throws Error if the nodes draw more of `what`, a plural noun, than `limit`.
void check_drawn_count(size_t count, size_t limit, std::string_view what);

struct ShapePose {
  const RigShape* shape = nullptr;
  glm::dmat4 model_from_shape{1};
  std::span<const double> morph_weights;  ///< No more than the shape has targets.
  std::span<const glm::dmat4> joints;     ///< Each one's own `model_from_shape`. Empty unless it is skinned.
  bool is_moved_later = false;  ///< It is only morphed, and wound as the matrix needs; whoever reads it moves it.

  glm::dmat4 matrix_at(size_t vertex) const;
  /// Whether the last two corners of each triangle swap, so that a mirror doesn't turn it inside out.
  bool reverses_winding() const;
  /// Of its three axes. A skin's first joint stands for all of them.
  double mean_scale() const;
};

/// Gives the pose of each of some pieces. It refers to all that it is made from.
class PiecePoser {
 public:
  PiecePoser(const Rig& rig, const RigPose& pose, std::span<const uint32_t> pieces);

  size_t size() const { return pieces_.size(); }
  const Rig& rig() const { return rig_; }
  const RigPiece& piece(size_t index) const { return rig_.pieces[pieces_[index]]; }
  const RigShape& shape(size_t index) const { return rig_.shapes[piece(index).shape]; }
  ShapePose operator[](size_t index) const;

 private:
  const Rig& rig_;
  const RigPose& pose_;
  std::span<const uint32_t> pieces_;
  std::map<int, std::vector<glm::dmat4>> joints_;  ///< By skin.
};

/// The positions, attributes and indices of `count` shapes, one after another. Throws Error if they are past the
/// limits or a position is out of range.
MeshData pose_shapes(size_t count, const std::function<ShapePose(size_t)>& pose_of, const RigTraits& traits,
                     ThreadPool& pool);

}  // namespace tessera
