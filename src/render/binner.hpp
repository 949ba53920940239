// The geometry stage: shares a pass's primitives among the threads and bins them.
#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "render/kernels.hpp"

namespace tessera {

class Binner {
 public:
  Binner(ThreadPool& threads, const Kernels& kernels) : threads_(threads), kernels_(kernels) {}

  /// `pass` must outlive the calls that follow.
  void begin_pass(const Pass& pass, int samples);

  /// Bins the pass for one region. Returns false, with nothing usable, if that takes more than `max_entries`.
  bool bin(const TiledArea& region, size_t max_entries);

  std::span<const Viewport> viewports() const { return viewports_; }
  std::span<const BinChunk> chunks() const { return {chunks_.data(), chunk_count_}; }

 private:
  void bin_chunk(size_t index, const TiledArea& region, std::atomic<size_t>& entries, size_t max_entries);

  ThreadPool& threads_;
  const Kernels& kernels_;
  const Pass* pass_ = nullptr;
  int samples_ = 1;
  std::vector<Viewport> viewports_;
  std::vector<uint64_t> first_meshlets_;  ///< By draw, counting through the whole pass, and then the total.
  std::vector<BinChunk> chunks_;
  size_t chunk_count_ = 0;
};

}  // namespace tessera
