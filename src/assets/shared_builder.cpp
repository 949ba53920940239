#include "assets/shared_builder.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "assets/draw_order.hpp"
#include "assets/mesh_builder.hpp"
#include "assets/mesh_check.hpp"
#include "assets/shared_bounds.hpp"
#include "assets/vertex_transform.hpp"

namespace tessera {
namespace {

constexpr size_t kLeastSharedElements = 65536, kLeastCopiesOfEach = 3;

uint32_t primitives_in(const RigShape& shape) {
  return static_cast<uint32_t>(shape.corners.size() / corners_of(shape.topology));
}

// Pieces look alike if they agree in this. Skinned ones never do.
using ShapeLook = std::tuple<const RigShape*, std::vector<double>, bool>;

ShapeLook look_of(const ShapePose& pose) {
  return {pose.shape, std::vector(pose.morph_weights.begin(), pose.morph_weights.end()), pose.reverses_winding()};
}

class SharedMeshBuilder {
 public:
  SharedMeshBuilder(const PiecePoser& pieces, std::span<const uint32_t> drawn, ThreadPool& pool)
      : pieces_(pieces), drawn_(drawn), pool_(pool) {
    list_copies();
    data_ = pose_shapes(
        stored_.size(), [&](size_t i) { return stored_[i].pose; }, pieces.rig().traits, pool);
    check_positions();
    list_corners();
    zero_non_finite(data_.normals.values);
  }

  // A triangle that lacks a normal is smoothed with its neighbours, unless the model has flat ones.
  bool needs_creased_normals() const {
    if (pieces_.rig().traits.flat_triangles) return false;
    const auto has_no_normal = [&](uint32_t vertex) { return data_.normals.values[vertex] == glm::vec3(0); };
    const auto lacks_normals = [&](const StoredShape& stored) {
      const auto first = corners_.begin() + 3 * size_t{stored.first_primitive};
      return stored.pose.shape->topology == Topology::triangles &&
             std::any_of(first, first + stored.pose.shape->corners.size(), has_no_normal);
    };
    const auto loses_normals = [](const ShapeCopy& copy) {
      const glm::dmat3 axes(copy.model_from_shape);
      return copy.is_triangles && DirectionMover(axes).determinant() == 0 && axes != glm::dmat3(0);
    };
    return std::ranges::any_of(stored_, lacks_normals) || std::ranges::any_of(shared_.copies, loses_normals);
  }

  void finish(const MeshOptions& options, std::optional<MeshPlacement>& placement, Mesh& mesh) {
    shared_.up = options.up;
    shared_.is_flat = options.shading == Shading::flat;
    shared_.coordinates = Buffer<double>(3 * corners_.size());
    for (size_t i = 0; i < corners_.size(); ++i) {
      for (int axis = 0; axis < 3; ++axis) {
        shared_.coordinates[(i % 3 * 3 + axis) * shared_.stored_count + i / 3] = data_.positions[corners_[i]][axis];
      }
    }
    bound_copies(shared_, options, placement, mesh, pool_);
    mesh.shared = std::make_shared<const SharedShapes>(std::move(shared_));

    const auto corners = std::make_shared<const std::vector<uint32_t>>(std::move(corners_));
    const auto take = [&]<typename T>(Attribute<T>& from, CornerValues<T>& to) {
      zero_non_finite(from.values);
      if (!from.values.empty()) to = {std::move(from.values), corners};
    };
    take(data_.normals, mesh.normals);
    take(data_.uvs, mesh.uvs);
    take(data_.second_uvs, mesh.second_uvs);
    take(data_.colors, mesh.colors);
    take(data_.tangents, mesh.tangents);
  }

 private:
  struct StoredShape {
    ShapePose pose;
    uint32_t first_primitive = 0;
    size_t first_vertex = 0;
  };

  void list_copies() {
    std::map<ShapeLook, uint32_t> known;
    uint32_t primitives = 0;
    size_t vertices = 0;
    shared_.copies.reserve(drawn_.size());
    for (const uint32_t piece : drawn_) {
      ShapePose pose = pieces_[piece];
      pose.is_moved_later = pose.joints.empty();
      const auto next = static_cast<uint32_t>(stored_.size());
      const uint32_t index = pose.is_moved_later ? known.try_emplace(look_of(pose), next).first->second : next;
      if (index == next) {
        stored_.push_back({pose, static_cast<uint32_t>(shared_.stored_count), vertices});
        shared_.stored_count += primitives_in(*pose.shape);
        vertices += pose.shape->vertices.positions.size();
      }
      stored_of_copy_.push_back(index);
      shared_.copies.push_back(
          {.model_from_shape = glm::dmat4x3(pose.is_moved_later ? pose.model_from_shape : glm::dmat4(1)),
           .first_primitive = primitives,
           .primitive_count = primitives_in(*pose.shape),
           .first_stored = stored_[index].first_primitive,
           .is_triangles = pose.shape->topology == Topology::triangles,
           .is_in_place = !pose.is_moved_later});
      primitives += primitives_in(*pose.shape);
    }
  }

  // A copy whose box is out of range is posed in full, which finds the vertex to blame if there is one.
  void check_positions() const {
    std::vector<DoubleBox> boxes(stored_.size());
    for (size_t i = 0; i < stored_.size(); ++i) {
      const RigShape& shape = *stored_[i].pose.shape;
      for (size_t vertex = 0; vertex < shape.vertices.positions.size(); ++vertex) {
        const glm::dvec3& position = data_.positions[stored_[i].first_vertex + vertex];
        if (!std::isfinite(position.x + position.y + position.z))
          throw Error(shape.place, position_fault("vertex", vertex));
        boxes[i].add(position);
      }
    }
    for (size_t i = 0; i < drawn_.size(); ++i) {
      const DoubleBox box = moved_box(shared_.copies[i].model_from_shape, boxes[stored_of_copy_[i]]);
      if (is_position(box.low) && is_position(box.high)) continue;
      pose_shapes(
          1, [&](size_t) { return pieces_[drawn_[i]]; }, pieces_.rig().traits, pool_);
    }
  }

  // A line is (a, b, b), and a point (a, a, a).
  void list_corners() {
    corners_.reserve(3 * shared_.stored_count);
    const uint32_t* next = data_.indices.data();
    for (const StoredShape& stored : stored_) {
      const uint32_t each = corners_of(stored.pose.shape->topology);
      for (uint32_t i = primitives_in(*stored.pose.shape); i > 0; --i, next += each) {
        corners_.insert(corners_.end(), {next[0], next[each / 2], next[each - 1]});
      }
    }
  }

  const PiecePoser& pieces_;
  std::span<const uint32_t> drawn_;
  ThreadPool& pool_;
  SharedShapes shared_;
  std::vector<StoredShape> stored_;
  std::vector<uint32_t> stored_of_copy_;
  MeshData data_;                  // Of the stored shapes.
  std::vector<uint32_t> corners_;  // Three for each stored primitive.
};

}  // namespace

bool is_worth_sharing(const PiecePoser& pieces) {
  std::set<int> seen;
  size_t drawn = 0, stored = 0;
  for (size_t i = 0; i < pieces.size(); ++i) {
    const RigShape& shape = pieces.shape(i);
    const size_t elements = std::max<size_t>(primitives_in(shape), shape.vertices.positions.size());
    drawn += elements;
    if (seen.insert(pieces.piece(i).shape).second || !shape.joint_sets.empty()) stored += elements;
  }
  return drawn > kMaxStoredElements || drawn >= std::max(kLeastSharedElements, kLeastCopiesOfEach * stored);
}

std::shared_ptr<Mesh> build_shared_mesh(const PiecePoser& pieces, std::span<const uint32_t> drawn,
                                        const MeshExcerpt& outline, const MeshOptions& options,
                                        std::optional<MeshPlacement>& placement, ThreadPool& pool) {
  if (options.shading == Shading::smooth) return nullptr;
  SharedMeshBuilder builder(pieces, drawn, pool);
  if (options.shading == Shading::automatic && builder.needs_creased_normals()) return nullptr;
  const DrawOrder order(outline.data, outline.first_triangles);
  auto mesh = std::make_shared<Mesh>();
  mesh->parts = order.parts(outline.data.materials);
  mesh->sources = order.sources();
  mesh->nodes = outline.nodes;
  builder.finish(options, placement, *mesh);
  return mesh;
}

}  // namespace tessera
