#include "golden/markup.hpp"

#include "golden/escapes.hpp"

namespace tessera {

std::string filled_in(std::string_view form, const std::map<std::string_view, std::string_view>& values) {
  std::string text;
  for (size_t open = form.find("{{"); open != std::string_view::npos; open = form.find("{{")) {
    const size_t close = form.find("}}", open);
    text.append(form.substr(0, open)).append(values.at(form.substr(open + 2, close - open - 2)));
    form.remove_prefix(close + 2);
  }
  return text.append(form);
}

std::string html_element(std::string_view tag, HtmlAttributes attributes, std::string_view content) {
  std::string text = "<" + std::string(tag);
  for (const auto& [name, value] : attributes) {
    if (!value.empty()) text.append(" ").append(name).append("=\"").append(markup_text(value)).append("\"");
  }
  return text.append(">").append(content).append("</").append(tag).append(">\n");
}

std::string html(std::string_view tag, std::string_view classes, std::string_view content) {
  return content.empty() ? "" : html_element(tag, {{"class", classes}}, content);
}

std::string html_text(std::string_view tag, std::string_view classes, std::string_view text) {
  return html(tag, classes, markup_text(text));
}

}  // namespace tessera
