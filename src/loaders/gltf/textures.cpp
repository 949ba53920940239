#include "loaders/gltf/textures.hpp"

#include <numbers>

#include "assets/pending_levels.hpp"
#include "assets/texel_budget.hpp"
#include "base/portable_math.hpp"
#include "base/text.hpp"
#include "base/thread_pool.hpp"
#include "loaders/gltf/extensions.hpp"
#include "loaders/gltf/uri.hpp"
#include "loaders/model_file.hpp"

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

uint64_t setting_in(const Value& value) { return value.or_none().whole(0); }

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

bool is_file(const ImageOrigin& origin) { return !origin.view && !is_data_uri(origin.uri); }

ImageOrigin origin_of(Document& document, int image) {
  const Value json = document.root()["images"].at(image), view = json["bufferView"].or_none();
  warn_of_skipped_extensions(json);
  ImageOrigin origin{json.place(), json["uri"].text()};
  if (view) origin.view = document.view(view);
  return origin;
}

// All but its image and its uvs.
Texture read_sampler(Document& document, const Value& texture) {
  const auto sampled_by = [](const Value& sampler) {
    warn_of_skipped_extensions(sampler);
    return Texture{.wrap_u = wrap_of(sampler["wrapS"]),
                   .wrap_v = wrap_of(sampler["wrapT"]),
                   .filter = filter_of(sampler),
                   .turns_tangents = true};
  };
  Texture sampled = sampled_by({});
  document.read_optional("a texture's sampler",
                         [&] { sampled = sampled_by(texture["sampler"].or_none().follow("samplers")); });
  return sampled;
}

}  // namespace

TextureSet::TextureSet(Document& document)
    : document_(document), requires_webp_(is_required(document.root(), "EXT_texture_webp")) {}

bool TextureSet::read(const Value& info, TexelKind kind, bool is_extra, Texture& texture) {
  if (!is_extra) return read_or_throw(info, kind, is_extra, texture);
  bool is_read = false;
  document_.read_optional("a texture", [&] { is_read = read_or_throw(info, kind, is_extra, texture); });
  return is_read;
}

bool TextureSet::read_or_throw(const Value& info, TexelKind kind, bool is_extra, Texture& texture) {
  const int index = info["index"].index_or_none("textures");
  if (index < 0) return false;
  const Value json = info["index"].follow("textures"), transform = info.extension("KHR_texture_transform");
  const uint64_t uv_set = transform["texCoord"].or_none().whole(setting_in(info["texCoord"]));
  const int image = image_of(json);
  if (image < 0) check_required_image(document_.root(), json);
  if (const std::string fault = why_left_out(json, image, uv_set); !fault.empty()) {
    // The place is the material's.
    const std::string pointer = info.place().pointer;
    document_.source().warn({{.pointer = pointer.substr(0, pointer.find('/', sizeof "/materials"))},
                             "texture " + std::to_string(index) + " is left out: " + fault,
                             is_extra});
    return false;
  }
  warn_of_skipped_extensions(info);
  warn_of_skipped_extensions(json);
  texture = read_sampler(document_, json);
  texture.uv_set = static_cast<int>(uv_set);
  texture.transform = uv_transform(transform);

  ImageUse& use = uses_.try_emplace({image, kind}, ImageUse{origin_of(document_, image), kind}).first->second;
  use.is_extra &= is_extra;
  use.is_optional &= is_extra || !(json["source"].or_none() || requires_webp_);
  use.textures.push_back(&texture);
  return true;
}

void TextureSet::read_header(ImageUse& use, ThreadPool& pool) const {
  const ImageOrigin& origin = use.origin;
  ModelSource& source = document_.source();
  if (is_file(origin)) {
    const std::string name = file_of_uri(origin.uri, source, origin.place);
    use.image = use.is_extra ? extra_texture(source, name, origin.place, {.kind = use.kind})
                             : source.texture(name, origin.place, {.kind = use.kind});
    return;
  }
  const std::string data = origin.view ? "" : data_of_uri(origin.uri, origin.place);
  use.image = defer_texture_image(
      {origin.view.value_or(data), nullptr, {.file = source.path().string(), .pointer = origin.place.pointer}},
      {.kind = use.kind}, pool);
}

void TextureSet::load_images(ThreadPool& pool) {
  std::vector<ImageUse*> uses;
  uses.reserve(uses_.size());
  for (auto& [key, use] : uses_) uses.push_back(&use);
  const auto attempt_each = [&](const std::function<void(ImageUse&)>& step) {
    pool.for_each(uses.size(), [&](size_t i, int) {
      try {
        step(*uses[i]);
      } catch (const Error& error) {
        if (!uses[i]->is_optional) throw;
        uses[i]->fault = error.diagnostic();
        uses[i]->image = nullptr;
      }
    });
  };
  attempt_each([&](ImageUse& use) { read_header(use, pool); });

  // The others are decoded with the scene's, but by then it is too late to leave one out.
  TexelBudget budget;
  for (const ImageUse* const use : uses) {
    if (use->image) budget.add({use->image});
  }
  budget.check();
  attempt_each([&](ImageUse& use) {
    if (use.is_optional && use.image) decode_texture(*use.image, pool);
  });

  for (const ImageUse* const use : uses) {
    if (use->fault)
      document_.source().warn({use->fault->place, "an image is left out: " + use->fault->message, use->is_extra});
    for (Texture* const texture : use->textures) texture->image = use->image;
  }
}

}  // namespace tessera::gltf
