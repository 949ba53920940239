#pragma once

#include <string_view>

namespace tessera {

/// The release, as "major.minor.patch".
std::string_view version();

/// Two builds with one revision draw the same pixels. It rises only when a wrong result is corrected.
int pixel_revision();

}  // namespace tessera
