// Checking a scene against its golden image, from any test framework. docs/golden-tests.md has the details.
#pragma once

#include <filesystem>
#include <iosfwd>
#include <optional>
#include <string>

#include "tessera/compare.hpp"
#include "tessera/renderer.hpp"

namespace tessera {

struct GoldenOptions {
  Tolerances tolerances;  ///< Those of the scene's `test` win over them.
  Predicate filter;
  /// Writes the golden if it is missing or doesn't match. Absent: whether the environment has TESSERA_UPDATE=1.
  std::optional<bool> update;
  /// The check writes its report into a folder below this one, which is named after the golden.
  std::optional<std::filesystem::path> reports;
};

struct GoldenResult {
  bool passed = false;  ///< The picks hold, and the golden matches or has just been written.
  bool golden_written = false;
  std::optional<Comparison> comparison;  ///< Absent if there was no golden to compare with.
  Image actual;
  Image diff;           ///< Empty unless the comparison failed.
  std::string message;  ///< The lines that `tessera test` would print.
  std::string json;     ///< The scene's entry in what `tessera test --json` would print.

  explicit operator bool() const { return passed; }
};

/// Writes the message.
std::ostream& operator<<(std::ostream& stream, const GoldenResult& result);

/// Draws the scene, compares it with the PNG file `golden`, and checks its `test.picks`. Throws Error if the scene is
/// not valid or draws nothing, or if a file can't be written.
GoldenResult check_golden(Renderer& renderer, const Scene& scene, const std::filesystem::path& golden,
                          const GoldenOptions& options = {});

}  // namespace tessera
