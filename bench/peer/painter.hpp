// Draws a pass with OpenGL.
#pragma once

#include <span>
#include <vector>

#include "render/pass.hpp"
#include "uploads.hpp"

namespace tessera::peer {

class Painter {
 public:
  /// Uploads the assets and compiles the shaders. Throws Error if the pass needs more than the benchmark scenes do.
  explicit Painter(const Pass& pass);

  void draw_frame();
  Image picture() const { return framebuffer_.read(); }

 private:
  /// Consecutive draws that differ only in their transforms: one instanced call.
  struct Batch {
    std::span<const Draw> draws;
    GLuint program = 0, vertex_array = 0, texture = 0;
  };

  Batch make_batch(std::span<const Draw> draws);
  void draw_batch(const Batch& batch);
  void draw_sky() const;

  const Pass& pass_;
  const Layer& layer_;
  glm::mat4 clip_from_view_;
  Framebuffer framebuffer_;
  Uploads uploads_;
  std::vector<Batch> batches_;
  Batch sky_;
  std::vector<Instance> instances_;
};

}  // namespace tessera::peer
