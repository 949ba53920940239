#include "loaders/obj_chunk.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/text.hpp"
#include "loaders/model_text.hpp"
#include "loaders/vertex_colors.hpp"

namespace tessera {
namespace {

// The first three are also the ObjList that they add to.
enum class ObjKeyword : uint8_t { v, vt, vn, f, other };

// Knows the keywords that nearly all lines have. After any other, it leaves `words` somewhere within that word.
inline ObjKeyword take_common_keyword(Words& words) {
  const auto take = [&](char lower, char upper) { return words.take(lower) || words.take(upper); };
  ObjKeyword keyword = ObjKeyword::other;
  words.more();
  if (take('f', 'F')) {
    keyword = ObjKeyword::f;
  } else if (take('v', 'V')) {
    keyword = take('t', 'T') ? ObjKeyword::vt : (take('n', 'N') ? ObjKeyword::vn : ObjKeyword::v);
  }
  return words.at_end_of_word() ? keyword : ObjKeyword::other;
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

class ObjChunkParser {
 public:
  ObjChunkParser(ObjChunk& chunk, const ObjCounts& total, const std::string& file, MeshData& data)
      : chunk_(chunk),
        total_(total.values),
        file_(file),
        data_(data),
        lines_(chunk.text, static_cast<int>(chunk.before.lines) + 1),
        seen_(chunk.before.values) {}

  void parse() {
    for (size_t list = 0; list < kObjListCount; ++list) {
      if (total_[list] > 0) chunk_.indices[list].reserve(3 * chunk_.element_count);
    }
    while (const std::optional<std::string_view> line = lines_.next()) {
      Words words(*line);
      switch (take_common_keyword(words)) {
        case ObjKeyword::v: read_position(words); break;
        case ObjKeyword::vt: read_uv(words); break;
        case ObjKeyword::vn: read_normal(words); break;
        case ObjKeyword::f: read_face(words); break;
        case ObjKeyword::other: read_rare_statement(Words(*line)); break;
      }
      if (words.had_decimal_comma()) note(ObjOddity::decimal_comma, kDecimalCommaWarning);
    }
  }

 private:
  using Kind = ObjStatement::Kind;
  using Corner = std::array<uint32_t, kObjListCount>;

  Place place() const { return {.file = file_, .line = lines_.number()}; }
  [[noreturn]] void fail(const std::string& message) const { throw Error(place(), message); }

  void note(ObjOddity oddity, std::string_view message) {
    Diagnostic& first = chunk_.oddities[static_cast<size_t>(oddity)];
    if (first.message.empty()) first = {place(), std::string(message), oddity >= ObjOddity::color_alpha};
  }

  double number(Words& words) const {
    double value = 0;
    if (!words.number(value)) fail(words.number_fault());
    return value;
  }

  void read_position(Words& words) {
    if (!words.position(data_.positions[seen_[kObjPositions]++])) fail(words.position_fault());
    if (words.more()) read_color(words);
  }

  // After x, y and z come a weight, which only curves use, or a colour with or without alpha.
  void read_color(Words& words) {
    glm::vec4 color(1);
    int count = 0;
    for (; words.more(); ++count) {
      const auto value = static_cast<float>(number(words));
      if (count < 3) color[count] = value;
      if (count == 3 && is_see_through(value) && !words.more()) note(ObjOddity::color_alpha, kColorAlphaAdvisory);
    }
    if (count == 3 || count == 4) {
      chunk_.colors.reserve(chunk_.own.values[kObjPositions]);
      chunk_.colors.resize(seen_[kObjPositions] - chunk_.before.values[kObjPositions], kNoVertexColor);
      chunk_.colors.back() = color;
    } else if (count != 1) {
      note(ObjOddity::odd_vertex, "the numbers after a vertex's x, y and z are not a colour, and are ignored");
    }
  }

  void read_uv(Words& words) {
    glm::vec2& uv = data_.uvs.values[seen_[kObjUvs]++];
    uv.x = static_cast<float>(number(words));
    if (words.more()) uv.y = static_cast<float>(number(words));
  }

  // A broken normal is left zero, so that its faces get computed ones.
  void read_normal(Words& words) {
    glm::vec3& normal = data_.normals.values[seen_[kObjNormals]++];
    glm::dvec3 value(0);
    if (words.number(value.x) && words.number(value.y) && words.number(value.z)) {
      normal = value;
    } else {
      note(ObjOddity::lost_normal, words.number_fault() + "; normals are computed in place of broken ones");
    }
  }

  uint32_t resolve(ObjList list, int64_t written) {
    const int64_t index = written < 0 ? static_cast<int64_t>(seen_[list]) + written : written - 1;
    if (static_cast<uint64_t>(index) < total_[list]) return static_cast<uint32_t>(index);
    if (written != 0 || list == kObjPositions) out_of_range(list, written);
    return static_cast<uint32_t>(total_[list]);
  }

  void out_of_range(ObjList list, int64_t written) {
    constexpr std::array kNames = {"vertex ", "uv ", "normal "};
    const std::string fault = kNames[list] + std::to_string(written) + " does not exist: the file has " +
                              (written < 0 ? std::to_string(seen_[list]) + " before this line"
                                           : std::to_string(total_[list]) + ", counted from 1");
    if (list == kObjNormals) return note(ObjOddity::lost_normal, fault + "; normals are computed in its place");
    if (list == kObjUvs && total_[list] == 0) return note(ObjOddity::no_uvs, fault + "; the model has no uvs");
    fail(fault);
  }

  // `words` is a copy, so that it can stay in registers.
  void read_corners(Words words) {
    corners_.clear();
    while (words.more()) {
      const std::string_view from_corner = words.rest();
      int64_t position = 0, uv = 0, normal = 0;
      const bool has_position = words.integer(position);
      if (words.take('/')) {
        words.integer(uv);
        if (words.take('/')) words.integer(normal);
      }
      if (!has_position || !words.at_end_of_word()) {
        fail("expected a corner such as 7, 7/2 or 7/2/5, found " + quoted(Words(from_corner).word()));
      }
      Corner& corner = corners_.emplace_back();
      corner[kObjPositions] = resolve(kObjPositions, position);
      corner[kObjUvs] = resolve(kObjUvs, uv);
      corner[kObjNormals] = resolve(kObjNormals, normal);
    }
  }

  size_t index_count() const { return chunk_.indices[kObjPositions].size(); }

  void add_statement(Kind kind, std::string_view text = {}) {
    chunk_.statements.push_back({kind, lines_.number(), index_count(), std::string(text)});
  }

  // Reads an element's corners. False if it has too few to draw.
  bool begin_element(Words& words, Kind kind, size_t least_corners) {
    read_corners(words);
    if (corners_.size() < least_corners) {
      note(ObjOddity::short_element, "a face or line with too few corners is left out");
      return false;
    }
    if (element_kind_ != kind) add_statement(kind);
    element_kind_ = kind;
    return true;
  }

  template <typename... Places>
  void add_primitive(Places... corners) {
    for (size_t list = 0; list < kObjListCount; ++list) {
      if (total_[list] > 0) (chunk_.indices[list].push_back(corners_[corners][list]), ...);
    }
  }

  // A short cut for the lines that scans are made of: one more triangle, of three plain indices that exist.
  bool read_bare_triangle(Words words) {
    if (total_[kObjUvs] > 0 || total_[kObjNormals] > 0 || element_kind_ != Kind::triangles) return false;
    std::array<uint32_t, 3> triangle{};
    for (uint32_t& corner : triangle) {
      int64_t written = 0;
      if (!words.more() || !words.integer(written) || !words.at_end_of_word()) return false;
      if (static_cast<uint64_t>(written - 1) >= total_[kObjPositions]) return false;
      corner = static_cast<uint32_t>(written - 1);
    }
    if (words.more()) return false;
    chunk_.indices[kObjPositions].insert(chunk_.indices[kObjPositions].end(), triangle.begin(), triangle.end());
    return true;
  }

  void read_face(Words& words) {
    if (read_bare_triangle(words) || !begin_element(words, Kind::triangles, 3)) return;
    if (corners_.size() > 3) chunk_.polygons.push_back({index_count(), corners_.size()});
    for (size_t i = 2; i < corners_.size(); ++i) add_primitive(size_t{0}, i - 1, i);
  }

  void read_polyline(Words& words) {
    if (!begin_element(words, Kind::lines, 2)) return;
    for (size_t i = 1; i < corners_.size(); ++i) add_primitive(i - 1, i);
  }

  void read_points(Words& words) {
    if (!begin_element(words, Kind::points, 1)) return;
    for (size_t i = 0; i < corners_.size(); ++i) add_primitive(i);
  }

  void read_comment(std::string_view comment) {
    Words words(comment.substr(std::min<size_t>(1, comment.size())));
    if (!equal_ignoring_case(words.word(), "mrgb") || !words.more()) return;
    std::vector<uint32_t> colors = parse_polypaint(words.rest());
    // After "# ", the word may only start a sentence.
    if (colors.empty() && is_blank(comment[1])) return;
    chunk_.polypaint.push_back({lines_.number(), seen_[kObjPositions], std::move(colors)});
  }

  void read_rare_statement(Words words) {
    if (!words.more()) return read_comment(words.rest());
    const std::string_view written = words.word();
    const std::string keyword = lower_case(written);
    if (keyword == "fo") return read_face(words);
    if (keyword == "l") return read_polyline(words);
    if (keyword == "p") return read_points(words);
    if (keyword == "usemtl") return add_statement(Kind::material, without_quotes(words.name()));
    if (keyword == "o") return add_statement(Kind::object, without_quotes(words.name()));
    if (keyword == "g") return add_statement(Kind::group, without_quotes(words.name()));
    if (keyword == "s") return add_statement(Kind::smoothing, lower_case(words.word()));
    if (keyword == "mtllib") return add_statement(Kind::library, words.name());
    if (is_among(keyword, {"curv", "curv2", "surf"})) {
      return note(ObjOddity::free_form, "free-form curves and surfaces are left out; export them as polygons");
    }
    if (keyword == "maplib")
      return note(ObjOddity::map_library, "the textures of a maplib are not drawn; use an MTL file");
    if (!is_among(keyword, {"vp",    "cstype", "deg",      "bmat",     "step",       "parm",     "trim", "hole",
                            "scrv",  "sp",     "end",      "con",      "mg",         "bevel",    "lod",  "ctech",
                            "stech", "usemap", "c_interp", "d_interp", "shadow_obj", "trace_obj"})) {
      note(ObjOddity::unknown_statement, unknown_statement_warning(written));
    }
  }

  ObjChunk& chunk_;
  const std::array<size_t, kObjListCount> total_;
  const std::string& file_;
  MeshData& data_;
  Lines lines_;
  std::array<size_t, kObjListCount> seen_;  // In the file so far.
  std::optional<Kind> element_kind_;
  std::vector<Corner> corners_;
};

}  // namespace

void count_obj_chunk(ObjChunk& chunk) {
  std::array<size_t, static_cast<size_t>(ObjKeyword::other) + 1> counts{};
  Lines lines(chunk.text, 0);
  while (const std::optional<std::string_view> line = lines.next()) {
    Words words(*line);
    ++counts[static_cast<size_t>(take_common_keyword(words))];
  }
  std::copy_n(counts.begin(), kObjListCount, chunk.own.values.begin());
  chunk.own.lines = static_cast<size_t>(lines.next_number());
  chunk.element_count = counts[static_cast<size_t>(ObjKeyword::f)];
}

void parse_obj_chunk(ObjChunk& chunk, const ObjCounts& total, const std::string& file, MeshData& data) {
  ObjChunkParser(chunk, total, file, data).parse();
}

}  // namespace tessera
