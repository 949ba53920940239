#include "plan/shadows.hpp"

#include <algorithm>
#include <array>
#include <glm/matrix.hpp>
#include <limits>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "base/portable_math.hpp"
#include "plan/cascades.hpp"
#include "plan/shadow_fit.hpp"
#include "shade/light_list.hpp"
#include "shade/pbr_traits.hpp"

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
  const int maps = light.type == LightType::directional ? shadows.cascades : needs_cube(light) ? 6 : 1;
  return static_cast<uint64_t>(maps) * shadows.size * shadows.size;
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

// One light on one layer.
struct ShadowJob {
  size_t layer, placed;  // `placed` is the light's place among the layer's.
  IndexRange draws;
  const Light& light;
  const Shadows& shadows;
};

// A lamp, and the sector and the first of the parts that it shines on. Its map depends on nothing else.
using LampKey = std::tuple<const Light*, SectorIndex, uint32_t>;

LampKey lamp_key(const Light& light, const LayerView& seen) { return {&light, seen.sector, seen.parts.begin}; }

std::vector<ShadowJob> shadow_jobs(const PreparedScene& prepared, const DrawList& list) {
  std::vector<ShadowJob> jobs;
  std::set<LampKey> lamps;
  uint64_t texels = 0;
  for (size_t layer = 0; layer < list.layers.size(); ++layer) {
    const IndexRange draws = list.draws_of(layer);
    if (draws.size() == 0 || list.layers[layer].lighting.lights.empty()) continue;
    size_t placed = 0;
    const LayerView& seen = list.sources[layer];
    for (const Light& light : *prepared.scene().lights) {
      if (light.type == LightType::ambient || !prepared.sectors().is_lit_by(seen.sector, light)) continue;
      if (light.shadows) {
        jobs.push_back({layer, placed, draws, light, *light.shadows});
        if (light.type == LightType::directional || lamps.insert(lamp_key(light, seen)).second)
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
  return jobs;
}

// How far from a lamp a caster can be and still shadow a point in its range. The point is lifted by up to 2 texels and
// 1/32 of the map, and compared with texels up to 4 away; the rest is for the rounding of depth planes.
// With several samples the point that is looked up is not the one that is lit, and may lie anywhere before it.
double casting_range(const ShadowJob& job, int samples) {
  if (job.light.type == LightType::directional || !job.light.range || samples > 1)
    return std::numeric_limits<double>::infinity();
  constexpr double kWidestMap = 3.5;  // 2 tan(kWidestFlatCone).
  const double texel = kWidestMap / (job.shadows.size - 2 * ShadowMap::kMargin);
  return *job.light.range * (1 + texel * (2 + job.shadows.size / 32.0)) * (1 + 4 * texel) * 1.5;
}

bool is_beyond(double range, const glm::dvec3& lamp, const PreparedPart& part, const Pose& pose) {
  const Affine placed = around_eye(lamp, pose, *part.mesh);
  const DoubleBox box = widened(part.part->bounds);
  const glm::dvec3 reach = half_extent(placed, box.size() / 2.0);
  return glm::length(glm::max(glm::abs(transform_point(placed, box.center())) - reach, 0.0)) > range;
}

// Like a blended surface, glass casts a whole shadow or none.
bool lets_light_through(const Material& material) {
  const float dielectric = material.glossiness ? 1 : 1 - material.metallic;
  return is_glass(material) && !material.transmission_map && material.transmission * dielectric > kLeastCastingAlpha;
}

// Light passes through a portal's opening, but not through a mirror.
bool is_opening(const PreparedPart& part, const Object& object) {
  return part.portal == PortalPart::pane || (part.portal == PortalPart::window && !object.portal->mirror);
}

// By draw of the layer.
std::vector<uint8_t> choose_casters(const PreparedScene& prepared, const DrawList& list, const ShadowJob& job) {
  const std::vector<bool> wanted =
      job.shadows.casters ? prepared.accepted_by(job.shadows.casters) : std::vector<bool>();
  const double range = casting_range(job, prepared.scene().image.samples);
  std::vector<uint8_t> casts(job.draws.size());
  for (uint32_t i = 0; i < casts.size(); ++i) {
    const uint32_t index = list.parts[job.draws.begin + i];
    const PreparedPart& part = prepared.part(index);
    const Pose pose = prepared.pose(part.id, list.views[job.layer].eye);
    const Object& object = *prepared.tree()[part.id].object;
    if (!object.casts_shadow || pose.camera_followers > 0 || is_opening(part, object)) continue;
    if (part.blend == Blend::add || lets_light_through(*part.material)) continue;
    if (job.shadows.casters && !wanted[index]) continue;
    casts[i] = std::isfinite(range) && is_beyond(range, job.light.position, part, pose) ? 0 : 1;
  }
  return casts;
}

Affine light_from_view(const View& light, const View& camera) {
  const glm::dmat3 turn = light.view_from_world * camera.world_from_view;
  return {turn[0], turn[1], turn[2], light.to_view(camera.eye)};
}

void add_maps(const PreparedScene& prepared, const DrawList& list, const ShadowJob& job, ThreadPool& threads,
              std::vector<ShadowView>& shadows) {
  const std::vector<uint8_t> casts = choose_casters(prepared, list, job);
  std::vector<uint32_t> casters;
  for (uint32_t i = 0; i < casts.size(); ++i) {
    if (casts[i] != 0) casters.push_back(list.parts[job.draws.begin + i]);
  }
  if (casters.empty()) return;

  // The map is fitted to the layer's own part of the picture.
  const View& camera = list.views[job.layer];
  const Rect area = list.layers[job.layer].scissor.value_or(prepared.whole_picture());
  ShadowSubject subject{
      std::span(list.draws).subspan(job.draws.begin, job.draws.size()), casts, camera.lens, {area.width, area.height}};
  subject.lens.cx -= area.x;
  subject.lens.cy -= area.y;
  const auto add = [&](const std::optional<glm::vec4>& depths) {
    const std::optional<View> view = view_from_light(job.light, job.shadows.size, camera, subject, threads);
    if (!view) return;
    const ShadowMap map{.light_from_view = light_from_view(*view, camera),
                        .lens = view->lens,
                        .size = job.shadows.size,
                        .is_cube = needs_cube(job.light),
                        .multisampled = prepared.scene().image.samples > 1,
                        .depths = depths};
    shadows.push_back(
        {job.layer, job.placed, map, *view, casters, SeenTexels(map, subject.lens, subject.picture_size), camera.eye});
  };
  if (job.light.type != LightType::directional || !has_cascades(job.shadows)) return add(std::nullopt);
  for (const Cascade& cascade : plan_cascades(job.shadows, receiving_space(subject, threads), camera.lens)) {
    subject.slice = cascade.slice;
    add(cascade.depths);
  }
}

ShadowView sharing(const std::vector<ShadowView>& shadows, size_t index, const ShadowJob& job, const View& camera) {
  const ShadowView& first = shadows[index];
  ShadowView shared{job.layer, job.placed, first.map, first.view, {}, first.seen, first.camera_eye, index};
  shared.map.light_from_view = light_from_view(first.view, camera);
  return shared;
}

}  // namespace

std::vector<ShadowView> plan_shadows(const PreparedScene& prepared, const DrawList& list, ThreadPool& threads) {
  std::vector<ShadowView> shadows;
  if (!prepared.scene().lights) return shadows;
  const glm::ivec2 size = prepared.picture_size();
  std::map<LampKey, size_t> lamps;
  for (const ShadowJob& job : shadow_jobs(prepared, list)) {
    const Layer& layer = list.layers[job.layer];
    const Beam picture(Viewport(layer.lens, size.x, size.y), layer.scissor.value_or(prepared.whole_picture()));
    if (!picture.may_be_lit_by(layer.lighting.lights[job.placed])) continue;
    const LampKey key = lamp_key(job.light, list.sources[job.layer]);
    if (const auto known = lamps.find(key); known != lamps.end()) {
      shadows.push_back(sharing(shadows, known->second, job, list.views[job.layer]));
      continue;
    }
    const size_t first = shadows.size();
    add_maps(prepared, list, job, threads, shadows);
    if (job.light.type != LightType::directional && shadows.size() > first) lamps.emplace(key, first);
  }
  return shadows;
}

Pass shadow_pass(const PreparedScene& prepared, const ShadowView& shadow, int face, ThreadPool& threads,
                 std::vector<Draw>& draws) {
  assert(face >= 0 && face < shadow.map.face_count());
  const View view = shadow.map.is_cube ? cube_face_view(shadow.view, face) : shadow.view;
  return depth_pass(prepared, shadow.casters, shadow.camera_eye, view, shadow.map.size, threads, draws);
}

Pass depth_pass(const PreparedScene& prepared, std::span<const uint32_t> casters, const glm::dvec3& camera_eye,
                const View& view, int size, ThreadPool& threads, std::vector<Draw>& draws) {
  draws.resize(casters.size());
  threads.for_ranges(draws.size(), kPlanGrain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const PreparedPart& part = prepared.part(casters[i]);
      const Affine placed = view_from_mesh(view, prepared.pose(part.id, camera_eye), *part.mesh);
      draws[i] = {.geometry = {.mesh = part.mesh,
                               .part = part.part,
                               .view_from_mesh = sunk_by_rounding(placed, part.part->bounds, view.lens),
                               .cull = Cull::none,
                               .fill = part.raster.fill,
                               .world_from_object = &prepared.pose(part.id).world_from_object},
                  .material = part.material,
                  .alpha_cutoff = std::max(part.alpha_cutoff, part.blend == Blend::none ? 0 : kLeastCastingAlpha)};
    }
  });
  return {.width = size,
          .height = size,
          .layers = {{.lens = view.lens,
                      .lighting = {.world_from_view = view.world_from_view},
                      .end_draw = static_cast<uint32_t>(draws.size())}},
          .draws = draws};
}

}  // namespace tessera
