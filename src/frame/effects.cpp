#include "frame/effects.hpp"

#include <algorithm>
#include <utility>

#include "assets/texture_builder.hpp"
#include "base/rect.hpp"
#include "frame/ground.hpp"
#include "frame/layer_buffers.hpp"
#include "model/limits.hpp"
#include "plan/framing.hpp"
#include "plan/magnify.hpp"

namespace tessera {
namespace {

Material unlit_picture(std::shared_ptr<const TextureImage> image, Filter filter) {
  return {.type = MaterialType::unlit,
          .texture = {.image = std::move(image), .wrap_u = Wrap::clamp, .wrap_v = Wrap::clamp, .filter = filter}};
}

Material unlit_picture(const Image& image, Filter filter, ThreadPool& threads) {
  return unlit_picture(make_texture_image(SampleGrid::view_of(image), {}, threads), filter);
}

/// Places a quad so that, at this depth, it fills `area`.
Affine filling(const Rect& area, const Lens& lens, double depth) {
  const glm::dvec2 pixel = (lens.perspective ? depth : 1) / glm::dvec2(lens.fx, lens.fy);
  const glm::dvec2 size(area.width, area.height);
  const glm::dvec2 middle = glm::dvec2(area.x - lens.cx, area.y - lens.cy) + size / 2.0;
  return {{size.x * pixel.x, 0, 0}, {0, -size.y * pixel.y, 0}, {0, 0, 1}, {middle * pixel, depth}};
}

}  // namespace

bool is_decorated(const Scene& scene) {
  return scene.ground || scene.image.edges || scene.image.photo || scene.image.supersample > 1;
}

bool Effects::is_spatial(size_t layer) const {
  return plan_.list().sources[layer].is_lit && plan_.list().draws_of(layer).size() > 0 &&
         !is_empty(area_of(plan_, layer));
}

void Effects::occlude(Pass& pass) {
  const std::optional<AmbientOcclusion>& settings = plan_.prepared().scene().image.ambient_occlusion;
  if (!settings) return;
  uint64_t nested_pixels = 0;
  for (size_t layer = pass.first_nested_layer(); layer < pass.layers.size(); ++layer)
    nested_pixels += static_cast<uint64_t>(area_of(plan_, layer).width) * area_of(plan_, layer).height;
  if (nested_pixels > kMaxPortalOcclusionPixels) {
    throw Error({.pointer = "/image/portal_depth"},
                "with ambient occlusion, the views through portals are past the limit of " +
                    std::to_string(kMaxPortalOcclusionPixels) + R"( pixels; lower "portal_depth")");
  }
  for (size_t layer = 0; layer < pass.layers.size(); ++layer) {
    if (is_spatial(layer))
      pass.layers[layer].lighting.occlusion = &occlusion_.emplace_back(occlusion_of(plan_, layer, *settings));
  }
}

void Effects::decorate(Pass& pass) {
  const Scene& scene = plan_.prepared().scene();
  if (!is_decorated(scene)) return;
  draws_.assign(pass.draws.begin(), pass.draws.end());
  quad_ = make_shape(Shape::quad);
  // In this order, since each finds its layers by the numbers that the plan gives them.
  if (scene.ground) add_ground(pass, *scene.ground);
  if (scene.image.edges) add_edges(pass, *scene.image.edges);
  if (scene.image.photo) add_photo(pass, scene.image.photo);
  pass.draws = draws_;
  magnify(pass, draws_, scene.image.supersample);
}

std::vector<Draw>::iterator Effects::insert(Pass& pass, size_t layer, uint32_t at, Material material,
                                            const Affine& placed) {
  ++pass.layers[layer].end_draw;
  for (Layer& later : std::span(pass.layers).subspan(layer + 1)) {
    ++later.end_draw;
    if (later.sky) ++later.sky->before_draw;
  }
  const Geometry quad{.mesh = quad_.get(), .part = quad_->parts.data(), .view_from_mesh = placed, .cull = Cull::none};
  return draws_.insert(draws_.begin() + at, {.geometry = quad,
                                             .material = &materials_.emplace_back(std::move(material)),
                                             .depth = DepthMode::none,
                                             .blend = Blend::alpha});
}

/// A new layer, before `layer`, in which the material fills `area`.
void Effects::add_overlay(Pass& pass, size_t layer, const Rect& area, Material material) {
  const uint32_t at = layer == 0 ? 0 : pass.layers[layer - 1].end_draw;
  pass.layers.insert(pass.layers.begin() + static_cast<ptrdiff_t>(layer), {.lens = View{}.lens, .end_draw = at});
  insert(pass, layer, at, std::move(material), filling(area, View{}.lens, 0));
}

/// It is drawn after the sky and any dome that follows the camera, and so under everything else.
void Effects::add_ground(Pass& pass, const Ground& ground) {
  const PreparedScene& prepared = plan_.prepared();
  if (pass.layers.empty() || !is_spatial(0) || plan_.list().sources.front().screen != 0) return;
  const std::optional<SkyDraw>& sky = pass.layers.front().sky;
  const std::optional<GroundShadow> shadow =
      ground_shadow(plan_, 0, ground, pass.background || sky || prepared.scene().image.photo);
  if (!shadow) return;
  Material material = unlit_picture(shadow->picture, Filter::trilinear, plan_.renderer().runner.threads());
  material.texture.anisotropy = 4;
  const std::vector<uint32_t>& parts = plan_.list().parts;
  const auto subject = std::ranges::find_if(parts, [&](uint32_t part) { return counts_in_framing(prepared, part); });
  const uint32_t at = std::max(sky ? sky->before_draw : 0, static_cast<uint32_t>(subject - parts.begin()));
  Geometry& floor = insert(pass, 0, at, std::move(material), shadow->view_from_quad)->geometry;
  floor.cull = Cull::back;
  floor.depth_clamp = true;
}

void Effects::add_edges(Pass& pass, const Edges& edges) {
  for (size_t layer = pass.first_nested_layer(); layer-- > 0;) {
    if (!is_spatial(layer)) continue;
    const Image coverage = edges_of(plan_, layer, edges);
    if (std::ranges::none_of(coverage.pixels(), &Rgba8::a)) continue;
    Material lines = unlit_picture(coverage, Filter::nearest, plan_.renderer().runner.threads());
    lines.color = edges.color;
    add_overlay(pass, layer + 1, area_of(plan_, layer), std::move(lines));
  }
}

void Effects::add_photo(Pass& pass, const std::shared_ptr<const TextureImage>& photo) {
  const glm::dvec2 scale = glm::dvec2(pass.width, pass.height) / glm::dvec2(photo->width[0], photo->height[0]);
  Material cropped = unlit_picture(photo, Filter::trilinear);
  cropped.uv_scale = scale / std::max(scale.x, scale.y);
  cropped.uv_offset = (1.0F - cropped.uv_scale) / 2.0F;
  if (std::ranges::any_of(draws_, &Draw::window)) add_beyond_windows(pass, cropped);
  add_overlay(pass, 0, pass.area(), std::move(cropped));
}

/// What a window shows starts from the background, so `photo` must fill the picture in each nested layer too.
void Effects::add_beyond_windows(Pass& pass, const Material& photo) {
  constexpr double kBeyondAnyPortal = 0x1p50;
  // One more layer serves the windows that show nothing else.
  pass.layers.push_back({.lens = View{}.lens, .end_draw = pass.layers.back().end_draw, .is_nested = true});
  const size_t first_nested = pass.first_nested_layer();
  for (size_t layer = 0; layer < pass.layers.size(); ++layer) {
    const Layer& own = pass.layers[layer];
    if (own.background) continue;
    for (uint32_t draw = pass.first_draw_of(layer); draw < own.end_draw; ++draw) {
      if (draws_[draw].window == kBlindWindow)
        draws_[draw].window = static_cast<uint32_t>(pass.layers.size() - first_nested);
    }
    if (!own.is_nested || own.sky) continue;
    const Affine placed = filling(pass.area(), own.lens, kBeyondAnyPortal);
    insert(pass, layer, pass.first_draw_of(layer), photo, placed)->geometry.depth_clamp = true;
  }
}

}  // namespace tessera
