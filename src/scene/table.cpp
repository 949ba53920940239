#include "scene/table.hpp"

#include "scene/record.hpp"

namespace tessera {

void Table::merge(Json object) {
  form::for_each_entry(object, [&](std::string_view name, Json entry) {
    if (name.empty()) entry.key().fail("a name may not be empty");
    const auto [known, is_new] = index_.try_emplace(name, entries_.size());
    if (is_new) entries_.emplace_back();
    entries_[known->second] = entry;
  });
}

std::vector<std::string> Table::names() const {
  std::vector<std::string> result;
  result.reserve(entries_.size());
  for (const Json entry : entries_) result.emplace_back(entry.key().text());
  return result;
}

Json Table::find(Json reference) const {
  if (!reference.is(JsonType::string)) return {};
  const auto known = index_.find(reference.text());
  if (known == index_.end() || entries_[known->second].node() == reference.node()) return {};
  return entries_[known->second];
}

Json Table::resolve(Json reference) const {
  Json current = reference;
  for (int step = 0; step <= kMaxAliases + 1; ++step) {
    const Json entry = find(current);
    if (!entry) return current;
    current = entry;
  }
  reference.fail(reference.shown() + " leads to a cycle of names, or past the limit of " + std::to_string(kMaxAliases) +
                 " names for one definition");
}

}  // namespace tessera
