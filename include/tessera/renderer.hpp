// Drawing scenes.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "tessera/image.hpp"
#include "tessera/predicate.hpp"
#include "tessera/scene.hpp"
#include "tessera/threads.hpp"

namespace tessera {

/// The SIMD targets that this processor can run, best first. All give the same pixels.
std::vector<std::string> simd_targets();

struct RendererOptions {
  std::shared_ptr<ThreadPool> threads;  ///< Null makes a pool of the default size.
  std::string simd;                     ///< One of `simd_targets()`; empty is the best.
};

/// What a frame took, in wall-clock time.
struct FrameStats {
  double plan_ms = 0, shadows_ms = 0, geometry_ms = 0, tiles_ms = 0;
  uint64_t triangles = 0;       ///< In all of the picture's draws, before any culling.
  bool drew_something = false;  ///< False if the picture is only its background.
};

/// Holds the memory that frames reuse, and nothing of any scene. One thread at a time may use it.
class Renderer {
 public:
  /// Throws Error if the SIMD target isn't usable.
  explicit Renderer(RendererOptions options = {});
  Renderer(Renderer&& other) noexcept;
  Renderer& operator=(Renderer&& other) noexcept;
  ~Renderer();

  /// Draws what `filter` accepts. Throws Error if the scene is not valid.
  Image render(const Scene& scene, const Predicate& filter = {});
  /// The same, reusing `picture`'s memory if it has the right size.
  FrameStats render_into(Image& picture, const Scene& scene, const Predicate& filter = {});

  /// For the library's own use.
  struct State;
  State& state() { return *state_; }

 private:
  std::unique_ptr<State> state_;
};

}  // namespace tessera
