#include <algorithm>
#include <stdexcept>

#include "fuzz/draw.hpp"
#include "loaders/gltf/draco.hpp"
#include "loaders/gltf/meshopt.hpp"

namespace tessera::fuzz {

Reading meshopt(std::string_view bytes) {
  if (bytes.size() < 4) return std::nullopt;
  const auto byte = [&](size_t at) -> size_t { return static_cast<uint8_t>(bytes[at]); };
  const tessera::gltf::MeshoptStream stream{.bytes = bytes.substr(4),
                                            .count = byte(2) + 256 * byte(3),
                                            .stride = 2 * byte(1),
                                            .mode = static_cast<tessera::gltf::MeshoptMode>(byte(0) % 3),
                                            .filter = static_cast<tessera::gltf::MeshoptFilter>(byte(0) / 3 % 5)};
  std::string elements;
  try {
    elements = tessera::gltf::decode_meshopt(stream);
  } catch (const Error&) {
    return std::nullopt;
  }
  if (elements.size() != stream.count * stream.stride) throw std::logic_error("the result has the wrong size");
  if (elements.size() > 1024 * bytes.size()) throw std::logic_error("the stream expands past its limit");
  return digest_of<char>(elements);
}

Reading draco(std::string_view bytes) {
  tessera::gltf::DracoMesh mesh;
  try {
    mesh = tessera::gltf::decode_draco(bytes, {});
  } catch (const Error&) {
    return std::nullopt;
  }
  if (std::ranges::any_of(mesh.corners, [&](uint32_t corner) { return corner >= mesh.vertex_count; })) {
    throw std::logic_error("a corner names no vertex");
  }
  size_t digest = digest_of<uint32_t>(mesh.corners);
  for (const auto& [id, attribute] : mesh.attributes) {
    if (attribute.values.size() != mesh.vertex_count * attribute.components) {
      throw std::logic_error("an attribute has the wrong size");
    }
    digest ^= digest_of<float>(attribute.values) + id;
  }
  return digest;
}

}  // namespace tessera::fuzz
