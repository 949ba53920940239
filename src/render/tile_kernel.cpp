// The tile loop: walks a tile's bins in the pass's order, finds what each sample shows, and then has it shaded.
#include <optional>

#include "assets/deform.hpp"
#include "base/rect.hpp"
#include "raster/assembly.hpp"
#include "raster/binning.hpp"
#include "raster/measures.hpp"
#include "render/kernels.hpp"
#include "render/resolve.hpp"
#include "render/tracer.hpp"
#include "render/windows.hpp"
#include "shade/machine.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

template <int kSamples>
class TileRenderer final : public TileWorker {
 public:
  // Not defaulted, so that making one leaves its large buffers untouched.
  TileRenderer() : depth_stage_(tile_), assembler_(tile_.view, *this), resolver_(tile_) {}

  void draw(const TileJob& job) override {
    has_rows_ = false;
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
    has_windows_ = false;
    first_nested_ = job.pass.first_nested_layer();
    end_layer_ = job.nested_layer != 0 ? job.nested_layer + 1 : first_nested_;
    if (end_layer_ == 0) return;
    begin_layer(job.nested_layer);
    for (std::span<const BinEntry> entries : job.bins) {
      if (HWY_UNLIKELY(first_nested_ < job.pass.layers.size())) entries = own_entries(entries);
      for (size_t i = 0; i < entries.size(); ++i) {
        if (i + kEntriesAhead < entries.size()) prefetch(entries[i + kEntriesAhead]);
        add(entries[i]);
      }
    }
    draw_queued();
    end_sort_group();
    advance_to(UINT32_MAX);
    if (has_windows_ && !job.wants_color) look_through_windows();
  }

  // The assembler's sink.
  HWY_NOINLINE void draw(const TileTriangles<kSamples>& triangles) {
    VisibilityBuffer<kSamples>& visibility = tile_.visibility;
    if (HWY_UNLIKELY(resolved_ || !visibility.has_room() || !tile_.blended.has_room())) make_room();
    visibility.fill_z();
    visibility.fill_handles();
    if constexpr (kSamples == 1) {
      if (HWY_UNLIKELY(tracer_.has_value())) {
        const size_t before = job_->trace->size();
        tracer_->draw(triangles, draw_index_);
        if (tile_.pass->draws[draw_index_].window != 0 && job_->trace->size() > before) trace_through_window();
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
    static constexpr int32_t kEmptyRows[kTileSide * kTileSide] = {};
    const Rect& area = tile_.view.scissor;
    if (!tile_.visibility.has_handles()) {
      std::ranges::fill(run_ends_, uint64_t{1} << (area.width - 1));
      return {area, kEmptyRows, run_ends_, tile_.visibility.sets()};
    }
    if (!std::exchange(has_rows_, true)) find_rows();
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

  /// Lays the handles out in rows, and finds where their runs end.
  void find_rows() {
    const Rect& area = tile_.view.scissor;
    rows_.resize(size_t{kTileSide} * kTileSide + 1);
    tile_.visibility.fill_handles();
    if constexpr (kSamples == 1) copy_to_rows(HandleWaves{tile_.visibility}, area, rows_.data(), kTileSide);
    const uint64_t last = uint64_t{1} << (area.width - 1);
    for (int y = 0; y < area.height; ++y) {
      const int32_t* row = &rows_[y * kTileSide];
      uint64_t same = 0;
      for (int x = 0; x < area.width; x += kLanes)
        same |= uint64_t{bits(equal(Ints::load(row + x), Ints::load(row + x + 1)))} << x;
      run_ends_[y] = (~same & (last - 1)) | last;
    }
  }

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
    if (HWY_UNLIKELY(!layer_is_here_)) return false;
    if (HWY_UNLIKELY(next.window != 0)) {
      has_windows_ = true;
      if (tile_.wants_color) other_groups_ = kAllGroups;  // The window's own handles stay.
    }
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
    if (!tile_.wants_color || std::exchange(resolved_, true)) return;
    resolver_.resolve_opaque();
    if (HWY_UNLIKELY(has_windows_)) look_through_windows();
    resolver_.resolve_blended();
  }

  std::span<const BinEntry> own_entries(std::span<const BinEntry> entries) const {
    const auto from = [&](size_t layer) {
      return std::ranges::lower_bound(entries, tile_.pass->first_draw_of(layer), {}, &BinEntry::draw);
    };
    return {from(job_->nested_layer), from(end_layer_)};
  }

  // A tile of the background that windows of this layer start from.
  TileRenderer& blank_inner() {
    if (!inner_) inner_ = std::make_unique<TileRenderer>();
    inner_->tile_.color.clear(tile_.layer->background ? tile_.layer->background : tile_.pass->background);
    inner_->tile_.visibility.begin(job_->scissor);
    return *inner_;
  }

  // Draws what a window shows, as far as this tile can see it.
  TileState<kSamples>& view_through(uint32_t window) {
    TileRenderer& inner = blank_inner();
    if (window > tile_.pass->layers.size() - first_nested_) return inner.tile_;
    TileJob job = *job_;
    job.nested_layer = first_nested_ + window - 1;
    job.scissor = intersection(job.scissor, job.pass.layers[job.nested_layer].scissor.value_or(job.scissor));
    if (is_empty(job.scissor)) return inner.tile_;
    inner.draw(job);
    other_groups_ |= inner.other_groups_;
    return inner.tile_;
  }

  // Only a window that has won a sample costs anything.
  HWY_NOINLINE void look_through_windows() {
    for (const WindowHandles& handles : windows_of(tile_)) {
      const std::vector<Coverage<kSamples>> won = samples_of(handles, tile_.visibility);
      if (won.empty()) continue;
      TileState<kSamples>& seen = view_through(handles.window);
      if (tile_.wants_color) {
        for (const Coverage<kSamples>& coverage : won) tile_.color.copy(coverage, seen.color);
      } else if constexpr (kSamples == 1) {
        take_handles(won, seen.visibility, tile_.visibility);
      }
    }
  }

  HWY_NOINLINE void trace_through_window() {
    if constexpr (kSamples == 1) {
      const TracedFragment window = job_->trace->back();
      if (window.fate != TracedFragment::Fate::drawn) return;
      job_->trace->pop_back();
      tile_.color.copy(tracer_->pixel(), blank_inner().tile_.color);
      tracer_->record(window.source, window.fate);
      tile_.color.copy(tracer_->pixel(), view_through(tile_.pass->draws[draw_index_].window).color);
    }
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
    const Layer& layer = *tile_.layer;
    layer_is_here_ = !layer.scissor || contains(*layer.scissor, job_->scissor.x, job_->scissor.y);
    sky_waits_ = layer.sky && layer_is_here_;
    next_event_ = sky_waits_ ? layer.sky->before_draw : layer.end_draw;
    if (layer.background && layer_is_here_) draw_background(layer);
  }

  HWY_NOINLINE void draw_background(const Layer& layer) {
    tile_.color.clear(layer.background);
    tile_.visibility.clear_handles(kNoHandle);
    if (!tracer_ || layer.is_nested) return;
    tracer_->record({Visible::kNothing, static_cast<uint32_t>(layer_index_)}, TracedFragment::Fate::drawn);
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
      if (layer_index_ + 1 == end_layer_) return;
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
    tracer_->record({Visible::kSky, static_cast<uint32_t>(layer_index_)}, TracedFragment::Fate::drawn);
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
  bool has_rows_ = false;  ///< Whether those two are of the tile that was drawn last.
  const TileJob* job_ = nullptr;
  std::unique_ptr<TileRenderer> inner_;  // Draws what windows show.
  size_t layer_index_ = 0, end_layer_ = 0, first_nested_ = 0;
  bool layer_is_here_ = false, has_windows_ = false;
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
  return {bin_meshlets, make_tile_worker, encode_row,         corners_beyond,         place_triangles,
          plane_depths, deform_blocks,    pack_posed_meshlet, Machine::fold_uniforms, move_vertices};
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
