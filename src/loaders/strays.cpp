#include "loaders/strays.hpp"

#include <algorithm>
#include <vector>

#include "base/box.hpp"
#include "base/json_value.hpp"

namespace tessera {
namespace {

constexpr size_t kFewestVertices = 9, kVerticesSampled = 1024;
constexpr size_t kOneStrayIn = 50;  // At each end of each axis.
constexpr double kFarInSizes = 20;

double longest_of(const glm::dvec3& sides) { return std::max({sides.x, sides.y, sides.z}); }

// The bounds of a sample, without the outermost of it.
DoubleBox bounds_of_bulk(std::span<const glm::dvec3> positions) {
  std::vector<double> sample(std::min(positions.size(), kVerticesSampled));
  const auto left_out = static_cast<ptrdiff_t>(1 + sample.size() / kOneStrayIn);
  DoubleBox bulk;
  for (int axis = 0; axis < 3; ++axis) {
    for (size_t i = 0; i < sample.size(); ++i) sample[i] = positions[i * positions.size() / sample.size()][axis];
    const auto ranked = [&](std::vector<double>::iterator rank) {
      std::nth_element(sample.begin(), rank, sample.end());
      return *rank;
    };
    bulk.low[axis] = ranked(sample.begin() + left_out);
    bulk.high[axis] = ranked(sample.end() - 1 - left_out);
  }
  return bulk;
}

}  // namespace

Bulk::Bulk(std::span<const glm::dvec3> positions) {
  if (positions.size() < kFewestVertices) return;
  const DoubleBox bounds = bounds_of_bulk(positions);
  center_ = bounds.center();
  reach_ = kFarInSizes * longest_of(bounds.size());
}

bool Bulk::is_far_from(const glm::dvec3& position) const {
  return reach_ > 0 && longest_of(glm::abs(position - center_)) > reach_;
}

void advise_of_stray(const glm::dvec3& at, ModelSource& source) {
  source.warn(advisory({.file = source.path().string()},
                       "a few stray vertices (outliers) lie far from all the rest, such as the one at " +
                           JsonValue(at).text() + "; a camera that frames the whole model shows the rest as a speck"));
}

void advise_of_strays(const MeshData& data, ModelSource& source) {
  const auto is_far = [bulk = Bulk(data.positions)](const glm::dvec3& position) { return bulk.is_far_from(position); };
  if (std::ranges::none_of(data.positions, is_far)) return;

  // A vertex that nothing uses is not framed.
  const auto stray = std::ranges::find_if(data.indices, [&](uint32_t index) { return is_far(data.positions[index]); });
  if (stray != data.indices.end()) advise_of_stray(data.positions[*stray], source);
}

}  // namespace tessera
