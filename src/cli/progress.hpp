// A progress bar with the time left. It shows only where standard error is a terminal.
#pragma once

#include <chrono>
#include <cstddef>

namespace tessera::cli {

class Progress {
 public:
  Progress(size_t total, bool quiet);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Counts one more item as done.
  void advance();

 private:
  using Clock = std::chrono::steady_clock;

  const size_t total_;
  const bool shown_;
  size_t done_ = 0;
  const Clock::time_point start_ = Clock::now();
  Clock::time_point next_update_ = start_;
};

}  // namespace tessera::cli
