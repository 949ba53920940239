#include "loaders/gltf/accessors.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <type_traits>

#include "base/text.hpp"
#include "loaders/gltf/extensions.hpp"

namespace tessera::gltf {
namespace {

// Where some elements are, and how they are stored.
struct ElementLayout {
  std::string_view view;
  size_t offset = 0, stride = 0;  // A stride of 0 packs them tightly.
  ComponentType type = ComponentType::float32;
  size_t components = 1;
  bool normalized = false;
};

template <typename Stored, typename Number>
void copy_components(const ElementLayout& layout, std::span<Number> out, const Value& blamed) {
  const size_t count = out.size() / layout.components;
  const size_t element_size = layout.components * sizeof(Stored);
  const size_t stride = layout.stride == 0 ? element_size : layout.stride;
  if (stride < element_size) blamed.fail("the view's stride is shorter than one element");
  if (const size_t end = layout.offset + (count - 1) * stride + element_size; end > layout.view.size()) {
    blamed.fail("the elements end at byte " + std::to_string(end) + ", but their view has only " +
                std::to_string(layout.view.size()));
  }
  const char* const first = layout.view.data() + layout.offset;
  for (size_t i = 0; i < count; ++i) {
    for (size_t k = 0; k < layout.components; ++k) {
      Stored stored;
      std::memcpy(&stored, first + i * stride + k * sizeof(Stored), sizeof(Stored));
      Number& value = out[i * layout.components + k];
      value = static_cast<Number>(stored);
      if constexpr (std::is_integral_v<Stored> && std::is_floating_point_v<Number>) {
        if (layout.normalized) value = std::max(value / static_cast<float>(std::numeric_limits<Stored>::max()), -1.0F);
      }
    }
  }
}

template <typename Number>
void copy_elements(const ElementLayout& layout, std::span<Number> out, const Value& blamed) {
  if (out.empty()) return;
  switch (layout.type) {
    case ComponentType::uint8: return copy_components<uint8_t>(layout, out, blamed);
    case ComponentType::uint16: return copy_components<uint16_t>(layout, out, blamed);
    case ComponentType::uint32: return copy_components<uint32_t>(layout, out, blamed);
    default: break;
  }
  if constexpr (std::is_floating_point_v<Number>) {
    switch (layout.type) {
      case ComponentType::int8: return copy_components<int8_t>(layout, out, blamed);
      case ComponentType::int16: return copy_components<int16_t>(layout, out, blamed);
      case ComponentType::int32: return copy_components<int32_t>(layout, out, blamed);
      case ComponentType::float32: return copy_components<float>(layout, out, blamed);
      default: break;
    }
  } else if (layout.type == ComponentType::int8 || layout.type == ComponentType::int16 ||
             layout.type == ComponentType::int32) {
    blamed.forgive("indices of a signed type are read as unsigned");
    ElementLayout as_unsigned = layout;
    as_unsigned.type = static_cast<ComponentType>(static_cast<int>(layout.type) + 1);
    return copy_elements(as_unsigned, out, blamed);
  }
  blamed.fail("component type " + std::to_string(static_cast<int>(layout.type)) + " cannot be used here");
}

size_t offset_in_view(const Value& json) { return json["byteOffset"].whole(0, uint64_t{1} << 48); }

ComponentType component_type_of(const Value& json) {
  return static_cast<ComponentType>(json.required("componentType").whole(0));
}

size_t components_of(const Value& type) {
  constexpr std::pair<std::string_view, size_t> kTypes[] = {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4},
                                                            {"MAT2", 0},   {"MAT3", 0}, {"MAT4", 16}};
  for (const auto& [name, components] : kTypes) {
    if (type.text() == name) return components;
  }
  type.fail("there is no accessor type " + quoted(type.text()));
}

size_t stride_of(const Value& view) {
  constexpr size_t kLargestStride = 252;
  const Value json = view["byteStride"].or_none();
  const size_t stride = json.whole(0);
  if (stride % 4 != 0 || stride > kLargestStride) {
    json.forgive("a stride should be a multiple of 4, up to 252; it is used as it stands");
  }
  return stride;
}

template <typename Number>
void apply_sparse(Document& document, const Value& sparse, size_t limit, ElementLayout layout, std::span<Number> out) {
  const Value indices = sparse.required("indices"), replacements = sparse.required("values");
  const ElementLayout targets_layout{.view = document.view(indices.required("bufferView")),
                                     .offset = offset_in_view(indices),
                                     .type = component_type_of(indices)};
  const size_t count = sparse.required("count").whole(0);
  if (count > limit || count > targets_layout.view.size()) sparse.fail("it replaces more elements than there are");
  std::vector<uint32_t> targets(count);
  copy_elements<uint32_t>(targets_layout, targets, sparse);

  std::vector<Number> values(count * layout.components);
  layout.view = document.view(replacements.required("bufferView"));
  layout.offset = offset_in_view(replacements);
  layout.stride = 0;
  copy_elements<Number>(layout, values, sparse);
  for (size_t i = 0; i < count; ++i) {
    if (targets[i] >= limit) sparse.fail("index " + std::to_string(targets[i]) + " is out of range");
    const size_t first = targets[i] * layout.components;
    if (first < out.size()) std::copy_n(&values[i * layout.components], layout.components, &out[first]);
  }
}

}  // namespace

Accessor::Accessor(Document& document, const Value& index)
    : document_(document),
      json_(index.follow("accessors")),
      view_(json_["bufferView"].or_none()),
      count_(json_.required("count").whole(0)),
      components_(components_of(json_.required("type"))),
      type_(component_type_of(json_)),
      normalized_(json_["normalized"].flag(false)) {
  warn_of_skipped_extensions(json_);
}

void Accessor::check_count() const {
  constexpr size_t kMaxUnstoredElements = 65536;
  const auto refuse = [&](const std::string& reason) {
    json_.fail("it declares " + std::to_string(count_) + " elements, " + reason);
  };
  if (view_) {
    const size_t bytes = document_.view(view_).size();
    if (count_ > bytes) refuse("but its view has only " + std::to_string(bytes) + " bytes");
    return;
  }
  const Value sparse_view = json_["sparse"]["values"]["bufferView"];
  const size_t limit = kMaxUnstoredElements + (sparse_view ? document_.view(sparse_view).size() : 0);
  if (count_ > limit) refuse("but has no buffer view; the limit is then " + std::to_string(limit));
}

template <typename Number>
void Accessor::read_numbers(size_t components, std::span<Number> out) const {
  if (components != components_) {
    json_.fail("its type does not suit its use, which takes " + std::to_string(components) + " numbers at a time");
  }
  if (count_ * components < out.size()) {
    json_.fail("it has " + std::to_string(count_) + " elements, but " + std::to_string(out.size() / components) +
               " are needed");
  }
  ElementLayout layout{
      .offset = offset_in_view(json_), .type = type_, .components = components, .normalized = normalized_};
  if (view_) {
    layout.view = document_.view(view_);
    layout.stride = stride_of(view_.follow("bufferViews"));
    copy_elements(layout, out, json_);
  }
  if (const Value sparse = json_["sparse"]) apply_sparse(document_, sparse, count_, layout, out);
}

void Accessor::read(size_t components, std::span<float> out) const { read_numbers(components, out); }

std::vector<uint32_t> Accessor::indices(size_t limit, bool may_restart) const {
  if (!view_ && !json_["sparse"]) json_.fail("an accessor of indices needs a buffer view");
  check_count();
  std::vector<uint32_t> indices(count_);
  read_numbers<uint32_t>(1, indices);
  const uint32_t largest = type_ == ComponentType::uint8    ? UINT8_MAX
                           : type_ == ComponentType::uint16 ? UINT16_MAX
                                                            : kRestart;
  for (uint32_t& index : indices) {
    if (index < limit) continue;
    if (index != largest || !may_restart) {
      json_.fail("index " + std::to_string(index) + " is out of range: there are " + std::to_string(limit) +
                 " vertices");
    }
    json_.forgive("the largest index of its type is read as the start of a new strip, fan or loop");
    index = kRestart;
  }
  return indices;
}

float largest_of(ComponentType type) {
  switch (type) {
    case ComponentType::int8: return INT8_MAX;
    case ComponentType::uint8: return UINT8_MAX;
    case ComponentType::int16: return INT16_MAX;
    case ComponentType::uint16: return UINT16_MAX;
    case ComponentType::int32: return static_cast<float>(INT32_MAX);
    case ComponentType::uint32: return static_cast<float>(UINT32_MAX);
    default: return 1;
  }
}

}  // namespace tessera::gltf
