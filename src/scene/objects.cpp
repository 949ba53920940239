#include "scene/objects.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "model/rules.hpp"
#include "model/words.hpp"
#include "scene/cameras.hpp"
#include "scene/description.hpp"
#include "scene/playback.hpp"
#include "scene/queues.hpp"
#include "scene/raster_keys.hpp"
#include "scene/record.hpp"
#include "scene/sectors.hpp"
#include "scene/tracks.hpp"

namespace tessera::form {
namespace {

struct UniqueName : Text {
  ObjectContext& context;

  std::string_view read(Json json) const {
    const auto [first, is_new] = context.names.try_emplace(Text::read(json), json);
    if (is_new) return json.text();
    if (first->second.node() == json.node()) {
      json.fail("the name " + json.shown() + " is used twice, because this file is included twice");
    }
    const Place place = first->second.place();
    const std::string file = &first->second.document() == &json.document() ? "" : " in " + printable(place.file);
    json.fail("the name " + json.shown() + " is already used at " + place.pointer + file + "; names must be unique");
  }
};

struct UserData {
  static std::string read(Json json) { return json.compact(); }
  static JsonObject schema(SchemaDefinitions& /*definitions*/) { return {}; }
};

struct AffineMatrix {
  static constexpr size_t kNumbers = 16;

  static glm::dmat4 read(Json json) {
    expect_list(json, kNumbers, "numbers, column by column");
    glm::dmat4 matrix(1);
    int index = 0;
    for (const Json number : json) {
      matrix[index / 4][index % 4] = Number{}.read(number);
      ++index;
    }
    if (!is_affine(matrix)) {
      json.fail("a matrix's bottom row must be 0, 0, 0, 1; it is listed column by column, so it ends with x, y, z, 1");
    }
    return matrix;
  }
  static JsonObject schema(SchemaDefinitions& definitions) {
    return list_schema(Number{}.schema(definitions), kNumbers, kNumbers);
  }
};

struct BillboardSwitch {
  static constexpr auto kWords = std::to_array<std::string_view>({"y"});

  static Billboard read(Json json) {
    if (json.is(JsonType::boolean)) return Flag::read(json) ? Billboard::free : Billboard::none;
    if (!json.is(JsonType::string) || !equal_ignoring_case(json.text(), kWords[0]))
      expected(json, R"(true, false or "y")");
    return Billboard::y;
  }
  static JsonObject schema(SchemaDefinitions& definitions) {
    return any_of_schemas({Flag::schema(definitions), words_schema(kWords)});
  }
};

struct DepthWord {
  static constexpr size_t kModes = 4;
  std::span<const std::string_view> words = kDepthWords;

  static DepthMode read(Json json) { return static_cast<DepthMode>(read_word(json, kDepthWords) % kModes); }
  static JsonObject schema(SchemaDefinitions& /*definitions*/) { return words_schema(kDepthWords); }
};

/// The materials of the object `owner`. A group's reach nothing, so they are only checked.
struct OwnMaterial : MaterialForm {
  MaterialReader* reader;
  Json owner;

  void read_into(Json json, std::shared_ptr<const Material>& material) const {
    if (!owner.find("mesh")) return reader->check(json);
    material = reader->use(json);
    if (material->layers.size() > 1 && !owner.find("override")) reader->require_splat(json);
  }
  void read_into(Json json, MaterialReader::Override& edit) const {
    if (!owner.find("mesh")) return reader->check(json);
    edit = reader->use_as_override(json);
  }
};

struct PartMaterials {
  OwnMaterial material;

  void read_into(Json json, std::map<std::string, std::shared_ptr<const Material>>& parts) const {
    for_each_entry(json, [&](std::string_view name, Json entry) {
      std::shared_ptr<const Material> chosen;
      material.read_into(entry, chosen);
      if (chosen) parts.emplace(name, std::move(chosen));
    });
  }
  static JsonObject schema(SchemaDefinitions& definitions) { return table_schema(MaterialForm::schema(definitions)); }
};

/// The keys that objects and sprites share.
template <typename Item>
void list_identity_keys(auto& key, ObjectContext& context) {
  key("name", &Item::name, UniqueName{{}, context}, "Unique in the scene. Default its kind and a count: Actor1.");
  key("visible", &Item::visible, Flag{}, "False hides it, and an object's children too. Default true.");
  key("pickable", &Item::pickable, Flag{}, "False lets picks pass through it. Default true.");
  key("tags", &Item::tags, List<Text>{{.may_be_empty = true}}, "Words for `tag:` terms to choose it by.");
  key(kExtras, &Item::extras, UserData{}, "");
}

struct ObjectKeys {
  static std::string_view noun() { return "an object"; }
  ObjectContext& context;
  Json self;

  void list(auto& key) const {
    const OwnMaterial material{{}, context.materials, self};
    key("mesh", &Object::mesh, MeshForm{context.meshes}, "Without one, the object is a group.");
    key("position", &Object::position, Vector<3>{}, "Relative to its parent. Default the origin.");
    key("rotation", &Object::rotation, Vector<3>{}, "Degrees about the fixed X, Y and Z axes, in that order.");
    key("scale", &Object::scale, Factors<3>{}, "Applied before the rotation. Default 1.");
    key("matrix", &Object::matrix, AffineMatrix{}, "Column by column, in place of position, rotation and scale.");
    key("on", &Object::on, Text{}, "A terrain object's name: the position's y is then a height above its surface.");
    key("children", &Object::children, List<ObjectForm>{{&context}},
        "They inherit the transform, the tags and invisibility.");
    key("material", &Object::material, material, "Replaces the material of every part.");
    key("parts", &Object::parts, PartMaterials{material}, "Materials for the parts of these names.");
    key("override", &Object::override, material, "Material keys laid over whatever each part ends up with.");
    key("queue", &Object::queue, QueueName{context.scene}, "When it is drawn. The default follows from its blend.");
    key("depth", &Object::depth, DepthWord{},
        "`use` tests and writes depth, `fill` only writes, `test` only tests. The default follows from its blend.");
    key("raster", &Object::raster, Record<RasterKeys>{}, "Culling, fill and depth bias.");
    key("casts_shadow", &Object::casts_shadow, Flag{}, "Default true.");
    key("follow_camera", &Object::follow_camera, Flag{}, "True adds the camera's position to its own. Default false.");
    key("sector", &Object::sector, SectorNames{context.scene},
        "The sector that it is in, or a list of them. Default its parent's, or `main`.");
    key("portal", &Object::portal, PortalForm{context.scene}, "Makes its flat mesh a window or a mirror.");
    key("billboard", &Object::billboard, BillboardSwitch{},
        "True turns its +Z toward the camera, in place of its rotation; `y` does so about Y only. Default false.");
    key("class_id", &Object::class_id, Whole{rule::kClassId}, "Its class in a data set. Default its parent's, or 0.");
    key("clip", &Object::clip, PlaybackForm{}, "Which of its model's animations plays. Default the first.");
    key(kAnimate, &Object::animate, Animate<Object>{"object_tracks"}, kAnimateHelp);
    list_identity_keys<Object>(key, context);
  }

  void finish(Json json, const Object& object) const {
    if (object.matrix) {
      refuse_together(json, "matrix", {"position", "rotation", "scale"});
      refuse_tracks(json, {"position", "rotation", "scale"}, "the object has a matrix; animate a group around it");
    }
    if (object.portal) {
      require_key(json, "mesh", "a portal");
      context.references.portals.push_back({&object, json.find("portal")});
    }
    if (!object.on.empty()) context.references.standing.push_back({&object, json.find("on")});
    if (const Json clip = json.find("clip"); clip && object.clip) context.references.clips.push_back({&object, clip});
    if (json.find("mesh") && context.materials->has_shaders()) context.references.shaded.push_back({&object, json});
    // Any part may be missing from a selection of a file's nodes.
    if (!object.parts.empty() && !context.meshes->selects_nodes(json.find("mesh"))) {
      context.references.parts.push_back({&object, json.find("parts")});
    }
  }
};

struct SpriteRect : Vector<4> {
  glm::dvec4 read(Json json) const {
    if (json.is(JsonType::array) && json.size() == 2) return {Vector<2>{}.read(json), 0, 0};
    const glm::dvec4 rect = Vector::read(json);
    if (!rule::kSpriteSide.written.contains(std::min(rect[2], rect[3]))) {
      json.fail("a sprite's width and height may not be negative");
    }
    return rect;
  }
  JsonObject schema(SchemaDefinitions& definitions) const {
    return any_of_schemas({Vector::schema(definitions), Vector<2>{}.schema(definitions)});
  }
};

struct FontFile {
  TextReader* reader;

  void read_into(Json json, std::shared_ptr<const Font>& font) const { reader->use_font(FileName::read(json), font); }
  static JsonObject schema(SchemaDefinitions& definitions) { return FileName::schema(definitions); }
};

struct SpriteKeys {
  static std::string_view noun() { return "a sprite"; }
  ObjectContext& context;

  void list(auto& key) const {
    key("rect", &Sprite::rect, SpriteRect{}, "[x, y, width, height] in pixels. With `text`, [x, y] will do.");
    key("texture", &Sprite::texture, OrNull<TextureForm>{{.reader = context.textures, .wrap = Wrap::clamp}},
        "It clamps unless it gives a `wrap`.");
    key("color", &Sprite::color, Colour{}, "The text's, or else it multiplies the texel. Default white.");
    key("opacity", &Sprite::opacity, Number{rule::kAlpha}, "Multiplies the texel's alpha. Default 1.");
    key("background", &Sprite::background, Colour{}, "Fills the rectangle behind the texture and the text.");
    key("text", &Sprite::text, Text{.may_be_empty = true}, "One or more lines.");
    key("font_size", &Sprite::font_size, Number{rule::kFontSize}, "The em, in pixels. Default 16.");
    key("font", &Sprite::font, FontFile{context.texts}, "A TrueType file. Default DejaVu Sans, which is built in.");
    key("align", &Sprite::align, Choice<Align>{kAlignWords}, "Where each line lies in the width. Default `left`.");
    key("anchor", &Sprite::anchor, Choice<Anchor>{kAnchorWords},
        "The point of the picture that `rect` counts from. Default `top_left`.");
    key("pivot", &Sprite::pivot, Choice<Anchor>{kAnchorWords},
        "The point of the sprite that `rect` places. Default `top_left`; `anchor` or, for a label, `bottom` if it has "
        "no `rect`.");
    key("attach", &Sprite::attach, Text{}, "An object's name: `rect` then counts from where its origin is seen.");
    key(kAnimate, &Sprite::animate, Animate<Sprite>{"sprite_tracks"}, kAnimateHelp);
    list_identity_keys<Sprite>(key, context);
  }

  void finish(Json json, Sprite& sprite) const {
    refuse_together(json, "attach", {"anchor"});
    if (const Json name = json.find("attach")) context.references.attached.push_back(name);
    if (!sprite.text) {
      require_key(json, "rect", noun());
      expect_list(json.find("rect"), 4, "numbers");
      return;
    }
    if (!json.find("rect") && !json.find("pivot"))
      sprite.pivot = sprite.attach.empty() ? sprite.anchor : Anchor::bottom;
    context.texts->add(json.find("text"), sprite);
  }
};

struct ViewportRect : Vector<4, Whole> {
  ViewportRect() : Vector{{rule::kRectNumber}} {}

  Rect read(Json json) const {
    const glm::ivec4 numbers = Vector::read(json);
    const Rect viewport{numbers[0], numbers[1], numbers[2], numbers[3]};
    if (const char* problem = problem_with_viewport(viewport)) json.fail(problem);
    return viewport;
  }
};

struct ScreenKeys {
  static std::string_view noun() { return "a screen"; }
  ObjectContext& context;

  void list(auto& key) const {
    key("name", &Screen::name, Text{}, "For people to know it by.");
    key("objects", &Screen::objects, List<ObjectForm>{{&context}}, "Drawn over the screens below, with fresh depth.");
    key("sprites", &Screen::sprites, List<SpriteForm>{{&context}}, "Drawn over this screen's objects.");
    key("camera", &Screen::camera, CameraOrName{context.scene},
        "Its own, or a name in `cameras`. Default the scene's.");
    key("visible", &Screen::visible, Flag{}, "Default true.");
    key("viewport", &Screen::viewport, ViewportRect{},
        "[x, y, width, height]: what its camera fills, and what clips it.");
    key("background", &Screen::background, Colour{}, "Covers the screens below, within the viewport.");
    key("show_scene", &Screen::show_scene, Flag{},
        "True draws the top level's objects and sky too, through this screen's camera. Default false.");
    key("blocks_draw", &Screen::blocks_draw, Flag{}, "True hides the screens below it and the sky. Default false.");
    key("override_blocked", &Screen::override_blocked, Flag{}, "True shows it even when blocked. Default false.");
  }
};

}  // namespace

void ObjectForm::read_into(Json json, Object& object) const {
  Record<ObjectKeys>{{*context, json}}.read_into(json, object);
}

void SpriteForm::read_into(Json json, Sprite& sprite) const { Record<SpriteKeys>{{*context}}.read_into(json, sprite); }
void ScreenForm::read_into(Json json, Screen& screen) const { Record<ScreenKeys>{{*context}}.read_into(json, screen); }

JsonObject ObjectForm::schema(SchemaDefinitions& definitions) {
  ObjectContext unused;
  return definitions.refer("object", [&] { return Record<ObjectKeys>{{unused}}.schema(definitions); });
}

JsonObject SpriteForm::schema(SchemaDefinitions& definitions) {
  ObjectContext unused;
  const JsonObject has_text{{"required", JsonArray{"text"}}};
  const JsonObject has_size{{"required", JsonArray{"rect"}},
                            {"properties", JsonObject{{"rect", JsonObject{{"minItems", 4}}}}}};
  return definitions.refer("sprite", [&] {
    return Record<SpriteKeys>{{unused}}.schema(definitions).add("anyOf", JsonArray{has_text, has_size});
  });
}

JsonObject ScreenForm::schema(SchemaDefinitions& definitions) {
  ObjectContext unused;
  return Record<ScreenKeys>{{unused}}.schema(definitions);
}

void ObjectForm::describe(const Object& object, Describer& describer) {
  ObjectContext unused;
  describer.add_keys(ObjectKeys{unused}, object);
}

void SpriteForm::describe(const Sprite& sprite, Describer& describer) {
  ObjectContext unused;
  describer.add_keys(SpriteKeys{unused}, sprite);
}

void ScreenForm::describe(const Screen& screen, Describer& describer) {
  ObjectContext unused;
  describer.add_keys(ScreenKeys{unused}, screen);
}

template <>
const TrackKeys<Object>& track_keys() {
  static ObjectContext unused;
  static const TrackKeys<Object> keys(ObjectKeys{unused});
  return keys;
}

template <>
const TrackKeys<Sprite>& track_keys() {
  static ObjectContext unused;
  static const TrackKeys<Sprite> keys(SpriteKeys{unused});
  return keys;
}

}  // namespace tessera::form
