// A pixel that showed A and now shows B doesn't say whether A left or B came, so both are suspects. All suspects start
// out blamed. Then, least likely first, each is cleared if the rest account for all of its pixels. That clears the
// floor under a crate that moved, and the ball that the crate now hides.
#include "golden/attribution.hpp"

#include <algorithm>
#include <cassert>
#include <map>
#include <string_view>
#include <tuple>

namespace tessera {
namespace {

constexpr uint32_t kBackground = 0;

// An object of either picture, or the background.
struct Subject {
  std::string_view name;
  std::optional<uint32_t> placement_before, placement_after;  ///< Absent where it wasn't drawn.
  uint64_t area_before = 0, area_after = 0;
  std::optional<ChangeKind> change;
  uint64_t pixels = 0;

  bool came_or_went() const { return placement_before.has_value() != placement_after.has_value(); }
  bool was_displaced() const { return placement_before != placement_after; }
};

// How many pixels each list of suspects has. A list starts with what the pixel itself shows.
using Evidence = std::map<std::vector<uint32_t>, uint64_t>;

class Investigation {
 public:
  Investigation(const IdChunk& before, const IdChunk& after, bool soft_edges)
      : width_(static_cast<int>(after.width)),
        height_(static_cast<int>(after.height)),
        soft_edges_(soft_edges),
        camera_changed_(before.camera_checksum != after.camera_checksum) {
    std::map<std::string_view, uint32_t> by_name;
    before_ = admit(before, by_name, &Subject::placement_before, &Subject::area_before);
    after_ = admit(after, by_name, &Subject::placement_after, &Subject::area_after);
  }

  std::vector<ObjectChange> run(std::span<const PixelVerdict> verdicts) {
    Evidence replaced, recoloured;
    gather(verdicts, replaced, recoloured);

    for (const uint32_t culprit : culprits_of(replaced)) subjects_[culprit].change = movement_of(subjects_[culprit]);
    for (const auto& [suspects, pixels] : replaced) {
      for (const uint32_t suspect : suspects) subjects_[suspect].pixels += subjects_[suspect].change ? pixels : 0;
    }
    // What moved explains its own shading and its edges. Only the rest calls for more culprits.
    std::erase_if(recoloured, [&](const auto& group) { return charge_first_culprit(group.first, group.second); });
    for (const uint32_t culprit : culprits_of(recoloured)) {
      Subject& subject = subjects_[culprit];
      const bool moved = subject.was_displaced() || (camera_changed_ && culprit != kBackground);
      subject.change = moved ? movement_of(subject) : ChangeKind::changed_colour;
    }
    for (const auto& [suspects, pixels] : recoloured) charge_first_culprit(suspects, pixels);
    return findings();
  }

 private:
  // Matches the chunk's objects to subjects by name, and returns the subject of each pixel.
  std::vector<uint32_t> admit(const IdChunk& chunk, std::map<std::string_view, uint32_t>& by_name,
                              std::optional<uint32_t> Subject::*placement, uint64_t Subject::*area) {
    std::vector<uint32_t> subject_of = {kBackground};
    for (const IdChunk::Entry& object : chunk.objects) {
      const auto [entry, is_new] = by_name.try_emplace(object.name, static_cast<uint32_t>(subjects_.size()));
      if (is_new) subjects_.push_back({.name = object.name});
      subjects_[entry->second].*placement = object.placement;
      subject_of.push_back(entry->second);
    }
    std::vector<uint32_t> picture;
    picture.reserve(static_cast<size_t>(width_) * height_);
    for (const IdChunk::Run& run : chunk.runs) {
      picture.insert(picture.end(), run.length, subject_of[run.object]);
      subjects_[subject_of[run.object]].*area += run.length;
    }
    return picture;
  }

  size_t index_of(int x, int y) const { return static_cast<size_t>(y) * width_ + x; }

  void gather(std::span<const PixelVerdict> verdicts, Evidence& replaced, Evidence& recoloured) const {
    std::vector<uint32_t> suspects;
    for (int y = 0; y < height_; ++y) {
      for (int x = 0; x < width_; ++x) {
        const size_t pixel = index_of(x, y);
        if (verdicts[pixel] != PixelVerdict::different) continue;
        suspects = {after_[pixel]};
        if (before_[pixel] == after_[pixel]) {
          if (soft_edges_) add_neighbours(x, y, suspects);
          ++recoloured[suspects];
        } else {
          suspects.push_back(before_[pixel]);
          std::erase(suspects, kBackground);  // It can't move.
          ++replaced[suspects];
        }
      }
    }
  }

  void add_neighbours(int x, int y, std::vector<uint32_t>& suspects) const {
    for (int row = std::max(y - 1, 0); row <= std::min(y + 1, height_ - 1); ++row) {
      for (int column = std::max(x - 1, 0); column <= std::min(x + 1, width_ - 1); ++column) {
        for (const uint32_t subject : {before_[index_of(column, row)], after_[index_of(column, row)]}) {
          if (std::ranges::find(suspects, subject) == suspects.end()) suspects.push_back(subject);
        }
      }
    }
  }

  std::vector<uint32_t> culprits_of(const Evidence& evidence) const {
    struct Case {
      uint64_t pixels = 0;
      std::vector<size_t> groups;
    };
    std::map<uint32_t, Case> cases;
    std::vector<size_t> still_blamed;  // For each group of pixels.
    for (const auto& [suspects, pixels] : evidence) {
      for (const uint32_t suspect : suspects) {
        cases[suspect].pixels += pixels;
        cases[suspect].groups.push_back(still_blamed.size());
      }
      still_blamed.push_back(suspects.size());
    }

    // A suspect is the likelier for standing elsewhere than it did, and then for the share of it that changed.
    std::vector<std::tuple<bool, double, uint32_t>> by_likelihood;
    for (const auto& [suspect, its] : cases) {
      const Subject& subject = subjects_[suspect];
      const auto area = static_cast<double>(subject.area_before + subject.area_after);
      by_likelihood.emplace_back(subject.was_displaced(), static_cast<double>(its.pixels) / area, suspect);
    }
    std::ranges::sort(by_likelihood);

    std::vector<uint32_t> culprits;
    for (const auto& [displaced, share, suspect] : by_likelihood) {
      const std::vector<size_t>& groups = cases[suspect].groups;
      const bool is_needed = std::ranges::any_of(groups, [&](size_t group) { return still_blamed[group] == 1; });
      if (is_needed || subjects_[suspect].came_or_went()) {
        culprits.push_back(suspect);
      } else {
        for (const size_t group : groups) --still_blamed[group];
      }
    }
    return culprits;
  }

  static ChangeKind movement_of(const Subject& subject) {
    if (subject.area_before == 0) return ChangeKind::appeared;
    return subject.area_after == 0 ? ChangeKind::gone : ChangeKind::moved;
  }

  bool charge_first_culprit(const std::vector<uint32_t>& suspects, uint64_t pixels) {
    const auto culprit = std::ranges::find_if(suspects, [&](uint32_t id) { return subjects_[id].change.has_value(); });
    if (culprit == suspects.end()) return false;
    subjects_[*culprit].pixels += pixels;
    return true;
  }

  std::vector<ObjectChange> findings() const {
    std::vector<ObjectChange> changes;
    for (size_t id = 0; id < subjects_.size(); ++id) {
      const Subject& subject = subjects_[id];
      if (!subject.change || subject.pixels == 0) continue;
      changes.push_back({std::nullopt, *subject.change, subject.pixels});
      if (id != kBackground) changes.back().object = subject.name;
    }
    std::ranges::stable_sort(changes, std::greater(), &ObjectChange::pixels);
    return changes;
  }

  int width_, height_;
  bool soft_edges_, camera_changed_;
  std::vector<Subject> subjects_ = {Subject{}};
  std::vector<uint32_t> before_, after_;
};

}  // namespace

std::vector<ObjectChange> attribute_changes(const IdChunk& before, const IdChunk& after,
                                            std::span<const PixelVerdict> verdicts, bool soft_edges) {
  assert(before.width == after.width && before.height == after.height);
  assert(verdicts.size() == size_t{after.width} * after.height);
  return Investigation(before, after, soft_edges).run(verdicts);
}

}  // namespace tessera
