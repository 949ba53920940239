// Where the pictures go that share an output: into a film, or down a stream.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "cli/batch.hpp"
#include "image/film_writer.hpp"

namespace tessera::cli {

/// It takes the pictures in their order, and one at a time.
class Gatherer {
 public:
  explicit Gatherer(const Batch& batch) : batch_(batch) {}

  /// `still` is the picture, encoded, unless it has an `error`. A film that lacks a frame is not written, so its later
  /// frames get the same error. Throws Error if standard output fails.
  void add(const Picture& picture, std::string_view still, std::optional<Diagnostic>& error);

 private:
  void add_to_film(const Picture& picture, std::string_view still);

  const Batch& batch_;
  std::unique_ptr<FilmWriter> film_;
  std::optional<Diagnostic> film_error_;
};

}  // namespace tessera::cli
