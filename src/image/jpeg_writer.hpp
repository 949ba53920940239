// Writing JPEG, through stb_image_write.
#pragma once

#include <optional>
#include <string>

#include "tessera/image.hpp"

namespace tessera {

/// `quality` is 1 to 100. JPEG has no alpha, so the picture is laid over white.
std::string encode_jpeg(const Image& image, std::optional<int> quality);

}  // namespace tessera
