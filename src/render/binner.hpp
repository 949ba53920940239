// The geometry stage: cuts a pass's primitives into chunks, which any threads then bin.
#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "render/kernels.hpp"

namespace tessera {

class Binner {
 public:
  /// Leaves out the draws that are in none of `groups`. `pass` must outlive the calls that follow.
  void begin_pass(const Pass& pass, int samples, DrawMask groups, int threads);
  /// Each chunk is then to be binned once, from any thread.
  void begin_region(const TiledArea& region, size_t max_entries);
  size_t chunk_count() const { return chunk_count_; }
  void bin_chunk(size_t index, const Kernels& kernels);
  /// Returns false, with nothing usable, if the chunks took more than `max_entries`.
  bool end_region();

  const TiledArea& region() const { return region_; }
  std::span<const Viewport> viewports() const { return viewports_; }
  /// Replaces `bins` with the tile's entries in each chunk that has any, in order.
  void find_bins(int tile, std::vector<std::span<const BinEntry>>& bins) const;
  /// A guess at the work of drawing a tile.
  uint64_t cost(int tile) const { return directory_[tile * words_per_tile()]; }

 private:
  size_t words_per_tile() const { return 1 + (chunk_count_ + 63) / 64; }
  void enter_in_directory(size_t index);

  const Pass* pass_ = nullptr;
  int samples_ = 1;
  std::vector<Viewport> viewports_;
  std::vector<uint64_t> first_meshlets_;  ///< By draw, counting through the whole pass, and then the total.
  std::vector<BinChunk> chunks_;
  size_t chunk_count_ = 0;

  TiledArea region_{{}};
  size_t max_entries_ = 0;
  std::atomic<size_t> entries_ = 0;
  /// For each tile its cost, and then a bit for each chunk that has entries for it. A tile visits no others.
  std::vector<uint64_t> directory_;
};

}  // namespace tessera
