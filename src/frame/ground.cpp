// Every map here covers the same square of the floor. Its columns run along +X and its rows along +Z.
#include "frame/ground.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/portable_math.hpp"
#include "image/srgb.hpp"
#include "plan/framing.hpp"
#include "plan/shadows.hpp"
#include "post/blur.hpp"
#include "post/contact_shadow.hpp"
#include "shade/fog.hpp"

namespace tessera {
namespace {

constexpr double kEndless = std::numeric_limits<double>::infinity();
/// In sizes of the subject. The shadow of a low light fades out before then.
constexpr double kLongestShadow = 3;

bool shines_on_floor(const Light& light, double floor) {
  if (!light.shadows || light.type == LightType::ambient) return false;
  return light.type == LightType::directional ? light.direction.y < 0 : light.position.y > floor;
}

/// Where the shadow of `point` falls, if it is no farther off than `longest`.
glm::dvec3 shadow_of(const glm::dvec3& point, const Light& light, double floor, double longest) {
  const glm::dvec3 way = light.type == LightType::directional ? light.direction : point - light.position;
  const glm::dvec3 level(way.x, 0, way.z);
  if (level == glm::dvec3(0)) return point;
  const double length = way.y < 0 ? (point.y - floor) * glm::length(level / way.y) : longest;
  return point + direction_of(level) * std::clamp(length, 0.0, longest);
}

/// 0..1: whether the light gets there at all.
double share_arriving(const Light& light, const glm::dvec3& point) {
  if (light.type == LightType::directional) return 1;
  const glm::dvec3 way = point - light.position;
  const double reach = light.range ? glm::length(way) / *light.range : 0;
  const double in_range = std::max(1 - reach * reach * reach * reach, 0.0);
  if (light.type == LightType::point) return in_range;
  const double outer = portable::sin_cos_degrees(light.outer_angle).cos;
  const double inner = portable::sin_cos_degrees(light.inner_angle).cos;
  const double cosine = glm::dot(direction_of(way), direction_of(light.direction));
  return in_range * std::clamp((cosine - outer) / std::max(inner - outer, 1e-6), 0.0, 1.0);
}

class Floor {
 public:
  Floor(const PicturePlan& plan, size_t layer, const Ground& ground)
      : plan_(plan),
        threads_(plan.renderer().runner.threads()),
        camera_(plan.list().views[layer]),
        sector_(plan.list().sources[layer].sector) {
    if (const Fog* fog = plan.list().layers[layer].lighting.fog) fog_.emplace(*fog);
    const PreparedScene& prepared = plan.prepared();
    const IndexRange draws = plan.list().draws_of(layer);
    std::vector<uint32_t> parts;
    for (uint32_t draw = draws.begin; draw < draws.end; ++draw) {
      const uint32_t index = plan.list().parts[draw];
      if (!counts_in_framing(prepared, index)) continue;
      parts.push_back(index);
      const PreparedPart& part = prepared.part(index);
      if (part.portal != PortalPart::none || part.blend == Blend::add) continue;
      if (prepared.tree()[part.id].object->casts_shadow) casters_.push_back(index);
    }
    const Reach subject = reach_without_strays(prepared, parts, threads_);
    const DoubleBox bounds = bounds_of(subject);
    if (casters_.empty() || bounds.empty()) return;
    is_whole_ = shows_whole(camera_, prepared.picture_size(), subject);
    lay_out(bounds, ground);
  }

  bool has_shadow() const { return side_ > 0 && std::isfinite(side_) && texel_ > 0; }

  Affine view_from_quad() const {
    const glm::dmat3& turn = camera_.view_from_world;
    return {turn[0] * side_, turn[2] * -side_, turn[1], camera_.to_view(corner_ + glm::dvec3(side_, 0, side_) / 2.0)};
  }

  Grid<float> shadow() const {
    const ZImage below = draw_casters(casters_, parallel_view({0, -1, 0}, -kEndless));
    Grid<float> sum =
        contact_shadow(make_grid(texels_, texels_, threads_,
                                 [&](int x, int y) { return static_cast<float>(-below.at(x, y) / texel_); }),
                       static_cast<float>(spread_ / texel_), threads_);
    for (const Light* light : lights_) {
      const Grid<float> cast = shadow_from(*light);
      sum = make_grid(texels_, texels_, threads_, [&](int x, int y) {
        const float share = cast.at(x, y) > 0 ? static_cast<float>(share_arriving(*light, point(x, y))) : 0;
        return 1 - (1 - sum.at(x, y)) * (1 - 0.8F * cast.at(x, y) * share / static_cast<float>(lights_.size()));
      });
    }
    return make_grid(texels_, texels_, threads_, [&](int x, int y) { return sum.at(x, y) * fading(x, y); });
  }

 private:
  void lay_out(const DoubleBox& bounds, const Ground& ground) {
    const double height = ground.height.value_or(bounds.low.y);
    const glm::dvec3 size = bounds.size();
    const double largest = std::max({size.x, size.y, size.z});
    // A flat thing has a tight shadow, and so has a thin one.
    spread_ =
        ground.softness * 0.12 * std::clamp(std::min(2 * size.y, std::max(size.x, size.z)), 0.3 * largest, largest);
    DoubleBox covered = bounds;
    if (const auto& lights = plan_.prepared().scene().lights) {
      for (const Light& light : *lights) {
        if (!shines_on_floor(light, height) || !plan_.prepared().sectors().is_lit_by(sector_, light)) continue;
        lights_.push_back(&light);
        for (int i = 0; i < 8; ++i) covered.add(shadow_of(bounds.corner(i), light, height, kLongestShadow * largest));
      }
    }
    side_ = std::max(covered.size().x, covered.size().z) + 2 * kContactShadowReach * spread_ + 0.1 * largest;
    corner_ = {covered.center().x - side_ / 2, height, covered.center().z - side_ / 2};
    const glm::ivec2 picture = plan_.prepared().picture_size();
    texels_ = std::clamp(std::max(picture.x, picture.y) * (lights_.empty() ? 3 : 8) / 4, 64, 2048);
    texel_ = side_ / texels_;
  }

  glm::dvec3 point(int x, int y) const { return corner_ + glm::dvec3(x + 0.5, 0, y + 0.5) * texel_; }

  /// Shears the world along `way` onto the floor. The depth is the height above it.
  View parallel_view(const glm::dvec3& way, double near) const {
    return {.eye = corner_,
            .view_from_world = {{1, 0, 0}, {-way.x / way.y, -way.z / way.y, 1}, {0, 1, 0}},
            .lens = {.perspective = false, .fx = 1 / texel_, .fy = 1 / texel_, .near = near}};
  }

  /// Looks straight down from the lamp, with its lens shifted so that the floor's square fills the map.
  View lamp_view(const glm::dvec3& lamp) const {
    const glm::dvec3 at = (lamp - corner_) / texel_;
    return {.eye = lamp,
            .view_from_world = {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}},
            .lens = {.fx = at.y, .fy = at.y, .cx = at.x, .cy = at.z, .far = (at.y + 1) * texel_}};
  }

  ZImage draw_casters(std::span<const uint32_t> casters, const View& view) const {
    ZImage z(texels_, texels_);
    std::vector<Draw> draws;
    plan_.renderer().runner.run(
        {depth_pass(plan_.prepared(), casters, camera_.eye, view, texels_, threads_, draws), {.z = &z}});
    return z;
  }

  Grid<float> shadow_from(const Light& light) const {
    std::vector<uint32_t> casters = casters_;
    if (light.shadows->casters) {
      const std::vector<bool> wanted = plan_.prepared().accepted_by(light.shadows->casters);
      std::erase_if(casters, [&](uint32_t index) { return !wanted[index]; });
    }
    const ZImage z = draw_casters(casters, light.type == LightType::directional
                                               ? parallel_view(direction_of(light.direction), -texel_)
                                               : lamp_view(light.position));
    return gaussian_blur(
        make_grid(texels_, texels_, threads_, [&](int x, int y) { return z.at(x, y) == kClearZ ? 0.0F : 1.0F; }),
        static_cast<float>(std::max(spread_ / 16 / texel_, 0.75)), threads_);
  }

  /// The shadow ends softly in fog, and at the square's edge. It does at the picture's too, if the subject stands free
  /// in it, so that a page shows no frame around the picture.
  float fading(int x, int y) const {
    constexpr double kSquareMargin = 0.02, kPictureMargin = 0.11;
    const double in_square = std::min({x, y, texels_ - 1 - x, texels_ - 1 - y}) / (kSquareMargin * texels_);
    double share = glm::smoothstep(0.0, 1.0, in_square);
    if (fog_) share *= fog_->clearness(camera_.to_view(point(x, y)).z);
    if (is_whole_) {
      const glm::dvec3 seen = camera_.to_view(point(x, y));
      if (!camera_.lens.is_in_front(seen)) return 0;
      const glm::dvec2 size = plan_.prepared().picture_size();
      const glm::dvec2 pixel = camera_.lens.project(seen);
      const glm::dvec2 inside =
          glm::smoothstep(0.0, kPictureMargin * std::min(size.x, size.y), glm::min(pixel, size - pixel));
      share *= inside.x * inside.y;
    }
    return static_cast<float>(share);
  }

  const PicturePlan& plan_;
  ThreadPool& threads_;
  const View& camera_;
  SectorIndex sector_;
  std::optional<FogCurve> fog_;
  std::vector<uint32_t> casters_;
  std::vector<const Light*> lights_;  ///< Those that cast shadows on it.
  glm::dvec3 corner_{0};
  double side_ = 0, texel_ = 0, spread_ = 0;
  int texels_ = 0;
  bool is_whole_ = false;
};

}  // namespace

std::optional<GroundShadow> ground_shadow(const PicturePlan& plan, size_t layer, const Ground& ground,
                                          bool is_over_picture) {
  const Floor floor(plan, layer, ground);
  if (!floor.has_shadow()) return std::nullopt;
  const Grid<float> shadow = floor.shadow();
  Image picture(shadow.width(), shadow.height());
  // Browsers blend sRGB values, and we blend light. This is the alpha that darkens a white page as theirs would.
  constexpr int kSteps = 1024;
  std::array<uint8_t, kSteps + 1> alphas{};
  for (int step = 0; step <= kSteps; ++step) {
    const double alpha = std::clamp(double{ground.opacity}, 0.0, 1.0) * step / kSteps;
    alphas[step] = static_cast<uint8_t>(std::lround(255 * (is_over_picture ? 1 - linear_from_srgb(1 - alpha) : alpha)));
  }
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = 0; x < picture.width(); ++x) {
      const float share = shadow.at(x, y) > 0 ? std::min(shadow.at(x, y), 1.0F) : 0;
      picture.at(x, y) = {0, 0, 0, alphas[static_cast<size_t>(share * kSteps)]};
    }
  }
  return GroundShadow{std::move(picture), floor.view_from_quad()};
}

}  // namespace tessera
