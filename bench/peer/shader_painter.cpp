#include "shader_painter.hpp"

#include "glsl/interface.hpp"

namespace tessera::peer {
namespace {

constexpr const char* kCoveringVertex = R"(#version 450
out vec2 quad_uv;

void main() {
  gl_Position = vec4(4 * ivec2(gl_VertexID & 1, gl_VertexID >> 1) - 1, 0, 1);
  quad_uv = gl_Position.xy * vec2(0.5, -0.5) + 0.5;
})";

constexpr const char* kCallSurface = R"(
in vec2 quad_uv;
out vec4 fragment;

void main() {
  Fragment f;
  f.pixel = gl_FragCoord.xy;
  f.uv = quad_uv;
  Surface s;
  surface(f, s);
  fragment = vec4(s.color, 1);
})";

}  // namespace

ShaderPainter::ShaderPainter(const std::string& source, int width, int height) : framebuffer_(width, height, 1) {
  const std::string structs(glsl::kPrelude.substr(0, glsl::kPrelude.find("void main")));
  glUseProgram(link_program(kCoveringVertex, structs + source + kCallSurface));
  GLuint vertex_array = 0;
  glGenVertexArrays(1, &vertex_array);
  glBindVertexArray(vertex_array);
}

void ShaderPainter::draw_frame() const {
  framebuffer_.begin_frame();
  glClear(GL_COLOR_BUFFER_BIT);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  framebuffer_.end_frame();
}

}  // namespace tessera::peer
