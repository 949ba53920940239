// Names in place of indices, in the pointer of an edit.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scene/json.hpp"

namespace tessera {

/// Whether a step into a list is a name. Digits are an index, and "-" is the list's end.
bool is_item_name(std::string_view step);

/// The values on the way from `list` to the item of this name, which is the last of them; none if it has no such item.
/// Objects are looked for among their children too. Fails if two items have the name.
std::vector<Json> way_to_item(Json list, std::string_view name);

/// Says that no item of `lists` has this name.
std::string no_such_item(const std::vector<Json>& lists, std::string_view name);

}  // namespace tessera
