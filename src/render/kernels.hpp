// The door between ordinary code and the code that is compiled once for each SIMD target.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "assets/deformation.hpp"
#include "glsl/program.hpp"
#include "raster/bins.hpp"
#include "raster/ray_plane.hpp"
#include "render/targets.hpp"

namespace tessera {

/// One drawing of one tile.
struct TileJob {
  const Pass& pass;
  std::span<const Viewport> viewports;  ///< By layer.
  std::span<const std::span<const BinEntry>> bins;
  Rect scissor;  ///< In the picture's pixels, within one tile.
  DrawMask group = kEveryDraw;
  bool wants_color = false;  ///< If not, only alpha is ever shaded.
  /// If set, the scissor is one pixel, and every fragment there is added to this.
  std::vector<TracedFragment>* trace = nullptr;
  /// The nested layer to draw, or 0 for all that are not nested. No layer's scissor cuts through `scissor`.
  size_t nested_layer = 0;
};

/// One thread's tile: draw it, then read it. Each function reads the scissor of the last drawing.
class TileWorker {
 public:
  virtual ~TileWorker() = default;

  virtual void draw(const TileJob& job) = 0;

  /// Whether anything was drawn over the background.
  virtual bool has_color() const = 0;
  virtual void read_color(Image& picture) = 0;
  virtual void read_linear(LinearImage& picture) = 0;

  // The rest are for workers of one sample.
  /// Whether the z-buffer and the visibility buffer are as a drawing of `group` alone would have left them.
  virtual bool shows(DrawMask group) const = 0;
  /// It lasts until the worker is next used.
  virtual VisibleTile read_visible() = 0;
  virtual void read_z(ZImage& image, int face) = 0;
};

struct Kernels {
  void (*bin_meshlets)(const BinJob& job, BinChunk& chunk);
  std::unique_ptr<TileWorker> (*make_tile_worker)(int samples);
  /// Gives the bytes that a tile would have given for these colours.
  void (*encode_row)(std::span<const glm::vec4> linear, bool opaque, Rgba8* out);
  // See raster/measures.hpp.
  uint32_t (*corners_beyond)(std::span<const PacketCorner> corners, const glm::vec3& direction, float limit);
  void (*place_triangles)(const PlaceJob& job, PlacedTriangle* out);
  uint64_t (*plane_depths)(const TileOfRays& rays, float* out, size_t stride);
  // See assets/deform.hpp.
  bool (*deform_blocks)(const DeformJob& job, uint32_t begin, uint32_t end);
  Box (*pack_posed_meshlet)(const PackJob& job);
  // See shade/machine.hpp.
  glsl::Folded (*fold_uniforms)(const glsl::Routine& routine, std::span<const uint32_t> words);
  void (*move_vertices)(const ShaderProgram& shader, std::span<glsl::VertexWords> vertices);
};

/// `name` is one of `simd_targets()`, or empty for the best; any other throws Error.
Kernels kernels_for(std::string_view name);

}  // namespace tessera
