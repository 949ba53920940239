// Runs passes on the thread pool, with the kernels of one SIMD target.
#pragma once

#include <glm/vec2.hpp>
#include <memory>
#include <span>
#include <string_view>

#include "base/thread_pool.hpp"
#include "render/pass.hpp"
#include "tessera/image.hpp"

namespace tessera {

struct PassStats {
  double geometry_ms = 0, tiles_ms = 0;
  bool drew_something = false;
};

/// What became of one fragment at a traced pixel.
struct TracedFragment {
  enum class Fate { drawn, blended, depth_failed, cut_out };

  Visible source;
  Fate fate = Fate::drawn;
  Rgba8 color_after;
};

/// Keeps the memory that passes reuse. One thread at a time may use it.
class PassRunner {
 public:
  /// 24 bytes each. A region of the picture that needs more is split, which changes no pixel.
  static constexpr size_t kDefaultMaxBinEntries = size_t{8} << 20;

  /// `simd` is one of `simd_targets()`, or empty for the best; any other throws Error.
  PassRunner(std::shared_ptr<ThreadPool> threads, std::string_view simd,
             size_t max_bin_entries = kDefaultMaxBinEntries);
  PassRunner(const PassRunner&) = delete;
  PassRunner& operator=(const PassRunner&) = delete;
  ~PassRunner();

  ThreadPool& threads() const;

  /// `picture` has the pass's size.
  PassStats draw_color(const Pass& pass, Image& picture);

  /// The last fragment at each pixel of `area`, which lies in the picture, row by row. Only alpha is ever shaded.
  /// A blended fragment counts unless its alpha is 0.
  void draw_visibility(const Pass& pass, const Rect& area, std::span<Visible> visible);
  /// The same for scattered pixels; only the tiles that hold them are drawn.
  void draw_visibility(const Pass& pass, std::span<const glm::ivec2> pixels, std::span<Visible> visible);

  /// The last layer's depth buffer, row by row. Greater is nearer: it holds 1 / z for a perspective lens, -z for an
  /// orthographic one, and minus infinity where nothing wrote.
  void draw_depth(const Pass& pass, std::span<float> depth);

  /// Every fragment that the rasterizer makes at the pixel's centre, in order. Culled and clipped triangles make none.
  std::vector<TracedFragment> trace(const Pass& pass, glm::ivec2 pixel);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tessera
