#include "cli/console.hpp"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <mutex>
#include <new>
#include <system_error>

#include "base/text.hpp"

namespace tessera::cli {
namespace {

constexpr std::string_view kEraseLine = "\r\x1b[K";

// Keeps the lines of different threads apart, and guards `status_shown`.
std::mutex console_mutex;
bool status_shown = false;

// Returns 0 or the reason for failing.
int write_stream(Stream stream, std::string_view bytes) {
  pollfd target{.fd = static_cast<int>(stream), .events = POLLOUT};
  while (!bytes.empty()) {
    const ssize_t count = write(target.fd, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno == EAGAIN) {
      // Another program that shares the stream has made it non-blocking.
      poll(&target, 1, -1);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

int write_over_status(Stream stream, std::string_view bytes) {
  const std::lock_guard lock(console_mutex);
  if (status_shown && is_terminal(stream)) {
    write_stream(Stream::err, kEraseLine);
    status_shown = false;
  }
  return write_stream(stream, bytes);
}

void print_diagnostic(const Diagnostic& diagnostic, std::string_view severity, Style style) {
  const Place& place = diagnostic.place;
  const Diagnostic safe{{printable(place.file), place.line, place.column, printable(place.pointer)},
                        printable(diagnostic.message)};
  const std::string line = describe(safe, styled(severity, style, Stream::err)) + '\n';
  write_over_status(Stream::err, place.file.empty() ? "tessera: " + line : line);
}

}  // namespace

bool is_terminal(Stream stream) { return isatty(static_cast<int>(stream)) != 0; }

bool takes_escapes(Stream stream) {
  const char* terminal = std::getenv("TERM");
  return is_terminal(stream) && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

std::string styled(std::string_view text, Style style, Stream stream) {
  const char* no_color = std::getenv("NO_COLOR");
  if ((no_color != nullptr && *no_color != '\0') || !takes_escapes(stream)) return std::string(text);
  constexpr std::array kStyleCodes = {"\x1b[1m", "\x1b[1;31m", "\x1b[1;32m", "\x1b[1;33m"};
  return kStyleCodes.at(static_cast<size_t>(style)) + std::string(text) + "\x1b[0m";
}

void print(std::string_view bytes) {
  const int failure = write_over_status(Stream::out, bytes);
  if (failure != 0) throw Error("cannot write to standard output: " + std::generic_category().message(failure));
}

void print_json(const JsonText& value) { print(value.text() + '\n'); }

void print_warning(const Diagnostic& warning) { print_diagnostic(warning, "warning", Style::yellow); }

void print_error(const Diagnostic& error) { print_diagnostic(error, "error", Style::red); }

void print_note(std::string_view text) { write_over_status(Stream::err, printable(text) + '\n'); }

void show_status(std::string_view text) {
  const std::lock_guard lock(console_mutex);
  write_stream(Stream::err, kEraseLine);
  write_stream(Stream::err, text);
  status_shown = !text.empty();
}

Diagnostic diagnose(const std::exception& exception) {
  if (const auto* error = dynamic_cast<const Error*>(&exception)) return error->diagnostic();
  if (dynamic_cast<const std::bad_alloc*>(&exception) != nullptr) {
    return {{}, "out of memory; a smaller picture or fewer --threads need less"};
  }
  return {{}, exception.what()};
}

}  // namespace tessera::cli
