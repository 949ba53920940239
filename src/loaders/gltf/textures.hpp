// A glTF's textures, samplers and images.
#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "loaders/gltf/document.hpp"

namespace tessera::gltf {

/// Where an image's bytes are.
struct ImageOrigin {
  Place place;
  std::string_view uri;
  std::optional<std::string_view> view;
};

class TextureSet {
 public:
  explicit TextureSet(Document& document);

  /// Fills `texture` from a "textureInfo", unless that is absent or is left out with a warning, and says which. It gets
  /// its image from `load_images`, so it must stay where it is until then. An `extra` is one that release 1.0 did not
  /// read: whatever is wrong with it gives no more than an advisory.
  bool read(const Value& info, TexelKind kind, bool is_extra, Texture& texture);

  void load_images(ThreadPool& pool);

 private:
  struct ImageUse {
    ImageOrigin origin;
    TexelKind kind = TexelKind::color;
    bool is_extra = true;     ///< As all of its textures are.
    bool is_optional = true;  ///< Only optional extensions name it, so the model is drawn even if it is broken.
    std::vector<Texture*> textures;
    std::shared_ptr<const TextureImage> image;
    std::optional<Diagnostic> fault;
  };

  bool read_or_throw(const Value& info, TexelKind kind, bool is_extra, Texture& texture);
  void read_header(ImageUse& use, ThreadPool& pool) const;

  Document& document_;
  const bool requires_webp_;
  std::map<std::pair<int, TexelKind>, ImageUse> uses_;  ///< By image.
};

}  // namespace tessera::gltf
