// The fixed-function state of a draw.
#pragma once

#include <cstdint>
#include <optional>

namespace tessera {

enum class Cull : uint8_t { back, front, none };
enum class FrontFace : uint8_t { ccw, cw };
enum class Fill : uint8_t { solid, wireframe, point };

/// Whether a draw tests depth and writes it: both, only writes, only tests, or neither.
enum class DepthMode : uint8_t { use, fill, test, none };

/// OpenGL's polygon offset, so negative is toward the camera.
struct DepthBias {
  float constant = 0, slope = 0;
};

/// The widest line and the largest point, in pixels.
inline constexpr float kMaxStrokeSize = 1024;

struct RasterState {
  /// Absent: `none` for a double-sided material, else `back`.
  std::optional<Cull> cull;
  FrontFace front_face = FrontFace::ccw;
  Fill fill = Fill::solid;
  float line_width = 1, point_size = 1;
  DepthBias depth_bias;
  bool depth_clamp = false;
};

}  // namespace tessera
