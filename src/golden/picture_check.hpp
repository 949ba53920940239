// Holding one picture of a scene against its golden. `tessera test` and `check_golden` both come down to this.
#pragma once

#include <functional>
#include <string_view>

#include "golden/report.hpp"
#include "golden/results.hpp"
#include "tessera/renderer.hpp"

namespace tessera {

using WriteGolden = std::function<void(const std::filesystem::path& file, std::string_view bytes)>;

struct CheckOptions {
  std::filesystem::path golden;  ///< The folder.
  Tolerances tolerances;         ///< For scenes that set none of their own.
  Predicate filter;
  /// For a picture that is only its background. It throws Error, unless the picture is to be checked all the same.
  std::function<void(const std::filesystem::path& file, const Scene& scene, Renderer& renderer)> on_nothing_drawn;
  WriteGolden update;              ///< Empty leaves the goldens as they are.
  const Report* report = nullptr;  ///< Gets the pictures of what didn't match.
};

struct CheckedPictures {
  Image actual, diff;
};

/// Fills in `result`, whose `scene` is set, and `pictures` unless that is null. Throws Error.
void check_picture(const Scene& scene, Renderer& renderer, const CheckOptions& options, SceneResult& result,
                   CheckedPictures* pictures = nullptr);

}  // namespace tessera
