#include "frame/camera_textures.hpp"

#include <string>
#include <utility>

#include "assets/material_maps.hpp"
#include "assets/texture_builder.hpp"
#include "frame/frame.hpp"
#include "glsl/binding.hpp"
#include "scene/json.hpp"

namespace tessera {
namespace {

using FeedImages = std::map<CameraFeed, std::shared_ptr<const TextureImage>>;

void check_feed_limits(const FeedImages& images) {
  uint64_t texels = 0;
  for (const auto& [feed, image] : images) texels += static_cast<uint64_t>(feed.width) * feed.height;
  if (images.size() <= kMaxCameraTextures && texels <= kMaxCameraTexels) return;
  throw Error("the picture shows " + std::to_string(images.size()) + " camera textures of " + std::to_string(texels) +
              " texels in all, and the limits are " + std::to_string(kMaxCameraTextures) + " and " +
              std::to_string(kMaxCameraTexels));
}

void draw_feeds(Renderer::State& renderer, const PicturePlan::Source& source, FeedImages& images) {
  Scene scene = source.scene;
  Image picture;
  for (auto& [feed, image] : images) {
    scene = scene_of_feed(std::move(scene), feed);
    try {
      PicturePlan plan(renderer, scene, source.filter);
      plan.leave_camera_textures_black();
      draw_picture(plan, picture);
    } catch (const Error& error) {
      throw error_of_feed(error, feed);
    }
    image = make_texture_image(SampleGrid::view_of(picture), {}, renderer.runner.threads());
  }
}

}  // namespace

Scene scene_of_feed(Scene scene, const CameraFeed& feed) {
  scene.sprites.clear();
  for (Screen& screen : scene.screens) screen.visible = false;
  // Opaque, as the stand-in that picks go by is.
  scene.image.background = scene.image.background.value_or(Color(0));
  scene.camera = scene.cameras.at(feed.camera);
  scene.image.width = feed.width;
  scene.image.height = feed.height;
  return scene;
}

Error error_of_feed(const Error& error, const CameraFeed& feed) {
  constexpr std::string_view kCamera = "/camera";
  const std::string entry = "/cameras/" + pointer_token(feed.camera);
  Diagnostic fault = error.diagnostic();
  if (fault.place.pointer.starts_with(kCamera)) {
    fault.place.pointer.replace(0, kCamera.size(), entry);
  } else if (fault.place.pointer == "/image") {
    fault.place.pointer = entry;
    fault.message = "for its camera texture of " + std::to_string(feed.width) + "x" + std::to_string(feed.height) +
                    ", " + fault.message;
  }
  return {fault.place, fault.message};
}

void CameraTextures::draw(const PicturePlan& plan, Pass& pass) {
  if (!plan.source()) return;
  FeedImages images;
  draws_.assign(pass.draws.begin(), pass.draws.end());
  for (Draw& each : draws_) {
    const Material& original = *each.material;
    for_each_map(original, [&](const Texture& texture) {
      if (!texture.image->feed) return;
      images.try_emplace(*texture.image->feed);
      each.material = &materials_.try_emplace(&original, original).first->second;
    });
  }
  if (images.empty()) return;
  check_feed_limits(images);
  draw_feeds(plan.renderer(), *plan.source(), images);
  for (auto& [original, material] : materials_) {
    for_each_map(material, [&](Texture& texture) {
      if (texture.image->feed) texture.image = images.at(*texture.image->feed);
    });
    if (material.shader) glsl::bind_again(material, plan.renderer().runner.kernels().fold_uniforms);
  }
  pass.draws = draws_;
}

}  // namespace tessera
