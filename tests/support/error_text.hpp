#pragma once

#include <string>
#include <string_view>

#include "tessera/error.hpp"

namespace tessera::test {

/// What the Error that `action` throws says; empty if it throws none.
template <typename Action>
std::string error_text(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

}  // namespace tessera::test

/// Checks that `text` contains `part`, and shows the text if it doesn't.
#define CHECK_MENTIONS(text, part)                                         \
  do {                                                                     \
    const std::string whole_text(text);                                    \
    CHECK_MESSAGE(whole_text.find(part) != std::string::npos, whole_text); \
  } while (false)

/// Checks that `expression` throws an Error that contains `part`.
#define CHECK_REFUSED(expression, part) CHECK_MENTIONS(tessera::test::error_text([&] { (void)(expression); }), part)
