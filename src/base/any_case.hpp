// Finding a file whose name was written on a system that ignores letter case.
#pragma once

#include <filesystem>
#include <optional>

namespace tessera {

/// `path` if it exists, else the path that does and differs from it only in the case of ASCII letters: of several, the
/// first in byte order. A folder is listed again only once it has changed. Any thread may call it.
std::optional<std::filesystem::path> find_in_any_case(const std::filesystem::path& path);

/// While one of these lives, a folder is not listed again even then, so a file that is new since the first listing is
/// found only by its exact name. It is for a run that writes its outputs among its inputs.
class HeldListings {
 public:
  HeldListings();
  HeldListings(const HeldListings&) = delete;
  HeldListings& operator=(const HeldListings&) = delete;
  ~HeldListings();
};

}  // namespace tessera
