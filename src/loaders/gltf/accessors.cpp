#include "loaders/gltf/accessors.hpp"

#include <algorithm>
#include <limits>
#include <type_traits>

namespace tessera::gltf {
namespace {

// Where some elements are, and how they are stored.
struct ElementLayout {
  int view = -1;
  size_t offset = 0, stride = 0;  // A stride of 0 packs them tightly.
  int component_type = 0;
  size_t components = 1;
  bool normalized = false;
};

template <typename Stored, typename Value>
void copy_components(std::string_view view, const ElementLayout& layout, std::span<Value> out, const Place& place) {
  const size_t count = out.size() / layout.components;
  const size_t element_size = layout.components * sizeof(Stored);
  const size_t stride = layout.stride == 0 ? element_size : layout.stride;
  if (stride < element_size) throw Error(place, "the view's stride is shorter than one element");
  if (const size_t end = layout.offset + (count - 1) * stride + element_size; end > view.size()) {
    throw Error(place, "the elements end at byte " + std::to_string(end) + ", but their view has only " +
                           std::to_string(view.size()));
  }
  for (size_t i = 0; i < count; ++i) {
    for (size_t k = 0; k < layout.components; ++k) {
      Stored stored;
      std::memcpy(&stored, view.data() + layout.offset + i * stride + k * sizeof(Stored), sizeof(Stored));
      Value& value = out[i * layout.components + k];
      value = static_cast<Value>(stored);
      if constexpr (std::is_integral_v<Stored> && std::is_floating_point_v<Value>) {
        if (layout.normalized) value = std::max(value / static_cast<float>(std::numeric_limits<Stored>::max()), -1.0F);
      }
    }
  }
}

template <typename Value>
void copy_elements(const Document& document, const ElementLayout& layout, std::span<Value> out, const Place& place) {
  if (out.empty()) return;
  const std::string_view view = document.view(layout.view);
  switch (layout.component_type) {
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return copy_components<uint8_t>(view, layout, out, place);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return copy_components<uint16_t>(view, layout, out, place);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return copy_components<uint32_t>(view, layout, out, place);
    default: break;
  }
  if constexpr (std::is_floating_point_v<Value>) {
    switch (layout.component_type) {
      case TINYGLTF_COMPONENT_TYPE_BYTE: return copy_components<int8_t>(view, layout, out, place);
      case TINYGLTF_COMPONENT_TYPE_SHORT: return copy_components<int16_t>(view, layout, out, place);
      case TINYGLTF_COMPONENT_TYPE_FLOAT: return copy_components<float>(view, layout, out, place);
      default: break;
    }
  }
  throw Error(place, "component type " + std::to_string(layout.component_type) + " cannot be used here");
}

template <typename Value>
void apply_sparse(const Document& document, int index, ElementLayout layout, std::span<Value> out) {
  const tinygltf::Accessor& accessor = document.model().accessors[index];
  const auto& sparse = accessor.sparse;
  const Place place = place_of("accessors", index, "/sparse");
  const auto count = static_cast<size_t>(sparse.count);
  if (count > accessor.count || count > document.view(sparse.indices.bufferView).size()) {
    throw Error(place, "it replaces more elements than there are");
  }
  std::vector<uint32_t> targets(count);
  const ElementLayout targets_layout{.view = sparse.indices.bufferView,
                                     .offset = static_cast<size_t>(sparse.indices.byteOffset),
                                     .component_type = sparse.indices.componentType};
  copy_elements<uint32_t>(document, targets_layout, targets, place);

  std::vector<Value> values(count * layout.components);
  layout.view = sparse.values.bufferView;
  layout.offset = sparse.values.byteOffset;
  layout.stride = 0;
  copy_elements<Value>(document, layout, values, place);
  for (size_t i = 0; i < count; ++i) {
    if (targets[i] >= accessor.count) throw Error(place, "index " + std::to_string(targets[i]) + " is out of range");
    const size_t first = targets[i] * layout.components;
    if (first < out.size()) std::copy_n(&values[i * layout.components], layout.components, &out[first]);
  }
}

// `out` starts as zeros, which is what an accessor with no view holds.
template <typename Value>
void read_accessor(const Document& document, int index, int components, std::span<Value> out) {
  const tinygltf::Accessor& accessor = document.model().accessors[index];
  const Place place = place_of("accessors", index);
  const int found = tinygltf::GetNumComponentsInType(accessor.type);
  if (found != components || accessor.type == TINYGLTF_TYPE_MAT2) {
    throw Error(place,
                "its type does not suit its use, which takes " + std::to_string(components) + " numbers at a time");
  }
  if (accessor.count * components < out.size()) {
    throw Error(place, "it has " + std::to_string(accessor.count) + " elements, but " +
                           std::to_string(out.size() / components) + " are needed");
  }
  ElementLayout layout{.view = accessor.bufferView,
                       .offset = accessor.byteOffset,
                       .component_type = accessor.componentType,
                       .components = static_cast<size_t>(components),
                       .normalized = accessor.normalized};
  if (accessor.bufferView >= 0) {
    layout.stride = document.model().bufferViews[accessor.bufferView].byteStride;
    copy_elements(document, layout, out, place);
  }
  if (accessor.sparse.isSparse) apply_sparse(document, index, layout, out);
}

}  // namespace

void check_count(const Document& document, int accessor) {
  constexpr size_t kMaxUnstoredElements = 65536;
  const tinygltf::Accessor& declared = document.model().accessors[accessor];
  const auto refuse = [&](const std::string& reason) {
    throw Error(place_of("accessors", accessor),
                "it declares " + std::to_string(declared.count) + " elements, " + reason);
  };
  if (declared.bufferView >= 0) {
    const size_t bytes = document.view(declared.bufferView).size();
    if (declared.count > bytes) refuse("but its view has only " + std::to_string(bytes) + " bytes");
    return;
  }
  const size_t sparse_bytes = declared.sparse.isSparse ? document.view(declared.sparse.values.bufferView).size() : 0;
  if (declared.count > sparse_bytes + kMaxUnstoredElements) {
    refuse("but has no buffer view; the limit is then " + std::to_string(sparse_bytes + kMaxUnstoredElements));
  }
}

void read_floats(const Document& document, int accessor, int components, std::span<float> out) {
  std::ranges::fill(out, 0.0F);
  read_accessor(document, accessor, components, out);
}

std::vector<uint32_t> read_indices(const Document& document, int accessor, size_t limit) {
  check_count(document, accessor);
  std::vector<uint32_t> indices(document.model().accessors[accessor].count);
  read_accessor<uint32_t>(document, accessor, 1, indices);
  for (const uint32_t index : indices) {
    if (index < limit) continue;
    throw Error(place_of("accessors", accessor), "index " + std::to_string(index) + " is out of range: there are " +
                                                     std::to_string(limit) + " vertices");
  }
  return indices;
}

}  // namespace tessera::gltf
