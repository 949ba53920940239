// What a command is. Each has a file of its own, and a row in the table in commands.cpp.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "cli/context.hpp"
#include "cli/flags.hpp"

namespace tessera::cli {

enum class ExitCode { done = 0, expectation_failed = 1, error = 2 };

class Command {
 public:
  virtual ~Command() = default;

  /// Binds the command's arguments and flags to its members, and gives its examples.
  virtual void declare(Flags& flags) = 0;
  /// Whatever it throws is printed as an error, and the exit code is then 2.
  virtual ExitCode run(Context& context) = 0;
};

std::unique_ptr<Command> make_render_command();
std::unique_ptr<Command> make_pick_command();
std::unique_ptr<Command> make_explain_command();
std::unique_ptr<Command> make_compare_command();
std::unique_ptr<Command> make_test_command();
std::unique_ptr<Command> make_info_command();
std::unique_ptr<Command> make_schema_command();
std::unique_ptr<Command> make_bench_command();

struct CommandEntry {
  std::string_view name, summary;
  std::unique_ptr<Command> (*make)();
};

/// In the order in which the help lists them.
std::span<const CommandEntry> commands();

}  // namespace tessera::cli
