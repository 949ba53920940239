#include "base/interruption.hpp"

#include <utility>

namespace tessera {
namespace {

thread_local const Interruption* innermost_interruption = nullptr;

}  // namespace

Interruption::Interruption(std::function<void()> poll)
    : poll_(std::move(poll)), outer_(std::exchange(innermost_interruption, this)) {}

Interruption::~Interruption() { innermost_interruption = outer_; }

void Interruption::check() {
  if (innermost_interruption != nullptr) innermost_interruption->poll_();
}

}  // namespace tessera
