#include <cmath>
#include <glm/geometric.hpp>
#include <stdexcept>

#include "assets/mesh_access.hpp"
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
        const glm::vec4 color = mesh.colors.empty() ? glm::vec4(1) : mesh.colors.at(p, k);
        const bool is_sound = position == glm::clamp(position, part.bounds.low, part.bounds.high) &&
                              glm::dot(normal, normal) < 1.001F && std::isfinite(corner_uvs(mesh, p)[k].x) &&
                              color == glm::clamp(color, 0.0F, 1.0F) &&
                              source_of(mesh, p).node < std::ssize(mesh.nodes);
        if (!is_sound) throw std::logic_error("a corner is out of range");
      }
    }
  }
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
  const std::shared_ptr<const Mesh> mesh =
      make_mesh(std::move(data),
                {.shading = static_cast<Shading>(choice % 3), .origin = static_cast<MeshOrigin>(choice / 3 % 3)});
  check_drawable(*mesh);
  return draw(
      {.image = {.samples = choice % 2 == 0 ? 1 : 4}, .objects = {{.mesh = mesh, .raster = {.cull = Cull::none}}}});
}

Reading load_with_companion(const char* name, const char* companion, std::string_view bytes,
                            MeshData (*loader)(ModelSource&, ThreadPool&)) {
  const size_t split = std::min(bytes.find('\f'), bytes.size());
  const std::string_view rest = bytes.substr(std::min(split + 1, bytes.size()));
  ThreadPool pool(1);
  return load_and_build({name, bytes.substr(0, split), {{companion, std::string(rest)}}},
                        [&](ModelSource& source) { return loader(source, pool); });
}

}  // namespace

Reading obj(std::string_view bytes) { return load_with_companion("a.obj", "a.mtl", bytes, load_obj); }

Reading gltf(std::string_view bytes) { return load_with_companion("a.gltf", "a.bin", bytes, load_gltf); }

Reading stl(std::string_view bytes) { return load_and_build({"a.stl", bytes}, load_stl); }

Reading ply(std::string_view bytes) { return load_and_build({"a.ply", bytes}, load_ply); }

}  // namespace tessera::fuzz
