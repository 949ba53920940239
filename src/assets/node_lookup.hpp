#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "assets/mesh.hpp"

namespace tessera {

/// Finds a model's nodes by name, in time that goes with how many could match.
class NodeLookup {
 public:
  NodeLookup() = default;
  explicit NodeLookup(NodeNames::List names);

  const NodeNames& names() const { return names_; }
  /// In no particular order. Throws Error if none does.
  std::vector<uint32_t> matching(const std::string& glob) const;

 private:
  NodeNames names_;
  std::vector<uint32_t> by_name_;
};

}  // namespace tessera
