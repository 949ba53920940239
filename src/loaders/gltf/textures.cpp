#include "loaders/gltf/textures.hpp"

#include <numbers>

#include "assets/pending_levels.hpp"
#include "base/portable_math.hpp"
#include "base/text.hpp"
#include "base/thread_pool.hpp"
#include "loaders/gltf/extensions.hpp"
#include "loaders/gltf/uri.hpp"

namespace tessera::gltf {
namespace {

// OpenGL's numbers.
constexpr uint64_t kGlNearest = 9728, kGlLinear = 9729, kGlClampToEdge = 33071, kGlMirroredRepeat = 33648;

// KHR_texture_transform scales, turns and then moves a uv whose v runs down the image. Ours runs up, so v is flipped
// before and after.
glm::mat3x2 uv_transform(const Value& transform) {
  const glm::dvec2 offset = transform["offset"].vector(glm::dvec2(0));
  const glm::dvec2 scale = transform["scale"].vector(glm::dvec2(1));
  const auto [sin, cos] = portable::sin_cos_degrees(transform["rotation"].number(0) * (180 / std::numbers::pi));
  return glm::dmat3x2(glm::dvec2(cos, sin) * scale.x, glm::dvec2(-sin, cos) * scale.y,
                      glm::dvec2(offset.x + sin * scale.y, 1 - offset.y - cos * scale.y));
}

// Exporters write -1 for a setting that they lack.
uint64_t setting_in(const Value& value) {
  if (value.number(0) != -1) return value.whole(0);
  value.forgive("a sampler's setting of -1 is read as the default");
  return 0;
}

Wrap wrap_of(const Value& json) {
  const uint64_t mode = setting_in(json);
  if (mode == kGlClampToEdge) return Wrap::clamp;
  return mode == kGlMirroredRepeat ? Wrap::mirror : Wrap::repeat;
}

Filter filter_of(const Value& sampler) {
  if (setting_in(sampler["magFilter"]) == kGlNearest) return Filter::nearest;
  const uint64_t minifying = setting_in(sampler["minFilter"]);
  return minifying == kGlNearest || minifying == kGlLinear ? Filter::bilinear : Filter::trilinear;
}

// A PNG or JPEG comes first: a WebP beside it is a smaller copy.
int image_of(const Value& texture) {
  const int plain = texture["source"].index_or_none("images");
  return plain >= 0 ? plain : texture.extension("EXT_texture_webp")["source"].index_or_none("images");
}

std::string why_left_out(const Value& texture, int image, uint64_t uv_set) {
  if (uv_set > 1) return "only the first two uv sets are supported";
  if (image >= 0) return "";
  const std::vector<std::string> extensions = texture.extension_names();
  return "it has no PNG or JPEG image" + (extensions.empty() ? "" : ", only " + quoted_list(extensions));
}

// Where an image's bytes are.
struct ImageOrigin {
  Place place;
  std::string_view uri;
  std::optional<std::string_view> view;

  bool is_file() const { return !view && !is_data_uri(uri); }
};

ImageOrigin origin_of(Document& document, int image) {
  const Value json = document.root()["images"].at(image), view = json["bufferView"];
  ImageOrigin origin{json.place(), json["uri"].text()};
  if (view.index_or_none("bufferViews") >= 0) origin.view = document.view(view);
  return origin;
}

std::shared_ptr<const TextureImage> load_image(const ImageOrigin& origin, const TexelOptions& options,
                                               ModelSource& source, ThreadPool& pool) {
  if (origin.is_file()) return source.texture(file_of_uri(origin.uri, source, origin.place), origin.place, options);
  const std::string data = origin.view ? "" : data_of_uri(origin.uri, origin.place);
  return defer_texture_image(
      {origin.view.value_or(data), nullptr, {.file = source.path().string(), .pointer = origin.place.pointer}}, options,
      pool);
}

}  // namespace

bool TextureSet::read(const Value& info, TexelKind kind, bool is_extra, Texture& texture) {
  const int index = info["index"].index_or_none("textures");
  if (index < 0) return false;
  const Value json = info["index"].follow("textures"), transform = info.extension("KHR_texture_transform");
  const uint64_t uv_set = transform["texCoord"].whole(info["texCoord"].whole(0));
  const int image = image_of(json);
  ModelSource& source = document_.source();
  std::string fault = why_left_out(json, image, uv_set);
  if (fault.empty() && is_extra) {
    const ImageOrigin origin = origin_of(document_, image);
    if (origin.is_file() && !source.exists(file_of_uri(origin.uri, source, origin.place), origin.place)) {
      fault = "its image " + quoted(origin.uri) + " is missing or outside the asset root";
    }
  }
  if (!fault.empty()) {
    // The place is the material's.
    const std::string pointer = info.place().pointer;
    source.warn({{.pointer = pointer.substr(0, pointer.find('/', sizeof "/materials"))},
                 "texture " + std::to_string(index) + " is left out: " + fault,
                 is_extra});
    return false;
  }
  warn_of_skipped_extensions(info);
  warn_of_skipped_extensions(json);

  Value sampler;
  document_.read_optional("a texture's sampler", [&] {
    if (json["sampler"].index_or_none("samplers") >= 0) sampler = json["sampler"].follow("samplers");
  });
  texture = {.wrap_u = wrap_of(sampler["wrapS"]),
             .wrap_v = wrap_of(sampler["wrapT"]),
             .filter = filter_of(sampler),
             .uv_set = static_cast<int>(uv_set),
             .transform = uv_transform(transform),
             .turns_tangents = true};
  users_[{image, kind}].push_back(&texture);
  return true;
}

void TextureSet::load_images(ThreadPool& pool) {
  const std::vector<std::pair<ImageUse, std::vector<Texture*>>> uses(users_.begin(), users_.end());
  std::vector<ImageOrigin> origins;
  origins.reserve(uses.size());
  for (const auto& use : uses) origins.push_back(origin_of(document_, use.first.first));
  pool.for_each(uses.size(), [&](size_t i, int) {
    const auto& [use, textures] = uses[i];
    const std::shared_ptr<const TextureImage> image =
        load_image(origins[i], {.kind = use.second}, document_.source(), pool);
    for (Texture* const texture : textures) texture->image = image;
  });
}

}  // namespace tessera::gltf
