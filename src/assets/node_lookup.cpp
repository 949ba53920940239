#include "assets/node_lookup.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/glob.hpp"
#include "base/text.hpp"
#include "tessera/error.hpp"

namespace tessera {

NodeLookup::NodeLookup(NodeNames::List names) : names_(std::move(names)), by_name_(names_.size()) {
  std::iota(by_name_.begin(), by_name_.end(), 0);
  std::ranges::sort(by_name_, [&](uint32_t a, uint32_t b) { return names_[a] < names_[b]; });
}

// Only the names that begin as the glob does are tried. Other characters than ASCII may be spelt in two ways.
std::vector<uint32_t> NodeLookup::matching(const std::string& glob) const {
  const auto is_special = [](char c) { return c == '*' || c == '?' || c == '[' || static_cast<uint8_t>(c) > 127; };
  const std::string prefix(glob.begin(), std::ranges::find_if(glob, is_special));
  std::vector<uint32_t> matches;
  auto node = std::ranges::partition_point(by_name_, [&](uint32_t other) { return names_[other] < prefix; });
  for (; node != by_name_.end() && names_[*node].starts_with(prefix); ++node) {
    if (glob_matches(glob, names_[*node])) {
      matches.push_back(*node);
    } else if (prefix == glob) {
      break;
    }
  }
  if (!matches.empty()) return matches;
  const NodeNames::List& names = names_;
  const std::string known = names.empty() ? "the model names no nodes" : "the model has " + quoted_list(names);
  throw Error("no node matches " + quoted(glob) + "; " + known + did_you_mean(glob, names));
}

}  // namespace tessera
