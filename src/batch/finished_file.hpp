// Telling an earlier run's output from what a kill, a full disk or `touch` has left under its name.
#pragma once

#include <filesystem>

namespace tessera {

/// Whether `file` is a regular file that is neither empty nor only the start of a PNG, JPEG, WebP, NPY, PFM or legend.
/// It reads just the two ends, so it finds no damage between them.
bool is_finished_file(const std::filesystem::path& file);

}  // namespace tessera
