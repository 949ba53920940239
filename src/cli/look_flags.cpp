#include "cli/look_flags.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/text.hpp"
#include "cli/values.hpp"
#include "model/words.hpp"

namespace tessera::cli {
namespace {

Color parse_flag_color(const std::string& text) {
  if (const std::optional<Color> color = parse_color(text)) return *color;
  // The scene file's third spelling, [r, g, b].
  const size_t first = text.find(',');
  const size_t last = text.rfind(',');
  if (first == last || !text.starts_with('[') || !text.ends_with(']')) {
    throw Error(
        "expected '#rgb' or '#rrggbb' (quoted, or the shell takes it for a comment), [r,g,b], transparent or an image "
        "file");
  }
  const auto channel = [&](size_t after, size_t end) {
    return parse_real(text.substr(after + 1, end - after - 1), 0, 1);
  };
  return srgb(channel(0, first), channel(first, last), channel(last, text.size() - 1));
}

/// A scene with no sky gets an unseen one, which takes the place of the default lights.
void light_by(std::shared_ptr<const SkyImage> image, Scene& scene) {
  Skybox& skybox = scene.skybox ? *scene.skybox : scene.skybox.emplace(Skybox{.visible = false});
  if (!skybox.lighting) skybox.lighting = skybox.lights_phong = true;
  skybox.image = std::move(image);
  skybox.follow_camera = false;
  if (!scene.lights && skybox.lights_phong) scene.lights.emplace();
}

}  // namespace

void LookFlags::declare(Flags& flags, LoadOptions& options) {
  flags.option("--look", "NAME", "studio, for a product picture, or cad, for clean edges",
               [&options](const std::string& value) {
                 if (std::ranges::count(kLookWords, lower_case(value)) == 0) throw Error("expected studio or cad");
                 options.edits.push_back({"/look", value});
               });
  flags.option("--background", "COLOR|FILE", "'#rgb', '#rrggbb', transparent or a photo",
               [this](const std::string& value) { read_background(value); });
  flags.option("--environment", "FILE", "Light the scene with this panorama or cube cross", environment_);
  flags.option("--samples", "N", "Samples a pixel: 1, or 4 for smooth edges", [this](const std::string& value) {
    if (value != "1" && value != "4") throw Error("expected 1 or 4");
    samples_ = value == "1" ? 1 : 4;
  });
  flags.option("--supersample", "N", "Draw N times the size and scale down: 1 to 4",
               [this](const std::string& value) { supersample_ = parse_integer(value, 1, kMaxSupersample); });
  flags.toggle("--ao", "Darken hollows and corners (ambient occlusion)", occlusion_);
  flags.toggle("--edges", "Draw lines on silhouettes and creases", edges_);
  flags.toggle("--ground", "Stand the scene on a floor that shows only its shadow", ground_);
}

void LookFlags::read_background(const std::string& text) {
  has_background_ = true;
  if (equal_ignoring_case(text, "transparent")) return;
  const std::string extension = std::filesystem::path(text).extension().string();
  std::error_code ignored;
  const bool names_a_format = extension.size() > 1 && std::isalpha(static_cast<unsigned char>(extension[1])) != 0;
  if (names_a_format || (!parse_color(text) && std::filesystem::is_regular_file(text, ignored))) {
    photo_ = text;
  } else {
    background_ = parse_flag_color(text);
  }
}

void LookFlags::apply(Scene& scene, AssetCache& assets, const LoadOptions& options) const {
  ImageSettings& image = scene.image;
  image.samples = samples_.value_or(image.samples);
  image.supersample = supersample_.value_or(image.supersample);
  if (occlusion_ && !image.ambient_occlusion) image.ambient_occlusion.emplace();
  if (edges_ && !image.edges) image.edges.emplace();
  if (ground_ && !scene.ground) scene.ground.emplace();
  // The user named these files, so no asset root holds them back.
  const AssetRequest request{.warn = options.warn};
  if (has_background_) {
    image.background = background_;
    image.photo = photo_ ? assets.texture(*photo_, {}, request) : nullptr;
  }
  if (environment_) light_by(assets.sky(*environment_, request), scene);
}

}  // namespace tessera::cli
