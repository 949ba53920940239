#pragma once

#include <string>

#include "gl.hpp"

namespace tessera::peer {

/// Fills a picture with what a shader's `surface` makes of `s.color`, as Tessera does for an unlit quad that fills the
/// view. Of the Fragment it sets only `pixel` and `uv`, and uniforms keep their initial values.
class ShaderPainter {
 public:
  ShaderPainter(const std::string& source, int width, int height);

  void draw_frame() const;
  Image picture() const { return framebuffer_.read(); }

 private:
  Framebuffer framebuffer_;
};

}  // namespace tessera::peer
