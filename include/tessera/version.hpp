// Which Tessera this is.
#pragma once

#include <string_view>

// The version of these headers. CMake reads the project's version from these three lines.
#define TESSERA_VERSION_MAJOR 1
#define TESSERA_VERSION_MINOR 1
#define TESSERA_VERSION_PATCH 0

/// For `#if`: whether these headers are of the given version or a later one.
#define TESSERA_VERSION_AT_LEAST(major, minor, patch)                                        \
  (TESSERA_VERSION_MAJOR * 1000000 + TESSERA_VERSION_MINOR * 1000 + TESSERA_VERSION_PATCH >= \
   1000000 * (major) + 1000 * (minor) + (patch))

namespace tessera {

/// The version of the library that is linked, as "major.minor.patch".
std::string_view version();

/// Two builds with one revision draw the same pixels. It rises only when a wrong result is corrected.
int pixel_revision();

}  // namespace tessera
