// A glTF file, parsed, with its buffers read.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "loaders/gltf/tinygltf.hpp"
#include "tessera/assets.hpp"

namespace tessera::gltf {

/// Either a URI or a buffer view.
struct ImageOrigin {
  std::string uri;
  int view = -1;
};

/// Every index from one of the model's arrays into another is in range, or is -1 where glTF lets it be absent, and
/// every vector and matrix is either empty or of its right length.
class Document {
 public:
  explicit Document(ModelSource& source);

  const tinygltf::Model& model() const { return model_; }
  const std::vector<ImageOrigin>& images() const { return images_; }
  /// Throws if the view reaches past its buffer.
  std::string_view view(int index) const;

 private:
  std::string_view read_buffer(ModelSource& source, const std::string& uri, const Place& place);

  tinygltf::Model model_;
  std::vector<ImageOrigin> images_;
  std::vector<std::string_view> buffers_;
  std::deque<std::string> owned_buffers_;
};

/// The place of `/array/index`, followed by `rest`.
inline Place place_of(std::string_view array, size_t index, std::string_view rest = "") {
  return {.pointer = "/" + std::string(array) + "/" + std::to_string(index) + std::string(rest)};
}

}  // namespace tessera::gltf
