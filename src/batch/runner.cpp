#include "batch/runner.hpp"

#include <algorithm>
#include <cassert>
#include <cstdlib>
#include <utility>

#include "base/thread_pool.hpp"
#include "batch/memory_budget.hpp"

namespace tessera {
namespace {

// glibc gives the free end of its heap back to the system once that is twice the largest block ever freed. A job frees
// several pictures' worth, which the next would have to fault in again. Freeing one untouched block lifts that mark.
void keep_freed_heap_for_next_job() {
  constexpr size_t kBlockBytes = size_t{4} << 20;
  void* volatile const block = std::malloc(kBlockBytes);
  std::free(block);
}

}  // namespace

void Lane::clear() {
  renderer_.reset();
  buffers_ = {};
  most_bytes_ = 0;
}

BatchRunner::BatchRunner(RendererOptions options, std::optional<size_t> budget)
    : options_(std::move(options)), budget_(budget) {
  assert(options_.threads != nullptr);
}

void BatchRunner::run(size_t count, const MakeJob& make_job) {
  count_ = count;
  most_lanes_ = std::min<size_t>(options_.threads->size(), count);
  next_turn_ = next_report_ = 0;
  put_off_.clear();
  drawn_.clear();
  if (count > 1) keep_freed_heap_for_next_job();
  // Asking the system takes time, which a lone lane can save.
  if (!budget_ && most_lanes_ > 1) budget_ = default_memory_budget(options_.threads->size());

  while (next_report_ < count) {
    start_round();
    options_.threads->for_each(lanes_.size(), [&](size_t lane, int /*worker*/) { serve(lanes_[lane], make_job); });
  }
}

size_t BatchRunner::lanes_for(size_t bytes) const {
  return std::clamp<size_t>(budget_.value_or(0) / std::max<size_t>(bytes, 1), 1, most_lanes_);
}

void BatchRunner::start_round() {
  size_t width = most_lanes_;
  for (const auto& [number, turn] : put_off_) width = std::min(width, lanes_for(*turn.bytes));
  while (lanes_.size() > width) lanes_.pop_back();
  while (lanes_.size() < width) lanes_.emplace_back(lanes_.size(), options_);
  for (Lane& lane : lanes_) {
    if (lanes_for(lane.most_bytes_) < width) lane.clear();
  }
  small_in_a_row_ = 0;
  round_is_over_ = false;
}

// Once it returns, its thread is free to help the other lanes.
void BatchRunner::serve(Lane& lane, const MakeJob& make_job) {
  try {
    while (std::optional<Turn> turn = claim(make_job)) {
      if (!turn->bytes) turn->bytes = turn->job->load();
      if (!admit(*turn)) return;
      lane.most_bytes_ = std::max(lane.most_bytes_, *turn->bytes);
      turn->job->draw(lane);
      finish(std::move(*turn));
    }
  } catch (...) {
    const std::lock_guard lock(turns_mutex_);
    round_is_over_ = true;
    throw;
  }
}

std::optional<BatchRunner::Turn> BatchRunner::claim(const MakeJob& make_job) {
  const std::lock_guard lock(turns_mutex_);
  if (round_is_over_) return std::nullopt;
  if (!put_off_.empty()) return std::move(put_off_.extract(put_off_.begin()).mapped());
  if (next_turn_ == count_) return std::nullopt;
  const size_t number = next_turn_++;
  return Turn{number, make_job(number)};
}

// Whether this round may draw it. If not, it is moved to those that are put off.
bool BatchRunner::admit(Turn& turn) {
  // A new round waits for the old one's last picture and throws memory away, so it has to promise a good deal.
  constexpr size_t kSmallJobsToWiden = 4;
  const size_t width = lanes_.size(), allowed = lanes_for(*turn.bytes);
  const bool is_small = allowed > width && allowed >= std::min(2 * width, most_lanes_);

  const std::lock_guard lock(turns_mutex_);
  small_in_a_row_ = is_small ? small_in_a_row_ + 1 : 0;
  if (allowed < width || small_in_a_row_ >= kSmallJobsToWiden * width) round_is_over_ = true;
  if (allowed >= width) return true;
  const size_t number = turn.number;
  put_off_.emplace(number, std::move(turn));
  return false;
}

void BatchRunner::finish(Turn turn) {
  const std::lock_guard lock(reports_mutex_);
  drawn_.emplace(turn.number, std::move(turn.job));
  for (; const auto next = drawn_.extract(next_report_); ++next_report_) next.mapped()->report();
}

}  // namespace tessera
