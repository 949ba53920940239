#include "render/binner.hpp"

#include <algorithm>

#include "base/rect.hpp"
#include "base/set_bits.hpp"

namespace tessera {
namespace {

// Enough chunks to even out the threads' work, but not so many that keeping their bins outweighs filling them.
constexpr uint64_t kLeastMeshletsPerChunk = 8;
constexpr uint64_t kChunksPerThread = 24;
constexpr uint64_t kMostChunks = 512;

// The most meshlets that are binned between checks of the memory used.
constexpr uint64_t kMeshletsPerJob = 64;

}  // namespace

void Binner::begin_pass(const Pass& pass, int samples, DrawMask groups, int threads) {
  pass_ = &pass;
  samples_ = samples;
  viewports_.clear();
  for (const Layer& layer : pass.layers) viewports_.emplace_back(layer.lens, pass.width, pass.height);

  first_meshlets_.resize(pass.draws.size() + 1);
  uint64_t meshlets = 0;
  for (size_t i = 0; i < pass.draws.size(); ++i) {
    first_meshlets_[i] = meshlets;
    if ((pass.draws[i].mask & groups) != 0) meshlets += pass.draws[i].geometry.part->meshlet_count();
  }
  first_meshlets_.back() = meshlets;
  chunk_count_ =
      std::clamp<uint64_t>(meshlets / kLeastMeshletsPerChunk, 1, std::min(kMostChunks, kChunksPerThread * threads));
  if (chunks_.size() < chunk_count_) chunks_.resize(chunk_count_);
}

void Binner::begin_region(const TiledArea& region, size_t max_entries) {
  region_ = region;
  max_entries_ = max_entries;
  entries_ = 0;
  directory_.assign(region.tile_count() * words_per_tile(), 0);
}

bool Binner::end_region() {
  if (entries_ <= max_entries_) return true;
  chunks_.assign(chunk_count_, {});
  return false;
}

void Binner::bin_chunk(size_t index, const Kernels& kernels) {
  constexpr size_t kEntriesPerReport = 4096;
  BinChunk& chunk = chunks_[index];
  chunk.clear(region_.tile_count());
  uint64_t meshlet = first_meshlets_.back() * index / chunk_count_;
  const uint64_t end = first_meshlets_.back() * (index + 1) / chunk_count_;
  auto draw = static_cast<uint32_t>(std::ranges::upper_bound(first_meshlets_, meshlet) - first_meshlets_.begin() - 1);
  size_t layer = 0;
  size_t reported = 0;
  while (meshlet < end) {
    while (meshlet >= first_meshlets_[draw + 1]) ++draw;
    while (draw >= pass_->layers[layer].end_draw) ++layer;
    const uint64_t first = first_meshlets_[draw];
    const uint64_t stop = std::min({end, first_meshlets_[draw + 1], meshlet + kMeshletsPerJob});
    TiledArea area = region_;  // It keeps the region's numbering of tiles.
    if (const std::optional<Rect>& scissor = pass_->layers[layer].scissor)
      area.pixels = intersection(area.pixels, *scissor);
    if (!is_empty(area.pixels)) {
      kernels.bin_meshlets({pass_->draws[draw].geometry, viewports_[layer], area, samples_, draw,
                            static_cast<uint32_t>(meshlet - first), static_cast<uint32_t>(stop - first)},
                           chunk);
    }
    meshlet = stop;
    if (meshlet == end || chunk.size() - reported >= kEntriesPerReport) {
      entries_ += chunk.size() - reported;
      reported = chunk.size();
      if (entries_ > max_entries_) return;
    }
  }
  if (chunk.size() == 0) return;
  chunk.sort_by_tile();
  enter_in_directory(index);
}

void Binner::enter_in_directory(size_t index) {
  for (int tile = 0; tile < region_.tile_count(); ++tile) {
    const uint32_t added = chunks_[index].cost(tile);
    if (added == 0) continue;
    uint64_t* words = &directory_[tile * words_per_tile()];
    std::atomic_ref(words[0]).fetch_add(added, std::memory_order_relaxed);
    std::atomic_ref(words[1 + index / 64]).fetch_or(uint64_t{1} << index % 64, std::memory_order_relaxed);
  }
}

void Binner::find_bins(int tile, std::vector<std::span<const BinEntry>>& bins) const {
  bins.clear();
  const uint64_t* words = &directory_[tile * words_per_tile() + 1];
  for (size_t first = 0; first < chunk_count_; first += 64) {
    for (const int bit : SetBits(words[first / 64])) bins.push_back(chunks_[first + bit].entries(tile));
  }
}

}  // namespace tessera
