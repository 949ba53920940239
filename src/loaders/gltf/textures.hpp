// A glTF's textures, samplers and images.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "loaders/gltf/document.hpp"

namespace tessera::gltf {

class TextureSet {
 public:
  explicit TextureSet(Document& document) : document_(document) {}

  /// Fills `texture` from a "textureInfo", unless that is absent or is left out with a warning, and says which. It gets
  /// its image from `load_images`, so it must stay where it is until then. The warnings about an `extra`, which is one
  /// that release 1.0 did not read, are advisories.
  bool read(const Value& info, TexelKind kind, bool is_extra, Texture& texture);

  void load_images(ThreadPool& pool);

 private:
  using ImageUse = std::pair<int, TexelKind>;

  Document& document_;
  std::map<ImageUse, std::vector<Texture*>> users_;
};

}  // namespace tessera::gltf
