// Drawing many pictures: side by side as far as a memory budget allows, with their results in order.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "tessera/query.hpp"

namespace tessera {

/// What one of the pictures that are drawn side by side inherits from those before it. Its memory only grows.
class Lane {
 public:
  Lane(size_t number, RendererOptions options) : number_(number), options_(std::move(options)) {}

  /// Below the number of threads.
  size_t number() const { return number_; }
  Renderer& renderer() { return renderer_ ? *renderer_ : renderer_.emplace(options_); }
  Buffers& buffers() { return buffers_; }
  /// Gives its memory back.
  void clear();

 private:
  friend class BatchRunner;

  size_t number_;
  RendererOptions options_;
  std::optional<Renderer> renderer_;
  Buffers buffers_;
  size_t most_bytes_ = 0;  ///< Of any job since it was cleared.
};

/// One picture. Its steps are called once each and in this order, perhaps on different threads. What they throw ends
/// the whole batch, so a job keeps its own failure to report it.
class BatchJob {
 public:
  virtual ~BatchJob() = default;

  /// Loads the scene, and returns about how many bytes `draw` will take.
  virtual size_t load() = 0;
  /// It should let go of the scene, since the job may have long to wait for its turn to report.
  virtual void draw(Lane& lane) = 0;
  /// Jobs report one at a time and in their order, each as early as it can.
  virtual void report() = 0;
};

/// It works in rounds. A round has a number of lanes, each with an equal share of the budget, and the pool's other
/// threads help with the lanes' pictures. A job that is too large for a share ends the round, and starts one with fewer
/// lanes; a run of small ones starts one with more. So no thread ever sleeps for want of memory.
class BatchRunner {
 public:
  using MakeJob = std::function<std::unique_ptr<BatchJob>(size_t turn)>;

  /// `options.threads` must be given. `budget` is in bytes; a job that needs more than all of it is drawn alone.
  explicit BatchRunner(RendererOptions options, std::optional<size_t> budget = std::nullopt);

  /// Runs `count` jobs. `make_job` is called in order and one at a time, so it should be quick.
  void run(size_t count, const MakeJob& make_job);

 private:
  struct Turn {
    size_t number = 0;
    std::unique_ptr<BatchJob> job;
    std::optional<size_t> bytes;  ///< Present once it is loaded.
  };

  size_t lanes_for(size_t bytes) const;
  void start_round();
  void serve(Lane& lane, const MakeJob& make_job);
  std::optional<Turn> claim(const MakeJob& make_job);
  bool admit(Turn& turn);
  void finish(Turn turn);

  const RendererOptions options_;
  std::optional<size_t> budget_;
  size_t count_ = 0, most_lanes_ = 0;
  std::vector<Lane> lanes_;

  std::mutex turns_mutex_;
  size_t next_turn_ = 0;
  std::map<size_t, Turn> put_off_;  ///< Too large for the round that loaded them.
  size_t small_in_a_row_ = 0;
  bool round_is_over_ = false;

  std::mutex reports_mutex_;
  size_t next_report_ = 0;
  std::map<size_t, std::unique_ptr<BatchJob>> drawn_;
};

}  // namespace tessera
