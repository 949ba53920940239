#include "assets/mesh_placement.hpp"

#include <algorithm>

#include "assets/mesh_builder.hpp"
#include "tessera/error.hpp"

namespace tessera {
namespace {

// A model that lies this many times its own size from its origin would lose five bits to floats.
constexpr double kFarFromOrigin = 16;

double largest_component(const glm::dvec3& v) { return std::max({v.x, v.y, v.z}); }

}  // namespace

MeshPlacement placement_of(const DoubleBox& bounds, const MeshOptions& options) {
  if (options.fit && !(*options.fit > 0 && is_coordinate(*options.fit))) {
    throw Error("a mesh's fit must be above 0 and at most 1e30");
  }
  if (bounds.empty()) return {};
  const double longest = largest_component(bounds.size());
  const double scale = options.fit && longest > 0 ? *options.fit / longest : 1;

  glm::dvec3 pivot = options.origin == MeshOrigin::file ? glm::dvec3(0) : bounds.center();
  if (options.origin == MeshOrigin::bottom) pivot.y = bounds.low.y;
  const bool is_far = largest_component(glm::abs(bounds.center() - pivot)) > kFarFromOrigin * longest;
  const glm::dvec3 anchor = is_far ? bounds.center() : pivot;
  const glm::dvec3 origin = (anchor - pivot) * scale;
  if (!is_position(origin)) throw Error("fitting the mesh takes its coordinates outside -1e30..1e30");
  return {origin, anchor, scale};
}

}  // namespace tessera
