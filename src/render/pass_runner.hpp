// Runs passes on the thread pool, with the kernels of one SIMD target.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "base/thread_pool.hpp"
#include "render/kernels.hpp"

namespace tessera {

struct PassStats {
  double geometry_ms = 0, tiles_ms = 0;
  bool drew_something = false;  ///< Over the background of any colour target.
};

/// Keeps the memory that passes reuse. One thread at a time may use it.
class PassRunner {
 public:
  /// 24 bytes each. A region of the picture that needs more is split, which changes no pixel.
  static constexpr size_t kDefaultMaxBinEntries = size_t{8} << 20;

  /// `simd` is one of `simd_targets()`, or empty for the best; any other throws Error.
  PassRunner(std::shared_ptr<ThreadPool> threads, std::string_view simd,
             size_t max_bin_entries = kDefaultMaxBinEntries);
  PassRunner(const PassRunner&) = delete;
  PassRunner& operator=(const PassRunner&) = delete;
  ~PassRunner();

  ThreadPool& threads() const;
  const Kernels& kernels() const;

  /// Runs the passes side by side, so none may read what another draws.
  PassStats run(std::span<const PassJob> jobs);
  PassStats run(const PassJob& job) { return run({&job, 1}); }

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tessera
