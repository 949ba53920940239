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
};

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

/// Receives each warning. It may be empty, and may throw to turn a warning into an error.
using WarningHandler = std::function<void(const Diagnostic&)>;

}  // namespace tessera
