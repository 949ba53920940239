// Finding the inputs of a batch: files, lists and folders.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/context.hpp"

namespace tessera::cli {

struct BatchInput {
  std::string file;  ///< To load, or "-".
  std::string path;  ///< What {path} stands for.
  bool is_model = false;
};

/// `arguments` and then the lines of `list`, with each folder replaced by the scenes and models below it. All become
/// the context's input files. Throws Error if there are none, or a folder or the list cannot be read.
std::vector<BatchInput> find_batch_inputs(std::vector<std::string> arguments, const std::optional<std::string>& list,
                                          Context& context);

}  // namespace tessera::cli
