// Textures that show what a camera sees. Each is a picture of its own, drawn before the one that shows it.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "assets/texture_image.hpp"
#include "frame/renderer_state.hpp"

namespace tessera {

/// The scene whose picture the texture is.
Scene scene_of_feed(Scene scene, const CameraFeed& feed);
/// An error in that scene, with its place in the scene that it was made from.
Error error_of_feed(const Error& error, const CameraFeed& feed);

class CameraTextures {
 public:
  /// Draws those that `pass`, which is the plan's, has a use for. It then refers to this object. Throws Error.
  void draw(const PicturePlan& plan, Pass& pass);

 private:
  std::map<const Material*, Material> materials_;  ///< Copies that have the pictures, by what they stand for.
  std::vector<Draw> draws_;
};

}  // namespace tessera
