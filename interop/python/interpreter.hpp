// The GIL, and the end of the interpreter.
#pragma once

#include <hc/completion_future.hpp>

#include <nanobind/nanobind.h>

#include <exception>
#include <memory>
#include <utility>

namespace hc::detail::python {

/// Makes hc's waits release the GIL, and the interpreter wait for pending work at its end.
void join_interpreter();
bool has_joined_interpreter() noexcept;

bool holds_gil() noexcept;

/// If so, no continuation may take the GIL any more. The interpreter outlives one that has seen false.
bool is_shutting_down() noexcept;

/// For `wait_unless`. It runs Python's signal handlers, and leaves their exception set.
bool has_signal_raised();

/// Runs the function with the GIL: at once if the thread holds it, and else in a continuation. A thread that
/// drops a storage must not wait for the GIL, because other work may be waiting for that thread.
void destroy_with_gil(void* object, void (*destroy)(void*)) noexcept;

/// An object that holds references to Python's, and whose last owner may be any thread.
template <class T, class... Arguments>
std::shared_ptr<T> share_across_threads(Arguments&&... arguments) {
  return std::shared_ptr<T>(new T(std::forward<Arguments>(arguments)...), [](T* object) {
    destroy_with_gil(object, [](void* erased) { delete static_cast<T*>(erased); });
  });
}

}  // namespace hc::detail::python
