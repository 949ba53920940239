// Living in an interpreter's process: the GIL, Ctrl-C, fork and exit.
//
// A fork in the middle of another thread's call would copy locks that nobody will release, and an exit would destroy
// what the call still reads. So both first close a gate, and wait for the calls that are past it.
#include <chrono>
#include <exception>
#include <thread>

#include "base/interruption.hpp"
#include "module.hpp"

namespace tessera::python {
namespace {

using Clock = std::chrono::steady_clock;

// Looking for a signal takes the GIL, which a busy thread gives up only after 5 ms.
constexpr std::chrono::milliseconds kBetweenSignalChecks{50};

// The GIL guards it.
struct Gate {
  int calls = 0;
  int forks = 0;  ///< That are waiting or under way.
  bool is_exiting = false;
  std::thread::id exiting_thread;
} gate;

thread_local int own_calls = 0;  // A signal's handler runs in the middle of one.

// Python ends a daemon thread that asks for the GIL during exit by unwinding it, and its callers' destructors would
// then touch objects that are gone. It waits for the process to end instead, as it does from Python 3.14 on.
void take_gil(PyThreadState* state) {
  struct WaitIfUnwound {
    bool is_unwound = true;
    ~WaitIfUnwound() {
      while (is_unwound) std::this_thread::sleep_for(std::chrono::hours(1));
    }
  } guard;
  PyEval_RestoreThread(state);
  guard.is_unwound = false;
}

void let_others_run() {
  PyThreadState* const state = PyEval_SaveThread();
  std::this_thread::sleep_for(std::chrono::milliseconds(1));
  take_gil(state);
}

bool must_leave() { return gate.is_exiting && gate.exiting_thread != std::this_thread::get_id(); }

void wait_for_other_calls() {
  while (gate.calls > own_calls) let_others_run();
}

// With the GIL. Only the main thread is given signals, but any may have to make way for an exit.
void throw_if_stopped() {
  if (must_leave()) PyErr_SetNone(PyExc_SystemExit);
  if (must_leave() || PyErr_CheckSignals() != 0) throw py::error_already_set();
}

void run_unlocked(const std::function<void(PyThreadState*)>& work) {
  while (gate.forks > 0 && own_calls == 0) let_others_run();
  if (must_leave()) throw_if_stopped();
  ++gate.calls;
  ++own_calls;
  std::exception_ptr failure;
  PyThreadState* const state = PyEval_SaveThread();
  try {
    work(state);
  } catch (...) {
    failure = std::current_exception();
  }
  take_gil(state);
  --gate.calls;
  --own_calls;
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

void without_gil(const std::function<void()>& work) {
  run_unlocked([&](PyThreadState* /*state*/) { work(); });
}

void interruptibly(const std::function<void()>& work) {
  run_unlocked([&](PyThreadState* state) {
    Clock::time_point last_check = Clock::now();
    const Interruption interruption([&] {
      if (Clock::now() - last_check < kBetweenSignalChecks) return;
      take_gil(state);
      const std::unique_ptr<PyThreadState, void (*)(PyThreadState*)> release(state, [](auto*) { PyEval_SaveThread(); });
      last_check = Clock::now();
      throw_if_stopped();
    });
    work();
  });
}

AssetCache& asset_cache() {
  static auto& cache = *new PerProcess<AssetCache>([] { return std::make_unique<AssetCache>(); });
  return cache.get();
}

void bind_process(py::module_& module) {
  module.def("before_fork", [] {
    ++gate.forks;
    wait_for_other_calls();
  });
  module.def("after_fork", [](bool in_child) { gate.forks = in_child ? 0 : gate.forks - 1; });
  module.def("before_exit", [] {
    gate.is_exiting = true;
    gate.exiting_thread = std::this_thread::get_id();
    wait_for_other_calls();
  });
}

}  // namespace tessera::python
