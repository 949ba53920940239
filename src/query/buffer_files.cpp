#include "query/buffer_files.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <glm/matrix.hpp>
#include <limits>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/json_value.hpp"
#include "base/text.hpp"
#include "image/grey_png.hpp"
#include "tessera/error.hpp"
#include "tessera/query.hpp"

namespace tessera {
namespace {

static_assert(std::endian::native == std::endian::little, "the files say that they are little-endian");
static_assert(sizeof(glm::vec3) == 3 * sizeof(float));

/// Whether this is a pipe, a device or an open descriptor, whose name the user may be unable to give an extension.
bool is_nameless_stream(const std::filesystem::path& file) {
  if (file.has_extension()) return false;
  std::error_code ignored;
  return is_other(file, ignored) || file == "/dev/stdout" || file.parent_path() == "/dev/fd";
}

std::string buffer_format(const std::filesystem::path& file) {
  return is_nameless_stream(file) ? ".npy" : extension_of(file);
}

template <typename T>
void check_map(BufferKind kind, const std::filesystem::path& file, const PixelMap<T>& map) {
  check_buffer_file(kind, file);
  if (map.width < 1 || map.height < 1 || map.values.size() != static_cast<size_t>(map.width) * map.height) {
    throw Error({file.string()}, "the buffer doesn't have one value for each of its pixels");
  }
}

template <typename T>
void append_values(std::string& bytes, const T* values, size_t count) {
  bytes.append(reinterpret_cast<const char*>(values), count * sizeof(T));
}

/// NumPy's format, version 1.0.
template <typename T>
void write_npy(const std::filesystem::path& file, const std::vector<T>& numbers, const std::string& type,
               const std::string& shape) {
  constexpr size_t kPreambleSize = 10;
  constexpr size_t kAlignment = 64;
  std::string header = "{'descr': '" + type + "', 'fortran_order': False, 'shape': (" + shape + "), }";
  header.append(kAlignment - 1 - (kPreambleSize + header.size()) % kAlignment, ' ');
  header += '\n';

  std::string bytes = "\x93NUMPY";
  bytes += {1, 0, static_cast<char>(header.size()), 0};
  bytes += header;
  const std::string_view values(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(T));
  write_file(file, std::array<std::string_view, 2>{bytes, values});
}

template <typename T>
void write_npy(const std::filesystem::path& file, const PixelMap<T>& map, const std::string& type) {
  const std::string channels = std::is_same_v<T, glm::vec3> ? ", 3" : "";
  write_npy(file, map.values, type, std::to_string(map.height) + ", " + std::to_string(map.width) + channels);
}

/// A negative scale means little-endian, and the rows go from the bottom up.
void write_pfm(const std::filesystem::path& file, const PixelMap<float>& map) {
  std::string bytes = "Pf\n" + std::to_string(map.width) + " " + std::to_string(map.height) + "\n-1.0\n";
  for (int y = map.height - 1; y >= 0; --y) append_values(bytes, &map.at(0, y), map.width);
  write_file(file, bytes);
}

template <typename T, typename ColorOf>
void write_as_picture(const std::filesystem::path& file, const PixelMap<T>& map, const ColorOf& color_of) {
  Image picture(map.width, map.height);
  std::transform(map.values.begin(), map.values.end(), picture.pixels().begin(), color_of);
  write_png(file, picture);
}

/// Clamps, and takes NaN to 0.
uint8_t nearest_level(double level) { return level > 0 ? static_cast<uint8_t>(std::round(std::min(level, 255.0))) : 0; }

/// The hue steps by the golden ratio, so that ids which are close get hues which are not. The brightness takes three
/// steps in turn, which parts the ids whose hues come closest, since those differ by a Fibonacci number.
Rgba8 color_of_id(uint32_t id) {
  if (id == 0) return {0, 0, 0, 255};
  constexpr uint32_t kGoldenTurn = 0x9E3779B9;  // Of 2^32.
  constexpr double kSaturation = 0.75;
  const double sixths = 6 * (static_cast<double>(id * kGoldenTurn) / 0x1p32), brightness = 255 - 45 * ((id - 1) % 3);
  const auto channel = [&](double strongest_at) {
    const double away = std::abs(sixths - strongest_at);
    return nearest_level(brightness * (1 - kSaturation * std::clamp(std::min(away, 6 - away) - 1, 0.0, 1.0)));
  };
  return {channel(0), channel(2), channel(4), 255};
}

/// From white at the nearest to dark grey at the farthest, and black for nothing.
void write_depth_picture(const std::filesystem::path& file, const PixelMap<float>& depth) {
  constexpr double kFarthestLevel = 32;
  double nearest = std::numeric_limits<double>::infinity();
  double farthest = -nearest;
  for (const double value : depth.values) {
    if (value == 0) continue;
    nearest = std::min(nearest, value);
    farthest = std::max(farthest, value);
  }
  const double levels_per_unit = farthest > nearest ? (255 - kFarthestLevel) / (farthest - nearest) : 0;
  write_as_picture(file, depth, [&](float value) {
    const uint8_t level = value == 0 ? 0 : nearest_level(255 - (value - nearest) * levels_per_unit);
    return Rgba8{level, level, level, 255};
  });
}

void write_numbers(BufferKind kind, const std::filesystem::path& file, const PixelMap<uint32_t>& map) {
  check_map(kind, file, map);
  if (buffer_format(file) == ".npy") return write_npy(file, map, "<u4");
  write_as_picture(file, map, [&](uint32_t id) {
    if (id > kMaxObjects)
      throw Error({file.string()}, "id " + std::to_string(id) + " doesn't fit in a PNG; write .npy");
    return Rgba8{static_cast<uint8_t>(id >> 16), static_cast<uint8_t>(id >> 8), static_cast<uint8_t>(id), 255};
  });
}

JsonArray box_json(const Rect& box) { return {box.x, box.y, box.width, box.height}; }

JsonValue rows_json(const std::optional<glm::dmat4>& matrix) {
  if (!matrix) return nullptr;
  const glm::dmat4 rows = glm::transpose(*matrix);
  return JsonArray{rows[0], rows[1], rows[2], rows[3]};
}

std::string legend_entry(const Region& region) {
  JsonObject entry{{"id", region.id}, {"name", region.object}};
  if (!region.node.empty()) entry.add("node", region.node);
  entry.add("pixels", region.pixels).add("box", box_json(region.box));
  if (!region.labels) return entry.text();
  const Labels& labels = *region.labels;
  if (const std::optional<Amodal>& amodal = labels.amodal) {
    entry.add("amodal_pixels", amodal->pixels)
        .add("amodal_box", box_json(amodal->box))
        .add("visible_fraction", amodal->visible_fraction);
  }
  entry.add("class_id", labels.class_id)
      .add("camera_from_object", rows_json(labels.camera_from_object))
      .add("tags", labels.tags);
  return entry.text_with("extras", labels.extras.empty() ? "null" : labels.extras);
}

std::vector<std::string> extensions_for(BufferKind kind) {
  if (kind == BufferKind::triangles || kind == BufferKind::masks) return {".npy"};
  if (kind == BufferKind::scaled_depth || kind == BufferKind::ids_preview) return {".png"};
  if (kind == BufferKind::depth) return {".npy", ".pfm", ".png"};
  return {".npy", ".png"};
}

}  // namespace

void check_buffer_file(BufferKind kind, const std::filesystem::path& file) {
  const std::vector<std::string> known = extensions_for(kind);
  if (std::ranges::find(known, buffer_format(file)) != known.end()) return;
  throw Error({file.string()},
              "the name must end in " + quoted_list(known, "or") + ", which chooses the buffer's format");
}

std::optional<std::filesystem::path> legend_file(const std::filesystem::path& file) {
  if (is_nameless_stream(file)) return std::nullopt;
  return file.string() + ".json";
}

std::string legend_text(const std::vector<Region>& legend) {
  std::string text = "[";
  for (const Region& region : legend) {
    text += text.size() == 1 ? "\n  " : ",\n  ";
    text += legend_entry(region);
  }
  return text + (legend.empty() ? "]\n" : "\n]\n");
}

void write_ids(const std::filesystem::path& file, const IdMap& ids) {
  write_numbers(BufferKind::ids, file, ids.ids);
  if (const auto legend = legend_file(file)) write_file(*legend, legend_text(ids.legend));
}

void write_ids_preview(const std::filesystem::path& file, const IdMap& ids) {
  check_map(BufferKind::ids_preview, file, ids.ids);
  write_as_picture(file, ids.ids, color_of_id);
}

void write_depth(const std::filesystem::path& file, const PixelMap<float>& depth) {
  check_map(BufferKind::depth, file, depth);
  if (buffer_format(file) == ".npy") return write_npy(file, depth, "<f4");
  if (buffer_format(file) == ".pfm") return write_pfm(file, depth);
  write_depth_picture(file, depth);
}

void write_scaled_depth(const std::filesystem::path& file, const PixelMap<float>& depth, double scale) {
  check_map(BufferKind::scaled_depth, file, depth);
  if (!(scale > 0) || !std::isfinite(scale)) throw Error({file.string()}, "the depth's scale must be above 0");
  std::vector<uint16_t> levels(depth.values.size());
  std::ranges::transform(depth.values, levels.begin(), [scale](float value) {
    const double level = std::round(value * scale);
    return static_cast<uint16_t>(level > 0 && level <= UINT16_MAX ? level : 0);
  });
  write_file(file, encode_grey16_png(levels, depth.width, depth.height));
}

void write_normals(const std::filesystem::path& file, const PixelMap<glm::vec3>& normals) {
  check_map(BufferKind::normals, file, normals);
  if (buffer_format(file) == ".npy") return write_npy(file, normals, "<f4");
  write_as_picture(file, normals, [](const glm::vec3& normal) {
    if (normal == glm::vec3(0)) return Rgba8{0, 0, 0, 255};
    const glm::dvec3 level = (glm::dvec3(normal) + 1.0) * 127.5;
    return Rgba8{nearest_level(level.x), nearest_level(level.y), nearest_level(level.z), 255};
  });
}

void write_triangles(const std::filesystem::path& file, const PixelMap<int32_t>& triangles) {
  check_map(BufferKind::triangles, file, triangles);
  write_npy(file, triangles, "<i4");
}

void write_classes(const std::filesystem::path& file, const PixelMap<uint32_t>& classes) {
  write_numbers(BufferKind::classes, file, classes);
}

void write_masks(const std::filesystem::path& file, const Masks& masks) {
  check_buffer_file(BufferKind::masks, file);
  if (std::min({masks.count, masks.width, masks.height}) < 0 ||
      masks.values.size() != static_cast<size_t>(masks.count) * masks.width * masks.height) {
    throw Error({file.string()}, "the masks don't have one value for each of their pixels");
  }
  write_npy(file, masks.values, "|b1",
            std::to_string(masks.count) + ", " + std::to_string(masks.height) + ", " + std::to_string(masks.width));
}

}  // namespace tessera
