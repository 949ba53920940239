#include "plan/shadows.hpp"

#include <algorithm>
#include <array>
#include <glm/matrix.hpp>
#include <limits>
#include <string>
#include <utility>

#include "base/portable_math.hpp"
#include "plan/shadow_fit.hpp"

namespace tessera {
namespace {

// A cone any wider is better served by a cube than by one stretched map.
constexpr double kWidestFlatCone = 60;
constexpr double kNarrowestFlatCone = 0.01;
// A point is looked up a little way off its surface, and must still be on the map.
constexpr double kRoomToLift = 1.0625;
// A blended fragment casts a whole shadow or none.
constexpr float kLeastCastingAlpha = 0.5F;

bool needs_cube(const Light& light) {
  return light.type == LightType::point || (light.type == LightType::spot && light.outer_angle > kWidestFlatCone);
}

uint64_t texels_for(const Light& light, const Shadows& shadows) {
  return uint64_t{needs_cube(light) ? 6U : 1U} * shadows.size * shadows.size;
}

// A lens that spreads `width` by `height`, around its axis, over a map but for the margin.
Lens shadow_lens(bool perspective, double width, double height, int size) {
  const double inner = size - 2 * ShadowMap::kMargin;
  return {.perspective = perspective,
          .fx = inner / width,
          .fy = inner / height,
          .cx = size / 2.0,
          .cy = size / 2.0,
          .near = perspective ? 0 : -std::numeric_limits<double>::infinity()};
}

// Absent if no shadow can be seen.
std::optional<View> view_from_light(const Light& light, int size, const View& camera, const ShadowSubject& subject,
                                    ThreadPool& threads) {
  View view{.eye = light.position};
  if (needs_cube(light)) {
    view.lens = shadow_lens(true, 2, 2, size);
    return view;
  }
  view.world_from_view = camera_axes(direction_of(light.direction), {0, 1, 0});
  view.view_from_world = glm::transpose(view.world_from_view);
  if (light.type == LightType::spot) {
    const double width = 2 * portable::tan_degrees(std::max(light.outer_angle, kNarrowestFlatCone));
    view.lens = shadow_lens(true, width, width, size);
    return view;
  }
  const DoubleBox space = shadowed_space(subject, view.view_from_world * camera.world_from_view, threads);
  if (space.empty()) return std::nullopt;
  // Texels far longer than they are wide would blur one way only.
  const glm::dvec3 extent = space.size() * kRoomToLift;
  view.eye = camera.eye + view.world_from_view * space.center();
  view.lens = shadow_lens(false, std::max(extent.x, extent.y / 4), std::max(extent.y, extent.x / 4), size);
  return view;
}

View cube_face_view(View view, int face) {
  view.world_from_view = glm::dmat3(0);
  for (int axis = 0; axis < 3; ++axis) view.world_from_view[axis][(face / 2 + axis + 1) % 3] = 1;
  if (face % 2 == 1) view.world_from_view[2] *= -1;
  view.view_from_world = glm::transpose(view.world_from_view);
  return view;
}

// Rounding moves a surface by a share of its size, which for a huge floor is more than a point is lifted. So a caster
// is sunk by that much, away from the light along its thinnest axis.
Affine sunk_by_rounding(Affine light_from_mesh, const Box& bounds, const Lens& lens) {
  constexpr double kRounding = 0x1p-22;
  const DoubleBox box = widened(bounds);
  std::array<double, 3> sides{};
  for (int axis = 0; axis < 3; ++axis) sides[axis] = box.size()[axis] * glm::length(light_from_mesh[axis]);
  const auto thinnest = static_cast<int>(std::ranges::min_element(sides) - sides.begin());
  const glm::dvec3 normal = transform_normal(light_from_mesh, glm::dmat3(1)[thinnest]);
  if (normal == glm::dvec3(0)) return light_from_mesh;
  const double facing = lens.perspective ? glm::dot(normal, transform_point(light_from_mesh, box.center())) : normal.z;
  light_from_mesh[3] += direction_of(facing < 0 ? -normal : normal) * (kRounding * std::ranges::max(sides));
  return light_from_mesh;
}

}  // namespace

// One light on one layer.
struct ShadowMaps::Job {
  Stage& stage;
  const DrawList& draws;
  IndexRange layer_draws;
  const Light& light;
  const Shadows& shadows;
};

void ShadowMaps::draw(Stage& stage, DrawList& draws, PassRunner& runner) {
  const std::optional<std::vector<Light>>& lights = stage.outline().scene().lights;
  if (!lights) return;
  std::vector<std::pair<Job, ViewLight*>> jobs;
  uint64_t texels = 0;
  uint32_t first = 0;
  for (Layer& layer : draws.pass().layers) {
    const IndexRange range{std::exchange(first, layer.end_draw), layer.end_draw};
    if (range.size() == 0 || layer.lighting.lights.empty()) continue;
    ViewLight* placed = layer.lighting.lights.data();
    for (const Light& light : *lights) {
      if (light.type == LightType::ambient) continue;
      if (light.shadows) {
        jobs.emplace_back(Job{stage, draws, range, light, *light.shadows}, placed);
        texels += texels_for(light, *light.shadows);
      }
      ++placed;
    }
  }
  if (texels > kMaxShadowTexels) {
    throw Error({.pointer = "/lights"}, "the shadow maps would take " + std::to_string(texels) +
                                            " texels, and the limit is " + std::to_string(kMaxShadowTexels) +
                                            "; give the shadows a smaller \"size\"");
  }
  maps_used_ = 0;
  for (auto& [job, placed] : jobs) {
    choose_casters(job);
    placed->shadow = casters_.empty() ? nullptr : draw_map(job, runner);
  }
  maps_.resize(maps_used_);
}

void ShadowMaps::choose_casters(Job& job) {
  Stage& stage = job.stage;
  const Predicate& wanted = job.shadows.casters;
  if (wanted) stage.mark(wanted, kCasterMark);
  casts_.assign(job.layer_draws.size(), 0);
  casters_.clear();
  for (uint32_t draw = job.layer_draws.begin; draw < job.layer_draws.end; ++draw) {
    const uint32_t index = job.draws.parts()[draw];
    const StagedPart& part = stage.part(index);
    if (!stage.outline()[part.id].object->casts_shadow || stage.pose(part.id).camera_followers > 0) continue;
    if (part.blend == Blend::add || (wanted && !stage.key(index).has(kCasterMark))) continue;
    casts_[draw - job.layer_draws.begin] = 1;
    casters_.push_back(draw);
  }
}

const ShadowMap* ShadowMaps::draw_map(const Job& job, PassRunner& runner) {
  const Pass& picture = job.draws.pass();
  const View& camera = job.draws.view_of(job.layer_draws.begin);
  const ShadowSubject subject{std::span(picture.draws).subspan(job.layer_draws.begin, job.layer_draws.size()),
                              casts_,
                              camera.lens,
                              {picture.width, picture.height}};
  const int size = job.shadows.size;
  const std::optional<View> view = view_from_light(job.light, size, camera, subject, runner.threads());
  if (!view) return nullptr;

  if (maps_used_ == maps_.size()) maps_.emplace_back();
  ShadowMap& map = maps_[maps_used_++];
  const glm::dmat3 turn = view->view_from_world * camera.world_from_view;
  map.light_from_view = Affine(turn[0], turn[1], turn[2], view->to_view(camera.eye));
  map.lens = view->lens;
  map.size = size;
  map.is_cube = needs_cube(job.light);
  map.multisampled = picture.samples > 1;
  const uint64_t texels = texels_for(job.light, job.shadows);
  if (map.keys.size() != texels) map.keys = Buffer<float>(texels);
  for (int face = 0; face < (map.is_cube ? 6 : 1); ++face) {
    draw_face(job, map.is_cube ? cube_face_view(*view, face) : *view, size, &map.keys[size_t{1} * face * size * size],
              runner);
  }
  return &map;
}

void ShadowMaps::draw_face(const Job& job, const View& from_light, int size, float* keys, PassRunner& runner) {
  pass_.width = pass_.height = size;
  pass_.layers.assign(1, {.lens = from_light.lens, .end_draw = static_cast<uint32_t>(casters_.size())});
  pass_.draws.resize(casters_.size());
  runner.threads().for_ranges(casters_.size(), kPlanGrain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const StagedPart& part = job.stage.part(job.draws.parts()[casters_[i]]);
      const Affine placed = view_from_mesh(from_light, job.stage.pose(part.id), *part.mesh);
      pass_.draws[i] = {
          .geometry = {.mesh = part.mesh,
                       .part = part.part,
                       .view_from_mesh = sunk_by_rounding(placed, part.part->bounds, from_light.lens),
                       .cull = Cull::none,
                       .fill = part.raster.fill},
          .material = part.material,
          .alpha_cutoff = std::max(part.alpha_cutoff, part.blend == Blend::none ? 0 : kLeastCastingAlpha)};
    }
  });
  runner.draw_depth(pass_, {keys, size_t{1} * size * size});
}

}  // namespace tessera
