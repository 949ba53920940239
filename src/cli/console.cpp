#include "cli/console.hpp"

#include <array>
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

std::error_code write_over_status(Stream stream, std::string_view bytes) {
  const std::lock_guard lock(console_mutex);
  if (status_shown && is_terminal(stream)) {
    os::write(Stream::err, kEraseLine);
    status_shown = false;
  }
  return os::write(stream, bytes);
}

void print_diagnostic(const Diagnostic& diagnostic, std::string_view severity, Style style) {
  const Place& place = diagnostic.place;
  const Diagnostic safe{{printable(place.file), place.line, place.column, printable(place.pointer)},
                        printable(diagnostic.message)};
  const std::string line = describe(safe, styled(severity, style, Stream::err)) + '\n';
  write_over_status(Stream::err, place.file.empty() ? "tessera: " + line : line);
}

}  // namespace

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
  const std::error_code error = write_over_status(Stream::out, bytes);
  if (error) throw Error("cannot write to standard output: " + error.message());
}

void print_json(const JsonValue& value) { print(value.text() + '\n'); }

void print_warning(const Diagnostic& warning) { print_diagnostic(warning, "warning", Style::yellow); }

void print_error(const Diagnostic& error) { print_diagnostic(error, "error", Style::red); }

void print_note(std::string_view text) { write_over_status(Stream::err, printable(text) + '\n'); }

void show_status(std::string_view text) {
  const std::lock_guard lock(console_mutex);
  os::write(Stream::err, kEraseLine);
  os::write(Stream::err, text);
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
