#include "plan/sectors.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "model/rules.hpp"
#include "model/words.hpp"

namespace tessera {
namespace {

template <typename T>
const T* own_or(const std::optional<T>& own, const std::optional<T>& general) {
  return own ? &*own : general ? &*general : nullptr;
}

void check_fog(const std::optional<Fog>& fog, const std::string& pointer) {
  if (const char* problem = fog ? problem_with(*fog) : nullptr) throw Error({.pointer = pointer}, problem);
}

}  // namespace

SectorTable::SectorTable(const SceneTree& tree) : by_name_{{kMainSector, 0}} {
  const Scene& scene = tree.scene();
  check_fog(scene.fog, "/fog");
  sectors_.push_back({kMainSector, own_or<Skybox>({}, scene.skybox), own_or<Fog>({}, scene.fog)});
  for (const auto& [name, sector] : scene.sectors) {
    if (sector.fog) check_fog(sector.fog, "/sectors/" + name + "/fog");
    if (sector.skybox && !sector.skybox->image)
      throw Error({.pointer = "/sectors/" + name + "/skybox"}, "it has no image");
    const auto [entry, is_new] = by_name_.try_emplace(name, static_cast<SectorIndex>(sectors_.size()));
    if (is_new) sectors_.emplace_back();
    sectors_[entry->second] = {name, own_or(sector.skybox, scene.skybox), own_or(sector.fog, scene.fog)};
  }
  check_names(tree);
  if (sectors_.size() > 1) sort_parts(tree);
}

void SectorTable::check_names(const SceneTree& tree) const {
  for (size_t i = 0; i < tree.screens().size(); ++i) {
    const std::string& name = tree.screens()[i].camera->sector;
    if (find(name)) continue;
    throw Error({.pointer = (i == 0 ? "" : "/screens/" + std::to_string(i - 1)) + "/camera/sector"}, complaint(name));
  }
  const std::optional<std::vector<Light>>& lights = tree.scene().lights;
  for (size_t i = 0; lights && i < lights->size(); ++i) {
    for (const std::string& name : (*lights)[i].sector) {
      if (!find(name)) throw Error({.pointer = "/lights/" + std::to_string(i) + "/sector"}, complaint(name));
    }
  }
}

// Consecutive objects mostly take their sectors from the same ancestor, and then make one run.
void SectorTable::sort_parts(const SceneTree& tree) {
  const auto add_run = [&](uint32_t giver, IndexRange run) {
    if (run.size() == 0) return;
    if (giver == 0) return sectors_.front().parts.push_back(run);
    for (const std::string& name : tree[giver].object->sector) {
      const std::optional<SectorIndex> sector = find(name);
      if (!sector) throw tree.error_in(giver, complaint(name));
      std::vector<IndexRange>& runs = sectors_[*sector].parts;
      if (runs.empty() || runs.back().end <= run.begin) runs.push_back(run);  // A name may be there twice.
    }
  };
  std::vector<uint32_t> givers(tree.id_end());
  uint32_t first = 0;
  for (uint32_t id = 1; id < tree.id_end(); ++id) {
    const Entry& entry = tree[id];
    givers[id] = entry.object != nullptr && !entry.object->sector.empty() ? id : givers[entry.parent];
    if (givers[id] == givers[id - 1]) continue;
    add_run(givers[id - 1], {first, entry.first_part});
    first = entry.first_part;
  }
  add_run(givers.back(), {first, tree.part_count()});
}

std::optional<SectorIndex> SectorTable::find(std::string_view name) const {
  if (name.empty()) return 0;
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? std::nullopt : std::optional(found->second);
}

std::string SectorTable::complaint(std::string_view name) const {
  std::vector<std::string_view> known;
  known.reserve(sectors_.size());
  for (const Contents& sector : sectors_) known.push_back(sector.name);
  return "the sector " + quoted(name) + " is not in \"sectors\"" + did_you_mean(name, known);
}

void SectorTable::check(const SceneTree& tree, uint32_t id) const {
  for (const std::string& name : tree[id].object->sector) {
    if (!find(name)) throw tree.error_in(id, complaint(name));
  }
}

bool SectorTable::has_sky() const { return std::ranges::any_of(sectors_, &Contents::shows_sky); }

bool SectorTable::is_lit_by(SectorIndex sector, const Light& light) const {
  return light.sector.empty() || std::ranges::count(light.sector, sectors_[sector].name) > 0;
}

bool SectorTable::holds(SectorIndex sector, const SceneTree& tree, uint32_t id) const {
  while (id != 0 && tree[id].object->sector.empty()) id = tree[id].parent;
  return id == 0 ? sector == 0 : std::ranges::count(tree[id].object->sector, sectors_[sector].name) > 0;
}

std::vector<IndexRange> SectorTable::parts(SectorIndex sector, IndexRange among) const {
  if (sectors_.size() == 1) return {among};
  const std::vector<IndexRange>& all = sectors_[sector].parts;
  std::vector<IndexRange> runs;
  for (auto run = std::ranges::upper_bound(all, among.begin, {}, &IndexRange::end);
       run != all.end() && run->begin < among.end; ++run) {
    runs.push_back({std::max(run->begin, among.begin), std::min(run->end, among.end)});
  }
  return runs;
}

}  // namespace tessera
