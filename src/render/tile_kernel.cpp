// The tile loop: walks a tile's bins in the pass's order, and sends each packet the cheapest way that is right for it.
#include "raster/binning.hpp"
#include "render/immediate.hpp"
#include "render/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

template <int kSamples>
class TileRenderer final : public TileWorker {
 public:
  // Not defaulted, so that making one leaves its large buffers untouched.
  TileRenderer() : resolver_(tile_) { std::memset(static_cast<void*>(&waiting_), 0, sizeof waiting_); }

  void draw(const TileJob& job, int tile, const Rect& scissor) override {
    job_ = &job;
    tile_.pass = &job.pass;
    tile_.view.scissor = scissor;
    tile_.visibility.clear_depth();
    tile_.visibility.clear_handles(kNoHandle);
    if (job.wants_color) tile_.color.clear(job.pass.background);
    if (job.pass.layers.empty()) return;
    begin_layer(0);
    for (const BinChunk& chunk : job.chunks) {
      const std::span<const BinEntry> entries = chunk.entries(tile);
      for (size_t i = 0; i < entries.size(); ++i) {
        if (i + kEntriesAhead < entries.size()) prefetch(entries[i + kEntriesAhead]);
        add(entries[i]);
      }
    }
    draw_waiting();
    advance_to(UINT32_MAX);
  }

  TESSERA_LANEWISE void draw(const TileTriangles<kSamples>& triangles) {
    if (triangles.lanes == 0) return;
    const Draw& current = tile_.pass->draws[draw_index_];
    VisibilityTile<kSamples>& visibility = tile_.visibility;
    visibility.fill_depth();
    if (current.depth == DepthMode::fill) visibility.forget_coarse_depth();
    if (job_->wants_color && (current.blend != Blend::none || job_->trace != nullptr)) {
      resolver_.resolve();
      ImmediateDraw<kSamples>(tile_, triangles, draw_index_, Leaves::color, job_->trace).run();
      return;
    }
    visibility.reserve_handles();
    if (current.blend != Blend::none || current.alpha_cutoff > 0) {
      ImmediateDraw<kSamples>(tile_, triangles, draw_index_, Leaves::handle, nullptr).run();
      return;
    }
    switch (current.depth) {
      case DepthMode::use: visibility.template draw_opaque<true, true>(triangles, draw_index_); break;
      case DepthMode::fill: visibility.template draw_opaque<false, true>(triangles, draw_index_); break;
      case DepthMode::test: visibility.template draw_opaque<true, false>(triangles, draw_index_); break;
      case DepthMode::none: visibility.template draw_opaque<false, false>(triangles, draw_index_); break;
    }
  }

  bool read_color(const Rect& area, Image& picture) override {
    copy_to_rows(tile_.color, area, &picture.at(area.x, area.y), picture.width());
    return tile_.color.drawn_on();
  }

  void read_visible(const Rect& area, Visible* out, size_t stride) override {
    VisibilityTile<kSamples>& visibility = tile_.visibility;
    visibility.fill_handles();
    for (int y = area.y; y < area.y + area.height; ++y, out += stride) {
      for (int x = area.x; x < area.x + area.width; ++x) {
        const int32_t handle = visibility.handles[block_at(x, y)][0][lane_at(x, y)];
        out[x - area.x] = handle >= kFirstHandle ? to_visible(visibility.source(handle))
                                                 : Visible{handle == kSkyHandle ? Visible::kSky : Visible::kNothing};
      }
    }
  }

  void read_depth(const Rect& area, float* out, size_t stride) override {
    tile_.visibility.fill_depth();
    copy_to_rows(DepthBlocks{tile_.visibility}, area, out, stride);
  }

 private:
  struct DepthBlocks {
    const VisibilityTile<kSamples>& visibility;

    TESSERA_LANEWISE Ints block(int index) const { return float_bits(visibility.depth[index][0]); }
  };

  static constexpr size_t kEntriesAhead = 3;

  TESSERA_LANEWISE void prefetch(const BinEntry& entry) const {
    const Geometry& geometry = tile_.pass->draws[entry.draw].geometry;
    if (entry.draw != draw_index_ || geometry.mesh->grid) {
      __builtin_prefetch(&geometry);
      __builtin_prefetch(&geometry.cull);
      return;
    }
    const PrimitivePacket packet = geometry.mesh->packet(*geometry.part, entry.packet);
#pragma GCC unroll 3
    for (int corner = 0; corner < 3; ++corner) {
#pragma GCC unroll 3
      for (int axis = 0; axis < 3; ++axis) __builtin_prefetch(packet.row(corner, axis));
    }
  }

  // A tile often gets only two or three primitives of a packet, so those are collected until they fill a vector.
  TESSERA_LANEWISE void add(const BinEntry& entry) {
    if (entry.draw != draw_index_) draw_waiting();
    if (entry.draw >= next_event_) advance_to(entry.draw);
    draw_index_ = entry.draw;
    const Geometry& geometry = tile_.pass->draws[entry.draw].geometry;
    const MeshPart& part = *geometry.part;
    if (geometry.mesh->grid || part.packet_count == 1 ||
        (waiting_count_ == 0 && std::popcount(entry.lanes) > kLanes / 2)) {
      load_packet(geometry, entry.packet, waiting_);
      draw_lanes(entry.lanes);
      return;
    }
    const PrimitivePacket packet = geometry.mesh->packet(part, entry.packet);
    const auto first_index = static_cast<int32_t>(part.first_primitive + entry.packet * kPacketSize);
    for (LaneBits lanes = entry.lanes; lanes != 0; lanes &= lanes - 1) {
      const int to = waiting_count_++;
      copy_lane(packet, first_lane(lanes), to, waiting_.corner[0], waiting_.corner[1], waiting_.corner[2]);
      waiting_.index.set(to, first_index + first_lane(lanes));
      if (to == kLanes - 1) draw_waiting();
    }
  }

  TESSERA_LANEWISE void draw_waiting() {
    if (waiting_count_ > 0) draw_lanes(first_lanes(std::exchange(waiting_count_, 0)));
  }

  HWY_NOINLINE void draw_lanes(LaneBits lanes) {
    waiting_.lanes = lanes;
    rasterize<kSamples>(waiting_, tile_.pass->draws[draw_index_].geometry, tile_.view, *this);
  }

  void begin_layer(size_t index) {
    layer_index_ = index;
    tile_.layer = &tile_.pass->layers[index];
    tile_.view.viewport = &job_->viewports[index];
    tile_.visibility.clear_depth();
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
      if (job_->wants_color) resolver_.resolve();
      if (layer_index_ + 1 == tile_.pass->layers.size()) return;
      begin_layer(layer_index_ + 1);
    }
  }

  void draw_sky() {
    tile_.visibility.clear_handles(kSkyHandle);
    if (job_->trace == nullptr) return;
    resolver_.resolve();
    job_->trace->push_back({{Visible::kSky}, TracedFragment::Fate::drawn, color_at(tile_.color, tile_.view.scissor)});
  }

  TileState<kSamples> tile_;
  Resolver<kSamples> resolver_;
  Primitives waiting_;
  int waiting_count_ = 0;
  const TileJob* job_ = nullptr;
  size_t layer_index_ = 0;
  uint32_t draw_index_ = 0;
  uint32_t next_event_ = 0;  // The first draw after the sky, if that is still to come, or else after the layer.
  bool sky_waits_ = false;
};

std::unique_ptr<TileWorker> make_tile_worker(int samples) {
  if (samples == 1) return std::make_unique<TileRenderer<1>>();
  return std::make_unique<TileRenderer<kMaxSamples>>();
}

}  // namespace

Kernels kernels() { return {bin_meshlets, make_tile_worker}; }

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
