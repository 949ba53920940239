// tinygltf takes a value of the wrong type for an absent one, copies every buffer, and knows only some data URIs. So
// the JSON is checked first, and the buffers and images are taken out of it and read here.
#include "loaders/gltf/document.hpp"

#include <fstream>  // tinygltf needs it even when it is told to use no files.
#include <map>
#include <optional>

#include "base/text.hpp"
#include "loaders/gltf/checked_json.hpp"
#include "loaders/gltf/uri.hpp"

#define TINYGLTF_IMPLEMENTATION
#include <tiny_gltf.h>
#undef TINYGLTF_IMPLEMENTATION

namespace tessera::gltf {
namespace {

struct Container {
  std::string_view json;
  std::optional<std::string_view> binary;
};

uint32_t glb_word_at(std::string_view bytes, size_t offset) {
  uint32_t word = 0;
  if (offset + sizeof(word) > bytes.size()) throw Error("the GLB file is cut short (truncated)");
  std::memcpy(&word, bytes.data() + offset, sizeof(word));
  return word;
}

Container open_container(std::string_view bytes) {
  constexpr size_t kHeaderSize = 12, kChunkHeaderSize = 8;
  if (!bytes.starts_with("glTF")) return {bytes};
  if (const uint32_t version = glb_word_at(bytes, 4); version != 2) {
    throw Error("this is GLB version " + std::to_string(version) + ", but only glTF 2 is supported");
  }
  const size_t length = glb_word_at(bytes, 8);
  Container container;
  for (size_t at = kHeaderSize; at < length;) {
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
  }
  if (container.json.empty()) throw Error("the GLB file has no JSON chunk");
  return container;
}

tinygltf::Model parse_model(nlohmann::json json) {
  // What is never drawn gets no chance to fail the load.
  for (const char* const key : {"buffers", "images", "animations", "cameras", "extensions"}) json.erase(key);
  const std::string text = json.dump();
  if (text.size() > UINT32_MAX) throw Error("the glTF's JSON is past the limit of 4 GB");
  tinygltf::Model model;
  std::string errors;
  std::string warnings;
  const auto size = static_cast<uint32_t>(text.size());
  if (!tinygltf::TinyGLTF().LoadASCIIFromString(&model, &errors, &warnings, text.data(), size, "")) {
    throw Error("the glTF is not valid: " + printable(trimmed(errors)));
  }
  return model;
}

}  // namespace

Document::Document(ModelSource& source) {
  const Container container = open_container(source.bytes());
  nlohmann::json json = parse_checked_json(container.json);
  for (const nlohmann::json& image : json["images"])
    images_.push_back({image.value("uri", ""), image.value("bufferView", -1)});

  std::map<std::string, std::string_view> by_uri;
  if (container.binary) by_uri[""] = *container.binary;
  for (const nlohmann::json& buffer : json["buffers"]) {
    const Place place = place_of("buffers", buffers_.size());
    const auto [known, is_new] = by_uri.try_emplace(buffer.value("uri", ""));
    if (is_new) known->second = read_buffer(source, known->first, place);
    const size_t length = buffer.value("byteLength", known->second.size());
    if (length > known->second.size()) {
      throw Error(place, "the buffer is cut short (truncated): it should have " + std::to_string(length) +
                             " bytes, but has " + std::to_string(known->second.size()));
    }
    buffers_.push_back(known->second.substr(0, length));
  }
  model_ = parse_model(std::move(json));
}

std::string_view Document::read_buffer(ModelSource& source, const std::string& uri, const Place& place) {
  if (uri.empty()) throw Error(place, "the buffer has no \"uri\", and the file has no binary chunk");
  if (is_data_uri(uri)) return owned_buffers_.emplace_back(data_of_uri(uri, place));
  const std::string name = file_of_uri(uri, source, place);
  std::optional<ModelSource::Companion> file = source.read(name, place);
  if (!file) throw Error(place, "the model cannot be read without its buffer " + quoted(name));
  return owned_buffers_.emplace_back(std::move(file->bytes));
}

std::string_view Document::view(int index) const {
  const tinygltf::BufferView& view = model_.bufferViews[index];
  const std::string_view buffer = buffers_[view.buffer];
  if (view.byteOffset + view.byteLength > buffer.size()) {
    throw Error(place_of("bufferViews", index), "the view ends at byte " +
                                                    std::to_string(view.byteOffset + view.byteLength) +
                                                    ", but its buffer has only " + std::to_string(buffer.size()));
  }
  return buffer.substr(view.byteOffset, view.byteLength);
}

}  // namespace tessera::gltf
