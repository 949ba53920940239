// Linear blend skinning, a vertex to a lane: p' = (sum of w_j M_j) (p + sum of w_t d_t).
#include <algorithm>
#include <cstring>

#include "assets/deform.hpp"
#include "assets/mesh_builder.hpp"
#include "base/simd_math.hpp"
#include "base/simd_moves.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

/// An affine matrix in each lane.
struct BlendedMatrix {
  Floats rows[3][4];

  TESSERA_LANEWISE Vec3 column(int i) const { return {rows[0][i], rows[1][i], rows[2][i]}; }
  TESSERA_LANEWISE Vec3 turn(const Vec3& v) const { return column(0) * v.x + column(1) * v.y + column(2) * v.z; }
};

TESSERA_LANEWISE Vec3 load_vectors(const float (&rows)[3][kWide], int lane) {
  return {Floats::load(rows[0] + lane), Floats::load(rows[1] + lane), Floats::load(rows[2] + lane)};
}

TESSERA_LANEWISE Vec3 morphed_vectors(const DeformJob& job, std::vector<VectorBlock> VertexBlocks::*attribute,
                                      uint32_t block, int lane) {
  Vec3 sum = load_vectors((job.shape->vertices.*attribute)[block].rows, lane);
  for (const DeformJob::Morph& morph : job.morphs) {
    const std::vector<VectorBlock>& steps = morph.target->*attribute;
    if (!steps.empty()) sum = sum + load_vectors(steps[block].rows, lane) * morph.weight;
  }
  return sum;
}

TESSERA_LANEWISE BlendedMatrix blended_matrix(const DeformJob& job, uint32_t block, int lane) {
  const ShapeBlocks& shape = *job.shape;
  const uint32_t first = job.joints != nullptr ? shape.first_influence[block] : 0;
  const uint32_t end = job.joints != nullptr ? shape.first_influence[block + 1] : 0;
  const Mask is_bound =
      first < end ? abs(Floats::load(shape.influences[first].weights + lane)) > 0.0F : mask_of(LaneBits{0});
  BlendedMatrix matrix;
#pragma GCC unroll 3
  for (int row = 0; row < 3; ++row) {
    Floats sum[4] = {0.0F, 0.0F, 0.0F, 0.0F};
    for (uint32_t i = first; i < end; ++i) {
      const JointWeights& influence = shape.influences[i];
      const Floats weight = Floats::load(influence.weights + lane);
      Ints words[4];
      gather_four_words(job.joints + row, influence.rows + lane, words);
#pragma GCC unroll 4
      for (int k = 0; k < 4; ++k) sum[k] = sum[k] + float_from_bits(words[k]) * weight;
    }
#pragma GCC unroll 4
    for (int k = 0; k < 4; ++k) matrix.rows[row][k] = select(is_bound, sum[k], job.mesh_from_shape[row][k]);
  }
  return matrix;
}

/// Of unit length however short or long it was, or zero if it has no direction or is not finite.
TESSERA_LANEWISE Vec3 direction_or_zero(const Vec3& vector) {
  const Vec3 scaled = vector * (1.0F / largest_magnitude(vector));
  const Floats squared = dot(scaled, scaled);
  return select((squared > 0.5F) & (squared < 4.0F), scaled * (1.0F / sqrt(squared)), splat(glm::vec3(0)));
}

TESSERA_LANEWISE void store_records(const Vec3& xyz, const Floats& w, glm::vec4* out) {
  const Floats words[4] = {xyz.x, xyz.y, xyz.z, w};
  scatter_four_words(words, &out->x, 4);
}

/// Nothing past the last record is touched, since another thread may own it.
TESSERA_LANEWISE void store_records(const Vec3& xyz, glm::vec3* out, size_t count) {
  const Floats words[4] = {xyz.x, xyz.y, xyz.z, 0.0F};
  float records[3 * kLanes + 1];
  scatter_four_words(words, records, 3);
  std::memcpy(static_cast<void*>(out), records, count * sizeof *out);
}

TESSERA_LANEWISE void deform_directions(const DeformJob& job, const BlendedMatrix& matrix, uint32_t block, int lane) {
  const VertexBlocks& has = job.shape->vertices;
  const size_t vertex = size_t{block} * kBlockSize + lane;
  if (job.tangents != nullptr && has.tangents.empty()) std::fill_n(job.tangents + vertex, kLanes, glm::vec4(0));
  if (has.normals.empty()) return;
  // Normals go by the cofactors, which are the inverse transpose times the determinant.
  const Vec3 x = matrix.column(0), y = matrix.column(1), z = matrix.column(2), yz = cross(y, z);
  const Floats handedness = select(dot(x, yz) < 0.0F, Floats(-1.0F), Floats(1.0F));
  if (job.normals != nullptr) {
    const Vec3 n = morphed_vectors(job, &VertexBlocks::normals, block, lane) * handedness;
    store_records(direction_or_zero(yz * n.x + cross(z, x) * n.y + cross(x, y) * n.z), job.normals + vertex, kLanes);
  }
  if (job.tangents == nullptr || has.tangents.empty()) return;
  store_records(direction_or_zero(matrix.turn(morphed_vectors(job, &VertexBlocks::tangents, block, lane))),
                Floats::load(&job.shape->tangent_signs[vertex]) * handedness, job.tangents + vertex);
}

void find_flat_normals(const PackJob& job) {
  if (job.stored_corners == 1) {
    std::fill_n(job.flat_normals, job.primitive_count, glm::vec3(0));
    return;
  }
  for (uint32_t first = 0; first < job.primitive_count; first += kLanes) {
    const PacketCorner* const packet = job.corners + first / kPacketSize * 3;
    const auto lane = static_cast<int>(first % kPacketSize);
    const Vec3 a = load_vectors(packet[0].position, lane);
    const Vec3 ab = load_vectors(packet[1].position, lane) - a, ac = load_vectors(packet[2].position, lane) - a;
    // One side is scaled, so that the product neither overflows nor vanishes.
    store_records(direction_or_zero(cross(ab * (1.0F / largest_magnitude(ab)), ac)), job.flat_normals + first,
                  std::min<size_t>(kLanes, job.primitive_count - first));
  }
}

}  // namespace

bool deform_blocks(const DeformJob& job, uint32_t begin, uint32_t end) {
  constexpr auto kLimit = static_cast<float>(kMaxCoordinate);
  Mask in_range = mask_of(kAllLanes);
  for (uint32_t block = begin; block < end; ++block) {
    for (int lane = 0; lane < kWide; lane += kLanes) {
      const BlendedMatrix matrix = blended_matrix(job, block, lane);
      const Vec3 p = matrix.turn(morphed_vectors(job, &VertexBlocks::positions, block, lane)) + matrix.column(3);
      in_range = in_range & (abs(p.x) < kLimit) & (abs(p.y) < kLimit) & (abs(p.z) < kLimit);
      store_records(p, 0.0F, job.positions + size_t{block} * kBlockSize + lane);
      deform_directions(job, matrix, block, lane);
    }
  }
  return all(in_range);
}

Box pack_posed_meshlet(const PackJob& job) {
  const uint32_t count = (job.primitive_count + kPacketSize - 1) / kPacketSize * job.stored_corners;
  const Box none;
  Floats low[3] = {none.low.x, none.low.y, none.low.z}, high[3] = {none.high.x, none.high.y, none.high.z};
  for (uint32_t corner = 0; corner < count; ++corner) {
    for (int lane = 0; lane < kWide; lane += kLanes) {
      Ints words[4];
      gather_four_words(job.positions, job.vertices[corner].lanes + lane, words);
#pragma GCC unroll 3
      for (int axis = 0; axis < 3; ++axis) {
        const Floats row = float_from_bits(words[axis]);
        row.store(job.corners[corner].position[axis] + lane);
        low[axis] = min(low[axis], row);
        high[axis] = max(high[axis], row);
      }
    }
  }
  if (const uint32_t used = job.primitive_count % kPacketSize; used != 0) {
    for (uint32_t corner = count - job.stored_corners; corner < count; ++corner) {
      for (float* const row : job.corners[corner].position) std::fill(row + used, row + kPacketSize, 0.0F);
    }
  }
  if (job.flat_normals != nullptr) find_flat_normals(job);
  // Adding zero turns -0 into 0, so that it doesn't matter which of them a register's width picks.
  return {glm::vec3(least(low[0]), least(low[1]), least(low[2])) + 0.0F,
          glm::vec3(greatest(high[0]), greatest(high[1]), greatest(high[2])) + 0.0F};
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
