// Telling the user how each picture of a batch went.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "base/json_value.hpp"
#include "cli/batch.hpp"
#include "cli/progress.hpp"

namespace tessera::cli {

struct PictureResult {
  Picture picture;
  bool skipped = false;
  std::optional<double> time;  ///< Of a frame that is drawn while time advances.
  std::vector<Diagnostic> warnings;
  std::optional<Diagnostic> error;
};

class BatchReport {
 public:
  BatchReport(const Batch& batch, const Context& context, size_t pictures_to_draw);

  /// In the pictures' order, and one at a time. Throws Error if standard output fails.
  void add(const PictureResult& result);
  /// Prints the totals where they are of use, and returns how many pictures failed.
  size_t finish() const;

 private:
  JsonValue result_json(const PictureResult& result) const;

  const Batch& batch_;
  const Context& context_;
  Progress progress_;
  size_t drawn_ = 0, skipped_ = 0, failed_ = 0;
  /// The pictures of one input share its warnings and errors, which are printed only for the first.
  size_t latest_input_ = 0;
  std::set<std::string> printed_;
};

}  // namespace tessera::cli
