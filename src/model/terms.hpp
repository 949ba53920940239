// Predicates written as terms, such as "tag:glass".
#pragma once

#include <string>
#include <vector>

#include "tessera/predicate.hpp"

namespace tessera {

/// What `match_terms` puts in a Predicate, where `target` finds it again.
struct TermFilter {
  std::vector<std::string> terms;  ///< Those that it wants, as they were written.
  std::vector<Predicate> wanted, unwanted;

  bool operator()(const Candidate& candidate) const;
};

}  // namespace tessera
