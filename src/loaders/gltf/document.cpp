#include "loaders/gltf/document.hpp"

#include <algorithm>
#include <cstring>

#include "base/text.hpp"
#include "loaders/gltf/extensions.hpp"
#include "loaders/gltf/meshopt.hpp"
#include "loaders/gltf/uri.hpp"

namespace tessera::gltf {
namespace {

constexpr uint64_t kMaxByteCount = uint64_t{1} << 48;

uint32_t glb_word_at(std::string_view bytes, size_t offset) {
  uint32_t word = 0;
  if (offset + sizeof(word) > bytes.size()) throw Error("the GLB file is cut short (truncated)");
  std::memcpy(&word, bytes.data() + offset, sizeof(word));
  return word;
}

void check_version(const Value& root) {
  const Value version = root["asset"]["version"];
  if (!version) {
    if (!root["meshes"] || !root["accessors"]) throw Error("this is not glTF: it has no /asset/version");
    return root.forgive("the file has no /asset/version, and is read as glTF 2");
  }
  if (version.is_number() ? version.number(0) == 2 : version.text() == "2") {
    return version.forgive("the version should be the string \"2.0\"");
  }
  if (!version.text().starts_with("2.")) {
    version.fail("this is glTF " + quoted(version.text()) + ", but only glTF 2 is supported");
  }
}

Value meshopt_extension(const Value& item) {
  const Value khronos = item.extension("KHR_meshopt_compression");
  return khronos ? khronos : item.extension("EXT_meshopt_compression");
}

}  // namespace

Document::Container Document::open(std::string_view bytes) {
  constexpr size_t kHeaderSize = 12, kChunkHeaderSize = 8;
  if (!bytes.starts_with("glTF")) return {bytes};
  if (const uint32_t version = glb_word_at(bytes, 4); version != 2) {
    throw Error("this is GLB version " + std::to_string(version) + ", but only glTF 2 is supported");
  }
  const size_t length = glb_word_at(bytes, 8);
  Container container;
  // Exporters get the header's length wrong in both directions, so the chunks have the last word.
  const auto has_chunk_at = [&](size_t at) {
    if (container.binary && !container.json.empty()) return false;
    return at < length ? at != bytes.size() : bytes.size() >= at + kChunkHeaderSize && bytes.substr(at + 4, 3) == "BIN";
  };
  for (size_t at = kHeaderSize; has_chunk_at(at);) {
    const size_t size = glb_word_at(bytes, at);
    if (at + kChunkHeaderSize + size > bytes.size()) {
      throw Error("the GLB file is cut short (truncated): a chunk of " + std::to_string(size) +
                  " bytes starts at byte " + std::to_string(at) + " of " + std::to_string(bytes.size()));
    }
    const std::string_view type = bytes.substr(at + 4, 4);
    const std::string_view data = bytes.substr(at + kChunkHeaderSize, size);
    if (type == "JSON" && container.json.empty()) container.json = data;
    if (type.starts_with("BIN") && !container.binary) container.binary = data;
    at += kChunkHeaderSize + size;
    // Some exporters pad a chunk to four bytes, but leave the padding out of its size.
    const size_t padded = (at + 3) / 4 * 4;
    if (padded + kChunkHeaderSize <= bytes.size() && bytes.substr(padded + 4, 3) == "BIN") at = padded;
  }
  if (container.json.empty()) throw Error("the GLB file has no JSON chunk");
  return container;
}

Document::Document(ModelSource& source)
    : source_(source), container_(open(source.bytes())), tree_(container_.json, source), root_(tree_.root()) {
  check_version(root_);
  check_required_extensions(root_);
  requires_meshopt_ = is_required(root_, "EXT_meshopt_compression") || is_required(root_, "KHR_meshopt_compression");
  buffers_.resize(root_["buffers"].size());
  views_.resize(root_["bufferViews"].size());
  // Now, or a broken one would be decoded again for each optional part that uses it.
  for (size_t i = 0; i < buffers_.size(); ++i) {
    const Value buffer = root_["buffers"].at(i);
    if (is_data_uri(buffer["uri"].text()) && !meshopt_extension(buffer)) buffers_[i] = buffer_bytes(buffer);
  }
}

void Document::read_unused_buffers() {
  for (size_t i = 0; i < buffers_.size(); ++i) {
    const Value buffer = root_["buffers"].at(i);
    if (buffers_[i] || meshopt_extension(buffer)) continue;
    read_optional("an unused buffer", [&] {
      const std::string_view uri = buffer["uri"].text();
      if (uri.empty()) return;
      const std::string name = file_of_uri(uri, source_, buffer.place());
      if (!source_.exists(name, buffer.place())) buffer.fail(quoted(name) + " is missing or outside the asset root");
      buffer_bytes(buffer);
    });
  }
}

std::string_view Document::buffer_bytes(const Value& buffer) {
  const std::string_view uri = buffer["uri"].text();
  if (uri.empty()) {
    if (!container_.binary) buffer.fail("the buffer has no \"uri\", and the file has no binary chunk");
    return *container_.binary;
  }
  if (is_data_uri(uri)) return owned_bytes_.emplace_back(data_of_uri(uri, buffer.place()));
  if (const auto known = bytes_by_uri_.find(uri); known != bytes_by_uri_.end()) return known->second;
  const std::string name = file_of_uri(uri, source_, buffer.place());
  std::optional<ModelSource::Companion> file = source_.read(name, buffer.place());
  if (!file) buffer.fail("the model cannot be read without its buffer " + quoted(name));
  return bytes_by_uri_[uri] = owned_bytes_.emplace_back(std::move(file->bytes));
}

std::string_view Document::stored_bytes(const Value& view) {
  const Value index = view.required("buffer");
  const Value buffer = index.follow("buffers");
  std::optional<std::string_view>& bytes = buffers_[index.index("buffers")];
  if (!bytes) bytes = buffer_bytes(buffer);

  const size_t size = bytes->size(), declared = buffer["byteLength"].whole(size, kMaxByteCount);
  const size_t offset = view["byteOffset"].whole(0, kMaxByteCount);
  const size_t end = offset + view["byteLength"].whole(size - std::min(offset, size), kMaxByteCount);
  if (end > size && declared > size) {
    buffer.fail("the buffer is cut short (truncated): it should have " + std::to_string(declared) + " bytes, but has " +
                std::to_string(size));
  }
  if (end > size && offset >= size) {
    view.fail("the view starts at byte " + std::to_string(offset) + ", but its buffer has only " +
              std::to_string(size));
  }
  if (end > size) view.forgive("a view that is longer than its buffer is read to the buffer's end");
  if (!view["byteLength"]) view.forgive("a view with no \"byteLength\" is read to the end of its buffer");
  if (declared > size || std::min(end, size) > declared) {
    buffer.forgive("the buffer's \"byteLength\" does not match its data");
  }
  return bytes->substr(offset, end - offset);
}

std::string_view Document::decompressed_bytes(const Value& compression) {
  const MeshoptStream stream{
      .bytes = stored_bytes(compression),
      .count = compression.required("count").whole(0),
      .stride = compression.required("byteStride").whole(0),
      .mode = compression.required("mode").word({"ATTRIBUTES", "TRIANGLES", "INDICES"}, MeshoptMode::attributes),
      .filter = compression["filter"].word({"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"},
                                           MeshoptFilter::none)};
  if (stream.count * stream.stride > kMaxDecompressedBytes - decompressed_size_) {
    compression.fail("the compressed views expand past the limit of " + std::to_string(kMaxDecompressedBytes) +
                     " bytes");
  }
  decompressed_size_ += stream.count * stream.stride;
  try {
    return owned_bytes_.emplace_back(decode_meshopt(stream));
  } catch (const Error& error) {
    compression.fail(error.diagnostic().message);
  }
}

// A file that doesn't require compression has the same data beside it, without the filters' rounding.
bool Document::has_plain_copy(const Value& view) const {
  if (requires_meshopt_) return false;
  const Value index = view.required("buffer");
  const std::string_view uri = index.follow("buffers")["uri"].text();
  if (uri.empty()) return index.index("buffers") == 0 && container_.binary;
  return is_data_uri(uri) || source_.exists(file_of_uri(uri, source_, view.place()), view.place());
}

std::string_view Document::view(const Value& index) {
  std::optional<std::string_view>& bytes = views_.at(index.index("bufferViews"));
  if (bytes) return *bytes;
  const Value view = index.follow("bufferViews");
  warn_of_skipped_extensions(view);
  const Value compression = meshopt_extension(view);
  return bytes.emplace(compression && !has_plain_copy(view) ? decompressed_bytes(compression) : stored_bytes(view));
}

void Document::read_optional(std::string_view what, const std::function<void()>& read) {
  try {
    read();
  } catch (const Error& error) {
    tree_.advise(error.diagnostic().place, std::string(what) + " is left out: " + error.diagnostic().message);
  }
}

}  // namespace tessera::gltf
