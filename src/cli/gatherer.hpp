// Where the pictures go that share an output: into a film, down a stream, or onto a sheet.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/batch.hpp"
#include "image/film_writer.hpp"

namespace tessera::cli {

/// A picture that waits for its turn.
struct Still {
  std::string encoded;  ///< For a film or a stream.
  Image cell;           ///< For a sheet.
  std::optional<Color> background;
};

/// It takes the pictures in their order, and one at a time.
class Gatherer {
 public:
  Gatherer(const Batch& batch, ThreadPool& threads) : batch_(batch), threads_(threads) {}

  /// `still` is empty if the picture has an `error`. A film that lacks a frame is not written, so its later frames get
  /// the same error. A sheet has a blank cell instead. Throws Error if standard output fails.
  void add(const Picture& picture, Still still, std::optional<Diagnostic>& error);

 private:
  void add_to_film(const Picture& picture, std::string_view still);
  void add_to_sheet(const Picture& picture, Still still, std::optional<Diagnostic>& error);

  const Batch& batch_;
  ThreadPool& threads_;
  std::vector<Image> cells_;
  std::optional<Color> sheet_background_;  ///< That of its first picture.
  bool has_cell_ = false;
  std::unique_ptr<FilmWriter> film_;
  std::optional<Diagnostic> film_error_;
};

}  // namespace tessera::cli
