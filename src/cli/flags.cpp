#include "cli/flags.hpp"

#include <cassert>
#include <utility>

#include "base/text.hpp"
#include "cli/table.hpp"
#include "tessera/error.hpp"

namespace tessera::cli {
namespace {

template <typename Target>
Flags::Reader store_in(Target& target) {
  return [&target](const std::string& value) { target = value; };
}

Flags::Reader append_to(std::vector<std::string>& target) {
  return [&target](const std::string& value) { target.push_back(value); };
}

std::string see_help(const std::string& command) { return "; see \"tessera " + command + " --help\""; }

}  // namespace

void Flags::argument(std::string name, std::string help, std::string& target) {
  arguments_.push_back({"", std::move(name), std::move(help), Count::one, store_in(target)});
}

void Flags::optional_argument(std::string name, std::string help, std::optional<std::string>& target) {
  arguments_.push_back({"", std::move(name), std::move(help), Count::optional, store_in(target)});
}

void Flags::arguments(std::string name, std::string help, std::vector<std::string>& target) {
  arguments_.push_back({"", std::move(name), std::move(help), Count::many, append_to(target)});
}

void Flags::toggle(std::string names, std::string help, bool& target) {
  const auto set = [&target](const std::string&) { target = true; };
  flags_.push_back({std::move(names), "", std::move(help), Count::none, set, section_});
}

void Flags::toggle(std::string names, std::string value, std::string help, Reader read) {
  flags_.push_back({std::move(names), std::move(value), std::move(help), Count::none, std::move(read), section_});
}

void Flags::option(std::string names, std::string value, std::string help, Reader read) {
  flags_.push_back({std::move(names), std::move(value), std::move(help), Count::optional, std::move(read), section_});
}

void Flags::option(std::string names, std::string value, std::string help, std::optional<std::string>& target) {
  option(std::move(names), std::move(value), std::move(help), store_in(target));
}

void Flags::option_or_toggle(std::string names, std::string value, std::string help, Reader read) {
  option(std::move(names), "[" + std::move(value) + "]", std::move(help), std::move(read));
  flags_.back().may_stand_alone = true;
}

void Flags::repeatable(std::string names, std::string value, std::string help, Reader read) {
  flags_.push_back({std::move(names), std::move(value), std::move(help), Count::many, std::move(read), section_});
}

void Flags::repeatable(std::string names, std::string value, std::string help, std::vector<std::string>& target) {
  repeatable(std::move(names), std::move(value), std::move(help), append_to(target));
}

void Flags::section(std::string heading) { section_ = std::move(heading); }

void Flags::example(std::string purpose, std::string command) {
  assert(command.starts_with("tessera"));
  examples_ += "  # " + std::move(purpose) + "\n  " + std::move(command) + "\n";
}

std::string Flags::help(const std::string& command, const std::string& summary) const {
  std::string text = summary + ".\n\nUsage: tessera " + command;
  Table table;
  for (const Flag& argument : arguments_) {
    text += argument.count == Count::optional ? " [" + argument.value + "]" : " " + argument.value;
    if (argument.count == Count::many) text += "...";
    table.add({argument.value, argument.help});
  }
  text += " [FLAGS]\n";

  const std::string* section = nullptr;
  for (const Flag& flag : flags_) {
    if (section == nullptr || flag.section != *section) {
      text += std::exchange(table, {}).text() + "\n" + flag.section + ":\n";
      section = &flag.section;
    }
    const bool is_joined = flag.count == Count::none && !flag.value.empty();
    const std::string value = is_joined ? "[=" + flag.value + "]" : " " + flag.value;
    table.add({flag.names + value + (flag.count == Count::many ? " ..." : ""), flag.help});
  }
  table.add({"-h,--help", "Print this help"});
  return text + table.text() + "\nExamples:\n" + examples_;
}

// `words` are what CLI11 has left over: the arguments, any flags that it doesn't know, and the "--" between them.
void Flags::read_arguments(const std::string& command, const std::vector<std::string>& words) const {
  std::vector<std::string> values;
  bool flags_ended = false;
  for (const std::string& word : words) {
    if (flags_ended || word.size() < 2 || word[0] != '-') {
      if (word.empty()) throw Error("an argument is empty" + see_help(command));
      values.push_back(word);
    } else if (word == "--") {
      flags_ended = true;
    } else {
      refuse_flag(command, word.substr(0, word.find('=')));
    }
  }

  auto value = values.begin();
  for (const Flag& argument : arguments_) {
    if (value != values.end()) {
      argument.read(*value++);
    } else if (argument.count == Count::one) {
      throw Error(argument.value + " is missing" + see_help(command));
    }
    while (argument.count == Count::many && value != values.end()) argument.read(*value++);
  }
  if (value != values.end()) throw Error("unexpected argument " + quoted(*value) + see_help(command));
}

void Flags::refuse_flag(const std::string& command, const std::string& word) const {
  std::vector<std::string> names = {"--help"};
  for (const Flag& flag : flags_) names.push_back(flag.names.substr(flag.names.rfind("--")));
  const std::string guess = did_you_mean(word, names);
  throw Error("unknown flag " + quoted(word) + (guess.empty() ? see_help(command) : guess));
}

}  // namespace tessera::cli
