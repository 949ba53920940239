// Contact sheets: pictures in a grid, each with its caption.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tessera/renderer.hpp"

namespace tessera {

/// Of the strip below a picture of this width.
int caption_height(int width);

/// `picture` with a strip of `background` below it, in whose middle is `text`. An absent background is transparent.
Image with_caption(const Image& picture, const std::string& text, const std::optional<Color>& background,
                   Renderer& renderer);

/// Throws Error if a sheet of this many columns and rows, of pictures of this size, would be too large.
void check_sheet_size(const glm::ivec2& grid, const glm::ivec2& picture_size);

/// Lays the pictures out row by row, each in the middle of a cell as large as the largest. An empty one leaves its cell
/// blank, and at least one is not empty. What no picture covers has the colour `background`.
Image make_sheet(const std::vector<Image>& pictures, const glm::ivec2& grid, const std::optional<Color>& background);

}  // namespace tessera
