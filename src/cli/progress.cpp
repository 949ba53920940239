#include "cli/progress.hpp"

#include <cassert>
#include <string>

#include "cli/console.hpp"

namespace tessera::cli {
namespace {

constexpr size_t kBarLength = 24;
constexpr std::chrono::milliseconds kUpdateInterval{100};

std::string clock_text(std::chrono::seconds time) {
  const auto two_digits = [](auto count) { return std::to_string(100 + count % 60).substr(1); };
  const auto minutes = time.count() / 60;
  const std::string lead =
      minutes < 60 ? std::to_string(minutes) : std::to_string(minutes / 60) + ":" + two_digits(minutes);
  return lead + ":" + two_digits(time.count());
}

}  // namespace

Progress::Progress(size_t total, bool quiet)
    : total_(total), shown_(!quiet && total > 1 && takes_escapes(Stream::err)) {}

Progress::~Progress() {
  if (shown_) show_status("");
}

void Progress::advance() {
  assert(done_ < total_);
  ++done_;
  if (!shown_) return;
  const Clock::time_point now = Clock::now();
  if (now < next_update_) return;
  next_update_ = now + kUpdateInterval;

  const size_t filled = kBarLength * done_ / total_;
  const auto left = (now - start_) * (static_cast<double>(total_ - done_) / static_cast<double>(done_));
  show_status("[" + std::string(filled, '#') + std::string(kBarLength - filled, '.') + "] " + std::to_string(done_) +
              "/" + std::to_string(total_) + ", " + clock_text(std::chrono::ceil<std::chrono::seconds>(left)) +
              " left");
}

}  // namespace tessera::cli
