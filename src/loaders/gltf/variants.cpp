#include "loaders/gltf/variants.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace tessera::gltf {

std::vector<std::string> read_variant_names(Document& document) {
  std::vector<std::string> names;
  document.read_optional("KHR_materials_variants", [&] {
    for (const Value& variant : document.root().extension("KHR_materials_variants")["variants"].items()) {
      names.push_back(variant.name_or(names.size()));
    }
  });
  return names;
}

int find_variant(const std::string& name, const std::vector<std::string>& names) {
  if (name.empty()) return -1;
  if (const auto found = std::ranges::find(names, name); found != names.end()) {
    return static_cast<int>(found - names.begin());
  }
  throw Error("there is no variant " + quoted(name) + "; the model has " +
              (names.empty() ? "none" : quoted_list(names)) + did_you_mean(name, names));
}

int material_of(const Value& root, const Value& primitive, int variant) {
  if (variant >= 0) {
    for (const Value& mapping : primitive.extension("KHR_materials_variants")["mappings"].items()) {
      for (const Value& listed : mapping["variants"].items()) {
        if (static_cast<int>(listed.present().whole(0)) == variant)
          return mapping.required("material").index("materials");
      }
    }
  }
  const Value index = primitive["material"].or_none();
  if (!index || root["materials"].size() > 0) return index.index("materials");
  index.forgive("a primitive names a material but the file has none, so it is drawn without one");
  return -1;
}

}  // namespace tessera::gltf
