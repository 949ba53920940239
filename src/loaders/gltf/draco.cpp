// libdraco undoes the compression, which is all integers. Turning those into floats is left to this file, because the
// library's arithmetic is compiled by someone else, and has fused multiply-adds on some processors.
#include "loaders/gltf/draco.hpp"

#include <draco/attributes/attribute_octahedron_transform.h>
#include <draco/attributes/attribute_quantization_transform.h>
#include <draco/compression/decode.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <stdexcept>
#include <string>

#include "base/text.hpp"

namespace tessera::gltf {
namespace {

[[noreturn]] void refuse_draco(const Place& place, std::string_view reason) {
  throw Error(place, "the Draco data is not valid: " + printable(reason));
}

// A point of the unfolded octahedron, each of whose coordinates runs from 0 to 2^bits - 2.
glm::vec3 from_octahedron(float s, float t, int bits) {
  const float scale = 2 / static_cast<float>((1 << bits) - 2);
  glm::vec3 v(0, s * scale - 1, t * scale - 1);
  v.x = 1 - std::abs(v.y) - std::abs(v.z);
  const float fold = std::max(-v.x, 0.0F);
  v.y += v.y < 0 ? fold : -fold;
  v.z += v.z < 0 ? fold : -fold;
  return v * (1 / glm::length(v));
}

// As they are stored, and not normalised.
std::vector<float> stored_numbers(const draco::PointAttribute& attribute, size_t vertex_count, const Place& place) {
  const auto components = static_cast<int8_t>(attribute.num_components());
  if (!attribute.is_mapping_identity() && attribute.indices_map_size() < vertex_count) {
    refuse_draco(place, "an attribute has too few values");
  }
  std::vector<float> numbers(vertex_count * components);
  for (uint32_t vertex = 0; vertex < vertex_count; ++vertex) {
    const draco::AttributeValueIndex index = attribute.mapped_index(draco::PointIndex(vertex));
    if (index.value() >= attribute.size() ||
        !attribute.ConvertValue(index, components, &numbers[size_t{vertex} * components])) {
      refuse_draco(place, "an attribute has too few values");
    }
  }
  return numbers;
}

DracoAttribute dequantized(draco::PointAttribute& attribute, size_t vertex_count, const Place& place) {
  attribute.set_normalized(false);
  DracoAttribute out{.components = attribute.num_components(),
                     .values = stored_numbers(attribute, vertex_count, place)};
  if (draco::AttributeQuantizationTransform grid; grid.InitFromAttribute(attribute)) {
    const int bits = grid.quantization_bits();
    if (bits < 1 || bits > 30) refuse_draco(place, "an attribute has too many bits or none");
    const float step = grid.range() / static_cast<float>((1 << bits) - 1);
    for (size_t i = 0; i < out.values.size(); ++i) {
      out.values[i] = out.values[i] * step + grid.min_values()[i % out.components];
    }
  } else if (draco::AttributeOctahedronTransform octahedron; octahedron.InitFromAttribute(attribute)) {
    const int bits = octahedron.quantization_bits();
    if (bits < 2 || bits > 30 || out.components != 2) refuse_draco(place, "its normals have too many bits or none");
    std::vector<float> normals;
    normals.reserve(3 * vertex_count);
    for (size_t i = 0; i < out.values.size(); i += 2) {
      const glm::vec3 normal = from_octahedron(out.values[i], out.values[i + 1], bits);
      normals.insert(normals.end(), {normal.x, normal.y, normal.z});
    }
    out = {.components = 3, .values = std::move(normals)};
  } else {
    out.is_integer = draco::IsDataTypeIntegral(attribute.data_type());
  }
  return out;
}

std::unique_ptr<draco::Mesh> decompress(std::string_view bytes, const Place& place) {
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  draco::Decoder decoder;
  for (int type = 0; type < draco::GeometryAttribute::NAMED_ATTRIBUTES_COUNT; ++type) {
    decoder.SetSkipAttributeTransform(static_cast<draco::GeometryAttribute::Type>(type));
  }
  try {
    auto result = decoder.DecodeMeshFromBuffer(&buffer);
    if (!result.ok()) refuse_draco(place, result.status().error_msg_string());
    return std::move(result).value();
  } catch (const std::length_error&) {
    refuse_draco(place, "a count in it is out of range");
  }
}

}  // namespace

// The library takes memory on the word of these counts, and has no call that only reads them.
DracoSize measure_draco(std::string_view bytes, const Place& place) {
  constexpr size_t kHeaderSize = 11;
  constexpr uint16_t kGltfVersion = 0x0202;
  if (bytes.size() < kHeaderSize || !bytes.starts_with("DRACO")) refuse_draco(place, "it has no header");
  const auto byte = [&](size_t at) { return static_cast<uint8_t>(bytes[at]); };
  const auto version = static_cast<uint16_t>(byte(5) << 8 | byte(6));
  if (version != kGltfVersion) refuse_draco(place, "it is not of version 2.2, which glTF requires");
  if (byte(7) != draco::TRIANGULAR_MESH) refuse_draco(place, "it holds no triangles");

  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data() + kHeaderSize, bytes.size() - kHeaderSize, version);
  draco::GeometryMetadata metadata;
  const bool has_metadata = (byte(10) & 0x80) != 0;
  bool is_whole = !has_metadata || draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata);
  uint32_t triangles = 0, vertices = 0;
  if (uint8_t traversal = 0; byte(8) == draco::MESH_EDGEBREAKER_ENCODING) {
    is_whole = is_whole && buffer.Decode(&traversal) && draco::DecodeVarint(&vertices, &buffer) &&
               draco::DecodeVarint(&triangles, &buffer);
  } else {
    is_whole = is_whole && draco::DecodeVarint(&triangles, &buffer) && draco::DecodeVarint(&vertices, &buffer);
  }
  if (!is_whole) refuse_draco(place, "it is cut short (truncated)");
  const size_t limit = kFreeDracoElements + kDracoElementsPerByte * bytes.size();
  if (std::max(triangles, vertices) > limit) {
    throw Error(place, "the Draco data declares " + std::to_string(std::max(triangles, vertices)) +
                           " triangles or vertices; the limit for its size is " + std::to_string(limit));
  }
  return {triangles, vertices};
}

DracoMesh decode_draco(std::string_view bytes, const Place& place) {
  measure_draco(bytes, place);
  const std::unique_ptr<draco::Mesh> mesh = decompress(bytes, place);
  DracoMesh out{.vertex_count = mesh->num_points()};
  out.corners.reserve(size_t{3} * mesh->num_faces());
  for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh->face(face)) {
      if (corner.value() >= out.vertex_count) refuse_draco(place, "an index is out of range");
      out.corners.push_back(corner.value());
    }
  }
  for (int i = 0; i < mesh->num_attributes(); ++i) {
    draco::PointAttribute& attribute = *mesh->attribute(i);
    if (attribute.num_components() < 1 || attribute.num_components() > 4) continue;
    out.attributes[attribute.unique_id()] = dequantized(attribute, out.vertex_count, place);
  }
  return out;
}

}  // namespace tessera::gltf
