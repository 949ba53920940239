// The order of drawing: queue by queue, and within each as its `sort` says.
#pragma once

#include <span>
#include <vector>

#include "plan/prepared_scene.hpp"

namespace tessera {

/// Adds the parts in `runs` that are drawn to `order`, as they are drawn for a camera at `eye`.
void append_in_queue_order(const PreparedScene& prepared, std::span<const IndexRange> runs, const glm::dvec3& eye,
                           ThreadPool& threads, std::vector<uint32_t>& order);

}  // namespace tessera
