#include "assets/digests.hpp"

#include <array>

#include "assets/font.hpp"
#include "assets/mesh.hpp"
#include "assets/shared_shapes.hpp"
#include "assets/texture_image.hpp"
#include "base/checksum.hpp"

namespace tessera {
namespace {

/// A larger texture is read at its second level, so that its first may stay unmade.
constexpr int64_t kMostTexelsDigested = int64_t{1024} * 1024;

/// Adds `value_at(primitive, corner)` for each corner of `total` primitives, in batches that are worth a call.
template <typename ValueAt>
void add_corner_values(uint32_t total, const ValueAt& value_at, Checksum& checksum) {
  constexpr uint32_t kBatch = 256;
  std::array<decltype(value_at(0, 0)), size_t{3} * kBatch> values;
  for (uint32_t first = 0; first < total; first += kBatch) {
    const uint32_t count = 3 * std::min(kBatch, total - first);
    for (uint32_t i = 0; i < count; ++i) values[i] = value_at(first + i / 3, static_cast<int>(i % 3));
    checksum.add_bytes(values.data(), count * sizeof values[0]);
  }
}

void add_attributes(const Mesh& mesh, uint32_t first, uint32_t count, Checksum& checksum) {
  const auto add = [&](const auto& attribute) {
    const auto value = [&](uint32_t primitive, int corner) { return attribute.at(first + primitive, corner); };
    if (!attribute.empty()) add_corner_values(count, value, checksum);
  };
  add(mesh.normals);
  add(mesh.uvs);
  add(mesh.second_uvs);
  add(mesh.colors);
  add(mesh.tangents);
}

void add_part_contents(const Mesh& mesh, const MeshPart& part, Checksum& checksum) {
  const auto position = [&](uint32_t primitive, int corner) {
    const PrimitivePacket packet = mesh.packet(part, primitive / kPacketSize);
    const uint32_t lane = primitive % kPacketSize;
    return glm::vec3(packet.row(corner, 0)[lane], packet.row(corner, 1)[lane], packet.row(corner, 2)[lane]);
  };
  add_corner_values(part.primitive_count, position, checksum);
  add_attributes(mesh, part.first_primitive, part.primitive_count, checksum);
}

// Each shape is read once, however many copies it has.
void add_shared_contents(const Mesh& mesh, const SharedShapes& shared, Checksum& checksum) {
  checksum.add(shared.up, shared.is_flat, shared.placement);
  for (const ShapeCopy& copy : shared.copies) {
    checksum.add(copy.model_from_shape, copy.first_stored, copy.primitive_count);
  }
  const auto position = [&](uint32_t primitive, int corner) {
    return glm::dvec3(shared.row(corner, 0)[primitive], shared.row(corner, 1)[primitive],
                      shared.row(corner, 2)[primitive]);
  };
  const auto count = static_cast<uint32_t>(shared.stored_count);
  add_corner_values(count, position, checksum);
  add_attributes(mesh, 0, count, checksum);
}

}  // namespace

uint32_t digest_of(const Mesh& mesh) {
  Checksum checksum;
  checksum.add(mesh.origin);
  if (const std::optional<HeightGrid>& grid = mesh.grid) {
    checksum.add(grid->columns, grid->rows, grid->cell);
    checksum.add_bytes(grid->heights.data(), size_t{grid->columns} * grid->rows * sizeof(float));
  } else if (mesh.shared) {
    add_shared_contents(mesh, *mesh.shared, checksum);
  } else {
    for (const MeshPart& part : mesh.parts) add_part_contents(mesh, part, checksum);
  }
  return checksum.value();
}

uint32_t digest_of(const TextureImage& image) {
  const int level = int64_t{image.width[0]} * image.height[0] > kMostTexelsDigested ? 1 : 0;
  image.require_level(level);
  Checksum checksum;
  checksum.add(image.width[0], image.height[0]);
  if (image.texels.empty()) return checksum.value();  // It is broken, and nothing samples it.
  const size_t width = image.width[level];
  for (int row = 1; row <= image.height[level]; ++row) {
    checksum.add_bytes(&image.texels[image.offset[level] + row * (width + 2) + 1], width * sizeof(Texel));
  }
  return checksum.value();
}

uint32_t digest_of(const SkyImage& sky) {
  Checksum checksum;
  checksum.add(sky.width, sky.height);
  checksum.add_bytes(sky.texels.data(), sky.texels.size() * sizeof(Texel));
  checksum.add_bytes(sky.radiance.data(), sky.radiance.size() * sizeof(glm::vec3));
  return checksum.value();
}

uint32_t digest_of(const Font& font) {
  Checksum checksum;
  checksum.add_bytes(font.bytes().data(), font.bytes().size());
  return checksum.value();
}

}  // namespace tessera
