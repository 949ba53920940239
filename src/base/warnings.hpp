// Handing warnings to the library's user.
#pragma once

#include <exception>

#include "tessera/error.hpp"

namespace tessera {

/// Calls `handler`, which hears of an advisory but cannot make it an error: one that throws on every warning must go on
/// accepting what release 1.0 gave it no warning about.
inline void warn_leniently(const WarningHandler& handler, const Diagnostic& warning) {
  try {
    handler(warning);
  } catch (const std::exception&) {
    if (!warning.advisory) throw;
  }
}

}  // namespace tessera
