#include "scene/textures.hpp"

#include "assets/texture_builder.hpp"
#include "base/portable_math.hpp"
#include "image/srgb.hpp"
#include "model/words.hpp"
#include "scene/record.hpp"

namespace tessera::form {
namespace {

struct TextureDefinition : Texture {
  Json file, camera;
  int width = 256, height = 256;
  std::optional<Rgba8> key_color;
  bool is_data = false;
};

struct Wraps {
  static constexpr Choice<Wrap> kOne{kWrapWords};

  static void read_into(Json json, Texture& texture) {
    if (!json.is(JsonType::array)) {
      texture.wrap_u = texture.wrap_v = kOne.read(json);
      return;
    }
    expect_list(json, 2, "wraps, for u and v");
    texture.wrap_u = kOne.read(*json.begin());
    texture.wrap_v = kOne.read(*++json.begin());
  }
  static JsonObject schema(SchemaDefinitions& definitions) {
    const JsonObject one = definitions.refer("wrap", [&] { return kOne.schema(definitions); });
    return any_of_schemas({one, list_schema(one, 2, 2)});
  }
};

struct KeyColour : Colour {
  static Rgba8 read(Json json) {
    const Color color = Colour::read(json);
    return {srgb8_from_linear(color.r), srgb8_from_linear(color.g), srgb8_from_linear(color.b), UINT8_MAX};
  }
};

struct UvTransform {
  glm::dvec2 offset{0}, scale{1};
  double rotation = 0;
};

struct UvTransformKeys {
  static std::string_view noun() { return "a texture's transform"; }

  static void list(auto& key) {
    key("offset", &UvTransform::offset, Factors<2>{}, "Added last. Default 0.");
    key("rotation", &UvTransform::rotation, Number{}, "Degrees that turn +u toward +v about uv (0, 0). Default 0.");
    key("scale", &UvTransform::scale, Factors<2>{}, "Applied first. Default 1.");
  }
};

struct UvMatrix : Record<UvTransformKeys> {
  void read_into(Json json, glm::mat3x2& matrix) const {
    UvTransform transform;
    Record::read_into(json, transform);
    const auto [sin, cos] = portable::sin_cos_degrees(transform.rotation);
    matrix = {glm::vec2(glm::dvec2(cos, sin) * transform.scale.x), glm::vec2(glm::dvec2(-sin, cos) * transform.scale.y),
              glm::vec2(transform.offset)};
  }
};

struct TextureKeys {
  static std::string_view noun() { return "a texture"; }

  static void list(auto& key) {
    key("file", &TextureDefinition::file, FileName{}, "An image.");
    key("camera", &TextureDefinition::camera, Later<Text>{}, "A name in `cameras`: what it sees, in place of a file.");
    key("width", &TextureDefinition::width, Whole{rule::kImageSide}, "Of a camera's picture. Default 256.");
    key("height", &TextureDefinition::height, Whole{rule::kImageSide}, "Of a camera's picture. Default 256.");
    key("wrap", kItself, Wraps{},
        "What lies outside 0..1, or a pair for u and v. Default `repeat`; a sprite's clamps.");
    key("filter", &Texture::filter, Choice<Filter>{kFilterWords}, "Only `trilinear`, the default, uses mipmaps.");
    key("anisotropy", &Texture::anisotropy, Whole{rule::kAnisotropy}, "More keeps slanted surfaces sharp. Default 1.");
    key("key_color", &TextureDefinition::key_color, KeyColour{}, "Texels of exactly this colour get alpha 0.");
    key("data", &TextureDefinition::is_data, Flag{}, "True takes texels as numbers, not sRGB colours. Default false.");
    key("uv_set", &Texture::uv_set, Whole{rule::kUvSet}, "Which of the mesh's sets of uvs to use. Default 0.");
    key("transform", &Texture::transform, UvMatrix{}, "Applied to the uvs after the material's scale and offset.");
    key("turns_tangents", &Texture::turns_tangents, Flag{},
        "For a normal map on a mesh without tangents: its slopes turn with `transform`. Default false.");
  }

  static void finish(Json json, const TextureDefinition& texture) {
    if (!texture.camera) require_key(json, "file", noun());
    refuse_together(json, "camera", {"file", "key_color"});
    refuse_together(json, "file", {"width", "height"});
  }
};

TextureDefinition read_texture_definition(Json reference, const Table& table, Wrap wrap,
                                          const std::map<std::string, Camera>& cameras) {
  const Json json = table.resolve(reference);
  TextureDefinition definition{{.wrap_u = wrap, .wrap_v = wrap}};
  if (json.is(JsonType::object)) {
    Record<TextureKeys>{}.read_into(json, definition);
  } else if (!json.is(JsonType::string)) {
    expected(json, "a texture: a name, a file or a definition");
  } else if (extension_of(json).empty()) {
    json.fail("unknown texture " + json.shown() + ": it is not in \"textures\", and a file would have an extension" +
              suggestion(json.text(), table.names(), "the textures are"));
  } else {
    definition.file = json;
  }
  if (const Json name = definition.camera; name && !cameras.contains(std::string(Text{}.read(name))))
    name.fail("unknown camera " + name.shown() + suggestion(name.text(), keys_of(cameras), "the cameras are"));
  return definition;
}

}  // namespace

AssetLoads::Load<TextureImage> image_load(Json name, const TexelOptions& options, SceneSources& sources) {
  if (const SampleGrid* samples = sources.image_array(name)) {
    return [samples, options](AssetCache& assets, const AssetRequest& /*request*/) {
      return make_texture_image(*samples, options, *assets.threads());
    };
  }
  return [file = sources.find(name), options](AssetCache& assets, const AssetRequest& request) {
    return assets.texture(file, options, request);
  };
}

TextureReader::TextureReader(const Table& table, SceneSources& sources, AssetLoads& loads,
                             const std::map<std::string, Camera>& cameras)
    : table_(table), sources_(sources), loads_(loads), cameras_(cameras) {
  for (const Json entry : table.entries()) check(entry);
}

void TextureReader::check(Json reference) const { read_texture_definition(reference, table_, Wrap::repeat, cameras_); }

void TextureReader::use(Json reference, TexelKind kind, Wrap wrap, Texture& texture) {
  const TextureDefinition definition = read_texture_definition(reference, table_, wrap, cameras_);
  texture = static_cast<const Texture&>(definition);
  if (definition.camera) {
    texture.image = make_camera_image(std::string(definition.camera.text()), definition.width, definition.height);
    return;
  }

  if (definition.is_data && kind == TexelKind::color) kind = TexelKind::data;
  const Json name = definition.file;
  const std::optional<Rgba8> color = definition.key_color;
  const int key_color = color ? color->r << 16 | color->g << 8 | color->b : -1;
  auto& slots = images_[{&name.document(), name.text(), kind, key_color}];
  if (slots == nullptr) {
    slots = &loads_.add(name, image_load(name, {kind, color}, sources_),
                        std::to_string(static_cast<int>(kind)) + " " + std::to_string(key_color));
  }
  slots->push_back(&texture.image);
}

JsonObject TextureForm::schema(SchemaDefinitions& definitions) {
  return definitions.refer("texture", [&] {
    const auto needs = [](std::string_view name) { return JsonObject{{"required", JsonArray{name}}}; };
    return any_of_schemas(
        {Text{}.schema(definitions),
         Record<TextureKeys>{}.schema(definitions).add("oneOf", JsonArray{needs("file"), needs("camera")})});
  });
}

}  // namespace tessera::form
