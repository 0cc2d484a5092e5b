#include "interpreter.hpp"

#include <hc/detail/abi/interpreter.hpp>

#include <unistd.h>

#include <atomic>

namespace hc::detail::python {
namespace {

constinit std::atomic<bool> has_joined = false;
constinit std::atomic<bool> has_shut_down = false;

/// Python ends a daemon thread that asks for the GIL during shutdown by unwinding its stack, and a destructor
/// on that stack would turn this into `std::terminate`. So the thread sleeps here, as it does in Python 3.14.
struct unwinding_trap {
  unwinding_trap() = default;
  unwinding_trap(const unwinding_trap&) = delete;
  unwinding_trap& operator=(const unwinding_trap&) = delete;
  ~unwinding_trap() {
    while (is_set) pause();  // NOLINT(bugprone-infinite-loop)
  }

  bool is_set = true;
};

void* release_gil() noexcept { return holds_gil() ? PyEval_SaveThread() : nullptr; }

void reacquire_gil(void* state) {
  unwinding_trap trap;
  PyEval_RestoreThread(static_cast<PyThreadState*>(state));
  trap.is_set = false;
}

constexpr interpreter_lock gil = {release_gil, reacquire_gil};

/// The second wait covers the continuations that have just found the interpreter running.
void shut_down() {
  finish_pending_work();
  has_shut_down.store(true);
  finish_pending_work();
}

}  // namespace

void join_interpreter() {
  nanobind::module_::import_("atexit").attr("register")(nanobind::cpp_function(shut_down));
  has_shut_down.store(false);
  has_joined.store(true);
  release_in_waits(gil);
}

bool has_joined_interpreter() noexcept { return has_joined.load(); }

/// `PyGILState_Check` says yes to every thread once the interpreter has ended.
bool holds_gil() noexcept {
#if PY_VERSION_HEX >= 0x030D0000
  const PyThreadState* const running = PyThreadState_GetUnchecked();
#else
  const PyThreadState* const running = _PyThreadState_UncheckedGet();
#endif
  return running != nullptr && running == PyGILState_GetThisThreadState();
}

bool is_shutting_down() noexcept { return has_shut_down.load(); }

bool has_signal_raised() {
  reacquire_gil(PyGILState_GetThisThreadState());
  const bool has_raised = PyErr_CheckSignals() != 0;
  PyEval_SaveThread();
  return has_raised;
}

void destroy_with_gil(void* object, void (*destroy)(void*)) noexcept try {
  if (holds_gil()) return destroy(object);
  if (is_shutting_down()) return;
  completion_future().then(
      [object, destroy] {
        if (is_shutting_down()) return;
        const nanobind::gil_scoped_acquire held;
        destroy(object);
      },
      "release of a Python object");
} catch (const std::exception&) {
  // A leak is the only safe choice that is left.
  return;
}

}  // namespace hc::detail::python
