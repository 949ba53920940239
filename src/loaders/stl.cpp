#include "loaders/stl.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "assets/doubled_faces.hpp"
#include "assets/mesh_builder.hpp"
#include "assets/mesh_check.hpp"
#include "assets/weld.hpp"
#include "base/text.hpp"
#include "loaders/binary_value.hpp"
#include "loaders/model_text.hpp"
#include "loaders/stl_colors.hpp"
#include "loaders/strays.hpp"
#include "loaders/triangulator.hpp"
#include "loaders/vertex_colors.hpp"

namespace tessera {
namespace {

// A binary file is 80 free bytes and a count, then for each facet a normal, three corners and two spare bytes.
constexpr size_t kStlCountOffset = 80, kStlHeaderBytes = 84, kStlFacetBytes = 50;

uint64_t declared_facets(std::string_view bytes) { return binary_value<uint32_t>(bytes.data() + kStlCountOffset); }

// Binary files start with "solid" too. They give themselves away by their size or, if that is wrong, by their zeros.
bool is_text_stl(std::string_view bytes) {
  if (bytes.size() >= kStlHeaderBytes && bytes.size() == kStlHeaderBytes + kStlFacetBytes * declared_facets(bytes)) {
    return false;
  }
  const std::string head = lower_case(to_utf8(bytes.substr(0, 1024)));
  if (head.find("facet normal") != std::string::npos && head.find("vertex") != std::string::npos) return true;
  return head.find('\0') == std::string::npos && head.find("solid") != std::string::npos;
}

size_t binary_facet_count(ModelSource& source, const Place& file) {
  const std::string_view bytes = source.bytes();
  if (bytes.size() < kStlHeaderBytes) throw Error(file, "this is not a text STL file, and too short for a binary one");
  const uint64_t declared = declared_facets(bytes), held = (bytes.size() - kStlHeaderBytes) / kStlFacetBytes;
  const std::string mismatch =
      "the header declares " + std::to_string(declared) + " triangles, but the file holds " + std::to_string(held);
  if (declared > held) throw Error(file, mismatch + "; it is cut off, or is not an STL file");
  if (declared == held) return held;
  // A writer that cannot seek back leaves the count at 0.
  const bool uncounted = declared == 0 && bytes.size() == kStlHeaderBytes + held * kStlFacetBytes;
  source.warn({file, mismatch + (uncounted ? "; all are read" : "; the rest is ignored")});
  return uncounted ? held : declared;
}

MeshData read_binary_stl(ModelSource& source, const Place& file) {
  const size_t count = binary_facet_count(source, file);
  check_mesh_limit(count, "triangles", file);
  MeshData data;
  data.indices.reserve(3 * count);
  Welder welder(count / 2 + 3);  // A closed surface has about two faces to a vertex.
  std::vector<uint16_t> spare(count);
  for (size_t facet = 0; facet < count; ++facet) {
    const char* const start = source.bytes().data() + kStlHeaderBytes + facet * kStlFacetBytes;
    spare[facet] = binary_value<uint16_t>(start + kStlFacetBytes - 2);
    for (size_t corner = 1; corner <= 3; ++corner) {
      const char* at = start + 12 * corner;
      const glm::dvec3 position(binary_value<float>(at), binary_value<float>(at + 4), binary_value<float>(at + 8));
      if (!is_position(position)) throw Error(file, position_fault("triangle", facet));
      data.indices.push_back(welder.add(position));
    }
  }
  data.positions = std::move(welder).take_positions();
  color_binary_stl(source.bytes().substr(0, kStlCountOffset), spare, source, data);
  return data;
}

// Takes words up to the line's next facet, and tells whether there is one.
bool skip_to_facet(Words& words) {
  for (; words.more(); words.word()) {
    Words ahead = words;
    if (lower_case(ahead.word()) == "facet" && lower_case(ahead.word()) == "normal") return true;
  }
  return false;
}

class TextStlReader {
 public:
  TextStlReader(std::string_view text, ModelSource& source)
      : source_(source), lines_(text), welder_(text.size() / 400) {}

  MeshData read() && {
    bool has_commas = false;
    while (const std::optional<std::string_view> line = lines_.next()) {
      Words words(*line);
      facet_from_end_ = line->size();
      while (words.more()) read_statement(words);
      if (words.had_decimal_comma() && !std::exchange(has_commas, true)) warn(kDecimalCommaWarning);
    }
    if (in_facet_) fail("the file ends inside a facet; it is cut off");
    if (in_solid_) warn("the file ends without \"endsolid\"; it may be cut off");
    if (triangulator_.gave_up()) warn(kTangledPolygonWarning);
    data_.positions = std::move(welder_).take_positions();
    const float scale = color_scale_of(colors_);
    color_facets(std::move(colors_), scale, color_choices_, source_.color_space(), data_);
    return std::move(data_);
  }

 private:
  Place place() const { return {.file = source_.path().string(), .line = lines_.number()}; }
  void warn(std::string_view message) const { source_.warn({place(), std::string(message)}); }
  [[noreturn]] void fail(const std::string& message) const { throw Error(place(), message); }

  void read_statement(Words& words) {
    std::string keyword = lower_case(words.word());
    if (keyword == "end") keyword += lower_case(words.word());
    if (keyword == "vertex") {
      read_vertex(words);
    } else if (keyword == "facet" || keyword == "endfacet") {
      end_loop();
      in_facet_ = keyword == "facet";
    } else if (keyword == "endloop") {
      end_loop();
    } else if (keyword == "color") {
      read_color(words);
    } else if (keyword == "normal") {
      for (double ignored = 0; words.number(ignored);) {
      }
    } else if (keyword == "solid" || keyword == "endsolid") {
      if (in_facet_) fail("expected \"endfacet\", found " + quoted(keyword));
      in_solid_ = keyword == "solid";
      const std::string_view name = without_quotes(take_solid_name(words, in_solid_ ? "endsolid" : "solid"));
      if (in_solid_) begin_solid(name);
    } else if (keyword != "outer" && keyword != "loop") {
      fail("expected a word of STL such as \"facet\" or \"vertex\", found " + quoted(keyword));
    }
  }

  // A name takes the rest of its line, unless the line goes on to a facet, as in a file that has lost its line ends.
  // Then it stops before the first `next_keyword`, or else before that facet.
  std::string_view take_solid_name(Words& words, std::string_view next_keyword) {
    const std::string_view line = words.rest();
    if (line.size() <= facet_from_end_) {
      Words scan = words;
      if (!skip_to_facet(scan)) return words.name();
      facet_from_end_ = scan.rest().size();
    }
    while (words.more() && words.rest().size() > facet_from_end_ && lower_case(Words(words).word()) != next_keyword) {
      words.word();
    }
    return Words(line.substr(0, line.size() - words.rest().size())).name();
  }

  void begin_solid(std::string_view name) {
    const std::string node = name.empty() ? std::to_string(data_.sections.size()) : std::string(name);
    const auto [known, is_new] = node_numbers_.try_emplace(node, static_cast<int>(data_.nodes.size()));
    if (is_new) data_.nodes.push_back(node);
    data_.sections.push_back({.node = known->second});
    color_ = kNoVertexColor;
  }

  // It holds for the rest of the solid.
  void read_color(Words& words) {
    glm::vec4 color(1);
    int count = 0;
    for (double value = 0; words.number(value); ++count) {
      if (count < 3) color[count] = static_cast<float>(value);
      if (count == 3 && is_see_through(value) && !std::exchange(advised_of_alpha_, true)) {
        source_.warn(advisory(place(), std::string(kColorAlphaAdvisory)));
      }
    }
    if (count >= 3) color_ = color;
  }

  void read_vertex(Words& words) {
    in_facet_ = true;
    loop_.emplace_back();
    if (!words.position(loop_.back())) fail(words.position_fault());
  }

  // A few writers put whole polygons in a loop.
  void end_loop() {
    if (loop_.empty()) return;
    if (loop_.size() < 3) fail("a facet needs three vertices, and this one has " + std::to_string(loop_.size()));
    polygon_.resize(loop_.size());
    std::iota(polygon_.begin(), polygon_.end(), 0);
    const std::span<const uint32_t> corners = triangulator_.cut(polygon_, loop_);
    for (const uint32_t corner : corners) data_.indices.push_back(welder_.add(loop_[corner]));
    check_mesh_limit(data_.indices.size() / 3, "triangles");
    if (data_.sections.empty()) data_.sections.emplace_back();
    data_.sections.back().index_count += static_cast<uint32_t>(corners.size());
    if (colors_.empty() || colors_.back() != color_) colors_.push_back(color_);
    color_choices_.resize(data_.indices.size() / 3, static_cast<uint32_t>(colors_.size() - 1));
    loop_.clear();
  }

  ModelSource& source_;
  bool advised_of_alpha_ = false;
  Lines lines_;
  Welder welder_;
  Triangulator triangulator_;
  MeshData data_;
  std::map<std::string, int> node_numbers_;
  std::vector<glm::dvec3> loop_;
  std::vector<uint32_t> polygon_;
  glm::vec4 color_ = kNoVertexColor;
  std::vector<glm::vec4> colors_;
  std::vector<uint32_t> color_choices_;  // For each triangle.
  size_t facet_from_end_ = 0;  // Of the line's last facet found, so that many names before it cost one search.
  bool in_solid_ = false, in_facet_ = false;
};

}  // namespace

MeshData load_stl(ModelSource& source) {
  const Place file{.file = source.path().string()};
  refuse_impostor(source.bytes(), file.file);
  std::string converted;
  MeshData data = is_text_stl(source.bytes()) ? TextStlReader(as_utf8(source.bytes(), converted), source).read()
                                              : read_binary_stl(source, file);
  if (data.indices.empty()) throw Error(file, "there are no triangles");
  if (!data.colors.values.empty()) mark_doubled_faces(data);
  advise_of_strays(data, source);
  return data;
}

}  // namespace tessera
