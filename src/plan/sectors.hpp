// A scene's sectors, and what is in each.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "plan/scene_tree.hpp"

namespace tessera {

/// That of "main" is 0.
using SectorIndex = uint32_t;

class SectorTable {
 public:
  /// Checks the skies, the fogs, and the sectors that cameras and lights name. Throws Error.
  explicit SectorTable(const SceneTree& tree);

  /// An empty name is "main".
  std::optional<SectorIndex> find(std::string_view name) const;
  /// What to say when `find` fails.
  std::string complaint(std::string_view name) const;
  /// Throws Error if the object names a sector that there isn't.
  void check(const SceneTree& tree, uint32_t id) const;

  /// Null for none.
  const Skybox* skybox(SectorIndex sector) const { return sectors_[sector].skybox; }
  const Fog* fog(SectorIndex sector) const { return sectors_[sector].fog; }
  bool shows_sky(SectorIndex sector) const { return sectors_[sector].shows_sky(); }
  bool has_sky() const;

  bool is_lit_by(SectorIndex sector, const Light& light) const;
  bool holds(SectorIndex sector, const SceneTree& tree, uint32_t id) const;
  /// The sector's share of one screen's objects' parts. It takes no time for those of other sectors.
  std::vector<IndexRange> parts(SectorIndex sector, IndexRange among) const;

 private:
  struct Contents {
    std::string_view name;
    const Skybox* skybox = nullptr;
    const Fog* fog = nullptr;
    std::vector<IndexRange> parts;  ///< Rising. They are not listed if "main" is the only sector.

    bool shows_sky() const { return skybox != nullptr && skybox->visible; }
  };

  void check_names(const SceneTree& tree) const;
  void sort_parts(const SceneTree& tree);

  std::vector<Contents> sectors_;
  std::map<std::string_view, SectorIndex> by_name_;
};

}  // namespace tessera
