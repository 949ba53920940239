// The parsing, apart from the rest so that CLI11 is compiled once, beside other work.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "base/text.hpp"
#include "cli/flags.hpp"
#include "tessera/error.hpp"

namespace tessera::cli {
namespace {

void read_flag_value(const std::string& name, const std::string& value, const Flags::Reader& read) {
  if (value.empty()) throw Error(name + " has an empty value");
  try {
    read(value);
  } catch (const Error& error) {
    throw Error(name + " " + quoted(value) + ": " + error.diagnostic().message);
  }
}

}  // namespace

std::optional<std::string> Flags::parse(const std::string& command, const std::string& summary,
                                        std::span<const std::string> words) const {
  CLI::App app;
  // Arguments are left over for `read_arguments`: CLI11 would take a file called "[a,b]" for a list.
  app.allow_extras();
  std::vector<std::pair<const Flag*, const CLI::Option*>> options;
  options.reserve(flags_.size());
  for (const Flag& flag : flags_) {
    CLI::Option* option = flag.count == Count::none ? app.add_flag(flag.names) : app.add_option(flag.names);
    if (flag.may_stand_alone) option->expected(0, 1);
    options.emplace_back(&flag, option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)->type_name(flag.value));
  }

  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::CallForHelp&) {
    return help(command, summary);
  } catch (const CLI::ParseError& error) {
    throw Error(error.what());
  }

  read_arguments(command, app.remaining());
  for (const auto& [flag, option] : options) {
    const std::vector<std::string>& values = option->results();
    if (values.empty()) continue;
    const std::string name = option->get_name();
    if (flag->count == Count::optional && values.size() > 1) throw Error(name + " may be given only once");
    for (const std::string& value : values) {
      // CLI11 gives a bare flag the value "1" or "true", depending on its version.
      if (flag->count == Count::none ? value == "1" || value == "true" : flag->may_stand_alone && value.empty()) {
        flag->read("");
        continue;
      }
      if (flag->value.empty()) throw Error(name + " takes no value");
      read_flag_value(name, value, flag->read);
    }
  }
  return std::nullopt;
}

ProgramFlag parse_program_flag(const std::string& word) {
  CLI::App app;
  app.set_help_flag();
  const CLI::Option* const help = app.add_flag("-h,--help");
  const CLI::Option* const version = app.add_flag("-V,--version");
  app.allow_extras()->parse(std::vector{word});
  if (app.remaining_size() > 0) return ProgramFlag::other;
  return *version ? ProgramFlag::version : *help ? ProgramFlag::help : ProgramFlag::other;
}

}  // namespace tessera::cli
