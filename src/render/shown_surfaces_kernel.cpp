#include "render/shown_surfaces.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

int32_t ShownSurfaces::index_of(const Shader& shader) {
  // Listing a shader twice costs only some half-empty batches, so a tile with very many is not searched through.
  constexpr int kMostSearched = 32;
  const auto count = static_cast<int32_t>(shaders_.size());
  for (int32_t i = count - 1; i >= std::max(count - kMostSearched, 0); --i) {
    if (shaders_[i] == shader) return i;
  }
  shaders_.push_back(shader);
  return count;
}

HWY_NOINLINE void ShownSurfaces::list_shown(std::span<const SourceSet> sets, std::span<const Draw> draws) {
  if (const size_t room = of_handle.size() + kLanes; handles_.size() < room) {
    for (std::vector<int32_t>* list : {&handles_, &primitives_, &origins_}) list->resize(2 * room);
  }
  shader_of_set_.resize(sets.size());
  const int32_t* marks = of_handle.data();
  int32_t* handles = handles_.data();
  int32_t* primitives = primitives_.data();
  int32_t* origins = origins_.data();
  int count = 0;
  int32_t shader_index = 0;
  for (int index = 1; index < static_cast<int>(sets.size()); ++index) {
    const SourceSet& set = sets[index];
    const int before = count;
    for (int lane = 0; lane < kHandlesPerSet; lane += kLanes) {
      const int32_t first = index * kHandlesPerSet + lane;
      const LaneBits shown = bits(Ints::load(marks + first) > 0);
      compress(lane_index() + first, shown).store(handles + count);
      compress(Ints::load(set.primitive + lane), shown).store(primitives + count);
      compress(Ints::load(set.origin + lane), shown).store(origins + count);
      count += std::popcount(shown);
    }
    if (stretches_.empty() || stretches_.back().draw != set.draw) {
      if (count == before) continue;
      const Draw& draw = draws[set.draw];
      stretches_.push_back({set.draw, count, shader_of(draw)});
      if (draw.blend == Blend::none) shader_index = index_of(stretches_.back().shader);
    }
    stretches_.back().end = count;
    shader_of_set_[index] = shader_index;
  }
}

HWY_NOINLINE void ShownSurfaces::set_up(std::span<const SourceSet> sets, std::span<const Draw> draws,
                                        const Viewport& viewport) {
  assert(of_handle.size() == sets.size() * kHandlesPerSet);
  surfaces_.clear();
  shaders_.clear();
  stretches_.clear();
  list_shown(sets, draws);
  shader_of_set_[0] = static_cast<int32_t>(shaders_.size());
  if (of_handle[kSkyHandle] != 0) shaders_.emplace_back();
  of_handle[kNoHandle] = of_handle[kSkyHandle] = 0;

  int first = 0;
  for (const Stretch& stretch : stretches_) {
    const int step = Surfaces::fours(stretch.shader);
    while (first < stretch.end) {
      const int count = std::min(kLanes, stretch.end - first);
      const int32_t surface =
          surfaces_.add(draws[stretch.draw].geometry, viewport, stretch.shader,
                        {Ints::load(&primitives_[first]), Ints::load(&origins_[first]), first_lanes(count)});
      for (int lane = 0; lane < count; ++lane) of_handle[handles_[first++]] = surface + lane * step;
    }
  }
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
