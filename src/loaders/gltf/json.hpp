// A glTF's JSON, read through values that know their place and check their own type and range.
#pragma once

#include <cstdint>
#include <glm/detail/qualifier.hpp>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tessera/assets.hpp"

namespace tessera::gltf {

class JsonTree;

/// A value, or the absence of one; `null` counts as absent, and so does any member of what is absent. A getter returns
/// its `fallback` for an absent value, and throws Error at the value's place for a wrong one.
class Value {
 public:
  Value() = default;

  explicit operator bool() const { return json_ != nullptr; }
  Place place() const { return {.pointer = pointer_}; }
  [[noreturn]] void fail(const std::string& message) const;
  /// Warns of a breach of the specification whose meaning is clear.
  void forgive(const std::string& message) const;

  /// Itself. Throws Error if it is absent, as a `null` in a list is.
  const Value& present() const;
  /// Itself, or absent if it is -1, which exporters write for an index or a setting that they lack.
  Value or_none() const;

  Value operator[](std::string_view key) const;
  Value required(std::string_view key) const;
  std::vector<std::string> keys() const;
  /// These five never throw: what is not as it should be is absent, or empty.
  Value extension(std::string_view name) const;
  std::vector<std::string> extension_names() const;
  std::vector<std::string> unseen_extension_names() const;  ///< None after the first call for one value.
  std::string_view name() const;
  std::string name_or(size_t index) const;

  /// The bytes that it takes, written without spaces.
  size_t written_size() const;

  bool is_array() const;
  size_t size() const;
  Value at(size_t index) const;
  std::vector<Value> items() const;

  bool is_number() const;
  /// Within -1e30..1e30, so that it survives as a float.
  double number(double fallback) const;
  double unbounded_number(double fallback) const;
  uint64_t whole(uint64_t fallback, uint64_t most = INT32_MAX) const;
  bool flag(bool fallback) const;
  std::string_view text(std::string_view fallback = "") const;
  /// Which of `words` it is, counting from 0.
  template <typename Enum>
  Enum word(const std::vector<std::string>& words, Enum fallback) const {
    return json_ == nullptr ? fallback : static_cast<Enum>(find_among(words));
  }

  /// Fills `out` from an array of its length, or leaves it.
  void numbers(std::span<double> out) const;
  template <glm::length_t N>
  glm::vec<N, double> vector(glm::vec<N, double> fallback) const {
    numbers({&fallback.x, N});
    return fallback;
  }

  /// An index into the top-level `array`, or -1 if absent.
  int index(std::string_view array) const;
  int index_or_none(std::string_view array) const { return or_none().index(array); }
  /// The item of the top-level `array` that this is the index of.
  Value follow(std::string_view array) const;

 private:
  friend class JsonTree;

  Value(JsonTree* tree, const nlohmann::json* json, std::string pointer);
  void expect(bool holds, std::string_view expected) const;
  double number_in(const nlohmann::json& json) const;
  size_t find_among(const std::vector<std::string>& words) const;

  JsonTree* tree_ = nullptr;
  const nlohmann::json* json_ = nullptr;
  std::string pointer_;
};

/// For one thread at a time.
class JsonTree {
 public:
  /// Throws Error, with a line and column, unless `bytes` are JSON.
  JsonTree(std::string_view bytes, ModelSource& source);
  JsonTree(const JsonTree&) = delete;
  JsonTree& operator=(const JsonTree&) = delete;
  ~JsonTree();

  Value root() { return {this, json_.get(), ""}; }
  /// Gives an advisory, but each message only at its first place: an exporter repeats its faults.
  void advise(const Place& place, const std::string& message);

 private:
  friend class Value;

  std::unique_ptr<nlohmann::json> json_;
  ModelSource& source_;
  std::set<std::string> advised_;
  std::set<const nlohmann::json*> seen_;
};

}  // namespace tessera::gltf
