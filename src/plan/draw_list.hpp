// Stage + marks + view -> ordered draws. Every kind of pass is planned with this.
#pragma once

#include <cstdint>
#include <vector>

#include "plan/stage.hpp"
#include "plan/view.hpp"
#include "render/pass.hpp"

namespace tessera {

/// A pass, and what each of its draws stands for. Fill it with `clear`, `add_layer` for each layer, and `finish`.
class DrawList {
 public:
  void clear();
  /// Adds a layer of those of `parts` that have `marks`: objects by queue and sorted, sprites in file order.
  /// The layer is returned for its lighting and sky to be set.
  Layer& add_layer(const Stage& stage, IndexRange parts, Marks marks, const View& view, ThreadPool& threads);
  /// Writes the draws of all the layers.
  void finish(const Stage& stage, ThreadPool& threads);

  /// Its size, samples and background are the caller's to set.
  Pass& pass() { return pass_; }
  const Pass& pass() const { return pass_; }
  /// For each draw, the stage's part.
  const std::vector<uint32_t>& parts() const { return parts_; }
  size_t layer_of(uint32_t draw) const;
  const View& view_of(uint32_t draw) const { return views_[layer_of(draw)]; }
  uint64_t triangle_count() const { return triangle_count_; }

 private:
  struct SortKey {
    double distance;
    uint32_t part;

    bool operator<(const SortKey& other) const {
      return distance != other.distance ? distance < other.distance : part < other.part;
    }
  };

  void group_by_queue(const Stage& stage, size_t first);
  void sort_queue(const Stage& stage, IndexRange draws, Sort sort, const glm::dvec3& eye, ThreadPool& threads);

  Pass pass_;
  std::vector<View> views_;
  std::vector<uint32_t> parts_, ungrouped_;
  std::vector<SortKey> sort_keys_, merged_keys_;
  uint64_t triangle_count_ = 0;
};

}  // namespace tessera
