#include "scene/item_names.hpp"

#include <functional>

#include "base/text.hpp"
#include "scene/values.hpp"

namespace tessera {
namespace {

/// Calls `visit` with the name of each item, while `way` leads to that item.
void visit_item_names(Json list, std::vector<Json>& way, const std::function<void(Json)>& visit) {
  if (!list || !list.is(JsonType::array)) return;
  for (const Json item : list) {
    way.push_back(item);
    if (const Json name = item.find("name"); name && name.is(JsonType::string)) visit(name);
    if (const Json children = item.find("children")) {
      way.push_back(children);
      visit_item_names(children, way, visit);
      way.pop_back();
    }
    way.pop_back();
  }
}

}  // namespace

bool is_item_name(std::string_view step) {
  return step != "-" && step.find_first_not_of("0123456789") != std::string_view::npos;
}

std::vector<Json> way_to_item(Json list, std::string_view name) {
  std::vector<Json> way, found;
  visit_item_names(list, way, [&](Json own) {
    if (own.text() != name) return;
    if (!found.empty()) own.fail("two items are named " + own.shown() + ", so a pointer must give an index");
    found = way;
  });
  return found;
}

std::string no_such_item(const std::vector<Json>& lists, std::string_view name) {
  std::vector<std::string> names;
  std::vector<Json> way;
  for (const Json list : lists) visit_item_names(list, way, [&](Json own) { names.emplace_back(own.text()); });
  return "no item " + quoted(name) +
         (names.empty() ? "; items count from 0, and - adds one" : form::suggestion(name, names, "the names are"));
}

}  // namespace tessera
