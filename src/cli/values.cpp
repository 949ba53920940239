#include "cli/values.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <charconv>
#include <cmath>
#include <optional>
#include <ranges>

#include "base/json_value.hpp"
#include "base/text.hpp"
#include "image/film_writer.hpp"
#include "tessera/error.hpp"

namespace tessera::cli {
namespace {

// Exactly N finite numbers with one of `separators` between each two.
template <typename T, size_t N>
std::optional<std::array<T, N>> split_numbers(std::string_view text, std::string_view separators = ",") {
  std::array<T, N> numbers{};
  for (size_t i = 0; i < N; ++i) {
    const size_t length = i + 1 < N ? text.find_first_of(separators) : text.size();
    if (length == std::string_view::npos) return std::nullopt;
    const std::string_view word = trimmed(text.substr(0, length));
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), numbers[i]);
    if (error != std::errc() || end != word.data() + word.size() || !std::isfinite(numbers[i])) return std::nullopt;
    if (i + 1 < N) text.remove_prefix(length + 1);
  }
  return numbers;
}

template <typename T>
T parse_bounded(std::string_view text, T min, T max, const std::string& kind) {
  assert(min <= max);
  const auto number = split_numbers<T, 1>(text);
  if (number && number->front() >= min && number->front() <= max) return number->front();
  throw Error("expected " + kind + " from " + JsonValue(min).text() + " to " + JsonValue(max).text());
}

template <typename Parse>
auto parse_list(std::string_view text, const Parse& parse_item) {
  constexpr size_t kMostItems = 64;
  std::vector<decltype(parse_item(text))> items;
  for (const auto item : std::views::split(text, ',')) {
    if (items.size() == kMostItems) throw Error("expected at most " + std::to_string(kMostItems) + " items");
    items.push_back(parse_item(trimmed({item.begin(), item.end()})));
  }
  return items;
}

NamedView parse_named_view(std::string_view text) {
  // An isometric view looks along a cube's diagonal, which rises by atan(1 / sqrt(2)).
  const std::array<NamedView, 7> sides{{{"front", {0, 0}},
                                        {"right", {90, 0}},
                                        {"back", {180, 0}},
                                        {"left", {-90, 0}},
                                        {"top", {0, 90}},
                                        {"bottom", {0, -90}},
                                        {"iso", {45, 35.264389682754654}}}};
  for (const NamedView& side : sides) {
    if (equal_ignoring_case(text, side.name)) return side;
  }
  if (const auto angles = split_numbers<double, 2>(text, ":")) return {std::string(text), {(*angles)[0], (*angles)[1]}};
  throw Error("expected front, right, back, left, top, bottom, iso or AZ:EL, with commas between them");
}

}  // namespace

int parse_integer(std::string_view text, int min, int max) { return parse_bounded(text, min, max, "a whole number"); }

double parse_real(std::string_view text, double min, double max) { return parse_bounded(text, min, max, "a number"); }

glm::ivec2 parse_pixel(std::string_view text) {
  if (const auto numbers = split_numbers<int, 2>(text)) return {(*numbers)[0], (*numbers)[1]};
  throw Error("expected X,Y in whole pixels, such as 160,120");
}

Rect parse_rect(std::string_view text) {
  // Sums of a corner and a side then fit an int.
  constexpr int kFarthest = 1 << 29;
  const auto [x, y, width, height] = split_numbers<int, 4>(text).value_or(std::array<int, 4>{});
  if (std::min(width, height) < 1 || std::min(x, y) < -kFarthest || std::max({x, y, width, height}) > kFarthest) {
    throw Error("expected X,Y,W,H in whole pixels, with W and H at least 1, such as 0,0,64,32");
  }
  return {x, y, width, height};
}

glm::ivec2 parse_size(std::string_view text) {
  const auto [width, height] = split_numbers<int, 2>(text, "xX").value_or(std::array<int, 2>{});
  if (std::min(width, height) < 1 || std::max(width, height) > kMaxImageSide) {
    throw Error("expected WxH with each side from 1 to " + std::to_string(kMaxImageSide) + ", such as 1920x1080");
  }
  return {width, height};
}

std::pair<glm::dvec3, glm::dvec3> parse_ray(std::string_view text) {
  const auto [x, y, z, dx, dy, dz] = split_numbers<double, 6>(text).value_or(std::array<double, 6>{});
  if (dx == 0 && dy == 0 && dz == 0) {
    throw Error("expected X,Y,Z,DX,DY,DZ: a point and a direction that is not zero, such as 0,10,0,0,-1,0");
  }
  return {{x, y, z}, {dx, dy, dz}};
}

glm::dvec2 parse_view(std::string_view text) {
  if (const auto numbers = split_numbers<double, 2>(text)) return {(*numbers)[0], (*numbers)[1]};
  throw Error("expected an azimuth and an elevation in degrees, such as 30,20");
}

std::vector<NamedView> parse_views(std::string_view text) { return parse_list(text, parse_named_view); }

std::vector<glm::ivec2> parse_sizes(std::string_view text) {
  return parse_list(text, [](std::string_view size) {
    return split_numbers<int, 1>(size) ? glm::ivec2(parse_integer(size, 1, kMaxImageSide)) : parse_size(size);
  });
}

glm::ivec2 parse_grid(std::string_view text) {
  if (split_numbers<int, 1>(text)) return {parse_integer(text, 1, kMaxImageSide), 0};
  const auto [columns, rows] = split_numbers<int, 2>(text, "xX").value_or(std::array<int, 2>{});
  if (std::min(columns, rows) < 1 || std::max(columns, rows) > kMaxImageSide)
    throw Error("expected COLUMNSxROWS, such as 2x2, or only COLUMNS");
  return {columns, rows};
}

double parse_fps(std::string_view text) {
  const auto ratio = split_numbers<double, 2>(text, "/");
  const double fps = ratio ? (*ratio)[0] / (*ratio)[1] : split_numbers<double, 1>(text).value_or(std::array{0.0})[0];
  if (fps >= kLeastFps && fps <= kMostFps) return fps;
  throw Error("expected a number from " + JsonValue(kLeastFps).text() + " to " + JsonValue(kMostFps).text() +
              ", such as 24, or a ratio such as 30000/1001");
}

Shard parse_shard(std::string_view text) {
  const auto [index, count] = split_numbers<int, 2>(text, "/").value_or(std::array<int, 2>{});
  if (index < 0 || index >= count) throw Error("expected K/N with K from 0 to N - 1, such as 0/4");
  return {index, count};
}

}  // namespace tessera::cli
