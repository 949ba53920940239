// Running the built program as a user would.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tessera::test {

struct ProgramRun {
  int exit_code = 0;  ///< Or minus the signal that ended it.
  std::string out, err;
};

/// Runs `tessera` in `folder`, with `input` on its standard input. Only the tests in tests/cli may call it.
ProgramRun run_tessera(const std::filesystem::path& folder, const std::vector<std::string>& arguments,
                       const std::string& input = "");

}  // namespace tessera::test
