#include "scene/json_edit.hpp"

#include <charconv>
#include <span>

#include "base/json_value.hpp"
#include "base/text.hpp"
#include "scene/item_names.hpp"
#include "scene/json_parser.hpp"

namespace tessera {
namespace {

/// The edit's value as JSON text.
std::string edit_value(const SceneEdit& edit) {
  JsonDocument trial{.text = to_utf8(edit.value)};
  try {
    parse_json_value(trial, 0, 0);
    return trial.text + "\n";  // The line's end closes a comment.
  } catch (const Error&) {
    return JsonValue(trial.text).text();
  }
}

/// Text for containers that hold only `value`, at the end of `path`.
std::string wrapped(std::span<const std::string> path, const std::string& value) {
  std::string opening;
  std::string closing;
  for (const std::string& token : path) {
    const bool is_index = token == "0" || token == "-";
    opening += is_index ? "[" : "{" + JsonValue(token).text() + ":";
    closing += is_index ? ']' : '}';
  }
  return opening + value + std::string(closing.rbegin(), closing.rend());
}

/// The values on the way from `container` to what `token` names, or none if that is for the edit to add.
std::vector<Json> step_into(Json container, const std::string& token, const SceneEdit& edit) {
  if (container.is(JsonType::object)) {
    const Json member = container.find(token);
    return member ? std::vector{member} : std::vector<Json>();
  }
  const auto refuse = [&](const std::string& reason) {
    container.fail(edit_origin(edit) + " cannot be applied: this is " + container.shown() + reason);
  };
  if (!container.is(JsonType::array)) refuse(", which has no " + quoted(token) + "; set the whole value");
  if (is_item_name(token)) {
    std::vector<Json> way = way_to_item(container, token);
    if (way.empty()) refuse(", which has " + no_such_item({container}, token));
    return way;
  }

  size_t index = container.size();
  const std::errc error = std::from_chars(token.data(), token.data() + token.size(), index).ec;
  if (token != "-" && (error != std::errc{} || index > container.size())) {
    refuse(", which has no item " + quoted(token) + "; items count from 0, and - adds one");
  }
  for (const Json item : container) {
    if (index-- == 0) return {item};
  }
  return {};
}

std::vector<JsonNode> parse_addition(JsonDocument& document, const SceneEdit& edit, const std::string& text,
                                     size_t depth) {
  document.text += '\n';
  document.additions.push_back({document.text.size(), edit_origin(edit)});
  document.text += text;
  return parse_json_value(document, document.additions.back().offset, static_cast<int>(depth));
}

/// An edit that turns the material's name at the first `depth` tokens of `edit`'s pointer into an instance of it.
SceneEdit instance_in_place_of(Json name, const SceneEdit& edit, size_t depth) {
  size_t end = 0;
  for (size_t i = 0; i < depth; ++i) end = edit.pointer.find('/', end + 1);
  return {edit.pointer.substr(0, end), JsonObject{{"extends", name.text()}}.text()};
}

/// Whether the first `depth` tokens of `path` lead to where an object takes a material.
bool leads_to_material(std::span<const std::string> path, size_t depth) {
  return (depth >= 1 && (path[depth - 1] == "material" || path[depth - 1] == "override")) ||
         (depth >= 2 && path[depth - 2] == "parts");
}

}  // namespace

std::string edit_origin(const SceneEdit& edit) {
  return edit.origin.empty() ? "--set " + printable(edit.pointer) : edit.origin;
}

std::vector<std::string> edit_path(const SceneEdit& edit) {
  const std::string pointer = to_utf8(edit.pointer);
  const auto refuse = [&](const std::string& reason) {
    throw Error(edit_origin(edit) + ": " + quoted(pointer) + " is not a JSON pointer; " + reason);
  };
  if (!pointer.empty() && pointer[0] != '/') refuse("write it as /objects/0/scale, with a slash first");
  std::vector<std::string> path;
  for (size_t i = 0; i < pointer.size(); ++i) {
    if (pointer[i] == '/') {
      path.emplace_back();
    } else if (pointer[i] != '~') {
      path.back() += pointer[i];
    } else {
      if (pointer[++i] != '0' && pointer[i] != '1') refuse("in a key, write ~0 for ~ and ~1 for /");
      path.back() += pointer[i] == '0' ? '~' : '/';
    }
  }
  return path;
}

void apply_edit(JsonDocument& document, const SceneEdit& edit) {
  const std::vector<std::string> path = edit_path(edit);
  std::vector<JsonNode>& nodes = document.nodes;
  std::vector<size_t> trail{0};  // The nodes along as much of the path as exists.
  size_t step = 0;
  for (; step < path.size(); ++step) {
    const Json here{&document, &nodes[trail.back()]};
    if (here.is(JsonType::string) && leads_to_material(path, step)) {
      apply_edit(document, instance_in_place_of(here, edit, step));
      return apply_edit(document, edit);
    }
    const std::vector<Json> way = step_into(here, path[step], edit);
    if (way.empty()) break;
    for (const Json next : way) trail.push_back(next.node() - nodes.data());
  }

  const size_t depth = trail.size() - 1;
  const size_t last = trail.back();
  const size_t end = last + nodes[last].span;
  size_t begin = last;
  std::vector<JsonNode> added;
  if (step == path.size()) {
    added = parse_addition(document, edit, edit_value(edit), depth);
    trail.pop_back();
  } else {
    // Parse a container of the one new member, and move the member out of it.
    const std::string inner = wrapped(std::span(path).subspan(step + 1), edit_value(edit));
    const bool keyed = nodes[last].type == JsonType::object;
    const std::string text = keyed ? "{" + JsonValue(path[step]).text() + ":" + inner + "}" : "[" + inner + "]";
    added = parse_addition(document, edit, text, depth);
    added.erase(added.begin());
    begin = end;
    ++nodes[last].size;
  }
  for (const size_t outer : trail) nodes[outer].span += static_cast<uint32_t>(added.size() - (end - begin));
  const auto at = [&](size_t index) { return nodes.begin() + static_cast<ptrdiff_t>(index); };
  nodes.insert(nodes.erase(at(begin), at(end)), added.begin(), added.end());
  refuse_repeated_keys({&document, &nodes[last]});
}

}  // namespace tessera
