// How the library reports trouble. It never prints and never exits.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>

namespace tessera {

/// Where in the input something was found. Unknown members stay empty or 0.
struct Place {
  std::string file;
  int line = 0;         ///< From 1.
  int column = 0;       ///< From 1.
  std::string pointer;  ///< A JSON pointer, such as "/objects/0".
};

struct Diagnostic {
  Place place;
  std::string message;
  /// Marks a warning about an input that release 1.0 drew without one. It fails nothing unless that is asked for.
  bool advisory = false;
};

/// A warning with that mark.
Diagnostic advisory(Place place, std::string message);

/// One line, as compilers write them: `room.json:7:41: error: /objects/0: unknown key "rastor"`.
std::string describe(const Diagnostic& diagnostic, const std::string& severity);

/// Thrown for bad input and failed writes. `what()` is the diagnostic, described as an error.
class Error : public std::runtime_error {
 public:
  explicit Error(std::string message);
  Error(Place place, std::string message);

  const Diagnostic& diagnostic() const { return diagnostic_; }

 private:
  Diagnostic diagnostic_;
};

/// Receives each warning. It may be empty, and may throw to turn a warning into an error. What it throws for an
/// advisory is ignored, unless `LoadOptions::advisories_may_fail` is set.
using WarningHandler = std::function<void(const Diagnostic&)>;

}  // namespace tessera
