// How a command describes its command line. CLI11 is slow to compile, so only flag_parser.cpp includes it.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tessera::cli {

/// `names` is such as "-o,--output", and `value` is what the help calls the flag's value, such as "WxH".
class Flags {
 public:
  /// Takes one value from the command line. If it throws Error, the flag and the value are put before the message.
  using Reader = std::function<void(const std::string& value)>;

  /// An argument that has to be given.
  void argument(std::string name, std::string help, std::string& target);
  void optional_argument(std::string name, std::string help, std::optional<std::string>& target);
  /// Any number of arguments, none included.
  void arguments(std::string name, std::string help, std::vector<std::string>& target);

  /// A flag that takes no value.
  void toggle(std::string names, std::string help, bool& target);
  /// A flag that stands alone, or has a value joined to it by "=". Alone, it gives `read` an empty one.
  void toggle(std::string names, std::string value, std::string help, Reader read);
  /// A flag that may be given once.
  void option(std::string names, std::string value, std::string help, Reader read);
  void option(std::string names, std::string value, std::string help, std::optional<std::string>& target);
  /// The same, but it may also stand alone. It then gives `read` an empty value.
  void option_or_toggle(std::string names, std::string value, std::string help, Reader read);
  /// A flag that may be given many times, with one value each.
  void repeatable(std::string names, std::string value, std::string help, Reader read);
  void repeatable(std::string names, std::string value, std::string help, std::vector<std::string>& target);

  /// Puts the flags that follow under this heading in the help.
  void section(std::string heading);
  /// Adds an example to the end of the help. `command` starts with "tessera".
  void example(std::string purpose, std::string command);

  /// Hands each value of `words` to its flag. If help is asked for, returns that text instead. Throws Error.
  std::optional<std::string> parse(const std::string& command, const std::string& summary,
                                   std::span<const std::string> words) const;

 private:
  enum class Count { none, optional, one, many };

  /// An argument has a `value` and no `names`.
  struct Flag {
    std::string names, value, help;
    Count count;
    Reader read;
    std::string section;
    bool may_stand_alone = false;
  };

  std::string help(const std::string& command, const std::string& summary) const;
  void read_arguments(const std::string& command, const std::vector<std::string>& words) const;
  [[noreturn]] void refuse_flag(const std::string& command, const std::string& word) const;

  std::vector<Flag> arguments_, flags_;
  std::string section_ = "Flags";
  std::string examples_;
};

/// The flags that need no command.
enum class ProgramFlag { help, version, other };
ProgramFlag parse_program_flag(const std::string& word);

}  // namespace tessera::cli
