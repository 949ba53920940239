// Writing HTML. All but `filled_in` and an element's content escape what they are given.
#pragma once

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <utility>

namespace tessera {

using HtmlAttributes = std::initializer_list<std::pair<std::string_view, std::string_view>>;

/// Replaces each {{name}} in one pass, so that nothing in a value is taken for another blank.
std::string filled_in(std::string_view form, const std::map<std::string_view, std::string_view>& values);

/// Attributes that are empty are left out.
std::string html_element(std::string_view tag, HtmlAttributes attributes, std::string_view content);

/// These two give nothing if there is no content.
std::string html(std::string_view tag, std::string_view classes, std::string_view content);
std::string html_text(std::string_view tag, std::string_view classes, std::string_view text);

}  // namespace tessera
