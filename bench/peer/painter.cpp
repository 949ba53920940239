#include "painter.hpp"

#include <algorithm>
#include <glm/gtc/matrix_access.hpp>
#include <glm/gtc/matrix_inverse.hpp>
#include <tuple>

#include "shaders.hpp"
#include "tessera/error.hpp"

namespace tessera::peer {
namespace {

void require(bool condition, const std::string& what) {
  if (!condition) throw Error("the peer draws only " + what);
}

const Layer& only_layer(const Pass& pass) {
  require(pass.layers.size() == 1 && pass.background, "one screen on an opaque background");
  const Layer& layer = pass.layers.front();
  require(layer.lens.perspective && layer.lens.has_both_planes, "through a perspective camera with near and far");
  require(!layer.sky || (layer.sky->image->layout == SkyLayout::cube && layer.sky->before_draw == 0),
          "a cube of sky behind everything");
  for (const ViewLight& light : layer.lighting.lights) {
    require(light.type != LightType::spot && light.inverse_range_squared == 0, "lights with no cone or range");
  }
  return layer;
}

// OpenGL's first row is the lens's first, so the picture needs no flipping but its winding is reversed.
glm::mat4 projection_of(const Lens& lens, const Pass& pass) {
  const double depth = lens.far - lens.near;
  return {2 * lens.fx / pass.width,
          0,
          0,
          0,  //
          0,
          2 * lens.fy / pass.height,
          0,
          0,  //
          2 * lens.cx / pass.width - 1,
          2 * lens.cy / pass.height - 1,
          (lens.far + lens.near) / depth,
          1,  //
          0,
          0,
          -2 * lens.far * lens.near / depth,
          0};
}

// All that a batch's program and state are made from.
auto style_of(const Draw& draw) {
  const Material& material = *draw.material;
  return std::tie(draw.geometry.part, draw.geometry.cull, draw.geometry.clockwise_front, draw.depth, draw.blend,
                  draw.alpha_cutoff, material.color, material.opacity, material.texture.image, material.uv_scale,
                  material.uv_offset, material.specular, material.shininess, material.emissive);
}

bool may_be_seen(const Geometry& geometry, const glm::mat4& clip_from_view) {
  const glm::mat4 clip_from_mesh = clip_from_view * glm::mat4(geometry.view_from_mesh);
  const glm::vec4 center(geometry.part->bounds.center(), 1);
  const glm::vec3 reach = geometry.part->bounds.size() / 2.0F;
  for (int axis = 0; axis < 3; ++axis) {
    for (const float side : {-1.0F, 1.0F}) {
      const glm::vec4 plane = glm::row(clip_from_mesh, 3) + side * glm::row(clip_from_mesh, axis);
      if (glm::dot(plane, center) < -glm::dot(glm::abs(glm::vec3(plane)), reach)) return false;
    }
  }
  return true;
}

void switch_to(GLenum capability, bool enabled) { (enabled ? glEnable : glDisable)(capability); }

void set_state(const Draw& draw) {
  switch_to(GL_CULL_FACE, draw.geometry.cull != Cull::none);
  glCullFace(draw.geometry.cull == Cull::front ? GL_FRONT : GL_BACK);
  glFrontFace(draw.geometry.clockwise_front ? GL_CCW : GL_CW);
  switch_to(GL_DEPTH_TEST, draw.depth != DepthMode::none);
  glDepthFunc(draw.depth == DepthMode::fill ? GL_ALWAYS : GL_LEQUAL);
  glDepthMask(draw.depth == DepthMode::test ? GL_FALSE : GL_TRUE);
  switch_to(GL_BLEND, draw.blend == Blend::alpha);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
}

}  // namespace

Painter::Painter(const Pass& pass)
    : pass_(pass),
      layer_(only_layer(pass)),
      clip_from_view_(projection_of(layer_.lens, pass)),
      framebuffer_(pass.width, pass.height, pass.samples) {
  for (auto first = pass.draws.begin(); first != pass.draws.end();) {
    const auto differs = [&](const Draw& draw) { return style_of(draw) != style_of(*first); };
    const auto end = std::find_if(first + 1, pass.draws.end(), differs);
    batches_.push_back(make_batch({first, end}));
    first = end;
  }
  if (layer_.sky) {
    sky_ = {.program = sky_program(layer_.lighting, clip_from_view_), .texture = uploads_.cube_map(*layer_.sky->image)};
    glGenVertexArrays(1, &sky_.vertex_array);
  }
}

Painter::Batch Painter::make_batch(std::span<const Draw> draws) {
  const Draw& draw = draws.front();
  const Texture& texture = draw.material->texture;
  require(draw.material->type == MaterialType::phong, "Phong materials");
  require(draw.blend == Blend::none || draw.blend == Blend::alpha, "with no blend or with alpha");
  require(draw.geometry.part->topology == Topology::triangles && draw.geometry.fill == Fill::solid, "solid triangles");
  return {.draws = draws,
          .program = surface_program(draw, layer_.lighting, clip_from_view_),
          .vertex_array = uploads_.vertex_array(*draw.geometry.mesh),
          .texture = texture ? uploads_.texture(*texture.image) : 0};
}

void Painter::draw_frame() {
  framebuffer_.begin_frame();
  const Color background = pass_.background.value_or(Color{0});
  glClearColor(background.r, background.g, background.b, 1);
  glDepthMask(GL_TRUE);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  if (layer_.sky) draw_sky();
  for (const Batch& batch : batches_) draw_batch(batch);
  framebuffer_.end_frame();
}

void Painter::draw_batch(const Batch& batch) {
  instances_.clear();
  for (const Draw& draw : batch.draws) {
    if (!may_be_seen(draw.geometry, clip_from_view_)) continue;
    const glm::mat4x3& view_from_mesh = draw.geometry.view_from_mesh;
    instances_.push_back({view_from_mesh, glm::inverseTranspose(glm::mat3(view_from_mesh))});
  }
  if (instances_.empty()) return;

  set_state(batch.draws.front());
  glUseProgram(batch.program);
  glBindTexture(GL_TEXTURE_2D, batch.texture);
  glBindVertexArray(batch.vertex_array);
  uploads_.set_instances(instances_);
  const MeshPart& part = *batch.draws.front().geometry.part;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes offsets as pointers.
  const auto* first_index = reinterpret_cast<const void*>(3 * sizeof(uint32_t) * part.first_primitive);
  glDrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(3 * part.primitive_count), GL_UNSIGNED_INT, first_index,
                          static_cast<GLsizei>(instances_.size()));
}

void Painter::draw_sky() const {
  set_state({.geometry = {.cull = Cull::none}, .depth = DepthMode::none});
  glUseProgram(sky_.program);
  glBindTexture(GL_TEXTURE_CUBE_MAP, sky_.texture);
  glBindVertexArray(sky_.vertex_array);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace tessera::peer
