// An inspector's buffers.
#include "assets/mesh_access.hpp"
#include "frame/frame.hpp"
#include "query/labels.hpp"
#include "query/node_numbers.hpp"
#include "query/pixel_maps.hpp"

namespace tessera {
namespace {

std::vector<Region> named(Inspection& inspection, std::vector<Region> regions) {
  for (Region& region : regions) region.object = inspection.name(region.id);
  return regions;
}

std::vector<Region> node_legend(Inspection& inspection, const NodeNumbers& numbers, const PixelMap<uint32_t>& map) {
  std::vector<Region> legend = regions_of(map);
  for (Region& region : legend) {
    region.object = inspection.name(numbers.id_of(region.id));
    region.node = numbers.node_name(region.id);
  }
  return legend;
}

IdMap ids_in(Inspection& inspection, DrawMask group, const Rect& area) {
  Pass pass = inspection.pass();
  pass.scissor = area;
  IdMap map;
  RegionCounter counter(inspection.threads().size());
  inspection.runner().run({std::move(pass), {.visibility = {id_target(inspection, group, area, map.ids, counter)}}});
  map.legend = named(inspection, counter.regions());
  return map;
}

bool needs_ids(const BufferChoice& choice) { return choice.ids || choice.amodal_masks; }

uint32_t node_number(const Inspection& inspection, const NodeNumbers& numbers, const Visible& seen) {
  const PreparedPart& drawn = inspection.part(seen.draw);
  return numbers.number(drawn.id, source_of(*drawn.mesh, seen.primitive).node);
}

void label_legends(const Inspection& inspection, const std::optional<NodeNumbers>& numbers, const BufferChoice& choice,
                   Buffers& buffers) {
  const Labeller labeller(inspection);
  const auto label = [&](IdMap& map, const Labeller::OwnerOf& owner_of, const NumberOf& number_of) {
    if (choice.labels || choice.amodal) labeller.add_labels(map.legend, owner_of);
    if (choice.amodal) labeller.add_amodal(map.legend, owner_of, number_of);
  };
  if (needs_ids(choice)) {
    label(buffers.ids, std::identity(), [&](const Visible& seen) { return inspection.part(seen.draw).id; });
  }
  if (numbers) {
    const auto owner_of = [&](uint32_t number) { return numbers->id_of(number); };
    label(buffers.nodes, owner_of, [&](const Visible& seen) { return node_number(inspection, *numbers, seen); });
  }
  if (choice.amodal_masks) labeller.draw_masks(buffers.ids.legend, buffers.amodal_masks);
}

Buffers drawn_buffers(Inspector& inspector, const BufferChoice& choice) {
  Buffers buffers;
  inspector.render_into(buffers, choice);
  return buffers;
}

}  // namespace

FrameStats Inspector::render_into(Buffers& buffers, const BufferChoice& choice) {
  Inspection& inspection = *state_;
  const Pass pass = inspection.pass();
  std::optional<NodeNumbers> numbers;
  std::vector<VisibilityTarget> targets;
  RegionCounter counter(inspection.threads().size());
  if (needs_ids(choice))
    targets.push_back(id_target(inspection, kPickableDraws, pass.area(), buffers.ids.ids, counter));
  if (choice.nodes) {
    numbers.emplace(inspection.prepared().tree());
    const auto number = [&](const Visible& seen) { return node_number(inspection, *numbers, seen); };
    targets.push_back(primitive_target(kPickableDraws, pass.area(), buffers.nodes.ids, 0U, number));
  }
  if (choice.triangles) {
    const auto triangle = [&](const Visible& seen) {
      return source_of(*inspection.part(seen.draw).mesh, seen.primitive).triangle;
    };
    targets.push_back(primitive_target(kPickableDraws, pass.area(), buffers.triangles, -1, triangle));
  }
  std::vector<uint32_t> class_of_id;
  if (choice.classes) {
    class_of_id = classes_by_id(inspection.prepared().tree());
    const auto class_of = [&](const Visible& seen) { return class_of_id[inspection.part(seen.draw).id]; };
    targets.push_back(primitive_target(kPickableDraws, pass.area(), buffers.classes, 0U, class_of));
  }
  if (choice.depth || choice.normals) {
    targets.push_back(surface_target(inspection, choice.depth ? &buffers.depth : nullptr,
                                     choice.normals ? &buffers.normals : nullptr));
  }

  FrameStats stats{.triangles = inspection.list().triangle_count};
  if (choice.color) {
    stats = draw_picture(inspection.plan(), buffers.color, std::move(targets));
  } else {
    const PassStats drawn = inspection.runner().run({pass, {.visibility = std::move(targets)}});
    stats.geometry_ms = drawn.geometry_ms;
    stats.tiles_ms = drawn.tiles_ms;
  }
  if (needs_ids(choice)) buffers.ids.legend = named(inspection, counter.regions());
  if (numbers) buffers.nodes.legend = node_legend(inspection, *numbers, buffers.nodes.ids);
  if (choice.labels || choice.amodal || choice.amodal_masks) label_legends(inspection, numbers, choice, buffers);
  return stats;
}

std::vector<Region> Inspector::pick_rect(const Rect& area) {
  state_->check(area);
  std::vector<Region> regions = ids_in(*state_, kPickableDraws, area).legend;
  std::ranges::stable_sort(regions, std::greater(), &Region::pixels);
  return regions;
}

IdMap Inspector::ids(Unpickable unpickable) {
  return ids_in(*state_, unpickable == Unpickable::included ? kIdentifiedDraws : kPickableDraws, state_->pass().area());
}

IdMap Inspector::nodes() { return drawn_buffers(*this, {.nodes = true}).nodes; }
PixelMap<int32_t> Inspector::triangles() { return drawn_buffers(*this, {.triangles = true}).triangles; }
PixelMap<uint32_t> Inspector::classes() { return drawn_buffers(*this, {.classes = true}).classes; }
PixelMap<float> Inspector::depth() { return drawn_buffers(*this, {.depth = true}).depth; }
PixelMap<glm::vec3> Inspector::normals() { return drawn_buffers(*this, {.normals = true}).normals; }

}  // namespace tessera
