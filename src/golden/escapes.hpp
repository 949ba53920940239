// Putting any bytes into HTML, XML, URLs, globs and shell commands so that they stay mere text.
#pragma once

#include <string>
#include <string_view>

namespace tessera {

/// For the text or a quoted attribute of HTML or XML. What they can't hold is shown as `printable` shows it.
std::string markup_text(std::string_view text);

/// Percent-encodes all but letters, digits and `-._/`.
std::string url_path(std::string_view path);
std::string from_url_path(std::string_view url);

std::string base64(std::string_view bytes);

/// A glob that matches `text`, with no wildcards.
std::string literal_glob(std::string_view text);

/// One word of a POSIX shell, all printable.
std::string shell_word(std::string_view text);

}  // namespace tessera
