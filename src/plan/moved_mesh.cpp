#include "plan/moved_mesh.hpp"

#include <algorithm>
#include <numeric>

#include "assets/mesh_access.hpp"
#include "assets/mesh_builder.hpp"
#include "assets/mesh_normals.hpp"

namespace tessera {
namespace {

constexpr uint32_t kMeshletPrimitives = kPacketsPerMeshlet * kPacketSize;

class MeshMover {
 public:
  MeshMover(const Mesh& mesh, std::span<const ShaderProgram* const> shaders) : mesh_(mesh), shaders_(shaders) {
    for (const ShaderProgram* shader : shaders) {
      if (shader != nullptr) written_ |= shader->code->routines[glsl::kVertexStage]->outputs.slots(glsl::kHere);
    }
    lay_out_parts();
    prepare_attributes();
  }

  Mesh run(const Kernels& kernels, ThreadPool& threads) && {
    threads.for_ranges(moved_.meshlet_bounds.size(), kMeshGrain / kMeshletPrimitives / 4,
                       [&](size_t begin, size_t end) {
                         for (auto meshlet = static_cast<uint32_t>(begin); meshlet < end; ++meshlet)
                           move_meshlet(meshlet, kernels);
                       });
    for (MeshPart& part : moved_.parts) {
      for (uint32_t i = 0; i < part.meshlet_count(); ++i)
        part.bounds.add(moved_.meshlet_bounds[part.first_meshlet + i]);
      moved_.bounds.add(part.bounds);
    }
    return std::move(moved_);
  }

 private:
  // Whatever form the mesh has, the result has every packet written out.
  void lay_out_parts() {
    moved_.origin = mesh_.origin;
    moved_.nodes = mesh_.nodes;
    moved_.sources = mesh_.sources;
    moved_.parts = mesh_.parts;
    uint32_t corners = 0, meshlets = 0;
    for (MeshPart& part : moved_.parts) {
      part.first_corner = corners;
      part.packet_count = (part.primitive_count + kPacketSize - 1) / kPacketSize;
      part.first_meshlet = meshlets;
      part.bounds = {};
      corners = part.end_corner();
      meshlets += part.meshlet_count();
    }
    moved_.packet_corners = Buffer<PacketCorner>(corners);
    moved_.meshlet_bounds.resize(meshlets);
  }

  void prepare_attributes() {
    const bool is_plain = !mesh_.grid && !mesh_.shared;
    const auto prepare = [&]<typename T>(const CornerValues<T>& from, CornerValues<T>& to, bool is_new) {
      if (!is_new && (is_plain || from.empty())) {
        to = from;
        return;
      }
      const size_t corners = size_t{3} * (mesh_.parts.back().first_primitive + mesh_.parts.back().primitive_count);
      if (!in_order_) {
        std::vector<uint32_t> indices(corners);
        std::iota(indices.begin(), indices.end(), 0);
        in_order_ = std::make_shared<const std::vector<uint32_t>>(std::move(indices));
      }
      to = {std::vector<T>(corners), in_order_};
    };
    prepare(mesh_.normals, moved_.normals, mesh_.grid || glsl::slot::kVertexNormal.is_in(written_));
    prepare(mesh_.uvs, moved_.uvs, mesh_.grid || glsl::slot::kVertexUv.is_in(written_));
    prepare(mesh_.second_uvs, moved_.second_uvs, false);
    prepare(mesh_.colors, moved_.colors, false);
    prepare(mesh_.tangents, moved_.tangents, false);
  }

  template <typename T>
  bool is_spelt_out(const CornerValues<T>& attribute) const {
    return in_order_ && attribute.indices == in_order_;
  }

  void move_meshlet(uint32_t meshlet, const Kernels& kernels) {
    const size_t index = moved_.part_of_meshlet(meshlet);
    const MeshPart* part = &moved_.parts[index];
    const ShaderProgram* shader = shaders_[index];
    const uint32_t first = (meshlet - part->first_meshlet) * kMeshletPrimitives;
    const uint32_t count = std::min(kMeshletPrimitives, part->primitive_count - first);
    // A shader is given the mesh's own coordinates. A part that has none keeps its detail.
    const glm::vec3 origin = shader != nullptr ? glm::vec3(mesh_.origin) : glm::vec3(0);
    std::array<glsl::VertexWords, size_t{3} * kMeshletPrimitives> vertices;
    for (uint32_t i = 0; i < count; ++i) read(part->first_primitive + first + i, origin, &vertices[3 * i]);
    if (shader != nullptr) kernels.move_vertices(*shader, std::span(vertices).first(3 * count));
    for (uint32_t i = 0; i < count; ++i)
      write(*part, first + i, origin, &vertices[3 * i], moved_.meshlet_bounds[meshlet]);
  }

  void read(uint32_t primitive, const glm::vec3& origin, glsl::VertexWords* corners) const {
    const std::array positions = corner_positions(mesh_, primitive);
    const std::array normals = corner_normals(mesh_, primitive);
    const std::array uvs = corner_uvs(mesh_, primitive);
    for (int k = 0; k < 3; ++k) {
      const glm::vec3 p = positions[k] + origin, n = normals[k];
      corners[k] = {p.x, p.y, p.z, n.x, n.y, n.z, uvs[k].x, uvs[k].y};
    }
  }

  void write(const MeshPart& part, uint32_t index, const glm::vec3& origin, const glsl::VertexWords* corners,
             Box& bounds) {
    PacketCorner* packet = &moved_.packet_corners[part.first_corner + index / kPacketSize * part.stored_corners()];
    for (uint32_t k = 0; k < part.stored_corners(); ++k) {
      const glm::vec3 position = glm::vec3(corners[k][0], corners[k][1], corners[k][2]) - origin;
      for (int axis = 0; axis < 3; ++axis) packet[k].position[axis][index % kPacketSize] = position[axis];
      bounds.add(position);
    }
    const uint32_t primitive = part.first_primitive + index;
    for (size_t k = 0, at = size_t{3} * primitive; k < 3; ++k, ++at) {
      const glsl::VertexWords& corner = corners[k];
      if (is_spelt_out(moved_.normals)) moved_.normals.values[at] = unit_or_zero({corner[3], corner[4], corner[5]});
      if (is_spelt_out(moved_.uvs)) moved_.uvs.values[at] = {corner[6], corner[7]};
    }
    if (is_spelt_out(moved_.second_uvs)) spell_out(corner_uvs(mesh_, primitive, 1), primitive, moved_.second_uvs);
    if (is_spelt_out(moved_.colors)) spell_out(corner_colors(mesh_, primitive), primitive, moved_.colors);
    if (is_spelt_out(moved_.tangents)) spell_out(corner_tangents(mesh_, primitive), primitive, moved_.tangents);
  }

  template <typename T>
  static void spell_out(const std::array<T, 3>& values, uint32_t primitive, CornerValues<T>& attribute) {
    std::ranges::copy(values, &attribute.values[size_t{3} * primitive]);
  }

  const Mesh& mesh_;
  const std::span<const ShaderProgram* const> shaders_;
  glsl::SlotSet written_ = 0;
  std::shared_ptr<const std::vector<uint32_t>> in_order_;  // The indices of the attributes that have a value a corner.
  Mesh moved_;
};

}  // namespace

Mesh moved_mesh(const Mesh& mesh, std::span<const ShaderProgram* const> shaders, const Kernels& kernels,
                ThreadPool& threads) {
  assert(!mesh.parts.empty() && shaders.size() == mesh.parts.size());
  return MeshMover(mesh, shaders).run(kernels, threads);
}

}  // namespace tessera
