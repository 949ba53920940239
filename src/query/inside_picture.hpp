// Each of these throws an Error that gives the picture's range, unless all of it is inside the picture.
#pragma once

#include <glm/vec2.hpp>

#include "tessera/image.hpp"

namespace tessera {

void check_pixel(const glm::ivec2& pixel, const glm::ivec2& picture_size);
void check_area(const Rect& area, const glm::ivec2& picture_size);

}  // namespace tessera
