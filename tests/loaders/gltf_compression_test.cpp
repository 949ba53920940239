// Each decoder is held against the library that defines its format.
#include <draco/compression/decode.h>
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <cstring>
#include <random>

#include "base/files.hpp"
#include "loaders/gltf/draco.hpp"
#include "loaders/gltf/meshopt.hpp"
#include "loaders/gltf_fixture.hpp"

namespace tessera::gltf_test {
namespace {

using gltf::decode_meshopt;
using gltf::MeshoptFilter;
using gltf::MeshoptMode;

template <typename T>
std::string as_bytes(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

template <typename T>
std::vector<T> as_values(const std::string& bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  std::memcpy(values.data(), bytes.data(), bytes.size());
  return values;
}

unsigned char* writable(std::string& bytes) { return reinterpret_cast<unsigned char*>(bytes.data()); }

std::string meshopt_attributes(const std::string& elements, size_t stride) {
  const size_t count = elements.size() / stride;
  std::string stream(meshopt_encodeVertexBufferBound(count, stride), '\0');
  stream.resize(meshopt_encodeVertexBuffer(writable(stream), stream.size(), elements.data(), count, stride));
  return stream;
}

// Of a grid that is `side` cells wide.
Indices grid_triangles(uint32_t side) {
  Indices corners;
  for (uint32_t cell = 0; cell < side * side; ++cell) {
    const uint32_t a = cell + cell / side, b = a + side + 1;
    corners.insert(corners.end(), {a, a + 1, b + 1, a, b + 1, b});
  }
  return corners;
}

TEST_CASE("meshopt attributes come back as they were") {
  std::mt19937 random(1);
  for (const size_t stride : {4, 12, 64, 256}) {
    for (const size_t count : {1, 17, 300}) {
      // The bytes of an element change by steps of every size.
      std::string elements(count * stride, 'a');
      for (size_t i = stride; i < elements.size(); ++i) {
        elements[i] = static_cast<char>(elements[i - stride] + random() % (1 << i % stride % 9));
      }
      CHECK(decode_meshopt({meshopt_attributes(elements, stride), count, stride}) == elements);
    }
  }
}

TEST_CASE("meshopt triangles and indices are the library's") {
  meshopt_encodeIndexVersion(1);
  Indices corners = grid_triangles(12);
  SUBCASE("in rows") {}
  SUBCASE("shuffled") { std::ranges::shuffle(corners, std::mt19937(2)); }
  SUBCASE("in the order of first use, twice over") {
    meshopt_optimizeVertexCache(corners.data(), corners.data(), corners.size(), 169);
    std::vector<float> vertices(169);
    meshopt_optimizeVertexFetch(vertices.data(), corners.data(), corners.size(), vertices.data(), 169, sizeof(float));
    const Indices once = corners;
    corners.insert(corners.end(), once.begin(), once.end());
  }
  const size_t count = corners.size();
  std::string stream(8 * count, '\0');
  stream.resize(meshopt_encodeIndexBuffer(writable(stream), stream.size(), corners.data(), count));
  for (const size_t stride : {2, 4}) {
    std::string expected(count * stride, '\0');
    REQUIRE(meshopt_decodeIndexBuffer(expected.data(), count, stride, writable(stream), stream.size()) == 0);
    CHECK(decode_meshopt({stream, count, stride, MeshoptMode::triangles}) == expected);
  }
  stream.resize(8 * count);
  stream.resize(meshopt_encodeIndexSequence(writable(stream), stream.size(), corners.data(), count));
  CHECK(decode_meshopt({stream, count, 4, MeshoptMode::indices}) == as_bytes(corners));
}

// The library's own encoder has other arguments in each version.
void encode_exponential(void* out, size_t count, size_t stride, int bits, const float* values) {
  for (size_t i = 0; i < count * stride / 4; ++i) {
    const int exponent = static_cast<int>(i % 5) + 1 - bits;
    const auto mantissa = static_cast<int32_t>(std::ldexp(values[i], -exponent));
    static_cast<int32_t*>(out)[i] = exponent * (1 << 24) | (mantissa & 0xff'ffff);
  }
}

// The specification allows a difference of 1.
template <typename T, typename Encode, typename Decode>
void check_filter(MeshoptFilter filter, int bits, int components, Encode encode, Decode decode) {
  constexpr size_t kCount = 64, kStride = 4 * sizeof(T);
  std::mt19937 random(3);
  std::vector<glm::vec4> units(kCount, glm::vec4(0));
  for (glm::vec4& unit : units) {
    for (int k = 0; k < components; ++k) unit[k] = static_cast<float>(random() % 2000) - 999.5F;
    unit = glm::normalize(unit);
  }
  std::string elements(kCount * kStride, '\0');
  encode(elements.data(), kCount, kStride, bits, &units[0].x);
  const std::string ours =
      decode_meshopt({meshopt_attributes(elements, kStride), kCount, kStride, MeshoptMode::attributes, filter});
  decode(elements.data(), kCount, kStride);
  CHECK(std::ranges::equal(as_values<T>(ours), as_values<T>(elements), [&](int64_t a, int64_t b) {
    return std::abs(a - b) <= (filter == MeshoptFilter::exponential ? 0 : 1);
  }));
}

TEST_CASE("meshopt filters are the library's") {
  check_filter<int8_t>(MeshoptFilter::octahedral, 8, 3, meshopt_encodeFilterOct, meshopt_decodeFilterOct);
  check_filter<int16_t>(MeshoptFilter::octahedral, 12, 3, meshopt_encodeFilterOct, meshopt_decodeFilterOct);
  check_filter<int16_t>(MeshoptFilter::quaternion, 12, 4, meshopt_encodeFilterQuat, meshopt_decodeFilterQuat);
  check_filter<int32_t>(MeshoptFilter::exponential, 15, 4, encode_exponential, meshopt_decodeFilterExp);
}

// Debian's library is too old for these, so meshoptimizer 1.3 encoded the values below. Their channels change as bytes,
// as halves and as rotated bits.
TEST_CASE("meshopt streams of version 1, and the colour filter") {
  const auto stream = [](const std::string& name) { return read_file("tests/fuzz/seeds/meshopt/" + name).substr(4); };
  Indices words;
  for (uint32_t i = 0; i < 48; ++i) {
    const uint32_t hash = i * i * 2654435761U;
    words.insert(words.end(),
                 {i + (i >> 3 << 8), i * 300 + ((60000 - i * 217) << 16), hash >> 24 << 13 | 0x40000000, hash});
  }
  CHECK(decode_meshopt({stream("version-1"), 48, 16}) == as_bytes(words));
  CHECK_REFUSED(decode_meshopt({stream("version-1"), 1U << 30, 16}), "cut short");

  const std::string colors = decode_meshopt({stream("colors"), 4, 4, MeshoptMode::attributes, MeshoptFilter::color});
  const std::vector<int> expected{255, 0, 0, 255, 0, 255, 0, 153, 51, 102, 255, 0, 153, 153, 153, 255};
  CHECK(std::ranges::equal(as_values<uint8_t>(colors), expected, [](int a, int b) { return std::abs(a - b) <= 1; }));
}

TEST_CASE_FIXTURE(GltfFixture, "a glTF's view may be compressed by meshopt") {
  const std::string stream = meshopt_attributes(as_bytes<float>({0, 0, 0, 2, 0, 0, 0, 3, 0}), 12);
  const json compression = {
      {"buffer", 0},      {"byteOffset", buffer.size()}, {"byteLength", stream.size()}, {"count", 3},
      {"byteStride", 12}, {"mode", "ATTRIBUTES"}};
  buffer += stream;
  file["bufferViews"][0]["extensions"]["EXT_meshopt_compression"] = compression;
  CHECK(load()->bounds.high == glm::vec3(1, 1, 0));
  file["buffers"].push_back({{"byteLength", 36}});
  file["bufferViews"][0]["buffer"] = 1;
  CHECK(load()->bounds.high == glm::vec3(2, 3, 0));
  CHECK(warnings.empty());
  const char* const count = "/bufferViews/0/extensions/EXT_meshopt_compression/count";
  CHECK_MENTIONS(refusal_with(count, 1'000'000), "EXT_meshopt_compression: the meshopt data is not valid");
  CHECK_MENTIONS(refusal_with(count, 100'000'000), "limit of 1073741824 bytes");
}

// Attributes 0 to 2 are positions, normals, and colours of bytes.
std::string draco_stream(int method) {
  using Attribute = draco::GeometryAttribute;
  const Indices corners = grid_triangles(5);
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(static_cast<int>(corners.size() / 3));
  builder.AddAttribute(Attribute::POSITION, 3, draco::DT_FLOAT32);
  builder.AddAttribute(Attribute::NORMAL, 3, draco::DT_FLOAT32);
  builder.AddAttribute(Attribute::COLOR, 3, draco::DT_UINT8);
  for (uint32_t face = 0; face < corners.size() / 3; ++face) {
    glm::vec3 positions[3], normals[3];
    for (int k = 0; k < 3; ++k) {
      const glm::vec2 cell(corners[3 * face + k] % 6, corners[3 * face + k] / 6);
      positions[k] = {cell - 2.3F, cell.x * cell.y / 7};
      normals[k] = glm::normalize(positions[k]);
    }
    const uint8_t orange[] = {255, 51, 0};
    builder.SetAttributeValuesForFace(0, draco::FaceIndex(face), &positions[0], &positions[1], &positions[2]);
    builder.SetAttributeValuesForFace(1, draco::FaceIndex(face), &normals[0], &normals[1], &normals[2]);
    builder.SetPerFaceAttributeValueForFace(2, draco::FaceIndex(face), orange);
  }
  draco::Encoder encoder;
  encoder.SetEncodingMethod(method);
  encoder.SetAttributeQuantization(Attribute::POSITION, 14);
  encoder.SetAttributeQuantization(Attribute::NORMAL, 10);
  draco::EncoderBuffer stream;
  REQUIRE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &stream).ok());
  return {stream.data(), stream.size()};
}

TEST_CASE("Draco's integers become the floats that the library makes of them") {
  for (const int method : {draco::MESH_EDGEBREAKER_ENCODING, draco::MESH_SEQUENTIAL_ENCODING}) {
    const std::string stream = draco_stream(method);
    draco::DecoderBuffer source;
    source.Init(stream.data(), stream.size());
    const std::unique_ptr<draco::Mesh> theirs = draco::Decoder().DecodeMeshFromBuffer(&source).value();
    const gltf::DracoMesh ours = gltf::decode_draco(stream, {});
    REQUIRE((ours.vertex_count == theirs->num_points() && ours.corners.size() == 150));
    CHECK(gltf::measure_draco(stream, {}).triangles == 50);
    for (uint32_t vertex = 0; vertex < ours.vertex_count; ++vertex) {
      for (const uint32_t id : {0, 1}) {
        glm::vec3 expected;
        theirs->GetAttributeByUniqueId(id)->GetMappedValue(draco::PointIndex(vertex), &expected);
        const float* const actual = &ours.attributes.at(id).values[3 * vertex];
        CHECK(is_near(expected, {actual[0], actual[1], actual[2]}));
      }
    }
  }
}

TEST_CASE_FIXTURE(GltfFixture, "a glTF's primitive may be compressed by Draco") {
  const size_t start = buffer.size();
  const json ids = {{"POSITION", 0}, {"NORMAL", 1}, {"COLOR_0", 2}};
  const size_t view = add_view(draco_stream(draco::MESH_SEQUENTIAL_ENCODING));
  primitive() = {{"attributes", ids},
                 {"extensions", {{"KHR_draco_mesh_compression", {{"bufferView", view}, {"attributes", ids}}}}}};
  file["accessors"] = std::vector(3, R"({"componentType": 5126, "count": 36, "type": "VEC3"})"_json);
  file["accessors"][2].update(R"({"componentType": 5121, "normalized": true})"_json);
  const auto mesh = load();
  CHECK(glm::distance(mesh->bounds.high, {2.7, 2.7, 25 / 7.0}) < 1e-3);
  CHECK(glm::distance(corner_normals(*mesh, 7)[1], glm::normalize(corner_positions(*mesh, 7)[1])) < 1e-2);
  CHECK(corner_colors(*mesh, 7)[1] == glm::vec4(1, 0.2F, 0, 1));
  CHECK_MENTIONS(refusal_with("/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression/attributes/NORMAL", 7),
                 "NORMAL: the Draco data has no such attribute");
  CHECK_MENTIONS(refusal_with("/bufferViews/1/byteLength", 40), "the Draco data is not valid");
  buffer.replace(start + 11, 4, "\xff\xff\xff\x07");
  CHECK_REFUSED(load(), "declares 16777215 triangles or vertices");
}

}  // namespace
}  // namespace tessera::gltf_test
