#include "frame/layer_buffers.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "plan/magnify.hpp"
#include "post/ambient_occlusion.hpp"
#include "post/edges.hpp"
#include "shade/fog.hpp"
#include "shade/pbr_traits.hpp"

namespace tessera {
namespace {

/// The draws of one layer that stand for solid things, all made opaque, in a picture of only that layer's area.
class SolidPass {
 public:
  template <typename Wanted>
  SolidPass(const PicturePlan& plan, size_t layer, const Wanted& is_wanted) {
    constexpr float kLeastSolidAlpha = 0.5F;
    const DrawList& list = plan.list();
    const IndexRange range = list.draws_of(layer);
    for (uint32_t index = range.begin; index < range.end; ++index) {
      Draw draw = list.draws[index];
      const bool is_solid = draw.blend == Blend::none ? writes_depth(draw.depth) : draw.blend == Blend::alpha;
      if (!is_solid || !is_wanted(draw)) continue;
      if (draw.blend == Blend::alpha) {
        draw.alpha_cutoff = std::max(draw.alpha_cutoff, kLeastSolidAlpha);
        draw.depth = DepthMode::use;
      }
      draw.blend = Blend::none;
      draw.sort_group = 0;
      fogged.push_back(std::exchange(draw.is_fogged, false) ? 1 : 0);
      draw.window = 0;
      draws.push_back(draw);
      ids.push_back(plan.prepared().part(list.parts[index]).id);
    }
    const Rect area = area_of(plan, layer);
    Lens cropped = list.layers[layer].lens;
    cropped.cx -= area.x;
    cropped.cy -= area.y;
    pass = {.width = area.width,
            .height = area.height,
            .background = Color(0),
            .layers = {{.lens = cropped,
                        .lighting = {.world_from_view = list.layers[layer].lighting.world_from_view,
                                     .first_pixel = {area.x, area.y}},
                        .end_draw = static_cast<uint32_t>(draws.size())}},
            .draws = draws};
  }
  SolidPass(const SolidPass&) = delete;
  SolidPass& operator=(const SolidPass&) = delete;
  ~SolidPass() = default;

  const Lens& lens() const { return pass.layers.front().lens; }

  std::vector<Draw> draws;
  std::vector<uint32_t> ids;    ///< By draw.
  std::vector<uint8_t> fogged;  ///< Likewise: whether it was.
  Pass pass;
};

/// Gives each pixel that shows a draw that draw's value.
template <typename T>
VisibilityTarget by_draw(const std::vector<T>& values, Grid<T>& grid) {
  return {kEveryDraw, [&values, &grid](const VisibleTile& tile, int /*worker*/) {
            tile.for_each_run([&](int x, int y, int count, int32_t handle) {
              const Visible seen = visible_of(tile.sets, handle);
              if (seen.is_a_draw()) std::fill_n(&grid.at(x, y), count, values[seen.draw]);
            });
          }};
}

Receiving receiving_of(const Draw& draw) {
  const Fill fill = effective_fill(draw.geometry);
  if (fill == Fill::point) return {.point_size = draw.geometry.point_size};
  return {.is_surface = fill == Fill::solid && draw.material->type != MaterialType::unlit};
}

/// Lines are found at a finer scale than the picture's, to be smooth. A large picture needs less of that.
int edge_scale(const glm::ivec2& size) {
  constexpr int64_t kMostPixels = int64_t{1} << 25;
  int scale = 4;
  while (scale > 1 &&
         (std::max(size.x, size.y) * scale > kMaxImageSide || int64_t{size.x} * size.y * scale * scale > kMostPixels)) {
    --scale;
  }
  return scale;
}

}  // namespace

Rect area_of(const PicturePlan& plan, size_t layer) {
  return plan.list().layers[layer].scissor.value_or(plan.prepared().whole_picture());
}

OcclusionMap occlusion_of(const PicturePlan& plan, size_t layer, AmbientOcclusion settings) {
  PassRunner& runner = plan.renderer().runner;
  const SolidPass solid(plan, layer, [](const Draw& draw) {
    return !is_glass(*draw.material) && effective_fill(draw.geometry) != Fill::wireframe;
  });
  std::vector<Receiving> by_index(solid.draws.size());
  std::ranges::transform(solid.draws, by_index.begin(), receiving_of);
  ZImage z(solid.pass.width, solid.pass.height);
  // The radius is a share of the camera's picture, of which a portal shows only a part.
  const Rect whole = plan.prepared().viewport(plan.list().sources[layer].screen);
  settings.radius *=
      static_cast<float>(std::min(whole.width, whole.height)) / static_cast<float>(std::min(z.width(), z.height()));
  Grid<Receiving> receiving(z.width(), z.height());
  runner.run({solid.pass, {.z = &z, .visibility = {by_draw(by_index, receiving)}}});
  return find_occlusion({z, solid.lens()}, receiving, settings, runner.threads());
}

Image edges_of(const PicturePlan& plan, size_t layer, const Edges& settings) {
  PassRunner& runner = plan.renderer().runner;
  SolidPass solid(plan, layer, [](const Draw& draw) { return effective_fill(draw.geometry) == Fill::solid; });
  std::map<const Material*, Material> lit;  // An unlit material is given no normals.
  for (Draw& draw : solid.draws) {
    if (draw.material->type != MaterialType::unlit) continue;
    Material& twin = lit.try_emplace(draw.material, *draw.material).first->second;
    twin.type = MaterialType::phong;
    draw.material = &twin;
  }
  solid.pass.layers.front().lighting.shows_normals = true;
  const int scale = edge_scale({solid.pass.width, solid.pass.height});
  magnify(solid.pass, solid.draws, scale);

  ZImage z(solid.pass.width, solid.pass.height);
  Image normals(z.width(), z.height());
  Grid<uint32_t> ids(z.width(), z.height());
  Targets targets{.color = &normals, .z = &z, .visibility = {by_draw(solid.ids, ids)}};
  const DepthImage depths(z, solid.lens());
  GBuffer buffer{depths, normals, ids, scale};
  Grid<uint8_t> fogged;
  if (const Fog* fog = plan.list().layers[layer].lighting.fog) {
    fogged = Grid<uint8_t>(z.width(), z.height());
    targets.visibility.push_back(by_draw(solid.fogged, fogged));
    buffer.clearness = [&, curve = FogCurve(*fog)](int x, int y) {
      return fogged.at(x, y) != 0 ? static_cast<float>(curve.clearness(depths.depth_of(z.at(x, y)))) : 1.0F;
    };
  }
  runner.run({solid.pass, targets});
  return draw_edges(buffer, settings, runner.threads());
}

}  // namespace tessera
