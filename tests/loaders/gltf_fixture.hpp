// A glTF that tests build, and read back.
#pragma once

#include <doctest/doctest.h>

#include <glm/geometric.hpp>
#include <nlohmann/json.hpp>
#include <numeric>

#include "assets/mesh_access.hpp"
#include "assets/posed_shapes.hpp"
#include "assets/rigged_mesh.hpp"
#include "loaders/gltf.hpp"
#include "support/error_text.hpp"
#include "support/memory_model.hpp"
#include "support/scratch_folder.hpp"

namespace tessera::gltf_test {

using nlohmann::json;
using namespace nlohmann::literals;
using Indices = std::vector<uint32_t>;

template <typename T>
constexpr int kComponentType = std::is_same_v<T, float> ? 5126 : 5118 + 2 * sizeof(T) + (std::is_unsigned_v<T> ? 1 : 0);

inline bool is_near(const glm::dvec3& a, const glm::dvec3& b) { return glm::distance(a, b) < 1e-5; }

// Starts as one triangle in the XY plane, whose positions are accessor 0.
struct GltfFixture {
  test::ScratchFolder folder;
  json file = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
                  "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]})"_json;
  std::string buffer;
  std::string warnings;
  MeshOptions options;
  ThreadPool pool{2};
  std::shared_ptr<const Rig> rig;
  MeshData data;  ///< The vertices and indices of all its pieces at rest.

  GltfFixture() { add<float>("VEC3", 3, {0, 0, 0, 1, 0, 0, 0, 1, 0}); }

  json& primitive() { return file["meshes"][0]["primitives"][0]; }

  size_t add_view(std::string_view bytes) {
    file["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}});
    buffer += bytes;
    return file["bufferViews"].size() - 1;
  }

  template <typename T>
  size_t add(const char* type, size_t count, const std::vector<T>& values, bool normalized = false) {
    const size_t view = add_view({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
    file["accessors"].push_back({{"bufferView", view},
                                 {"componentType", kComponentType<T>},
                                 {"type", type},
                                 {"count", count},
                                 {"normalized", normalized}});
    return file["accessors"].size() - 1;
  }

  std::string glb() {
    if (!file.contains("buffers")) file["buffers"] = R"([{}])"_json;
    const auto word = [](size_t value) { return std::string(reinterpret_cast<const char*>(&value), 4); };
    const std::string text = file.dump();
    const std::string chunks = word(text.size()) + "JSON" + text + word(buffer.size()) + "BIN" + '\0' + buffer;
    return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
  }

  std::shared_ptr<const Mesh> load(const std::string& bytes) {
    const auto warn = [&](const Diagnostic& warning) {
      warnings += describe(warning, warning.advisory ? "advisory" : "warning");
    };
    return AssetCache({make_thread_pool(2)})
        .mesh(folder.write("model/a.glb", bytes), options, {folder / "model", warn});
  }

  // It also sets `rig` and `data`.
  std::shared_ptr<const Mesh> load() {
    std::shared_ptr<const Mesh> mesh = load(glb());
    test::MemoryModel model("a.glb", glb());
    rig = load_gltf(model, options.variant, pool);
    std::vector<uint32_t> all(rig->pieces.size());
    std::iota(all.begin(), all.end(), 0);
    const PiecePoser pieces(*rig, rig->rest, all);
    data = pose_shapes(
        all.size(), [&](size_t i) { return pieces[i]; }, rig->traits, pool);
    return mesh;
  }

  std::string refusal_with(const char* pointer, const json& value) {
    const json original = file;
    file[json::json_pointer(pointer)] = value;
    std::string text = test::error_text([&] { load(); });
    file = original;
    return text;
  }
};

}  // namespace tessera::gltf_test
