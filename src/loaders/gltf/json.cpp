#include "loaders/gltf/json.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/text.hpp"

namespace tessera::gltf {
namespace {

using Json = nlohmann::json;

constexpr int kMaxJsonDepth = 256;

// Printing JSON recurses.
void check_json_depth(const Json& value, int depth) {
  if (!value.is_structured()) return;
  if (depth > kMaxJsonDepth) throw Error("the JSON nests deeper than the limit of " + std::to_string(kMaxJsonDepth));
  for (const Json& member : value) check_json_depth(member, depth + 1);
}

// The word that the parser stopped in or just after, if it is one that Python and C print for a float.
std::string_view non_finite_word_at(std::string_view text, size_t offset) {
  for (const std::string_view word : {"Infinity", "NaN", "nan", "inf"}) {
    if (const size_t start = text.rfind(word, offset); start != text.npos && offset - start <= 1) return word;
  }
  return {};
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
      if (const std::string_view word = non_finite_word_at(text, before.size()); !word.empty()) {
        throw Error(place, "the glTF's JSON is not valid: " + quoted(word) +
                               " is not a JSON number; remove the value, or export the model without it");
      }
    }
    std::string_view reason = error.what();
    reason.remove_prefix(reason.find(place.line > 0 ? ':' : ']') + 1);
    throw Error(place, "the glTF's JSON is not valid:" + printable(reason.substr(0, 160)));
  }
}

const Json* member_of(const Json* object, std::string_view key) {
  if (object == nullptr) return nullptr;
  const auto member = object->find(key);
  return member == object->end() ? nullptr : &*member;
}

bool is_float_sized(double number) { return std::abs(number) <= 1e30; }

}  // namespace

JsonTree::JsonTree(std::string_view bytes, ModelSource& source)
    : json_(std::make_unique<Json>(parse_json(bytes))), source_(source) {
  check_json_depth(*json_, 1);
}

JsonTree::~JsonTree() = default;

void JsonTree::advise(const Place& place, const std::string& message) {
  if (advised_.insert(message).second) source_.warn(advisory(place, message));
}

Value::Value(JsonTree* tree, const Json* json, std::string pointer)
    : tree_(tree), json_(json == nullptr || json->is_null() ? nullptr : json), pointer_(std::move(pointer)) {}

void Value::fail(const std::string& message) const { throw Error(place(), message); }

void Value::forgive(const std::string& message) const { tree_->advise(place(), message); }

void Value::expect(bool holds, std::string_view expected) const {
  if (!holds) fail("expected " + std::string(expected) + ", but found " + printable(json_->dump().substr(0, 60)));
}

const Value& Value::present() const {
  if (json_ == nullptr) fail("a value is needed here, but there is none");
  return *this;
}

Value Value::or_none() const {
  if (json_ == nullptr || number_in(*json_) != -1) return *this;
  forgive("-1 is read as none");
  return {tree_, nullptr, pointer_};
}

Value Value::operator[](std::string_view key) const {
  if (is_array() && json_->empty()) {
    forgive("an empty array is read as an empty object");
  } else {
    expect(json_ == nullptr || json_->is_object(), "an object");
  }
  const Json* const member = member_of(json_, key);
  return {tree_, member, member == nullptr ? pointer_ : pointer_ + "/" + printable(key)};
}

Value Value::required(std::string_view key) const {
  Value member = (*this)[key];
  if (!member) fail(quoted(key) + " is missing");
  return member;
}

std::vector<std::string> Value::keys() const {
  std::vector<std::string> keys;
  if (json_ == nullptr) return keys;
  expect(json_->is_object(), "an object");
  for (const auto& member : json_->items()) keys.push_back(member.key());
  return keys;
}

Value Value::extension(std::string_view name) const {
  const Json* const found = member_of(member_of(json_, "extensions"), name);
  return found != nullptr && found->is_object() ? (*this)["extensions"][name] : Value(tree_, nullptr, pointer_);
}

std::vector<std::string> Value::extension_names() const {
  const Json* const found = member_of(json_, "extensions");
  return found != nullptr && found->is_object() ? (*this)["extensions"].keys() : std::vector<std::string>();
}

std::vector<std::string> Value::unseen_extension_names() const {
  const bool is_new = member_of(json_, "extensions") != nullptr && tree_->seen_.insert(json_).second;
  return is_new ? extension_names() : std::vector<std::string>();
}

std::string_view Value::name() const {
  const Json* const found = member_of(json_, "name");
  return found != nullptr && found->is_string() ? found->get_ref<const std::string&>() : std::string_view();
}

std::string Value::name_or(size_t index) const { return name().empty() ? std::to_string(index) : std::string(name()); }

size_t Value::written_size() const { return json_ == nullptr ? 0 : json_->dump().size(); }

bool Value::is_array() const { return json_ != nullptr && json_->is_array(); }

size_t Value::size() const {
  if (json_ == nullptr) return 0;
  expect(json_->is_array(), "an array");
  return json_->size();
}

Value Value::at(size_t index) const {
  return {tree_, index < size() ? &(*json_)[index] : nullptr, pointer_ + "/" + std::to_string(index)};
}

std::vector<Value> Value::items() const {
  std::vector<Value> items(size());
  for (size_t i = 0; i < items.size(); ++i) items[i] = at(i);
  return items;
}

bool Value::is_number() const { return json_ != nullptr && json_->is_number(); }

// NaN unless `json`, which is this value or an item of it, is a number.
double Value::number_in(const Json& json) const {
  if (json.is_number()) return json.get<double>();
  constexpr size_t kLongestNumber = 64;
  if (!json.is_string() || json.get_ref<const std::string&>().size() > kLongestNumber) return NAN;
  const Json unquoted = Json::parse(json.get_ref<const std::string&>(), nullptr, false);
  if (!unquoted.is_number()) return NAN;
  forgive("a number in quotes is read as that number");
  return unquoted.get<double>();
}

double Value::number(double fallback) const {
  if (json_ == nullptr) return fallback;
  const double number = number_in(*json_);
  expect(is_float_sized(number), "a number");
  return number;
}

double Value::unbounded_number(double fallback) const { return is_number() ? json_->get<double>() : number(fallback); }

// glTF allows 3.0 for 3.
uint64_t Value::whole(uint64_t fallback, uint64_t most) const {
  if (json_ == nullptr) return fallback;
  const double number = number_in(*json_);
  if (number < 0 || number > static_cast<double>(most) || number != std::floor(number)) {
    expect(false, "a whole number from 0 to " + std::to_string(most));
  }
  return static_cast<uint64_t>(number);
}

bool Value::flag(bool fallback) const {
  if (json_ == nullptr) return fallback;
  if (json_->is_boolean()) return json_->get<bool>();
  if (const std::string word = json_->is_string() ? lower_case(text()) : ""; word == "true" || word == "false") {
    forgive("true and false should not be in quotes");
    return word == "true";
  }
  const double number = number_in(*json_);
  expect(number == 0 || number == 1, "true or false");
  forgive("0 and 1 are read as false and true");
  return number == 1;
}

std::string_view Value::text(std::string_view fallback) const {
  if (json_ == nullptr) return fallback;
  expect(json_->is_string(), "a string");
  return json_->get_ref<const std::string&>();
}

size_t Value::find_among(const std::vector<std::string>& words) const {
  const auto found = std::ranges::find(words, text());
  if (found == words.end()) expect(false, quoted_list(words, "or"));
  return found - words.begin();
}

void Value::numbers(std::span<double> out) const {
  if (json_ == nullptr) return;
  if (is_array() && json_->empty() && !out.empty()) return forgive("an empty array is read as the default");
  const bool fits = is_array() && json_->size() == out.size();
  if (fits)
    std::transform(json_->begin(), json_->end(), out.begin(), [&](const Json& item) { return number_in(item); });
  if (!fits || !std::ranges::all_of(out, is_float_sized)) {
    expect(false, "an array of " + std::to_string(out.size()) + " numbers");
  }
}

int Value::index(std::string_view array) const {
  if (json_ == nullptr) return -1;
  const uint64_t index = whole(0);
  const size_t count = tree_->root()[array].size();
  if (index < count) return static_cast<int>(index);
  fail("index " + std::to_string(index) + " is out of range: the file has " + std::to_string(count) + " " +
       std::string(array));
}

Value Value::follow(std::string_view array) const {
  return json_ == nullptr ? *this : tree_->root()[array].at(index(array));
}

}  // namespace tessera::gltf
