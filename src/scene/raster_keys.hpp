// The keys of an object's `raster`.
#pragma once

#include "model/words.hpp"
#include "scene/record.hpp"
#include "tessera/raster_state.hpp"

namespace tessera::form {

struct DepthBiasKeys {
  static std::string_view noun() { return "a depth bias"; }

  static void list(auto& key) {
    key("constant", &DepthBias::constant, Number{}, "In units of 2^-24 of the depth. Default 0.");
    key("slope", &DepthBias::slope, Number{}, "Multiplies the depth's change across a pixel. Default 0.");
  }
};

struct RasterKeys {
  static std::string_view noun() { return "the rasterizer state"; }

  static void list(auto& key) {
    key("cull", &RasterState::cull, Choice<Cull>{kCullWords},
        "The faces that are not drawn. Default `back`, or `none` for a double-sided material.");
    key("front_face", &RasterState::front_face, Choice<FrontFace>{kFrontFaceWords},
        "The way that a front face's corners run. Default `ccw`.");
    key("fill", &RasterState::fill, Choice<Fill>{kFillWords}, "Draws faces, edges or corners. Default `solid`.");
    key("line_width", &RasterState::line_width, Number{rule::kStrokeSize}, "In pixels. Default 1.");
    key("point_size", &RasterState::point_size, Number{rule::kStrokeSize},
        "The side of a point's square, in pixels. Default 1.");
    key("depth_bias", &RasterState::depth_bias, Record<DepthBiasKeys>{},
        "OpenGL's polygon offset: negative is toward the camera.");
    key("depth_clamp", &RasterState::depth_clamp, Flag{},
        "True draws what lies before `near` or past `far`, at that plane's depth. Default false.");
  }
};

}  // namespace tessera::form
