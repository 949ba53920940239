// The standard streams. Nothing is buffered, and any thread may print.
#pragma once

#include <exception>
#include <string>
#include <string_view>

#include "base/json_value.hpp"
#include "base/os.hpp"
#include "tessera/error.hpp"

namespace tessera::cli {

using os::is_terminal;
using os::Stream;

enum class Style { bold, red, green, yellow };

/// Whether it is a terminal that can show colour and rewrite a line.
bool takes_escapes(Stream stream);

/// `text` in colour, if `stream` is a terminal and NO_COLOR is not set.
std::string styled(std::string_view text, Style style, Stream stream = Stream::out);

/// Writes to standard output as it is, so names from files must have been made safe. Throws Error if that fails.
void print(std::string_view bytes);
/// One line of standard output.
void print_json(const JsonValue& value);

/// These write a line to standard error, made safe for a terminal. They don't fail: nobody could be told.
void print_warning(const Diagnostic& warning);
void print_error(const Diagnostic& error);
void print_note(std::string_view text);

/// Shows `text` on the terminal's last line, until other output or an empty `text` takes it away.
void show_status(std::string_view text);

/// What to tell the user about any exception.
Diagnostic diagnose(const std::exception& exception);

}  // namespace tessera::cli
