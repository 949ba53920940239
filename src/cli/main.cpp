// The program: finds the command, runs it, and makes sure that every way of failing is exit code 2 with a message.
#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <vector>

#include "base/os.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/table.hpp"
#include "tessera/version.hpp"

namespace tessera::cli {
namespace {

// Memory may have run out where no exception can pass, so this takes none.
[[noreturn]] void end_with_error() {
  os::write(Stream::err, "tessera: error: out of memory, or a fault in Tessera itself\n");
  std::_Exit(static_cast<int>(ExitCode::error));
}

std::string program_help() {
  Table table;
  for (const CommandEntry& entry : commands()) table.add({std::string(entry.name), std::string(entry.summary)});
  return "Tessera draws scenes and models on the CPU, with the same pixels on every machine.\n\n"
         "Usage: tessera COMMAND [ARGUMENTS] [FLAGS]\n"
         "       tessera COMMAND --help\n"
         "       tessera --version\n\n"
         "Commands:\n" +
         table.text() +
         "\nExit codes: 0 done, 1 a comparison or expectation failed, 2 bad usage, bad input or a failed write.\n\n"
         "Examples:\n"
         "  tessera render chair.obj\n"
         "  tessera pick room.json --pixel 160,120\n"
         "  tessera test scenes --golden golden\n";
}

const CommandEntry* find_command(std::string_view name) {
  const auto entry = std::ranges::find(commands(), name, &CommandEntry::name);
  return entry == commands().end() ? nullptr : &*entry;
}

[[noreturn]] void refuse_command(const std::string& word) {
  std::vector<std::string> names;
  for (const CommandEntry& entry : commands()) names.emplace_back(entry.name);
  std::string remedy = did_you_mean(word, names);
  std::error_code ignored;
  if (std::filesystem::is_regular_file(word, ignored)) remedy = "; to draw that file, run: tessera render " + word;
  if (remedy.empty()) remedy = "; the commands are " + quoted_list(names);
  throw Error((word.starts_with('-') ? "there is no command after " : "unknown command ") + quoted(word) + remedy);
}

ExitCode run_reporting_errors(Command& command, Context& context) {
  try {
    return command.run(context);
  } catch (const std::exception& exception) {
    Diagnostic error = diagnose(exception);
    if (error.place.file.empty() && !error.place.pointer.empty()) error.place.file = context.subject;
    print_error(error);
    return ExitCode::error;
  }
}

// Never returns once the command has run: `exit` leaves the scene, the assets and the renderer where they are, which
// saves freeing them, and a leak checker still finds them reachable.
[[noreturn]] void run_command(const CommandEntry& entry, std::span<const std::string> words) {
  const std::unique_ptr<Command> command = entry.make();
  Context context;
  Flags flags;
  command->declare(flags);
  context.declare(flags);
  const std::optional<std::string> help = flags.parse(std::string(entry.name), std::string(entry.summary), words);
  if (help) print(*help);
  std::exit(static_cast<int>(help ? ExitCode::done : run_reporting_errors(*command, context)));
}

void run_program(std::vector<std::string> words) {
  if (words.empty()) throw Error("no command was given; \"tessera --help\" lists them");
  // "help render" is "render --help".
  if (words[0] == "help") words[0] = "--help";
  const bool starts_with_flag = words[0].starts_with('-');
  const ProgramFlag flag = starts_with_flag ? parse_program_flag(words[0]) : ProgramFlag::other;
  if (flag == ProgramFlag::version) return print("tessera " + std::string(version()) + "\n");

  // The command may also follow its flags.
  const auto last = starts_with_flag ? words.end() : words.begin() + 1;
  for (auto word = words.begin(); word != last; ++word) {
    if (const CommandEntry* entry = find_command(*word)) {
      words.erase(word);
      run_command(*entry, words);
    }
  }
  if (flag != ProgramFlag::help) refuse_command(words[0]);
  print(program_help());
}

}  // namespace
}  // namespace tessera::cli

int main(int argc, char** argv) {
  using namespace tessera::cli;
  std::set_terminate(end_with_error);
  tessera::os::ignore_write_signals();
  tessera::os::occupy_closed_streams();
  try {
    run_program({argv + std::min(argc, 1), argv + argc});
    return static_cast<int>(ExitCode::done);
  } catch (const std::exception& exception) {
    print_error(diagnose(exception));
    return static_cast<int>(ExitCode::error);
  }
}
