#include "model/terms.hpp"

#include <algorithm>
#include <utility>

#include "base/glob.hpp"
#include "base/text.hpp"
#include "tessera/error.hpp"

namespace tessera {
namespace {

Predicate match_name(std::string glob) {
  return [glob = std::move(glob)](const Candidate& candidate) {
    const auto matches = [&](std::string_view name) { return !name.empty() && glob_matches(glob, name); };
    return matches(candidate.name) || std::ranges::any_of(candidate.ancestors, matches);
  };
}

Predicate match_tag(std::string tag) {
  return [tag = std::move(tag)](const Candidate& candidate) {
    return std::ranges::find(candidate.tags, tag) != candidate.tags.end();
  };
}

Predicate match_queue(std::string queue) {
  return [queue = std::move(queue)](const Candidate& candidate) { return candidate.queue == queue; };
}

Predicate match_kind(std::string_view word) {
  const auto either = [](Kind a, Kind b) -> Predicate {
    return [a, b](const Candidate& candidate) { return candidate.kind == a || candidate.kind == b; };
  };
  const std::string kind = lower_case(word);
  if (kind == "2d") return either(Kind::sprite, Kind::sprite);
  if (kind == "3d") return either(Kind::mesh, Kind::terrain);
  if (kind == "terrain") return either(Kind::terrain, Kind::terrain);
  if (kind == "sky") return either(Kind::sky, Kind::sky);
  throw Error("unknown kind " + quoted(word) + "; write kind:2d, kind:3d, kind:terrain or kind:sky");
}

Predicate match_term(const std::string& term) {
  const size_t colon = term.find(':');
  if (colon != std::string::npos && colon + 1 < term.size()) {
    const std::string field = lower_case(std::string_view(term).substr(0, colon));
    std::string value = term.substr(colon + 1);
    if (field == "name") return match_name(std::move(value));
    if (field == "tag") return match_tag(std::move(value));
    if (field == "queue") return match_queue(std::move(value));
    if (field == "kind") return match_kind(value);
  }
  throw Error(quoted(term) + " is not a term; write name:GLOB, tag:TAG, queue:NAME or kind:2d|3d|terrain|sky");
}

std::vector<Predicate> match_each(const std::vector<std::string>& terms) {
  std::vector<Predicate> predicates(terms.size());
  std::ranges::transform(terms, predicates.begin(), match_term);
  return predicates;
}

}  // namespace

bool TermFilter::operator()(const Candidate& candidate) const {
  const auto accepts = [&](const Predicate& predicate) { return predicate(candidate); };
  return (wanted.empty() || std::ranges::any_of(wanted, accepts)) && std::ranges::none_of(unwanted, accepts);
}

Predicate match_terms(const std::vector<std::string>& only, const std::vector<std::string>& exclude) {
  return TermFilter{only, match_each(only), match_each(exclude)};
}

}  // namespace tessera
