#include "scene/description.hpp"

#include <charconv>
#include <cmath>

#include "assets/texture_image.hpp"
#include "base/text.hpp"
#include "image/srgb.hpp"
#include "model/terms.hpp"
#include "model/words.hpp"

namespace tessera::form {
namespace {

std::string hexadecimal(uint32_t number, size_t length) {
  const std::string digits = number_text(number, 16);
  return std::string(length - digits.size(), '0') + digits;
}

}  // namespace

// Adding 0 turns -0 into 0.
std::string spelt(double number) { return number_text(number + 0.0); }
std::string spelt(float number) { return number_text(number + 0.0F); }

std::string spelt_text(std::string_view text) { return '"' + std::string(text) + '"'; }

std::string spelt_color(const Color& color) {
  constexpr int kDigits = 6;  // Fewer than a float's, so that decoding and encoding give back what the file said.
  uint32_t codes = 0;
  bool has_codes = true;
  std::string list;
  for (int channel = 0; channel < 3; ++channel) {
    const uint8_t code = srgb8_from_linear(color[channel]);
    codes = codes << 8 | code;
    has_codes = has_codes && kLinearFromSrgb8[code] == color[channel];
    list += (channel == 0 ? "[" : ", ") +
            number_text(srgb_from_linear(color[channel]) + 0.0, std::chars_format::general, kDigits);
  }
  return has_codes ? "#" + hexadecimal(codes, 6) : list + "]";
}

std::string spelt_terms(const Predicate& predicate) {
  const auto* filter = predicate.target<TermFilter>();
  return filter != nullptr ? spelt(Text{}, filter->terms) : "given";
}

std::string Describer::below(const std::string& path, std::string_view name) {
  return path.empty() ? std::string(name) : path + "/" + std::string(name);
}

std::string Describer::spelt_digest(uint32_t digest) { return std::string(kDigestMark) + hexadecimal(digest, 8); }

void Describer::add_fact(const std::string& key, std::string value, std::string usual) {
  if (value != usual) facts_.push_back({key, std::move(value), std::move(usual)});
}

// A texture's keys are read into a definition, which is gone by now.
void Describer::add_texture(const std::string& key, const Texture& texture, const Texture& usual) {
  if (!texture) return;
  const auto& [image, wrap_u, wrap_v, filter, anisotropy, uv_set, transform, turns_tangents] = texture;
  if (image->feed) {
    const auto& [camera, width, height] = *image->feed;
    texture_cameras_.insert(camera);
    add(key + std::string(kTextureCameraKey), Text{}, camera, {});
    add(below(key, "size"), Number{}, glm::ivec2(width, height), glm::ivec2(0));
  } else {
    add(key, Text{}, image, usual.image);
  }
  add(below(key, "wrap"), Choice<Wrap>{kWrapWords}, std::vector{wrap_u, wrap_v}, {usual.wrap_u, usual.wrap_v});
  add(below(key, "filter"), Choice<Filter>{kFilterWords}, filter, usual.filter);
  add(below(key, "anisotropy"), Number{}, anisotropy, usual.anisotropy);
  add(below(key, "uv_set"), Number{}, uv_set, usual.uv_set);
  add(below(key, "transform"), Number{}, transform, usual.transform);
}

void Describer::add_parameter(const std::string& key, const Parameter& parameter) {
  if (parameter.texture) return add_texture(key, parameter.texture, {});
  const std::vector<double>& numbers = parameter.numbers;
  if (parameter.is_color && numbers.size() == 3)
    return add_fact(key, spelt_color(Color(numbers[0], numbers[1], numbers[2])), "none");
  add_fact(key, numbers.size() == 1 ? spelt(numbers[0]) : spelt(Number{}, numbers), "none");
}

}  // namespace tessera::form
