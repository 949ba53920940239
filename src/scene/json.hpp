// JSON text as a tree in which every value knows where it was written.
//
// nlohmann/json is not used here because it takes no trailing commas, keeps the last of two equal keys without a word,
// has no limit on nesting, and forgets where values stood. It also allocates for each value, which makes a scene of
// 10,000 objects take longer to parse than to draw.
#pragma once

#include <cassert>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "tessera/error.hpp"

namespace tessera {

inline constexpr int kMaxJsonDepth = 256;

enum class JsonType : uint8_t { null, boolean, number, string, array, object };

/// A document is one array of these, in the order of its text. An object's members are a key and a value each.
struct JsonNode {
  uint32_t offset = 0;  ///< Into the text.
  /// A container's items or members; a scalar's bytes, quotes aside; an escaped string's index among the decoded ones.
  uint32_t size = 0;
  uint32_t span = 1;  ///< This node and all below it, so that its next sibling is this many nodes on.
  JsonType type = JsonType::null;
  bool escaped = false;
};

/// Keys are short and seldom start alike, so a plain loop is done before a call to memcmp has begun.
[[gnu::always_inline]] inline bool same_key(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  for (size_t i = 0; i < a.size(); ++i) {
    if (a[i] != b[i]) return false;
  }
  return true;
}

struct JsonDocument;

/// A handle to a value, or to none. It lasts until its document is edited or destroyed.
class Json {
 public:
  Json() = default;
  Json(const JsonDocument* document, const JsonNode* node) : document_(document), node_(node) {}

  explicit operator bool() const { return node_ != nullptr; }
  const JsonDocument& document() const { return *document_; }
  const JsonNode* node() const { return node_; }
  bool is(JsonType type) const { return node_->type == type; }

  /// A string's characters, or another scalar's spelling.
  std::string_view text() const;
  /// A number's value, which is infinite if it is too large for a double.
  double number() const;

  class Iterator;
  /// An array's items, or the values of an object's members.
  Iterator begin() const;
  Iterator end() const;
  size_t size() const { return node_->size; }
  /// The key of the member that this is the value of.
  Json key() const { return {document_, node_ - 1}; }
  /// An object's member, or none.
  Json find(std::string_view name) const;

  /// The value as plain JSON on one line.
  std::string compact() const;
  /// The value as a message shows it: `7`, `"red"`, `a list of 2`, `an object`.
  std::string shown() const;

  /// A key has its object's pointer. It takes time in proportion to the text, so it is only for messages.
  Place place() const;
  Diagnostic diagnostic(std::string message) const;
  [[noreturn]] void fail(std::string message) const;

 private:
  const JsonDocument* document_ = nullptr;
  const JsonNode* node_ = nullptr;
};

class Json::Iterator {
 public:
  Iterator(Json first, uint32_t key_nodes) : at_(first), key_nodes_(key_nodes) {}

  Json operator*() const { return {at_.document_, at_.node_ + key_nodes_}; }
  Iterator& operator++() {
    at_.node_ += key_nodes_ + at_.node_[key_nodes_].span;
    return *this;
  }
  bool operator==(const Iterator& other) const { return at_.node_ == other.at_.node_; }

 private:
  Json at_;
  uint32_t key_nodes_;
};

/// Both the hash and the equality of a table in which values of one document that are written alike, white space
/// aside, share an entry.
struct SameJson {
  size_t operator()(Json value) const;
  bool operator()(Json a, Json b) const;
};

struct JsonDocument {
  /// Text that was added after the file's own.
  struct Addition {
    size_t offset = 0;
    std::string origin;  ///< For messages.
  };

  std::filesystem::path file;
  std::string text;
  std::vector<JsonNode> nodes;
  std::vector<std::string> decoded;
  std::vector<Addition> additions;
  bool made_up = false;  ///< The text is not the file's, so its lines mean nothing to the user.

  Json root() const { return {this, nodes.data()}; }
  Diagnostic diagnostic(size_t offset, std::string pointer, std::string message) const;
};

/// A key as a step of a JSON pointer.
std::string pointer_token(std::string_view key);

inline std::string_view Json::text() const {
  assert(!is(JsonType::array) && !is(JsonType::object));
  if (node_->escaped) return document_->decoded[node_->size];
  return {document_->text.data() + node_->offset + (is(JsonType::string) ? 1 : 0), node_->size};
}

inline Json::Iterator Json::begin() const { return {{document_, node_ + 1}, is(JsonType::object) ? 1U : 0U}; }
inline Json::Iterator Json::end() const { return {{document_, node_ + node_->span}, 0}; }

}  // namespace tessera
