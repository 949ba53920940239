// From a value back to its keys. The same statement of keys that reads a struct (record.hpp) also describes it, so a
// new key needs nothing here unless its type is new.
//
// Only keys that are not at their default are listed. That keeps a description short, and keeps it the same when a
// later release adds keys.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "assets/digests.hpp"
#include "glsl/program.hpp"
#include "scene/fact.hpp"
#include "scene/values.hpp"
#include "tessera/predicate.hpp"
#include "tessera/texture.hpp"

namespace tessera::form {

// Values as a scene file would spell them, alike on every machine.
std::string spelt(double number);
std::string spelt(float number);
std::string spelt_text(std::string_view text);
std::string spelt_color(const Color& color);
std::string spelt_terms(const Predicate& predicate);

template <typename T, template <typename...> typename Template>
inline constexpr bool kIsA = false;
template <template <typename...> typename Template, typename... Arguments>
inline constexpr bool kIsA<Template<Arguments...>, Template> = true;

/// Whether a value of this type is one fact, and not several.
template <typename T>
constexpr bool is_plain() {
  if constexpr (kIsA<T, std::vector>) {
    return is_plain<typename T::value_type>();
  } else {
    return std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, std::string> || std::is_same_v<T, Rect> ||
           requires { T::length(); };
  }
}

template <typename Form, typename T>
std::string spelt(const Form& form, const T& value) {
  if constexpr (std::is_same_v<T, bool>) {
    return value ? "true" : "false";
  } else if constexpr (std::is_floating_point_v<T>) {
    return spelt(value);
  } else if constexpr (std::is_enum_v<T> && requires { form.words; }) {
    const auto index = static_cast<size_t>(value);
    return index < form.words.size() ? std::string(form.words[index]) : std::to_string(index);
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    return std::to_string(static_cast<int64_t>(value));
  } else if constexpr (std::is_same_v<T, std::string>) {
    return spelt_text(value);
  } else if constexpr (std::is_same_v<T, Rect>) {
    return spelt(form, glm::ivec4(value.x, value.y, value.width, value.height));
  } else if constexpr (std::is_same_v<T, Color> && !std::is_same_v<Form, Number>) {
    return spelt_color(value);
  } else {
    std::string items;
    if constexpr (kIsA<T, std::vector>) {
      for (const typename T::value_type& item : value) items += (items.empty() ? "" : ", ") + spelt(form, item);
    } else {
      for (int i = 0; i < T::length(); ++i) items += (i == 0 ? "" : ", ") + spelt(form, value[i]);
    }
    return "[" + items + "]";
  }
}

class Describer {
 public:
  /// Keys with the `skipped` names are left out of all that it describes. The names must outlast it.
  explicit Describer(std::span<const std::string_view> skipped) : skipped_(skipped) {}

  /// The facts that have been added since the last call.
  Description take() { return std::exchange(facts_, {}); }

  /// The cameras whose pictures are among the textures that it has described.
  const std::set<std::string>& texture_cameras() const { return texture_cameras_; }

  /// Adds each key that `keys` lists, below `path`.
  template <typename Keys, typename T>
  void add_keys(const Keys& keys, const T& value, const std::string& path = "") {
    static const T usual{};
    add_keys_below(path, keys, value, usual);
  }

  /// Adds what sets `value` apart from `usual`. A form that wraps another has it as its `form`.
  template <typename Form, typename T>
  void add(const std::string& key, const Form& form, const T& value, const T& usual) {
    if constexpr (requires { form.form; }) {
      add(key, form.form, value, usual);
    } else if constexpr (is_plain<T>()) {
      if (value != usual) add_fact(key, spelt(form, value), spelt(form, usual));
    } else if constexpr (kIsA<T, std::optional>) {
      add_optional(key, form, value, usual);
    } else if constexpr (kIsA<T, std::vector>) {
      add_items(key, form, value, usual);
    } else if constexpr (std::is_same_v<T, std::map<std::string, Parameter>>) {
      for (const auto& [name, parameter] : value) add_parameter(below(key, name), parameter);
    } else if constexpr (kIsA<T, std::map>) {
      for (const auto& [name, item] : value) add(below(key, name), form, std::optional(item), {});
    } else if constexpr (kIsA<T, std::variant>) {
      std::visit([&](const auto& held) { add(key, form, std::optional(held), {}); }, value);
    } else if constexpr (requires { form.keys; }) {
      add_keys_below(key, form.keys, value, usual);
    } else if constexpr (requires { form.describe_below(key, value, *this); }) {
      form.describe_below(key, value, *this);
    } else if constexpr (std::is_same_v<T, Texture>) {
      add_texture(key, value, usual);
    } else if constexpr (kIsA<T, std::shared_ptr> && requires { digest_of(*value); }) {
      if (value) add_fact(key, digest_text(*value), "none");
    } else if constexpr (std::is_same_v<T, Predicate>) {
      if (value) add_fact(key, spelt_terms(value), "none");
    }
  }

 private:
  template <typename Keys, typename T>
  void add_keys_below(const std::string& path, const Keys& keys, const T& value, const T& usual) {
    auto key = [&](std::string_view name, auto part, const auto& form, const auto&... /*description*/) {
      if constexpr (std::is_invocable_v<decltype(part), const T&>) {
        if (std::ranges::find(skipped_, name) != skipped_.end()) return;
        add(below(path, name), form, std::invoke(part, value), std::invoke(part, usual));
      }
    };
    keys.list(key);
  }

  template <typename Form, typename T>
  void add_optional(const std::string& key, const Form& form, const std::optional<T>& value,
                    const std::optional<T>& usual) {
    if constexpr (is_plain<T>()) {
      const auto text = [&](const std::optional<T>& each) { return each ? spelt(form, *each) : "none"; };
      if (value != usual) add_fact(key, text(value), text(usual));
    } else {
      add_fact(key, value ? "given" : "none", usual ? "given" : "none");
      if (value) add(key, form, *value, usual.value_or(T{}));
    }
  }

  template <typename Form, typename T>
  void add_items(const std::string& key, const Form& form, const std::vector<T>& values, const std::vector<T>& usual) {
    if constexpr (requires { form.item; }) {
      add_fact(key, "a list of " + std::to_string(values.size()), "a list of " + std::to_string(usual.size()));
      for (size_t i = 0; i < values.size(); ++i) add(below(key, std::to_string(i)), form.item, values[i], T{});
    }
  }

  /// Each asset is read once, however many use it.
  template <typename Asset>
  const std::string& digest_text(const Asset& asset) {
    std::string& text = digests_[&asset];
    if (text.empty()) text = spelt_digest(digest_of(asset));
    return text;
  }

  static std::string below(const std::string& path, std::string_view name);
  static std::string spelt_digest(uint32_t digest);
  void add_fact(const std::string& key, std::string value, std::string usual);
  void add_parameter(const std::string& key, const Parameter& parameter);
  void add_texture(const std::string& key, const Texture& texture, const Texture& usual);

  std::span<const std::string_view> skipped_;
  Description facts_;
  std::map<const void*, std::string> digests_;
  std::set<std::string> texture_cameras_;
};

}  // namespace tessera::form
