// An inspector's life, its picks, and its camera.
#include "query/inspection.hpp"
#include "render/scattered_pixels.hpp"

namespace tessera {

Inspector::Inspector(Renderer& renderer, const Scene& scene, const Predicate& filter)
    : state_(std::make_unique<State>(renderer, scene, filter)) {}
Inspector::Inspector(Inspector&& other) noexcept = default;
Inspector& Inspector::operator=(Inspector&& other) noexcept = default;
Inspector::~Inspector() = default;

std::optional<Hit> Inspector::pick(glm::ivec2 pixel) { return std::move(pick(std::span(&pixel, 1)).front()); }

std::vector<std::optional<Hit>> Inspector::pick(std::span<const glm::ivec2> pixels) {
  for (const glm::ivec2& pixel : pixels) state_->check(pixel);
  const std::vector<Visible> visible = visible_at(state_->runner(), state_->pass(), kPickableDraws, pixels);

  std::vector<std::optional<Hit>> hits(pixels.size());
  for (size_t i = 0; i < pixels.size(); ++i) {
    if (visible[i].is_a_draw())
      hits[i] = state_->describe(state_->surface(visible[i].draw).under(pixels[i], visible[i]));
  }
  return hits;
}

glm::dvec3 Inspector::project(const glm::dvec3& point) const {
  const glm::dvec3 seen = state_->view().to_view(point);
  return {state_->view().lens.project(seen), seen.z};
}

glm::dvec3 Inspector::unproject(const glm::dvec3& pixel_and_depth) const {
  const Ray ray = view_ray(state_->view().lens, pixel_and_depth);
  return state_->view().to_world(ray.origin + pixel_and_depth.z * ray.direction);
}

Ray Inspector::ray_through(const glm::dvec2& place) const {
  const View& view = state_->view();
  const Ray ray = view_ray(view.lens, place);
  return {view.to_world(ray.origin), direction_of(view.world_from_view * ray.direction)};
}

Camera Inspector::calibrated_camera() const {
  const View& view = state_->view();
  const Lens& lens = view.lens;
  const Camera& own = state_->prepared().camera();
  Camera camera{.extrinsics = glm::dmat4(view.view_from_world),
                .projection = own.projection,
                .height = own.height,
                .near = own.near,
                .far = own.far};
  (*camera.extrinsics)[3] = glm::dvec4(view.to_view(glm::dvec3(0)), 1);
  const glm::ivec2 size = state_->prepared().picture_size();
  if (lens.perspective) camera.intrinsics = {lens.fx, lens.fy, lens.cx - 0.5, lens.cy - 0.5, size.x, size.y};
  return camera;
}

std::vector<std::string> Inspector::names() const {
  std::vector<std::string> names(state_->prepared().tree().id_end());
  for (uint32_t id = 1; id < names.size(); ++id) names[id] = state_->name(id);
  return names;
}

}  // namespace tessera
