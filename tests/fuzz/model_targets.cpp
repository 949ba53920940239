#include <cmath>
#include <glm/geometric.hpp>
#include <stdexcept>

#include "assets/mesh_access.hpp"
#include "assets/rigged_mesh.hpp"
#include "assets/texel_budget.hpp"
#include "fuzz/draw.hpp"
#include "loaders/gltf.hpp"
#include "loaders/obj.hpp"
#include "loaders/ply.hpp"
#include "loaders/stl.hpp"
#include "support/memory_model.hpp"

namespace tessera::fuzz {
namespace {

// The pipeline reads a mesh without checking it.
void check_drawable(const Mesh& mesh) {
  for (const MeshPart& part : mesh.parts) {
    for (uint32_t p = part.first_primitive; p < part.first_primitive + part.primitive_count; ++p) {
      for (int k = 0; k < 3; ++k) {
        const glm::vec3 position = corner_positions(mesh, p)[k], normal = corner_normals(mesh, p)[k];
        const glm::vec4 color = corner_colors(mesh, p)[k];
        const bool is_sound = position == glm::clamp(position, part.bounds.low, part.bounds.high) &&
                              glm::dot(normal, normal) < 1.001F && std::isfinite(corner_uvs(mesh, p)[k].x) &&
                              color == glm::clamp(color, 0.0F, 1.0F) &&
                              source_of(mesh, p).node < std::ssize(mesh.nodes);
        if (!is_sound) throw std::logic_error("a corner is out of range");
      }
    }
  }
}

MeshOptions options_for(size_t choice) {
  return {.shading = static_cast<Shading>(choice % 3), .origin = static_cast<MeshOrigin>(choice / 3 % 3)};
}

Reading check_and_draw(const std::shared_ptr<const Mesh>& mesh, size_t choice) {
  check_drawable(*mesh);
  return draw(
      {.image = {.samples = choice % 2 == 0 ? 1 : 4}, .objects = {{.mesh = mesh, .raster = {.cull = Cull::none}}}});
}

// A loader refuses what is wrong itself, where it can name the place: building what it returns must not fail.
Reading load_and_build(test::MemoryModel model, const MeshLoader& loader) {
  MeshData data;
  try {
    data = loader(model);
  } catch (const Error&) {
    return std::nullopt;
  }
  // The options vary with the input, but not with bytes at its end that the loader had no use for.
  const size_t choice = data.positions.size() + data.indices.size() / 3;
  return check_and_draw(make_mesh(std::move(data), options_for(choice)), choice);
}

test::MemoryModel with_companion(const char* name, const char* companion, std::string_view bytes) {
  const size_t split = std::min(bytes.find('\f'), bytes.size());
  return {name, bytes.substr(0, split), {{companion, std::string(bytes.substr(std::min(split + 1, bytes.size())))}}};
}

// Its positions are checked only as it is posed. It is built both with and without shared shapes, which must agree.
Reading load_rig_and_build(test::MemoryModel model) {
  constexpr size_t kMostCorners = 300'000;  // More would only be slow.
  ThreadPool pool(1);
  std::shared_ptr<const Rig> rig;
  std::shared_ptr<const Mesh> plain;
  size_t corners = 0;
  try {
    rig = load_gltf(model, "", pool);
    check_and_decode_textures(images_of(rig->materials), pool);
    for (const RigPiece& piece : rig->pieces) corners += rig->shapes[piece.shape].corners.size();
    if (corners > kMostCorners) return std::nullopt;
    plain = make_mesh(rig, options_for(corners / 3), pool, Sharing::never);
  } catch (const Error&) {
    return std::nullopt;
  }
  Reading reading = check_and_draw(plain, corners);
  if (check_and_draw(make_mesh(rig, options_for(corners / 3), pool, Sharing::always), corners) != reading) {
    throw std::logic_error("sharing shapes changes the picture");
  }
  if (!rig->clips.empty()) draw({.objects = {{.mesh = plain}}, .time = 0.4});
  return reading;
}

}  // namespace

Reading obj(std::string_view bytes) {
  ThreadPool pool(1);
  return load_and_build(with_companion("a.obj", "a.mtl", bytes),
                        [&](ModelSource& source) { return load_obj(source, pool); });
}

Reading gltf(std::string_view bytes) {
  // A GLB holds its own buffer, in which any byte may occur.
  if (bytes.starts_with("glTF")) return load_rig_and_build({"a.glb", bytes});
  return load_rig_and_build(with_companion("a.gltf", "a.bin", bytes));
}

Reading stl(std::string_view bytes) { return load_and_build({"a.stl", bytes}, load_stl); }

Reading ply(std::string_view bytes) { return load_and_build({"a.ply", bytes}, load_ply); }

}  // namespace tessera::fuzz
