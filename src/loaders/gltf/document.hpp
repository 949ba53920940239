// A glTF file, parsed, and its buffers.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "loaders/gltf/json.hpp"
#include "tessera/assets.hpp"

namespace tessera::gltf {

/// Of all the views that meshopt compresses, together.
inline constexpr size_t kMaxDecompressedBytes = size_t{1} << 30;

/// For one thread at a time.
class Document {
 public:
  /// Throws Error unless the file is glTF 2, and requires nothing that it cannot be read without.
  explicit Document(ModelSource& source);

  const Value& root() const { return root_; }
  ModelSource& source() const { return source_; }

  /// The bytes of the buffer view that `index` names, decompressed. They last as long as the document.
  std::string_view view(const Value& index);

  /// Even a buffer that nothing has used is one of the model's files, which no output may replace.
  void read_unused_buffers();

  /// Runs `read` on a part that the model can be drawn without. If that throws Error, it warns that `what` is left out.
  void read_optional(std::string_view what, const std::function<void()>& read);

 private:
  struct Container {
    std::string_view json;
    std::optional<std::string_view> binary;
  };

  static Container open(std::string_view bytes);
  std::string_view buffer_bytes(const Value& buffer);
  std::string_view stored_bytes(const Value& view);
  std::string_view decompressed_bytes(const Value& compression);
  bool has_plain_copy(const Value& view) const;

  ModelSource& source_;
  Container container_;
  JsonTree tree_;
  Value root_;
  bool requires_meshopt_ = false;
  std::map<std::string_view, std::string_view> bytes_by_uri_;
  std::vector<std::optional<std::string_view>> buffers_, views_;
  std::deque<std::string> owned_bytes_;
  size_t decompressed_size_ = 0;
};

}  // namespace tessera::gltf
