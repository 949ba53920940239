#include "loaders/mtl_text.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "base/text.hpp"
#include "loaders/model_text.hpp"
#include "tessera/material.hpp"

namespace tessera {
namespace {

// As tinyobjloader spells them, by MtlMap.
constexpr std::array<std::string_view, kMtlMapCount> kMtlMapKeywords = {"map_Kd", "map_d", "norm", "bump", "map_Ke"};

std::optional<MtlMap> mtl_map_named(std::string_view keyword) {
  if (keyword == "map_kd") return kMtlColorMap;
  if (keyword == "map_d" || keyword == "map_opacity") return kMtlMask;
  if (keyword == "norm" || keyword == "map_norm" || keyword == "map_normal" || keyword == "map_kn")
    return kMtlNormalMap;
  if (keyword == "bump" || keyword == "map_bump") return kMtlBumpMap;
  if (keyword == "map_ke") return kMtlEmissiveMap;
  return std::nullopt;
}

// A statement that changes a material's look and is not drawn. One that gives a number may give the neutral one.
struct UndrawnStatement {
  std::string_view keyword, effect;
  std::optional<double> neutral{};
};

constexpr UndrawnStatement kUndrawnStatements[] = {
    {"map_ks", "a map of the highlight's colour"},
    {"map_ns", "a map of shininess"},
    {"map_tr", "a map of transparency"},
    {"disp", "displacement"},
    {"map_disp", "displacement"},
    {"decal", "a decal"},
    {"refl", "a reflection map"},
    {"map_refl", "a reflection map"},
    {"map_ao", "an occlusion map"},
    {"map_pr", "a roughness map"},
    {"map_pm", "a metallic map"},
    {"map_ps", "a sheen map"},
    {"map_rma", "a map of roughness, metal and occlusion"},
    {"map_orm", "a map of occlusion, roughness and metal"},
    {"pr", "roughness"},
    {"pm", "metal", 0},
    {"ps", "sheen", 0},
    {"pc", "a clear coat", 0},
    {"aniso", "anisotropy", 0},
};

// Up to seven decimals and no exponent: for any other number tinyobjloader calls pow, which varies by machine.
std::string plain_decimal(double value) {
  constexpr int64_t kScale = 10'000'000;
  const int64_t scaled = std::llround(std::min(std::abs(value), 1e9) * kScale);
  return (value < 0 ? " -" : " ") + std::to_string(scaled / kScale) + "." +
         std::to_string(kScale + scaled % kScale).substr(1);
}

// Takes up to `most` finite numbers.
std::vector<double> take_numbers(Words& words, size_t most) {
  std::vector<double> numbers;
  double value = 0;
  for (Words after = words; numbers.size() < most && after.number(value) && std::isfinite(value); words = after) {
    numbers.push_back(value);
  }
  return numbers;
}

struct MapOptions {
  std::string kept;     // Those that have an effect here.
  std::string undrawn;  // The last that should have one.
};

// Takes one option of a map. tinyobjloader takes a fixed number of words after each, and would eat the file's name
// where optional ones are left out.
bool take_map_option(Words& words, MapOptions& options) {
  Words after = words;
  const std::string option = lower_case(after.word());
  if (option == "-s" || option == "-o") {
    std::vector<double> numbers = take_numbers(after, 3);
    numbers.resize(3, option == "-s" ? 1 : 0);
    options.kept += " " + option;
    for (const double number : numbers) options.kept += plain_decimal(number);
  } else if (option == "-bm") {
    for (const double number : take_numbers(after, 1)) options.kept += " -bm" + plain_decimal(number);
  } else if (option == "-t" || option == "-mm" || option == "-boost" || option == "-texres") {
    std::vector<double> numbers = take_numbers(after, 3);
    if (numbers.size() == 1) numbers.push_back(1);
    if (option == "-mm" && numbers != std::vector<double>{0, 1}) options.undrawn = option;
  } else if (option == "-clamp" || option == "-blendu" || option == "-blendv" || option == "-cc") {
    Words after_value = after;
    const std::string value = lower_case(after_value.word());
    const bool off = value == "off" || value == "0";
    if (off || value == "on" || value == "1") after = after_value;
    if (option == "-clamp" && !off) options.kept += " -clamp on";
  } else if (option == "-imfchan" || option == "-type" || option == "-colorspace") {
    const std::string value = lower_case(after.word());
    if (option == "-imfchan" && (value == "r" || value == "g" || value == "b")) options.undrawn = option;
  } else {
    return false;
  }
  words = after;
  return true;
}

class MtlTidier {
 public:
  MtlTidier(const MtlEntry& entry, const WarningHandler& warn) : entry_(entry), warn_(warn) {}

  TidyMtl tidy() && {
    for (const MtlEntry::Line& line : entry_.lines) {
      line_ = line.number;
      Words words(line.text);
      tidy_statement(words);
      if (words.had_decimal_comma()) warn(std::string(kDecimalCommaWarning));
    }
    // Most exporters name the colour map a second time as the ambient one.
    if (ambient_map_line_ != 0 && tidy_.map_lines[kMtlColorMap] == 0) {
      line_ = ambient_map_line_;
      advise_undrawn("map_Ka", "an ambient map");
    }
    tidy_.text = "newmtl material\n";
    for (const auto& [keyword, arguments] : statements_) tidy_.text.append(keyword).append(arguments).push_back('\n');
    return std::move(tidy_);
  }

 private:
  void warn(std::string message) const { warn_({{.file = entry_.file, .line = line_}, std::move(message)}); }

  void advise_undrawn(std::string_view statement, std::string_view effect) const {
    warn_(advisory({.file = entry_.file, .line = line_},
                   std::string(effect) + " (" + quoted(statement) + ") is not drawn"));
  }

  void advise_if_undrawn(std::string_view written, Words words) const {
    const std::string keyword = lower_case(written);
    const auto* const undrawn = std::ranges::find(kUndrawnStatements, keyword, &UndrawnStatement::keyword);
    if (!words.more()) return;
    const std::vector<double> numbers = take_numbers(words, 3);
    const auto are_all = [&](std::optional<double> value) {
      return std::ranges::all_of(numbers, [&](double number) { return number == value; });
    };
    if (undrawn != std::end(kUndrawnStatements)) {
      if (!undrawn->neutral || !are_all(undrawn->neutral)) advise_undrawn(written, undrawn->effect);
    } else if (keyword == "tf" || keyword == "kt") {
      // Exporters disagree on whether black or white means that there is none.
      if (!are_all(0) && !are_all(1)) advise_undrawn(written, "the colour of transmitted light");
    } else if (keyword.starts_with("map_") && !mtl_map_named(keyword) && keyword != "map_ka" && keyword != "map_aat") {
      advise_undrawn(written, "a map");  // map_aat is no map, but a switch for anti-aliasing.
    }
  }

  // Models 0 and 1 have no highlight. Of those that reflect, 4, 6, 7 and 9 are written for any material by some
  // exporter.
  void read_illumination(Words words) {
    for (const double model : take_numbers(words, 1)) {
      tidy_.has_highlight = model != 0 && model != 1;
      if (model == 3 || model == 5 || model == 8) advise_undrawn("illum", "mirror reflection");
    }
  }

  void tidy_statement(Words& words) {
    const std::string_view written = words.word();
    const std::string keyword = lower_case(written);
    if (keyword == "kd") return tidy_color("Kd", words);
    if (keyword == "ks") return tidy_color("Ks", words);
    if (keyword == "ke") return tidy_color("Ke", words);
    if (keyword == "ns") return tidy_number("Ns", words);
    if (keyword == "tr") return tidy_number("Tr", words);
    if (keyword == "d") return tidy_number("d", words);
    if (keyword == "illum") return read_illumination(words);
    if (keyword == "map_ka" && words.more()) ambient_map_line_ = line_;
    advise_if_undrawn(written, words);
    if (const std::optional<MtlMap> map = mtl_map_named(keyword)) return tidy_map(*map, words);
    // Exporters add many statements of their own, but spell them in ASCII.
    const auto is_ascii = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
    if (!std::all_of(keyword.begin(), keyword.end(), is_ascii)) warn(unknown_statement_warning(keyword));
  }

  void warn_ignored(std::string_view keyword, const Words& words) const {
    warn(std::string(keyword) + " is ignored: " + words.number_fault());
  }

  void tidy_number(std::string_view keyword, Words& words) {
    if (Words after = words; after.word() == "-halo") words = after;
    const std::vector<double> numbers = take_numbers(words, 1);
    if (numbers.empty()) return warn_ignored(keyword, words);
    if (keyword == "d") tidy_.opacity_line = line_;
    // Exporters that take Tr to mean opacity write "Tr 1" for every solid material.
    if (keyword != "Tr" || numbers[0] < 1) statements_[keyword] = plain_decimal(numbers[0]);
  }

  void tidy_color(std::string_view keyword, Words& words) {
    std::vector<double> channels = take_numbers(words, 3);
    if (channels.size() == 1 && !words.more()) channels = {channels[0], channels[0], channels[0]};
    if (channels.size() != 3) return warn_ignored(keyword, words);
    // An emitter's colour is often far above 1, and a surface's a little.
    const bool in_bytes = keyword != "Ke" && *std::max_element(channels.begin(), channels.end()) > 10;
    if (in_bytes) warn(std::string(keyword) + " goes far above 1, so it is read as 0..255");
    std::string& arguments = statements_[keyword] = {};
    for (const double channel : channels)
      arguments += plain_decimal(std::clamp(channel / (in_bytes ? 255 : 1), 0.0, 1.0));
    if (keyword == "Kd") tidy_.has_color = true;
  }

  // Options may stand on either side of the name, which may hold spaces.
  void tidy_map(MtlMap map, Words& words) {
    MapOptions options;
    while (take_map_option(words, options)) {
    }
    const std::string_view rest = words.name();
    const size_t dot = rest.find('.');
    std::string_view name = rest;
    for (size_t at = 1; at < rest.size() && name.size() == rest.size(); ++at) {
      if (!is_blank(rest[at - 1]) || is_blank(rest[at])) continue;
      Words tail(rest.substr(at));
      const bool is_comment = rest[at] == '#' && dot < at;
      if (is_comment) name = rest.substr(0, at);
      while (take_map_option(tail, options)) name = rest.substr(0, at);
    }
    name = without_quotes(without_blank_ends(name));
    if (name.empty()) return;
    if (!options.undrawn.empty()) advise_undrawn(options.undrawn, "the effect of a map's option");
    statements_[kMtlMapKeywords[map]] = options.kept + " " + std::string(name);
    tidy_.map_lines[map] = line_;
  }

  const MtlEntry& entry_;
  const WarningHandler& warn_;
  int line_ = 0, ambient_map_line_ = 0;
  // The last of each kind. Ns starts at this library's default, which is not tinyobjloader's.
  std::map<std::string_view, std::string> statements_ = {{"Ns", plain_decimal(Material{}.shininess)}};
  TidyMtl tidy_;
};

}  // namespace

std::vector<MtlEntry> split_mtl(std::string_view bytes, const std::string& file) {
  refuse_impostor(bytes, file);
  std::vector<MtlEntry> entries;
  std::string converted;
  Lines lines(as_utf8(bytes, converted));
  while (const std::optional<std::string_view> line = lines.next()) {
    Words words(*line);
    if (!words.more()) continue;
    if (equal_ignoring_case(words.word(), "newmtl")) {
      entries.push_back({std::string(without_quotes(words.name())), file, {}});
    } else if (!entries.empty()) {
      entries.back().lines.push_back({lines.number(), std::string(*line)});
    }
  }
  return entries;
}

TidyMtl tidy_mtl(const MtlEntry& entry, const WarningHandler& warn) { return MtlTidier(entry, warn).tidy(); }

}  // namespace tessera
