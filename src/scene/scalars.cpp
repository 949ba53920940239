#include "scene/scalars.hpp"

#include <limits>

#include "assets/scalars.hpp"
#include "model/words.hpp"
#include "scene/record.hpp"

namespace tessera::form {
namespace {

struct Datum {
  static double read(Json json) {
    return json.is(JsonType::null) ? std::numeric_limits<double>::quiet_NaN() : Number{}.read(json);
  }
  static JsonObject schema(SchemaDefinitions& definitions) { return OrNull<Number>{}.schema(definitions); }
};

struct DataList : List<Datum> {
  void read_into(Json json, std::vector<double>& values) const {
    List::read_into(json, values);
    if (values.empty()) expected(json, "a value for each position or for each triangle");
  }
};

struct ColorMapForm {
  static constexpr List<Colour> kColors{.most = kMostMapColors};

  static void read_into(Json json, Scalars& scalars) {
    if (!json.is(JsonType::array)) return read_value(Choice<ColorMap>{kColorMapWords}, json, scalars.color_map);
    if (json.size() < 2) expected(json, "the name of a colour map, or two or more colours");
    kColors.read_into(json, scalars.colors);
  }
  static JsonObject schema(SchemaDefinitions& definitions) {
    return any_of_schemas({words_schema(kColorMapWords), list_schema(Colour::schema(definitions), 2, kMostMapColors)});
  }
};

struct ScalarsKeys {
  static std::string_view noun() { return "a mesh's scalars"; }

  static void list(auto& key) {
    key("name", &Scalars::name, Text{}, "A property of a PLY file's vertices or faces, or `x`, `y` or `z`.");
    key("values", &Scalars::values, DataList{}, "One for each position, or for each triangle. Null is no data.");
    key("color_map", kItself, ColorMapForm{}, "A name, or evenly spaced colours. Default `viridis`.");
    key("range", &Scalars::range, Vector<2>{}, "The values at the map's ends. Default the least and the greatest.");
    key("bar", &Scalars::bar, Flag{}, "False leaves out the colour bar. Default true.");
    key("title", &Scalars::title, Text{}, "Of the colour bar. Default the name.");
  }

  static void finish(Json json, const Scalars& scalars) {
    refuse_together(json, "values", {"name"});
    if (scalars.name.empty() && scalars.values.empty()) json.fail(R"(scalars need the key "name" or "values")");
    if (scalars.range && scalars.range->x >= scalars.range->y) json.find("range").fail("the range must rise");
  }
};

}  // namespace

void ScalarsForm::read_into(Json json, std::optional<Scalars>& scalars) {
  if (json.is(JsonType::string)) return read_value(Text{}, json, scalars.emplace().name);
  if (json.is(JsonType::array)) return DataList{}.read_into(json, scalars.emplace().values);
  Record<ScalarsKeys>{}.read_into(json, scalars);
}

JsonObject ScalarsForm::schema(SchemaDefinitions& definitions) {
  return definitions.refer("scalars", [&] {
    return any_of_schemas(
        {Text{}.schema(definitions), DataList{}.schema(definitions), Record<ScalarsKeys>{}.schema(definitions)});
  });
}

}  // namespace tessera::form
