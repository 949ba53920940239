#include "tessera/error.hpp"

#include <utility>

namespace tessera {

Diagnostic advisory(Place place, std::string message) { return {std::move(place), std::move(message), true}; }

std::string describe(const Diagnostic& diagnostic, const std::string& severity) {
  const Place& place = diagnostic.place;
  std::string text = place.file;
  if (!text.empty()) {
    if (place.line > 0) text += ":" + std::to_string(place.line);
    if (place.line > 0 && place.column > 0) text += ":" + std::to_string(place.column);
    text += ": ";
  }
  text += severity + ": ";
  if (!place.pointer.empty()) text += place.pointer + ": ";
  return text + diagnostic.message;
}

Error::Error(std::string message) : Error(Place{}, std::move(message)) {}

Error::Error(Place place, std::string message)
    : std::runtime_error(describe({place, message}, "error")), diagnostic_{std::move(place), std::move(message)} {}

}  // namespace tessera
