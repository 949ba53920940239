#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <span>
#include <string_view>
#include <vector>

#include "loaders/point_tree.hpp"

namespace tessera {

/// Cuts polygons into triangles: convex ones as a fan from the first corner, others by clipping ears. It is reused from
/// polygon to polygon for its memory.
class Triangulator {
 public:
  /// `polygon` is three or more indices into `positions`. Returns three places in `polygon` for each of its n - 2
  /// triangles, which run as it does. They are valid until the next call.
  std::span<const uint32_t> cut(std::span<const uint32_t> polygon, std::span<const glm::dvec3> positions);

  /// Whether any polygon so far ran out of the time that its size allows, and was finished as a fan.
  bool gave_up() const { return gave_up_; }

 private:
  struct Corner {
    uint32_t previous, next;
    uint32_t ticket;  // Its place in `queue_`. An entry at any other place is stale.
  };

  bool flatten(std::span<const uint32_t> polygon, std::span<const glm::dvec3> positions);
  PointTree::Triangle ear_at(uint32_t corner) const;
  double turn_at(uint32_t corner) const;
  bool is_ear(uint32_t corner);
  void enqueue(uint32_t corner);
  void clip(uint32_t corner);
  void clip_ears();

  std::vector<glm::dvec2> points_;
  std::vector<Corner> ring_;
  std::vector<uint32_t> queue_, triangles_;
  PointTree blockers_;
  uint32_t first_ = 0, remaining_ = 0;
  uint64_t work_ = 0;
  bool gave_up_ = false;
};

inline constexpr std::string_view kTangledPolygonWarning =
    "a polygon is too tangled to cut into triangles exactly; triangulate the model when exporting it";

}  // namespace tessera
