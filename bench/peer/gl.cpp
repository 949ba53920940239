#include "gl.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>

#include "tessera/error.hpp"

namespace tessera::peer {
namespace {

std::string driver_string(GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); }

void attach_shader(GLuint program, GLenum stage, const std::string& source) {
  const GLuint shader = glCreateShader(stage);
  const char* text = source.c_str();
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  GLint compiled = GL_FALSE;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (compiled == GL_FALSE) {
    std::array<char, 2048> log{};
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    throw Error("a shader does not compile: " + std::string(log.data()));
  }
  glAttachShader(program, shader);
}

// 0 `samples` is OpenGL's way to ask for no multisampling.
GLuint make_framebuffer(int width, int height, int samples, bool with_depth) {
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  const auto attach = [&](GLenum attachment, GLenum format) {
    GLuint storage = 0;
    glGenRenderbuffers(1, &storage);
    glBindRenderbuffer(GL_RENDERBUFFER, storage);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, storage);
  };
  attach(GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8);
  if (with_depth) attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
  return framebuffer;
}

}  // namespace

std::string open_context() {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
  if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE) throw Error("EGL does not start; is Mesa installed?");
  eglBindAPI(EGL_OPENGL_API);
  const std::array<EGLint, 5> version{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version.data());
  if (context == EGL_NO_CONTEXT || eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_FALSE) {
    throw Error("EGL gives no OpenGL 3.3 context");
  }
  const std::string renderer = driver_string(GL_RENDERER);
  if (!renderer.starts_with("llvmpipe")) throw Error("the driver is " + renderer + "; set LIBGL_ALWAYS_SOFTWARE=1");
  return renderer + ", OpenGL " + driver_string(GL_VERSION);
}

GLuint link_program(const std::string& vertex_source, const std::string& fragment_source) {
  const GLuint program = glCreateProgram();
  attach_shader(program, GL_VERTEX_SHADER, vertex_source);
  attach_shader(program, GL_FRAGMENT_SHADER, fragment_source);
  glLinkProgram(program);
  return program;
}

Framebuffer::Framebuffer(int width, int height, int samples)
    : width_(width),
      height_(height),
      drawn_(make_framebuffer(width, height, samples > 1 ? samples : 0, true)),
      resolved_(samples > 1 ? make_framebuffer(width, height, 0, false) : drawn_) {}

void Framebuffer::begin_frame() const {
  glBindFramebuffer(GL_FRAMEBUFFER, drawn_);
  glViewport(0, 0, width_, height_);
  glEnable(GL_FRAMEBUFFER_SRGB);
}

void Framebuffer::end_frame() const {
  if (resolved_ != drawn_) {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved_);
    glBlitFramebuffer(0, 0, width_, height_, 0, 0, width_, height_, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  }
  glFinish();
  if (const GLenum error = glGetError(); error != GL_NO_ERROR) throw Error("OpenGL error " + std::to_string(error));
}

Image Framebuffer::read() const {
  Image picture(width_, height_);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved_);
  glReadPixels(0, 0, width_, height_, GL_RGBA, GL_UNSIGNED_BYTE, picture.pixels().data());
  // The background is opaque, whatever alpha the shaders left.
  for (Rgba8& pixel : picture.pixels()) pixel.a = 255;
  return picture;
}

}  // namespace tessera::peer
