#pragma once

#include <functional>

namespace tessera {

/// Lets a thread stop the work that it has started. While one lives, that thread calls `poll` between the tasks of its
/// outermost loops, and what `poll` throws ends the loop as a task's own exception would.
class Interruption {
 public:
  explicit Interruption(std::function<void()> poll);
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption();

  /// Polls the calling thread's, if it has one.
  static void check();

 private:
  std::function<void()> poll_;
  const Interruption* outer_;
};

}  // namespace tessera
