// Writing WebP, through libwebp.
#pragma once

#include <optional>
#include <string>

#include "tessera/image.hpp"

namespace tessera {

/// `quality` is 1 to 100. Without one, nothing is lost. Throws Error if the picture is too large for the format.
std::string encode_webp(const Image& image, std::optional<int> quality);

}  // namespace tessera
