// OpenGL 3.3 with no window.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include <string>

#include "tessera/image.hpp"

namespace tessera::peer {

// The program draws one scene and exits, so no OpenGL object is ever deleted.

/// Makes a surfaceless context current, and returns the driver's name and version. Throws Error unless it is llvmpipe.
std::string open_context();

/// Throws Error with the compiler's log.
GLuint link_program(const std::string& vertex_source, const std::string& fragment_source);

/// An sRGB picture with a depth buffer. Its first row is the picture's top one.
class Framebuffer {
 public:
  Framebuffer(int width, int height, int samples);

  void begin_frame() const;
  /// Resolves the samples and waits for the pixels.
  void end_frame() const;
  Image read() const;

 private:
  int width_, height_;
  GLuint drawn_, resolved_;
};

}  // namespace tessera::peer
