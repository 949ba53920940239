// A window is rasterized as any opaque draw is. Where it wins a sample, a second tile is drawn with the layer that it
// looks into, and that tile's sample takes the window's place. No stencil is needed, and all that holds for a layer
// holds behind a window too: depth modes, blending, the sky, and further windows.
#pragma once

#include <vector>

#include "base/set_bits.hpp"
#include "render/tile_state.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// The handles of consecutive triangles of one window.
struct WindowHandles {
  uint32_t window;
  int32_t begin, end;
};

template <int kSamples>
std::vector<WindowHandles> windows_of(const TileState<kSamples>& tile) {
  std::vector<WindowHandles> windows;
  const auto end = static_cast<int32_t>(tile.visibility.sets().size()) * kHandlesPerSet;
  for (int32_t handle = kHandlesPerSet; handle < end; handle += kHandlesPerSet) {
    const uint32_t window = tile.draw_of(handle).window;
    if (window == 0) continue;
    if (windows.empty() || windows.back().window != window || windows.back().end != handle)
      windows.push_back({window, handle, handle});
    windows.back().end += kHandlesPerSet;
  }
  return windows;
}

template <int kSamples>
std::vector<Coverage<kSamples>> samples_of(const WindowHandles& handles, const VisibilityBuffer<kSamples>& buffer) {
  std::vector<Coverage<kSamples>> won;
  for (int wave = buffer.first_wave(); wave < buffer.end_wave(); ++wave) {
    Coverage<kSamples> coverage{static_cast<uint16_t>(wave), {}};
    for (int s = 0; s < kSamples; ++s) {
      const Ints& shown = buffer.handles[wave][s];
      coverage.samples[s] = bits((shown > handles.begin - 1) & (shown < Ints(handles.end)));
    }
    if (coverage.in_any() != 0) won.push_back(coverage);
  }
  return won;
}

/// Gives these samples of `to` the triangles and the depths that they have in `from`.
inline void take_handles(const std::vector<Coverage<1>>& samples, VisibilityBuffer<1>& from, VisibilityBuffer<1>& to) {
  from.fill_handles();
  from.fill_z();
  std::vector<int32_t> first_handles(from.sets().size());  // By set of `from`: where it is in `to`, once it is.
  for (const Coverage<1>& coverage : samples) {
    const int wave = coverage.wave;
    const bool is_drawn = wave >= from.first_wave() && wave < from.end_wave();
    for (const int lane : SetBits(LaneBits{coverage.samples[0]})) {
      const int32_t handle = is_drawn ? from.handles[wave][0][lane] : kNoHandle;
      int32_t& first = first_handles[handle / kHandlesPerSet];
      if (first == 0 && handle >= kHandlesPerSet) first = to.add_set(from.set_of(handle));
      to.handles[wave][0].set(lane, first + handle % kHandlesPerSet);
    }
    if (to.has_z())
      to.z[wave][0] = select(mask_of(coverage.samples[0]), is_drawn ? from.z[wave][0] : Floats(kClearZ), to.z[wave][0]);
  }
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
