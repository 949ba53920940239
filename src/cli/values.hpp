// Reading the values of flags. Each function throws an Error that says what it expected.
#pragma once

#include <cstddef>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tessera/image.hpp"

namespace tessera::cli {

int parse_integer(std::string_view text, int min, int max);
double parse_real(std::string_view text, double min, double max);

/// "X,Y", whole numbers of either sign. Spaces around a number are allowed, here and below.
glm::ivec2 parse_pixel(std::string_view text);
/// "X,Y,W,H", with a width and height of at least 1.
Rect parse_rect(std::string_view text);
/// "WxH", within the limit on pictures.
glm::ivec2 parse_size(std::string_view text);
/// "X,Y,Z,DX,DY,DZ": an origin, and a direction that is not zero.
std::pair<glm::dvec3, glm::dvec3> parse_ray(std::string_view text);
/// "AZ,EL" in degrees.
glm::dvec2 parse_view(std::string_view text);

struct NamedView {
  std::string name;
  glm::dvec2 view;
};

/// A list with commas of sides, such as "front", and of "AZ:EL".
std::vector<NamedView> parse_views(std::string_view text);
/// A list with commas of "WxH", or of "N" for a square.
std::vector<glm::ivec2> parse_sizes(std::string_view text);
/// "COLUMNSxROWS", or "COLUMNS", which gives 0 rows.
glm::ivec2 parse_grid(std::string_view text);

/// Frames a second: a number, or a ratio such as "30000/1001".
double parse_fps(std::string_view text);

/// Every `count`th item of a list, starting with item `index`.
struct Shard {
  int index = 0, count = 1;

  bool holds(size_t item) const { return item % static_cast<size_t>(count) == static_cast<size_t>(index); }
};

/// "K/N", with K from 0.
Shard parse_shard(std::string_view text);

}  // namespace tessera::cli
