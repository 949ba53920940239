#include <glm/geometric.hpp>

#include "assets/mesh_access.hpp"
#include "raster/primitives.hpp"
#include "shade/corners.hpp"
#include "shade/pbr_traits.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

TESSERA_LANEWISE Vec3 load_vec3(const Floats* at) { return {at[0], at[1], at[2]}; }

TESSERA_LANEWISE void store_vec3(const Vec3& v, Floats* at) {
  at[0] = v.x;
  at[1] = v.y;
  at[2] = v.z;
}

// Which components of an attribute go to which varyings.
struct Components {
  int from, count, to;
};

// Loads four words for each corner and transposes them. Returns false if that would read past the end of an array.
template <int kSize>
TESSERA_LANEWISE bool gather_attribute(const CornerValues<glm::vec<kSize, float>>& attribute, const Ints& primitives,
                                       Components components, Corner (&corners)[3]) {
  Ints indices[4] = {primitives, primitives, primitives, 0};
  int32_t at[kLanes];
  if (attribute.indices) {
    const Ints triples = shift_left<1>(primitives) + primitives;
    if (any(triples > static_cast<int32_t>(attribute.indices->size()) - 4)) return false;
    store_offsets(triples, at);
    gather_four_words(attribute.indices->data(), at, indices);
  }
  const int32_t last_safe = static_cast<int32_t>(attribute.values.size()) - (kSize == 4 ? 1 : 2);
  if (any(max(max(indices[0], indices[1]), indices[2]) > last_safe)) return false;
  for (int k = 0; k < 3; ++k) {
    store_offsets(indices[k] * kSize, at);
    Ints words[4];
    gather_four_words(&attribute.values[0].x, at, words);
#pragma GCC unroll 4
    for (int c = 0; c < kSize; ++c) {
      const int offset = c - components.from;
      if (offset >= 0 && offset < components.count)
        corners[k].varying[components.to + offset] = float_from_bits(words[c]);
    }
  }
  return true;
}

template <int kSize>
HWY_NOINLINE void copy_attribute(const CornerValues<glm::vec<kSize, float>>& attribute, const PrimitiveLanes& lanes,
                                 Components components, Corner (&corners)[3]) {
  if (!attribute.empty() && std::popcount(lanes.lanes) > kLanes / 4) {
    const Ints primitives = select(mask_of(lanes.lanes), lanes.primitive, lanes.primitive[first_lane(lanes.lanes)]);
    if (gather_attribute(attribute, primitives, components, corners)) return;
  }
  for (Corner& corner : corners) {
    for (int c = 0; c < components.count; ++c) corner.varying[components.to + c] = 0.0F;
  }
  if (attribute.empty()) return;
  for (const int lane : SetBits(lanes.lanes)) {
    for (int k = 0; k < 3; ++k) {
      const auto value = attribute.at(lanes.primitive[lane], k);
      for (int c = 0; c < components.count; ++c)
        corners[k].varying[components.to + c].set(lane, value[components.from + c]);
    }
  }
}

// The attributes that no transform changes.
TESSERA_LANEWISE void copy_uvs_and_colors(const Mesh& mesh, const Shader& shader, const PrimitiveLanes& stored,
                                          Corner (&corners)[3]) {
  const VaryingLayout at(shader);
  if (shader.needs(Shader::kUv)) copy_attribute(mesh.uvs, stored, {0, 2, at.uv}, corners);
  if (shader.needs(Shader::kSecondUv)) {
    copy_attribute(mesh.second_uvs.empty() ? mesh.uvs : mesh.second_uvs, stored, {0, 2, at.second_uv}, corners);
  }
  if (const int count = at.tangent - at.color; count > 0) {
    copy_attribute(mesh.colors, stored, {4 - count, count, at.color}, corners);
  }
}

void fetch_mesh_corners(const Geometry& geometry, const Shader& shader, const PrimitiveLanes& lanes,
                        Corner (&corners)[3]) {
  const Mesh& mesh = *geometry.mesh;
  const PacketSource source(geometry);
  Wide<float> rows[3][3];
  for (auto& corner : rows) {
    for (Wide<float>& axis : corner) axis.set_part(0, 0.0F);
  }
  for (const int lane : SetBits(lanes.lanes)) source.copy_primitive(lanes.primitive[lane], rows, lane);
  const VaryingLayout at(shader);
  if (shader.needs(Shader::kNormal)) copy_attribute(mesh.normals, lanes, {0, 3, 0}, corners);
  copy_uvs_and_colors(mesh, shader, lanes, corners);
  if (shader.needs(Shader::kTangent)) copy_attribute(mesh.tangents, lanes, {0, 4, at.tangent}, corners);
  // Last, since a vector can't be loaded until the stores of its lanes have drained.
  for (int k = 0; k < 3; ++k) corners[k].position = {rows[k][0].part(0), rows[k][1].part(0), rows[k][2].part(0)};
}

template <typename Vector>
void set_varyings(const std::array<Vector, 3>& values, int first, int lane, Corner (&corners)[3]) {
  for (int k = 0; k < 3; ++k) {
    for (int c = 0; c < Vector::length(); ++c) corners[k].varying[first + c].set(lane, values[k][c]);
  }
}

HWY_NOINLINE void fetch_copied_corners(const Mesh& mesh, const Shader& shader, const PrimitiveLanes& lanes,
                                       Corner (&corners)[3]) {
  const VaryingLayout at(shader);
  for (Corner& corner : corners) {
    corner.position = {0.0F, 0.0F, 0.0F};
    std::fill_n(corner.varying, at.count, Floats(0.0F));
  }
  PrimitiveLanes stored = lanes;
  for (const int lane : SetBits(lanes.lanes)) {
    const CopiedPrimitive primitive(mesh, lanes.primitive[lane]);
    stored.primitive.set(lane, static_cast<int32_t>(primitive.stored()));
    const std::array<glm::vec3, 3> positions = primitive.positions();
    for (int k = 0; k < 3; ++k) {
      corners[k].position.x.set(lane, positions[k].x);
      corners[k].position.y.set(lane, positions[k].y);
      corners[k].position.z.set(lane, positions[k].z);
    }
    if (shader.needs(Shader::kNormal)) set_varyings(primitive.normals(), 0, lane, corners);
    if (shader.needs(Shader::kTangent)) set_varyings(primitive.tangents(), at.tangent, lane, corners);
  }
  copy_uvs_and_colors(mesh, shader, stored, corners);
}

// The slope of a terrain along one axis: a central difference, or a one-sided one at the border.
TESSERA_LANEWISE Floats grid_slope(const float* heights, const Ints& vertex, const Ints& index, uint32_t count,
                                   int32_t stride, float cell) {
  const Mask has_before = index > 0;
  const Mask has_after = index < static_cast<int32_t>(count - 1);
  const Floats rise = gather(heights, select(has_after, vertex + stride, vertex)) -
                      gather(heights, select(has_before, vertex - stride, vertex));
  return rise * select(has_before & has_after, Floats(0.5F / cell), Floats(1 / cell));
}

void fetch_grid_corners(const HeightGrid& grid, const Shader& shader, const PrimitiveLanes& lanes,
                        Corner (&corners)[3]) {
  const auto columns = static_cast<int32_t>(grid.columns);
  const Ints primitive = select(mask_of(lanes.lanes), lanes.primitive, Ints(0));
  const Ints cell = shift_right<1>(primitive);
  // Dividing as floats is off by at most one.
  Ints cell_top = truncate(to_floats(cell) * (1.0F / static_cast<float>(columns - 1)));
  const Ints rest = cell - cell_top * (columns - 1);
  cell_top = select(rest < 0, cell_top - 1, select(rest > columns - 2, cell_top + 1, cell_top));
  const Ints cell_left = cell - cell_top * (columns - 1);

  const VaryingLayout at(shader);
  const float* heights = grid.heights.data();
  for (int k = 0; k < 3; ++k) {
    const Ints column = cell_left + cell_column(k, primitive & 1);
    const Ints row = cell_top + cell_row(k, primitive & 1);
    const Ints vertex = row * columns + column;
    Floats* varying = corners[k].varying;
    corners[k].position = {grid_coordinate(column, grid.columns, grid.cell.x), gather(heights, vertex),
                           grid_coordinate(row, grid.rows, grid.cell.y)};
    if (shader.needs(Shader::kNormal)) {
      store_vec3(normalize({-grid_slope(heights, vertex, column, grid.columns, 1, grid.cell.x), 1.0F,
                            -grid_slope(heights, vertex, row, grid.rows, columns, grid.cell.y)}),
                 varying);
    }
    for (int i = at.uv; i < at.color; i += 2) {
      varying[i] = to_floats(column) * (1.0F / static_cast<float>(grid.columns - 1));
      varying[i + 1] = 1.0F - to_floats(row) * (1.0F / static_cast<float>(grid.rows - 1));
    }
  }
}

// How directions go from the mesh to view space. Lengths are not kept, so the matrices are scaled to avoid overflow.
struct DirectionTransform {
  explicit DirectionTransform(const glm::mat4x3& view_from_mesh) : tangents(view_from_mesh) {
    rescale(tangents);
    // The cofactors are the inverse transpose times the determinant, and still mean something for a flattened mesh.
    normals = {glm::cross(tangents[1], tangents[2]), glm::cross(tangents[2], tangents[0]),
               glm::cross(tangents[0], tangents[1])};
    rescale(normals);
    mirrors = glm::dot(tangents[0], normals[0]) < 0;
    if (mirrors) normals = -normals;
  }

  static void rescale(glm::mat3& m) {
    const glm::vec3 sizes = glm::max(glm::abs(m[0]), glm::max(glm::abs(m[1]), glm::abs(m[2])));
    m *= 1 / std::max({sizes.x, sizes.y, sizes.z, 1e-37F});
  }

  glm::mat3 tangents, normals;
  bool mirrors;
};

TESSERA_LANEWISE void transform_uv_step(const glm::mat3x2& m, Floats& du, Floats& dv) {
  const Floats across = du * m[0].x + dv * m[1].x;
  dv = du * m[0].y + dv * m[1].y;
  du = across;
}

// Gives the lanes that are `lacking` a tangent the way that the map's u grows across their triangles.
void derive_tangents(const Texture& map, const VaryingLayout& at, const Mask& lacking, Corner (&corners)[3]) {
  const int uv = at.uv_of(map);
  const Vec3 side1 = corners[1].position - corners[0].position;
  const Vec3 side2 = corners[2].position - corners[0].position;
  Floats du1 = corners[1].varying[uv] - corners[0].varying[uv];
  Floats dv1 = corners[1].varying[uv + 1] - corners[0].varying[uv + 1];
  Floats du2 = corners[2].varying[uv] - corners[0].varying[uv];
  Floats dv2 = corners[2].varying[uv + 1] - corners[0].varying[uv + 1];
  // A transform that only moves and stretches changes no direction.
  if (const glm::mat3x2& m = map.transform;
      map.turns_tangents && (m[0].y != 0 || m[1].x != 0 || m[0].x < 0 || m[1].y < 0)) {
    transform_uv_step(m, du1, dv1);
    transform_uv_step(m, du2, dv2);
  }
  const Floats orientation = select(du1 * dv2 < du2 * dv1, Floats(-1.0F), Floats(1.0F));
  Vec3 along_u = side1 * dv2 - side2 * dv1;
  along_u = along_u * (orientation / max(largest_magnitude(along_u), 1e-37F));
  const Vec3 along_v = (side2 * du1 - side1 * du2) * orientation;
  const Vec3 normal = load_vec3(corners[0].varying) + load_vec3(corners[1].varying) + load_vec3(corners[2].varying);
  const Floats sign = select(dot(cross(normal, along_u), along_v) < 0.0F, Floats(-1.0F), Floats(1.0F));
  for (Corner& corner : corners) {
    Floats* tangent = corner.varying + at.tangent;
    store_vec3(select(lacking, along_u, load_vec3(tangent)), tangent);
    tangent[3] = select(lacking, sign, tangent[3]);
  }
}

// Takes normals and tangents to view space, and turns them over on back faces.
void place_directions(const Geometry& geometry, const Shader& shader, const PrimitiveLanes& lanes,
                      Corner (&corners)[3]) {
  const VaryingLayout at(shader);
  const DirectionTransform directions(geometry.view_from_mesh);
  for (Corner& corner : corners) store_vec3(transform(directions.normals, load_vec3(corner.varying)), corner.varying);
  if (shader.needs(Shader::kTangent) && geometry.mesh->tangents.empty()) {
    for (Corner& corner : corners) std::fill_n(corner.varying + at.tangent, 4, Floats(0.0F));
    derive_tangents(tangent_map(*shader.material), at, mask_of(kAllLanes), corners);
  } else if (shader.needs(Shader::kTangent)) {
    Mask lacking = mask_of(lanes.lanes);
    for (Corner& corner : corners) {
      Floats* tangent = corner.varying + at.tangent;
      lacking = lacking & (largest_magnitude(load_vec3(tangent)) <= 0.0F);
      store_vec3(transform(directions.tangents, load_vec3(tangent)), tangent);
      if (directions.mirrors) tangent[3] = -tangent[3];
    }
    if (any(lacking)) derive_tangents(tangent_map(*shader.material), at, lacking, corners);
  }
  const Floats side = select((lanes.origin & origin::kBackFace) > 0, Floats(-1.0F), Floats(1.0F));
  for (Corner& corner : corners) {
    // Lines and points may have no normal. They are lit as if they faced the camera.
    const Vec3 normal = load_vec3(corner.varying);
    store_vec3(select(largest_magnitude(normal) > 0.0F, normal * side, {0.0F, 0.0F, -1.0F}), corner.varying);
    for (int i = at.tangent; i < at.weights; ++i) corner.varying[i] = corner.varying[i] * side;
  }
}

// A transform that stretches unevenly counts as the mean of its axes.
HWY_NOINLINE void find_scales(const Geometry& geometry, const PrimitiveLanes& lanes, int varying,
                              Corner (&corners)[3]) {
  const glm::mat4x3& m = geometry.view_from_mesh;
  const float of_object = (glm::length(m[0]) + glm::length(m[1]) + glm::length(m[2])) / 3;
  Floats scales = of_object;
  if (geometry.mesh->rigging) {
    for (const int lane : SetBits(lanes.lanes))
      scales.set(lane, of_object * node_scale(*geometry.mesh, lanes.primitive[lane]));
  }
  for (Corner& corner : corners) corner.varying[varying] = scales;
}

TESSERA_LANEWISE void fetch_own_corners(const Geometry& geometry, const Shader& shader, const PrimitiveLanes& lanes,
                                        Corner (&corners)[3]) {
  if (geometry.mesh->grid) {
    fetch_grid_corners(*geometry.mesh->grid, shader, lanes, corners);
  } else if (geometry.mesh->shared) {
    fetch_copied_corners(*geometry.mesh, shader, lanes, corners);
  } else {
    fetch_mesh_corners(geometry, shader, lanes, corners);
  }
}

// What a user's shader reads. Unlike the built-in varyings, none of it depends on the material's keys.
HWY_NOINLINE void fetch_slots(const Geometry& geometry, const Shader& shader, const PrimitiveLanes& lanes,
                              Corner (&corners)[3]) {
  namespace slot = glsl::slot;
  const Mesh& mesh = *geometry.mesh;
  Shader own;
  if (slot::kUv.is_in(shader.slots)) own.inputs |= Shader::kUv;
  if (slot::kSecondUv.is_in(shader.slots)) own.inputs |= Shader::kSecondUv;
  if (slot::kColor.is_in(shader.slots) && !mesh.colors.empty()) own.inputs |= Shader::kColor | Shader::kAlpha;
  Corner fetched[3];
  fetch_own_corners(geometry, own, lanes, fetched);

  glm::dmat4x3 world_from_mesh = *geometry.world_from_object;
  world_from_mesh[3] = world_from_mesh * glm::dvec4(mesh.origin, 1) + glm::dvec3(geometry.carried_by);
  const VaryingLayout from(own);
  const VaryingLayout to(shader);
  for (int k = 0; k < 3; ++k) {
    const Floats* attributes = fetched[k].varying;
    Floats values[slot::kFragment.count];
    store_vec3(transform(glm::mat4x3(world_from_mesh), fetched[k].position), values + slot::kPosition.first);
    store_vec3(fetched[k].position + splat(glm::vec3(mesh.origin)), values + slot::kLocalPosition.first);
    for (int i = 0; i < 2 && own.needs(Shader::kUv); ++i) values[slot::kUv.first + i] = attributes[from.uv + i];
    for (int i = 0; i < 2 && own.needs(Shader::kSecondUv); ++i)
      values[slot::kSecondUv.first + i] = attributes[from.second_uv + i];
    for (int i = 0; i < 4; ++i)
      values[slot::kColor.first + i] = own.needs(Shader::kColor) ? attributes[from.color + i] : Floats(1.0F);
    values[slot::kFront.first] = select((lanes.origin & origin::kBackFace) > 0, Floats(0.0F), Floats(1.0F));
    Floats* out = corners[k].varying + to.weights;
    *out++ = 0.0F;  // The weights come from the positions.
    *out++ = 0.0F;
    for (const int wanted : SetBits(shader.slots)) *out++ = values[wanted];
  }
}

}  // namespace

void fetch_corners(const Geometry& geometry, const Shader& shader, const PrimitiveLanes& lanes, Corner (&corners)[3]) {
  assert(lanes.lanes != 0);
  fetch_own_corners(geometry, shader, lanes, corners);
  if (shader.slots != 0) fetch_slots(geometry, shader, lanes, corners);
  const VaryingLayout at(shader);
  const Material& material = *shader.material;
  for (Corner& corner : corners) {
    corner.position = transform(geometry.view_from_mesh, corner.position);
    for (int i = at.uv; i < at.color; i += 2) {
      corner.varying[i] = corner.varying[i] * material.uv_scale.x + material.uv_offset.x;
      corner.varying[i + 1] = corner.varying[i + 1] * material.uv_scale.y + material.uv_offset.y;
    }
  }
  if (shader.needs(Shader::kScale)) find_scales(geometry, lanes, at.scale, corners);
  if (shader.needs(Shader::kNormal)) place_directions(geometry, shader, lanes, corners);
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
