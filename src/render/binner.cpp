#include "render/binner.hpp"

#include <algorithm>

namespace tessera {
namespace {

// Enough chunks to even out the threads' work, but not so many that every tile has a long walk through them.
constexpr uint64_t kLeastMeshletsPerChunk = 16;
constexpr uint64_t kChunksPerThread = 24;
constexpr uint64_t kMostChunks = 512;

// The most meshlets that are binned between checks of the memory used.
constexpr uint64_t kMeshletsPerJob = 64;

}  // namespace

void Binner::begin_pass(const Pass& pass, int samples) {
  pass_ = &pass;
  samples_ = samples;
  viewports_.clear();
  for (const Layer& layer : pass.layers) viewports_.emplace_back(layer.lens, pass.width, pass.height);

  first_meshlets_.resize(pass.draws.size() + 1);
  uint64_t meshlets = 0;
  for (size_t i = 0; i < pass.draws.size(); ++i) {
    first_meshlets_[i] = meshlets;
    meshlets += pass.draws[i].geometry.part->meshlet_count();
  }
  first_meshlets_.back() = meshlets;
  chunk_count_ = std::clamp<uint64_t>(meshlets / kLeastMeshletsPerChunk, 1,
                                      std::min(kMostChunks, kChunksPerThread * threads_.size()));
  if (chunks_.size() < chunk_count_) chunks_.resize(chunk_count_);
}

bool Binner::bin(const TiledArea& region, size_t max_entries) {
  std::atomic<size_t> entries = 0;
  threads_.for_each(chunk_count_, [&](size_t index, int) { bin_chunk(index, region, entries, max_entries); });
  if (entries <= max_entries) return true;
  chunks_.assign(chunk_count_, {});
  return false;
}

void Binner::bin_chunk(size_t index, const TiledArea& region, std::atomic<size_t>& entries, size_t max_entries) {
  constexpr size_t kEntriesPerReport = 4096;
  BinChunk& chunk = chunks_[index];
  chunk.clear();
  uint64_t meshlet = first_meshlets_.back() * index / chunk_count_;
  const uint64_t end = first_meshlets_.back() * (index + 1) / chunk_count_;
  auto draw = static_cast<uint32_t>(std::upper_bound(first_meshlets_.begin(), first_meshlets_.end(), meshlet) -
                                    first_meshlets_.begin() - 1);
  size_t layer = 0;
  size_t reported = 0;
  while (meshlet < end) {
    while (meshlet >= first_meshlets_[draw + 1]) ++draw;
    while (draw >= pass_->layers[layer].end_draw) ++layer;
    const uint64_t stop = std::min({end, first_meshlets_[draw + 1], meshlet + kMeshletsPerJob});
    kernels_.bin_meshlets(
        {pass_->draws[draw].geometry, viewports_[layer], region, samples_, draw,
         static_cast<uint32_t>(meshlet - first_meshlets_[draw]), static_cast<uint32_t>(stop - first_meshlets_[draw])},
        chunk);
    meshlet = stop;
    if (meshlet == end || chunk.size() - reported >= kEntriesPerReport) {
      entries += chunk.size() - reported;
      reported = chunk.size();
      if (entries > max_entries) return;
    }
  }
  chunk.sort_by_tile(region.tile_count());
}

}  // namespace tessera
