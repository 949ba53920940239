// The program: finds the command, runs it, and makes sure that every way of failing is exit code 2 with a message.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <vector>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/table.hpp"
#include "tessera/version.hpp"

namespace tessera::cli {
namespace {

void turn_signals_into_errors() {
  // A closed pipe or a limit on file size then makes the write fail instead.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::set_terminate([] {
    // Memory may have run out where no exception can pass, so this takes none.
    constexpr std::string_view kMessage = "tessera: error: out of memory, or a fault in Tessera itself\n";
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, kMessage.data(), kMessage.size());
    std::_Exit(static_cast<int>(ExitCode::error));
  });
}

// The next file to be opened would get a closed stream's number, and with it whatever is printed. Each is opened the
// wrong way round, so that using it still fails.
void occupy_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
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

// Never returns once the command has run: `exit` leaves the scene, the assets and the renderer where they are, which
// saves freeing them, and a leak checker still finds them reachable.
[[noreturn]] void run_command(const CommandEntry& entry, std::span<char* const> words) {
  const std::unique_ptr<Command> command = entry.make();
  Context context;
  Flags flags;
  command->declare(flags);
  context.declare(flags);
  const std::optional<std::string> help = flags.parse(std::string(entry.name), std::string(entry.summary), words);
  if (help) print(*help);
  std::exit(static_cast<int>(help ? ExitCode::done : command->run(context)));
}

void run_program(std::vector<char*> words) {
  if (words.empty()) throw Error("no command was given; \"tessera --help\" lists them");
  const std::string first = words[0];
  if (first == "--version" || first == "-V") return print("tessera " + std::string(version()) + "\n");

  // The command may also follow flags, and "help render" is "render --help".
  std::string help_flag = "--help";
  if (first == "help") words[0] = help_flag.data();
  const auto last = words[0][0] == '-' ? words.end() : words.begin() + 1;
  for (auto word = words.begin(); word != last; ++word) {
    if (const CommandEntry* entry = find_command(*word)) {
      words.erase(word);
      run_command(*entry, words);
    }
  }
  if (words[0] != help_flag && first != "-h") refuse_command(first);
  print(program_help());
}

}  // namespace
}  // namespace tessera::cli

int main(int argc, char** argv) {
  using namespace tessera::cli;
  turn_signals_into_errors();
  occupy_closed_streams();
  try {
    run_program({argv + std::min(argc, 1), argv + argc});
    return static_cast<int>(ExitCode::done);
  } catch (const std::exception& exception) {
    print_error(diagnose(exception));
    return static_cast<int>(ExitCode::error);
  }
}
