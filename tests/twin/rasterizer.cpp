#include "twin/rasterizer.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <limits>

#include "assets/mesh_access.hpp"
#include "raster/pieces.hpp"
#include "twin/sampling.hpp"
#include "twin/surface.hpp"

namespace tessera::twin {
namespace {

ProjectedCorner project(const glm::vec3& position, const Geometry& geometry, const Viewport& viewport) {
  const glm::mat4x3& m = geometry.view_from_mesh;
  const glm::vec3 view = m[0] * position.x + m[1] * position.y + m[2] * position.z + m[3];
  const float inverse_w = viewport.perspective ? 1 / view.z : 1;
  const float x =
      view.x * (viewport.fx * 256) * inverse_w + (viewport.cx * 256 - static_cast<float>(viewport.middle.x));
  const float y =
      view.y * (viewport.fy * 256) * inverse_w + (viewport.cy * 256 - static_cast<float>(viewport.middle.y));
  const bool inside = std::abs(x) <= kGuardBand * 256 && std::abs(y) <= kGuardBand * 256 &&
                      view.z >= viewport.front_plane(geometry) && view.z <= viewport.back_plane(geometry);
  if (!inside) return {position};
  const Subpixel at{static_cast<int32_t>(std::lrint(x)) + viewport.middle.x,
                    static_cast<int32_t>(std::lrint(y)) + viewport.middle.y};
  return {position, true, {at, viewport.perspective ? inverse_w : -view.z, {x - std::rint(x), y - std::rint(y)}}};
}

// Twice the area of the triangle, positive if it runs clockwise.
int64_t edge_function(Subpixel a, Subpixel b, Subpixel c) {
  return int64_t{b.x - a.x} * (c.y - a.y) - int64_t{c.x - a.x} * (b.y - a.y);
}

// For an edge of a clockwise triangle. Top edges run to the right, and left edges run up.
bool is_within_edge(Subpixel from, Subpixel to, Subpixel sample) {
  const int64_t side = edge_function(from, to, sample);
  return side > 0 || (side == 0 && (to.y < from.y || (to.y == from.y && to.x > from.x)));
}

bool covers(const Piece& piece, bool clockwise, Subpixel sample) {
  const Subpixel a = piece.vertices[0].at;
  const Subpixel b = piece.vertices[clockwise ? 1 : 2].at;
  const Subpixel c = piece.vertices[clockwise ? 2 : 1].at;
  return is_within_edge(a, b, sample) && is_within_edge(b, c, sample) && is_within_edge(c, a, sample);
}

class DepthPlane {
 public:
  DepthPlane(const Piece& piece, const Geometry& geometry, const Viewport& viewport) : anchor_(piece.vertices[0]) {
    const auto& [a, b, c] = piece.vertices;
    glm::vec3 side1(b.at.x - a.at.x, b.at.y - a.at.y, b.z - a.z);
    glm::vec3 side2(c.at.x - a.at.x, c.at.y - a.at.y, c.z - a.z);
    const float estimate = side1.x * side2.y - side2.x * side1.y;
    float area = std::abs(estimate) < 0x1p30F ? static_cast<float>(edge_function(a.at, b.at, c.at)) : estimate;

    // Snapping is undone, unless the triangle is a sliver.
    const glm::vec2 lost1 = b.lost - a.lost;
    const glm::vec2 lost2 = c.lost - a.lost;
    const float lost_area =
        ((side1.x + lost1.x) * lost2.y + lost1.x * side2.y) - ((side2.x + lost2.x) * lost1.y + lost2.x * side1.y);
    const bool sliver = std::abs(lost_area) >= std::abs(area) / 2;
    if (!sliver) {
      side1 += glm::vec3(lost1, 0);
      side2 += glm::vec3(lost2, 0);
      area += lost_area;
    }
    slope_ = glm::vec2(side1.z * side2.y - side2.z * side1.y, side2.z * side1.x - side1.z * side2.x) * (256 / area);
    if (!sliver) anchor_.z -= (slope_.x * a.lost.x + slope_.y * a.lost.y) / 256;

    const DepthBias& wanted = geometry.depth_bias;
    if (effective_fill(geometry) == Fill::solid && (wanted.constant != 0 || wanted.slope != 0)) {
      const ZBias bias(wanted, viewport);
      const float steepest = std::max(std::abs(slope_.x), std::abs(slope_.y));
      anchor_.z = anchor_.z * bias.scale + (bias.offset + bias.per_slope * steepest);
      slope_ *= bias.scale;
    }
    if (geometry.depth_clamp) range_ = {viewport.window_z(viewport.far), viewport.window_z(viewport.near)};
  }

  float z_at(Subpixel sample) const {
    const glm::vec2 offset = glm::vec2(sample.x - anchor_.at.x, sample.y - anchor_.at.y) / 256.0F;
    return std::clamp(anchor_.z + (slope_.x * offset.x + slope_.y * offset.y), range_[0], range_[1]);
  }

 private:
  ScreenVertex anchor_;
  glm::vec2 slope_{0};
  glm::vec2 range_{-std::numeric_limits<float>::infinity(), std::numeric_limits<float>::infinity()};
};

glm::dvec4 blended(Blend blend, const glm::dvec4& source, const glm::dvec4& under) {
  const glm::dvec3 s = glm::clamp(glm::dvec3(source), 0.0, 1.0);
  const glm::dvec3 d(under);
  const double a = std::clamp(source.a, 0.0, 1.0);
  switch (blend) {
    case Blend::alpha: return {s * a + d * (1 - a), a + under.a * (1 - a)};
    case Blend::add: return {glm::min(d + s * a, 1.0), a + under.a * (1 - a)};
    case Blend::multiply: return {d * glm::mix(glm::dvec3(1), s, a), under.a};
    default: return {s, 1};
  }
}

// Draws a pass at one sample of each pixel. Samples never affect one another.
class SampleRasterizer {
 public:
  SampleRasterizer(const Pass& pass, Subpixel sample, const Rect& area, const Nudge& nudge)
      : pass_(pass), sample_(sample), area_(area), nudge_(nudge) {}

  std::vector<Pixel> draw() {
    const glm::dvec4 background = pass_.background ? glm::dvec4(*pass_.background, 1) : glm::dvec4(0);
    pixels_.assign(static_cast<size_t>(area_.width) * area_.height, {.color = background});
    uint32_t index = 0;
    for (const Layer& layer : pass_.layers) {
      for (Pixel& pixel : pixels_) pixel.depth = -std::numeric_limits<float>::infinity();
      if (layer.sky) {
        for (; index < layer.sky->before_draw; ++index) draw_part(layer, index);
        draw_sky(*layer.sky, layer.lighting);
      }
      for (; index < layer.end_draw; ++index) draw_part(layer, index);
    }
    return std::move(pixels_);
  }

 private:
  Pixel& pixel_at(int x, int y) { return pixels_[static_cast<size_t>(y - area_.y) * area_.width + (x - area_.x)]; }
  glm::dvec2 center(int x, int y) const { return glm::dvec2(x + 0.5, y + 0.5) + nudge_.pixels; }

  void draw_sky(const SkyDraw& sky, const Lighting& lighting) {
    for (int y = area_.y; y < area_.y + area_.height; ++y) {
      for (int x = area_.x; x < area_.x + area_.width; ++x) {
        const glm::dvec3 ray(unproject(sky.lens, center(x, y)), 1);
        pixel_at(x, y).color = sample_sky(*sky.image, glm::dmat3(lighting.sky_from_view) * ray);
        pixel_at(x, y).visible = {Visible::kSky};
      }
    }
  }

  void draw_part(const Layer& layer, uint32_t index) {
    const Geometry& geometry = pass_.draws[index].geometry;
    const Viewport viewport(layer.lens, pass_.width, pass_.height);
    Pieces pieces;
    for (uint32_t i = 0; i < geometry.part->primitive_count; ++i) {
      const uint32_t primitive = geometry.part->first_primitive + i;
      const auto [a, b, c] = corner_positions(*geometry.mesh, primitive);
      cut_into_pieces({project(a, geometry, viewport), project(b, geometry, viewport), project(c, geometry, viewport)},
                      geometry, viewport, pieces);
      for (int k = 0; k < pieces.count; ++k) draw_piece(pieces.items[k], layer, viewport, {index, primitive});
    }
  }

  void draw_piece(const Piece& piece, const Layer& layer, const Viewport& viewport, Visible source) {
    const Draw& draw = pass_.draws[source.draw];
    const auto& [a, b, c] = piece.vertices;
    const int64_t area = edge_function(a.at, b.at, c.at);
    const bool solid = effective_fill(draw.geometry) == Fill::solid;
    source.corner = piece.origin & origin::kCornerMask;
    source.back_face = solid ? (area > 0) != draw.geometry.clockwise_front : (piece.origin & origin::kBackFace) != 0;
    if (area == 0 || (solid && draw.geometry.cull == (source.back_face ? Cull::back : Cull::front))) return;

    const int left = std::max(area_.x, std::min({a.at.x, b.at.x, c.at.x}) >> 8);
    const int top = std::max(area_.y, std::min({a.at.y, b.at.y, c.at.y}) >> 8);
    const int right = std::min(area_.x + area_.width - 1, std::max({a.at.x, b.at.x, c.at.x}) >> 8);
    const int bottom = std::min(area_.y + area_.height - 1, std::max({a.at.y, b.at.y, c.at.y}) >> 8);
    if (left > right || top > bottom) return;
    const DepthPlane plane(piece, draw.geometry, viewport);
    const Surface surface(draw, layer, source, (piece.origin & origin::kSteep) != 0, nudge_.uv);
    for (int y = top; y <= bottom; ++y) {
      for (int x = left; x <= right; ++x) {
        const Subpixel sample{x * 256 + sample_.x, y * 256 + sample_.y};
        if (covers(piece, area > 0, sample)) draw_fragment(x, y, plane.z_at(sample), surface, source);
      }
    }
  }

  void draw_fragment(int x, int y, float key, const Surface& surface, const Visible& source) {
    const Draw& draw = pass_.draws[source.draw];
    Pixel& pixel = pixel_at(x, y);
    ++pixel.fragments;
    if ((draw.depth == DepthMode::use || draw.depth == DepthMode::test) && key < pixel.depth) return;
    const Surface::Shaded shaded = surface.shade(center(x, y));
    pixel.unspecified |= shaded.unspecified;
    const double alpha = shaded.color.a + nudge_.alpha;
    if (draw.alpha_cutoff > 0 && alpha < draw.alpha_cutoff) return;
    if (draw.depth == DepthMode::use || draw.depth == DepthMode::fill) pixel.depth = key;
    if (draw.blend == Blend::none || alpha > 0) pixel.visible = source;
    pixel.color = blended(draw.blend, shaded.color, pixel.color);
  }

  const Pass& pass_;
  Subpixel sample_;
  Rect area_;
  Nudge nudge_;
  std::vector<Pixel> pixels_;
};

}  // namespace

std::vector<Pixel> draw(const Pass& pass, int samples, const Rect& area, const Nudge& nudge) {
  if (samples == 1) return SampleRasterizer(pass, {128, 128}, area, nudge).draw();
  std::vector<Pixel> pixels = SampleRasterizer(pass, {96, 32}, area, nudge).draw();
  for (const Subpixel sample : {Subpixel{224, 96}, Subpixel{32, 160}, Subpixel{160, 224}}) {
    const std::vector<Pixel> more = SampleRasterizer(pass, sample, area, nudge).draw();
    for (size_t i = 0; i < pixels.size(); ++i) {
      pixels[i].color += more[i].color;
      pixels[i].unspecified |= more[i].unspecified;
    }
  }
  for (Pixel& pixel : pixels) pixel.color /= 4;
  return pixels;
}

}  // namespace tessera::twin
