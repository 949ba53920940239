// Finding the inputs of a batch: files, lists and folders.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace tessera {

struct BatchInput {
  std::string file;  ///< To load, or "-".
  std::string path;  ///< What {path} stands for.
  bool is_model = false;
};

/// The lines that aren't blank, of a file or of standard input for "-". Throws Error.
std::vector<std::string> lines_of_list(const std::string& list);

/// `arguments`, with each folder replaced by the scenes and models below it. `model_extensions` are sorted and in lower
/// case. Throws Error if a folder cannot be read or holds none.
std::vector<BatchInput> find_batch_inputs(std::span<const std::string> arguments,
                                          const std::vector<std::string>& model_extensions);

}  // namespace tessera
