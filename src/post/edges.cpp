#include "post/edges.hpp"

#include <cmath>
#include <glm/geometric.hpp>

#include "base/portable_math.hpp"
#include "image/srgb.hpp"

namespace tessera {
namespace {

/// Which borders of a pixel an edge runs along.
constexpr uint8_t kRightBorder = 1, kBottomBorder = 2;

class EdgeFinder {
 public:
  EdgeFinder(const GBuffer& buffer, float angle)
      : buffer_(buffer), least_cosine_(static_cast<float>(portable::sin_cos_degrees(angle).cos)) {}

  uint8_t borders(int x, int y) const {
    const bool right = x + 1 < buffer_.ids.width() && divides(x, y, 1, 0);
    const bool bottom = y + 1 < buffer_.ids.height() && divides(x, y, 0, 1);
    return (right ? kRightBorder : 0) | (bottom ? kBottomBorder : 0);
  }

 private:
  bool divides(int x, int y, int dx, int dy) const {
    const uint32_t id = buffer_.ids.at(x, y);
    if (id != buffer_.ids.at(x + dx, y + dy)) return true;
    return id != 0 && (is_crease(x, y, dx, dy) || is_step(x, y, dx, dy));
  }

  bool is_crease(int x, int y, int dx, int dy) const {
    const auto normal = [](const Rgba8& color) {
      return glm::vec3(kLinearFromSrgb8[color.r], kLinearFromSrgb8[color.g], kLinearFromSrgb8[color.b]) - 0.5F;
    };
    const Rgba8 here = buffer_.normals.at(x, y);
    const Rgba8 there = buffer_.normals.at(x + dx, y + dy);
    if (here == there) return false;
    const glm::vec3 a = normal(here);
    const glm::vec3 b = normal(there);
    return glm::dot(a, b) < least_cosine_ * std::sqrt(glm::dot(a, a) * glm::dot(b, b));
  }

  /// Where two planes meet, the slope between two pixels lies between the slopes on either side. Anything else is a
  /// step, however steep the planes are.
  bool is_step(int x, int y, int dx, int dy) const {
    constexpr float kLeastStep = 1, kRounding = 0x1p-18F;
    const auto z = [&](int i) { return buffer_.depths.window_z(x + i * dx, y + i * dy); };
    const float slope = z(1) - z(0);
    const float before = z(-1) == kClearZ ? 0 : z(0) - z(-1);
    const float after = z(2) == kClearZ ? 0 : z(2) - z(1);
    const float excess = std::max(slope - std::max(before, after), std::min(before, after) - slope);
    return excess > kLeastStep * buffer_.depths.z_per_pixel(z(0)) + kRounding * std::abs(z(0)) +
                        std::min(std::abs(before), std::abs(after));
  }

  const GBuffer& buffer_;
  float least_cosine_;
};

/// A band of rows at the buffer's scale, into which a round pen is pressed at each border.
class PenBand {
 public:
  PenBand(int width, int top, int rows, float radius) : top_(top), radius_(radius), ink_(width, rows) {}

  int reach() const { return static_cast<int>(radius_) + 2; }
  float ink(int x, int y) const { return ink_.at(x, y - top_); }

  void press(int x, int y, const glm::vec2& offset, float strength) {
    for (int row = std::max(y - reach(), top_); row <= std::min(y + reach(), top_ + ink_.height() - 1); ++row) {
      for (int column = std::max(x - reach(), 0); column <= std::min(x + reach(), ink_.width() - 1); ++column) {
        const float covered = radius_ + 0.5F - glm::length(glm::vec2(column - x, row - y) - offset);
        float& value = ink_.at(column, row - top_);
        value = std::max(value, std::min(covered, 1.0F) * strength);
      }
    }
  }

 private:
  int top_;
  float radius_;
  Grid<float> ink_;
};

/// A line belongs to the nearer of the two pixels that it divides.
float strength_of_line(const GBuffer& buffer, int x, int y, int dx, int dy) {
  if (!buffer.clearness) return 1;
  const bool is_own = buffer.depths.window_z(x, y) >= buffer.depths.window_z(x + dx, y + dy);
  return is_own ? buffer.clearness(x, y) : buffer.clearness(x + dx, y + dy);
}

void draw_edge_rows(const GBuffer& buffer, const Grid<uint8_t>& borders, float width, int begin, int end,
                    Image& lines) {
  const int scale = buffer.scale;
  PenBand band(borders.width(), begin * scale, (end - begin) * scale, width * scale / 2);
  for (int y = std::max(begin * scale - band.reach(), 0); y < std::min(end * scale + band.reach(), borders.height());
       ++y) {
    for (int x = 0; x < borders.width(); ++x) {
      if ((borders.at(x, y) & kRightBorder) != 0) band.press(x, y, {0.5F, 0}, strength_of_line(buffer, x, y, 1, 0));
      if ((borders.at(x, y) & kBottomBorder) != 0) band.press(x, y, {0, 0.5F}, strength_of_line(buffer, x, y, 0, 1));
    }
  }
  for (int y = begin; y < end; ++y) {
    for (int x = 0; x < lines.width(); ++x) {
      float sum = 0;
      for (int row = 0; row < scale; ++row) {
        for (int column = 0; column < scale; ++column) sum += band.ink(x * scale + column, y * scale + row);
      }
      lines.at(x, y) = {UINT8_MAX, UINT8_MAX, UINT8_MAX,
                        static_cast<uint8_t>(std::lround(sum * UINT8_MAX / (scale * scale)))};
    }
  }
}

}  // namespace

Image draw_edges(const GBuffer& buffer, const Edges& settings, ThreadPool& threads) {
  constexpr size_t kRowsPerTask = 16;
  const EdgeFinder finder(buffer, settings.angle);
  const Grid<uint8_t> borders =
      make_grid(buffer.ids.width(), buffer.ids.height(), threads, [&](int x, int y) { return finder.borders(x, y); });
  Image lines(borders.width() / buffer.scale, borders.height() / buffer.scale);
  threads.for_ranges(lines.height(), kRowsPerTask, [&](size_t begin, size_t end) {
    draw_edge_rows(buffer, borders, settings.width, static_cast<int>(begin), static_cast<int>(end), lines);
  });
  return lines;
}

}  // namespace tessera
