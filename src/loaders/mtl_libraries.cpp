#include "loaders/mtl_libraries.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "loaders/model_text.hpp"
#include "loaders/mtl.hpp"

namespace tessera {
namespace {

// Names may hold spaces, so one ends only at ".mtl", at a closing quotation mark or with the line.
std::vector<std::string> split_library_names(std::string_view text) {
  std::vector<std::string> names;
  while (!(text = without_blank_ends(text)).empty() && (names.empty() || text[0] != '#')) {
    const auto ends_name = [&](size_t size) {
      if (text[0] == '"') return size > 1 && text[size - 1] == '"';
      return is_blank(text[size]) && size >= 4 && equal_ignoring_case(text.substr(size - 4, 4), ".mtl");
    };
    size_t size = 1;
    while (size < text.size() && !ends_name(size)) ++size;
    names.emplace_back(without_quotes(text.substr(0, size)));
    text.remove_prefix(size);
  }
  return names;
}

// What is left of a name once letter case and a comment such as " #note" are set aside; "Material #25" has none.
std::string loose_material_name(std::string_view name) {
  size_t hash = name.find(" #");
  while (hash < name.size() && hash + 2 < name.size() && is_digit(name[hash + 2])) hash = name.find(" #", hash + 2);
  return lower_case(without_blank_ends(name.substr(0, hash)));
}

class MtlLibraries {
 public:
  MtlLibraries(const std::vector<NameAtLine>& statements, ModelSource& source) : source_(source) {
    for (const NameAtLine& statement : statements) {
      for (const std::string& name : split_library_names(statement.name)) read(name, place_of(statement));
    }
    if (files_.empty()) read_namesake();
  }

  const std::vector<MtlEntry>& entries() const { return entries_; }

  // Into `entries`, or their count.
  size_t find(const NameAtLine& use) {
    if (const auto exact = by_name_.find(use.name); exact != by_name_.end()) return exact->second;
    const std::string loose_name = loose_material_name(use.name);
    if (const auto loose = by_loose_name_.find(loose_name); loose != by_loose_name_.end()) {
      warn(use, "no material is named " + quoted(use.name) + "; using " + quoted(entries_[loose->second].name));
      return loose->second;
    }
    // A missing library has had its warning, and these names are how exporters say "no material".
    const bool expected = is_incomplete_ || loose_name == "(null)" || loose_name == "none" || loose_name == "default";
    if (!files_.empty() && !expected)
      warn(use, "no library defines the material " + quoted(use.name) + "; it is white");
    return entries_.size();
  }

 private:
  Place place_of(const NameAtLine& named) const { return {.file = source_.path().string(), .line = named.line}; }
  void warn(const NameAtLine& named, std::string message) { source_.warn({place_of(named), std::move(message)}); }

  void read(const std::string& name, const Place& named_at) {
    if (!asked_.insert(name).second) return;
    const std::optional<ModelSource::Companion> library = source_.read(name, named_at);
    if (!library) is_incomplete_ = true;
    if (!library || !files_.insert(library->path).second) return;
    for (MtlEntry& entry : split_mtl(library->bytes, library->path.string())) {
      by_name_.try_emplace(entry.name, entries_.size());
      by_loose_name_.try_emplace(loose_material_name(entry.name), entries_.size());
      entries_.push_back(std::move(entry));
    }
  }

  // People rename a model and its library together, and leave the old name inside.
  void read_namesake() {
    const Place place{.file = source_.path().string()};
    const std::string name = source_.path().stem().string() + ".mtl";
    if (asked_.contains(name) || !source_.exists(name, place)) return;
    source_.warn({place, "the model names no library that can be read; using " + quoted(name)});
    read(name, place);
  }

  ModelSource& source_;
  std::vector<MtlEntry> entries_;
  std::map<std::string, size_t> by_name_, by_loose_name_;
  std::set<std::string> asked_;
  std::set<std::filesystem::path> files_;
  bool is_incomplete_ = false;
};

}  // namespace

void load_obj_materials(const std::vector<NameAtLine>& libraries, const std::vector<NameAtLine>& used,
                        ModelSource& source, ThreadPool& pool, MeshData& data) {
  if (used.empty()) return;
  MtlLibraries known(libraries, source);
  const size_t undefined = known.entries().size();
  std::vector<std::pair<size_t, size_t>> order;  // The entry, then the use.
  order.reserve(used.size());
  for (size_t use = 0; use < used.size(); ++use) order.emplace_back(known.find(used[use]), use);
  std::sort(order.begin(), order.end());

  std::vector<const MtlEntry*> wanted;
  std::vector<int> material_of_use(used.size());
  for (const auto& [entry, use] : order) {
    if (entry == undefined) {
      data.materials.push_back({used[use].name, {}});
    } else if (wanted.empty() || wanted.back() != &known.entries()[entry]) {
      wanted.push_back(&known.entries()[entry]);
      data.materials.push_back({wanted.back()->name, {}});
    }
    material_of_use[use] = static_cast<int>(data.materials.size()) - 1;
  }
  for (MeshSection& section : data.sections) {
    if (section.material >= 0) section.material = material_of_use[section.material];
  }
  std::vector<Material> materials = read_mtl_materials(wanted, source, pool);
  for (size_t i = 0; i < materials.size(); ++i) data.materials[i].material = std::move(materials[i]);
}

}  // namespace tessera
