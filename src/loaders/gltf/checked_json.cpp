#include "loaders/gltf/checked_json.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "tessera/error.hpp"

namespace tessera::gltf {
namespace {

using Json = nlohmann::json;

constexpr int kMaxJsonDepth = 256;

constexpr std::string_view kSupportedExtensions[] = {"KHR_materials_emissive_strength", "KHR_materials_unlit",
                                                     "KHR_mesh_quantization", "KHR_texture_transform"};

enum class Expect { index, count, byte_count, number, numbers, string, boolean };

// A path's steps are joined by `/`. A step is `*` for each element of an array, `?` for each member of an object, or
// keys joined by `|`.
struct MemberRule {
  std::string_view path;
  Expect expect;
  const char* indexed_array = nullptr;
  size_t length = 0;
};

constexpr MemberRule kHeaderRules[] = {{"asset/version", Expect::string}, {"extensionsRequired/*", Expect::string}};

constexpr MemberRule kMemberRules[] = {
    {"scene", Expect::index, "scenes"},
    {"scenes/*/nodes/*", Expect::index, "nodes"},
    {"nodes/*/children/*", Expect::index, "nodes"},
    {"nodes/*/mesh", Expect::index, "meshes"},
    {"nodes/*/skin", Expect::index, "skins"},
    {"nodes/*/translation|scale", Expect::numbers, nullptr, 3},
    {"nodes/*/rotation", Expect::numbers, nullptr, 4},
    {"nodes/*/matrix", Expect::numbers, nullptr, 16},
    {"nodes|meshes/*/weights/*", Expect::number},
    {"skins/*/joints/*", Expect::index, "nodes"},
    {"skins/*/inverseBindMatrices", Expect::index, "accessors"},
    {"meshes/*/primitives/*/attributes/?", Expect::index, "accessors"},
    {"meshes/*/primitives/*/targets/*/?", Expect::index, "accessors"},
    {"meshes/*/primitives/*/indices", Expect::index, "accessors"},
    {"meshes/*/primitives/*/material", Expect::index, "materials"},
    {"meshes/*/primitives/*/mode", Expect::count},
    {"accessors|images/*/bufferView", Expect::index, "bufferViews"},
    {"accessors/*/count|componentType", Expect::count},
    {"accessors/*/normalized", Expect::boolean},
    {"accessors/*/sparse/count", Expect::count},
    {"accessors/*/sparse/indices|values/bufferView", Expect::index, "bufferViews"},
    {"accessors/*/sparse/indices|values/byteOffset|componentType", Expect::count},
    {"accessors|bufferViews|buffers/*/byteOffset|byteLength|byteStride", Expect::byte_count},
    {"bufferViews/*/buffer", Expect::index, "buffers"},
    {"buffers|images/*/uri", Expect::string},
    {"textures/*/source", Expect::index, "images"},
    {"textures/*/sampler", Expect::index, "samplers"},
    {"samplers/*/magFilter|minFilter|wrapS|wrapT", Expect::count},
    {"materials/*/alphaMode", Expect::string},
    {"materials/*/alphaCutoff", Expect::number},
    {"materials/*/doubleSided", Expect::boolean},
    {"materials/*/emissiveFactor", Expect::numbers, nullptr, 3},
    {"materials/*/extensions/KHR_materials_emissive_strength/emissiveStrength", Expect::number},
    {"materials/*/pbrMetallicRoughness/baseColorFactor", Expect::numbers, nullptr, 4},
    {"materials/*/pbrMetallicRoughness/metallicFactor|roughnessFactor", Expect::number},
};

constexpr std::string_view kTextureSlots[] = {
    "materials/*/normalTexture|occlusionTexture|emissiveTexture/",
    "materials/*/pbrMetallicRoughness/baseColorTexture|metallicRoughnessTexture/"};

constexpr MemberRule kTextureSlotRules[] = {
    {"index", Expect::index, "textures"},
    {"texCoord", Expect::count},
    {"scale|strength", Expect::number},
    {"extensions/KHR_texture_transform/offset|scale", Expect::numbers, nullptr, 2},
    {"extensions/KHR_texture_transform/rotation", Expect::number},
    {"extensions/KHR_texture_transform/texCoord", Expect::count},
};

std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(head.size() + 1, text.size()));
  return head;
}

class RuleChecker {
 public:
  RuleChecker(Json& root, const MemberRule& rule) : root_(root), rule_(rule) {}

  void check(Json& value, std::string_view path) {
    if (path.empty()) return check_value(value);
    std::string_view step = take_until(path, '/');
    if (step == "*") {
      if (!value.is_array()) fail(value, "an array");
      for (size_t i = 0; i < value.size(); ++i) check_member(std::to_string(i), value[i], path);
      return;
    }
    if (!value.is_object()) fail(value, "an object");
    if (step == "?") {
      for (const auto& member : value.items()) check_member(printable(member.key()), member.value(), path);
      return;
    }
    while (!step.empty()) {
      const auto member = value.find(std::string(take_until(step, '|')));
      if (member != value.end()) check_member(member.key(), *member, path);
    }
  }

 private:
  void check_member(const std::string& key, Json& value, std::string_view path) {
    const size_t length = pointer_.size();
    pointer_ += "/" + key;
    check(value, path);
    pointer_.resize(length);
  }

  void check_value(Json& value) {
    // Anything larger would not survive as a float.
    const auto is_number = [](const Json& one) { return one.is_number() && std::abs(one.get<double>()) <= 1e30; };
    switch (rule_.expect) {
      case Expect::index: return check_index(value);
      case Expect::count: return check_whole(value, INT32_MAX);
      case Expect::byte_count: return check_whole(value, int64_t{1} << 48);
      case Expect::number: return require(is_number(value), value, "a number");
      case Expect::string: return require(value.is_string(), value, "a string");
      case Expect::boolean: return require(value.is_boolean(), value, "true or false");
      case Expect::numbers:
        return require(
            value.is_array() && value.size() == rule_.length && std::all_of(value.begin(), value.end(), is_number),
            value, "an array of " + std::to_string(rule_.length) + " numbers");
    }
  }

  // glTF allows 3.0 for 3, but tinygltf would overlook it.
  void check_whole(Json& value, int64_t most) {
    const double number = value.is_number() ? value.get<double>() : -1;
    if (number < 0 || number > static_cast<double>(most) || number != std::floor(number)) {
      fail(value, "a whole number from 0 to " + std::to_string(most));
    }
    value = static_cast<uint64_t>(number);
  }

  void check_index(Json& value) {
    check_whole(value, INT32_MAX);
    const auto array = root_.find(rule_.indexed_array);
    const size_t size = array != root_.end() && array->is_array() ? array->size() : 0;
    if (value.get<size_t>() < size) return;
    throw Error({.pointer = pointer_}, "index " + value.dump() + " is out of range: the file has " +
                                           std::to_string(size) + " " + rule_.indexed_array);
  }

  void require(bool holds, const Json& value, const std::string& expected) const {
    if (!holds) fail(value, expected);
  }

  [[noreturn]] void fail(const Json& value, const std::string& expected) const {
    throw Error({.pointer = pointer_}, "expected " + expected + ", but found " + printable(value.dump().substr(0, 60)));
  }

  Json& root_;
  const MemberRule& rule_;
  std::string pointer_;
};

// Copying and printing JSON both recurse, so its depth is checked before either.
void check_json_depth(const Json& value, int depth) {
  if (!value.is_structured()) return;
  if (depth > kMaxJsonDepth) throw Error("the JSON nests deeper than the limit of " + std::to_string(kMaxJsonDepth));
  for (const Json& member : value) check_json_depth(member, depth + 1);
}

Json parse_json(std::string_view bytes) {
  std::string storage;
  const std::string_view text = as_utf8(bytes, storage);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    Place place;
    if (const auto* const syntax = dynamic_cast<const Json::parse_error*>(&error)) {
      const std::string_view before = text.substr(0, syntax->byte - 1);
      place.line = 1 + static_cast<int>(std::ranges::count(before, '\n'));
      place.column = static_cast<int>(before.size() - before.rfind('\n'));
    }
    std::string_view reason = error.what();
    take_until(reason, place.line > 0 ? ':' : ']');
    throw Error(place, "the glTF's JSON is not valid:" + printable(reason.substr(0, 160)));
  }
}

void check_version_and_extensions(Json& root) {
  for (const MemberRule& rule : kHeaderRules) RuleChecker(root, rule).check(root, rule.path);
  const std::string version = root.value("asset", Json::object()).value("version", "");
  if (version.empty()) throw Error("this is not glTF: it has no /asset/version");
  if (!version.starts_with("2.")) {
    throw Error({.pointer = "/asset/version"}, "this is glTF " + quoted(version) + ", but only glTF 2 is supported");
  }
  std::vector<std::string> unsupported;
  for (const Json& required : root.value("extensionsRequired", Json::array())) {
    const auto& name = required.get_ref<const std::string&>();
    if (std::ranges::count(kSupportedExtensions, name) == 0) unsupported.push_back(name);
  }
  if (unsupported.empty()) return;
  throw Error({.pointer = "/extensionsRequired"},
              "the model requires " + quoted_list(unsupported) + ", which Tessera does not support; export it without");
}

}  // namespace

Json parse_checked_json(std::string_view text) {
  Json root = parse_json(text);
  check_json_depth(root, 1);
  check_version_and_extensions(root);
  for (const MemberRule& rule : kMemberRules) RuleChecker(root, rule).check(root, rule.path);
  for (const std::string_view slots : kTextureSlots) {
    for (const MemberRule& rule : kTextureSlotRules) {
      RuleChecker(root, rule).check(root, std::string(slots) + std::string(rule.path));
    }
  }
  return root;
}

}  // namespace tessera::gltf
