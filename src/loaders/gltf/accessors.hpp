// Reading accessors of any layout: strided, normalised, sparse, or with no view at all.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "loaders/gltf/document.hpp"

namespace tessera::gltf {

enum class ComponentType { int8 = 5120, uint8, int16, uint16, int32, uint32, float32 };

/// Among indices, it ends one strip, fan or loop and starts another.
inline constexpr uint32_t kRestart = UINT32_MAX;

class Accessor {
 public:
  /// `index` is present.
  Accessor(Document& document, const Value& index);

  const Value& json() const { return json_; }
  size_t count() const { return count_; }
  /// Numbers in an element; 0 for the types that nothing uses.
  size_t components() const { return components_; }
  ComponentType type() const { return type_; }
  bool is_normalized() const { return normalized_; }

  /// Throws Error if the file is too small for the count, so that no memory is taken on its word alone.
  void check_count() const;

  /// Fills `out`, which starts as zeros, from the first elements. Throws Error unless there are enough of them, each of
  /// `components` numbers, and all lie within their views.
  void read(size_t components, std::span<float> out) const;

  /// `Element` is a float, or a GLM vector or matrix of them.
  template <typename Element>
  std::vector<Element> elements(size_t count) const {
    constexpr size_t kComponents = sizeof(Element) / sizeof(float);  // NOLINT(bugprone-sizeof-expression)
    std::vector<Element> elements(count, Element(0));
    read(kComponents, {reinterpret_cast<float*>(elements.data()), count * kComponents});
    return elements;
  }

  /// All of its whole numbers. Throws Error unless each is below `limit`, or else is the largest of its type
  /// and `may_restart`, in which case it becomes `kRestart`.
  std::vector<uint32_t> indices(size_t limit, bool may_restart) const;

 private:
  template <typename Number>
  void read_numbers(size_t components, std::span<Number> out) const;

  Document& document_;
  Value json_, view_;
  size_t count_, components_;
  ComponentType type_;
  bool normalized_;
};

/// What a normalised integer of this type is divided by.
float largest_of(ComponentType type);

}  // namespace tessera::gltf
