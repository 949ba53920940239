// The tile loop: walks a tile's bins in the pass's order, finds what each sample shows, and then has it shaded.
#include <optional>

#include "assets/deform.hpp"
#include "raster/assembly.hpp"
#include "raster/binning.hpp"
#include "raster/measures.hpp"
#include "render/kernels.hpp"
#include "render/resolve.hpp"
#include "render/tracer.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

template <int kSamples>
class TileRenderer final : public TileWorker {
 public:
  // Not defaulted, so that making one leaves its large buffers untouched.
  TileRenderer() : depth_stage_(tile_), assembler_(tile_.view, *this), resolver_(tile_) {}

  void draw(const TileJob& job) override {
    assert(job.trace == nullptr || (kSamples == 1 && job.scissor.width == 1 && job.scissor.height == 1));
    job_ = &job;
    tile_.pass = &job.pass;
    tile_.view.scissor = job.scissor;
    tile_.wants_color = job.wants_color;
    tile_.visibility.begin(job.scissor);
    other_groups_ = 0;
    resolved_ = false;
    draw_index_ = Visible::kNothing;
    sort_group_ = 0;
    tracer_.reset();
    if constexpr (kSamples == 1) {
      if (job.trace != nullptr) tracer_.emplace(tile_, *job.trace);
    }
    if (job.wants_color) tile_.color.clear(job.pass.background);
    if (job.pass.layers.empty()) return;
    begin_layer(0);
    for (const std::span<const BinEntry> entries : job.bins) {
      for (size_t i = 0; i < entries.size(); ++i) {
        if (i + kEntriesAhead < entries.size()) prefetch(entries[i + kEntriesAhead]);
        add(entries[i]);
      }
    }
    draw_queued();
    end_sort_group();
    advance_to(UINT32_MAX);
  }

  // The assembler's sink.
  HWY_NOINLINE void draw(const TileTriangles<kSamples>& triangles) {
    VisibilityBuffer<kSamples>& visibility = tile_.visibility;
    if (HWY_UNLIKELY(resolved_ || !visibility.has_room() || !tile_.blended.has_room())) make_room();
    visibility.fill_z();
    visibility.fill_handles();
    if constexpr (kSamples == 1) {
      if (HWY_UNLIKELY(tracer_.has_value())) {
        tracer_->draw(triangles, draw_index_);
        return;
      }
    }
    // Where colour is drawn, a blended fragment leaves no handle.
    if (tile_.wants_color && tile_.pass->draws[draw_index_].blend != Blend::none) other_groups_ = kAllGroups;
    depth_stage_.draw(triangles, draw_index_);
  }

  bool has_color() const override { return tile_.color.drawn_on(); }

  void read_color(Image& picture) override {
    const Rect& area = tile_.view.scissor;
    copy_to_rows(tile_.color, area, &picture.at(area.x, area.y), picture.width());
  }

  void read_linear(LinearImage& picture) override {
    const Rect& area = tile_.view.scissor;
    for (int wave = tile_.visibility.first_wave(); wave < tile_.visibility.end_wave(); ++wave) {
      const Rgba color = tile_.color.linear(wave);
      const int block = wave / kParts;
      for (int lane = 0, place = wave % kParts * kLanes; lane < kLanes; ++lane, ++place) {
        const int x = tile_.view.left() + block % kBlocksPerRow * kBlockSide + place % kBlockSide;
        const int y = tile_.view.top() + block / kBlocksPerRow * kBlockSide + place / kBlockSide;
        if (x < area.x || x >= area.x + area.width || y < area.y || y >= area.y + area.height) continue;
        picture.row(y)[x] = {color.rgb.x[lane], color.rgb.y[lane], color.rgb.z[lane], color.alpha[lane]};
      }
    }
  }

  bool shows(DrawMask group) const override { return (other_groups_ & group) == 0; }

  VisibleTile read_visible() override {
    assert(kSamples == 1);
    rows_.resize(size_t{kTileSide} * kTileSide + 1);
    tile_.visibility.fill_handles();
    if constexpr (kSamples == 1)
      copy_to_rows(HandleWaves{tile_.visibility}, tile_.view.scissor, rows_.data(), kTileSide);
    const Rect& area = tile_.view.scissor;
    const uint64_t last = uint64_t{1} << (area.width - 1);
    for (int y = 0; y < area.height; ++y) {
      const int32_t* row = &rows_[y * kTileSide];
      uint64_t same = 0;
      for (int x = 0; x < area.width; x += kLanes)
        same |= uint64_t{bits(equal(Ints::load(row + x), Ints::load(row + x + 1)))} << x;
      run_ends_[y] = (~same & (last - 1)) | last;
    }
    return {area, rows_.data(), run_ends_, tile_.visibility.sets()};
  }

  void read_z(ZImage& image, int face) override {
    assert(kSamples == 1);
    const Rect& area = tile_.view.scissor;
    if (!tile_.visibility.has_z()) {
      image.clear(area, face);
    } else if constexpr (kSamples == 1) {
      copy_to_rows(ZWaves{tile_.visibility}, area, image.open(area, face), image.width());
    }
  }

 private:
  struct ZWaves {
    const VisibilityBuffer<kSamples>& buffer;

    TESSERA_LANEWISE Ints wave(int index) const { return float_bits(buffer.z[index][0]) ^ ZImage::kClearBits; }
  };
  struct HandleWaves {
    const VisibilityBuffer<kSamples>& buffer;

    TESSERA_LANEWISE Ints wave(int index) const { return buffer.handles[index][0]; }
  };

  static constexpr size_t kEntriesAhead = 6;
  static constexpr DrawMask kAllGroups = 0xff;

  TESSERA_LANEWISE void prefetch(const BinEntry& entry) const {
    if (entry.draw == draw_index_) {
      source_.prefetch(entry.packet);
      return;
    }
    const Geometry& geometry = tile_.pass->draws[entry.draw].geometry;
    __builtin_prefetch(&geometry);
    __builtin_prefetch(&geometry.cull);
  }

  // Returns whether the draw is wanted.
  HWY_NOINLINE bool switch_to(uint32_t index) {
    const Draw& next = tile_.pass->draws[index];
    const bool wanted = (next.mask & job_->group) != 0;
    other_groups_ |= wanted ? ~next.mask : next.mask;
    if (!wanted) return false;
    draw_queued();
    if (HWY_UNLIKELY(sort_group_ != 0) && (next.sort_group != sort_group_ || index >= next_event_)) end_sort_group();
    if (index >= next_event_) advance_to(index);
    sort_group_ = next.sort_group;
    draw_index_ = index;
    source_ = PacketSource(next.geometry);
    least_direct_ = next.geometry.part->packet_count == 1 ? 1 : kWide * 3 / 4;
    return true;
  }

  TESSERA_LANEWISE void add(const BinEntry& entry) {
    if (entry.draw != draw_index_ && !switch_to(entry.draw)) return;
    const WideBits lanes = entry.lanes;
    if (!queue_.has_room_for(lanes)) draw_queued();
    if (queue_.empty() && std::popcount(lanes) >= least_direct_) {
      Primitives packet = source_.load(entry.packet, packet_room_);
      packet.lanes = lanes;
      assembler_.assemble(packet, tile_.pass->draws[draw_index_].geometry);
    } else {
      queue_.add(source_.load(entry.packet, packet_room_), lanes);
    }
  }

  TESSERA_LANEWISE void draw_queued() {
    if (!queue_.empty()) assembler_.assemble(queue_.take(), tile_.pass->draws[draw_index_].geometry);
  }

  void resolve() {
    depth_stage_.settle();
    if (tile_.wants_color && !std::exchange(resolved_, true)) resolver_.resolve();
  }

  HWY_NOINLINE void end_sort_group() {
    if (depth_stage_.is_sorting()) depth_stage_.settle();
    if (tracer_) tracer_->draw_sorted();
  }

  HWY_NOINLINE void make_room() {
    if (depth_stage_.is_sorting()) return;
    resolve();
    if (!tile_.wants_color) {
      tile_.visibility.drop_hidden_sets();
      return;
    }
    if (tile_.visibility.has_handles()) other_groups_ = kAllGroups;
    tile_.visibility.clear_handles(kNoHandle);
    resolved_ = false;
  }

  void begin_layer(size_t index) {
    layer_index_ = index;
    tile_.begin_layer(tile_.pass->layers[index], job_->viewports[index]);
    const std::optional<SkyDraw>& sky = tile_.layer->sky;
    sky_waits_ = sky.has_value();
    next_event_ = sky ? sky->before_draw : tile_.layer->end_draw;
  }

  // Draws the skies and ends the layers that come before draw `index`.
  HWY_NOINLINE void advance_to(uint32_t index) {
    while (index >= next_event_) {
      if (std::exchange(sky_waits_, false)) {
        draw_sky();
        next_event_ = tile_.layer->end_draw;
        continue;
      }
      resolve();
      if (layer_index_ + 1 == tile_.pass->layers.size()) return;
      begin_layer(layer_index_ + 1);
    }
  }

  // It covers all that came before, whose depth stays.
  void draw_sky() {
    depth_stage_.settle();
    tile_.visibility.clear_handles(kSkyHandle);
    tile_.blended.clear();
    resolved_ = false;
    if (!tracer_) return;
    resolve();
    tracer_->record({Visible::kSky}, TracedFragment::Fate::drawn);
  }

  TileState<kSamples> tile_;
  DepthStage<kSamples> depth_stage_;
  Assembler<kSamples, TileRenderer> assembler_;
  PrimitiveQueue queue_;
  PacketRoom packet_room_;
  PacketSource source_;
  int least_direct_ = 0;  // A packet with this many primitives in the tile is not worth queueing.
  Resolver<kSamples> resolver_;
  std::optional<Tracer> tracer_;
  std::vector<int32_t> rows_;
  uint64_t run_ends_[kTileSide];
  const TileJob* job_ = nullptr;
  size_t layer_index_ = 0;
  uint32_t draw_index_ = 0, sort_group_ = 0;
  uint32_t next_event_ = 0;  // The first draw after the sky, if that is still to come, or else after the layer.
  bool sky_waits_ = false;
  bool resolved_ = false;      // Whether the handles have been shaded, and must go before any more are written.
  DrawMask other_groups_ = 0;  // Those that would have left something else in the buffers.
};

std::unique_ptr<TileWorker> make_tile_worker(int samples) {
  assert(samples == 1 || samples == kMaxSamples);
  if (samples == 1) return std::make_unique<TileRenderer<1>>();
  return std::make_unique<TileRenderer<kMaxSamples>>();
}

}  // namespace

Kernels kernels() {
  return {bin_meshlets, make_tile_worker, encode_row, corners_beyond, plane_depths, deform_blocks, pack_posed_meshlet};
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
