// Erases the type of a host continuation for the runtime.
#pragma once

#include <hc/detail/abi/erased.hpp>
#include <hc/detail/platform.hpp>
#include <hc/label.hpp>

#include <concepts>
#include <coroutine>
#include <functional>
#include <future>
#include <new>
#include <type_traits>
#include <utility>

namespace hc {

class completion_future;
template <class T>
class future;

namespace detail {

template <class Function>
concept storable = std::move_constructible<std::decay_t<Function>> &&
                   std::constructible_from<std::decay_t<Function>, Function>;

struct continuation_code {
  erased_type function;
  erased_type value;  ///< Of size zero if the function returns nothing, or a future.
  bool runs_after_failure;
  /// Calls the function, and constructs its result in `value` or assigns it to `returned`.
  void (*call)(void* function, const completion_future& input, void* value, completion_future& returned);
};

/// Moves from `function`.
HC_API completion_future attach(const completion_future& input, const continuation_code& code, void* function,
                                const label& name);

/// Gives an untyped future the type that its value is known to have.
template <class Future>
struct future_cast {
  template <class Untyped>
  static Future from(Untyped&& untyped) {
    return Future(std::forward<Untyped>(untyped));
  }
};

template <class Function, class Future>
concept takes_value = std::invocable<Function&, const typename Future::value_type&>;

/// Calls a continuation with what it takes: the finished future, its value, or nothing.
template <class Future, bool RunsAlways, class Function>
auto invoke_continuation(Function& function, const completion_future& input) {
  if constexpr (RunsAlways) {
    static_assert(std::invocable<Function&, Future&>,
                  "then_always(f) must be able to call f(finished_future)");
    Future finished = future_cast<Future>::from(input);
    return std::invoke(function, finished);
  } else if constexpr (takes_value<Function, Future>) {
    const Future finished = future_cast<Future>::from(input);
    return std::invoke(function, finished.get());
  } else {
    static_assert(std::invocable<Function&>, "then(f) must be able to call f(const T&) or f()");
    return function();
  }
}

template <class Future, bool RunsAlways, class Function>
struct erased_continuation {
  using result = decltype(detail::invoke_continuation<Future, RunsAlways>(
      std::declval<Function&>(), std::declval<const completion_future&>()));
  static constexpr bool returns_future = std::is_base_of_v<completion_future, result>;
  static constexpr bool returns_value = !returns_future && !std::is_void_v<result>;
  using future_type = std::conditional_t<returns_value, future<result>,
                                         std::conditional_t<returns_future, result, completion_future>>;

  template <class Untyped>
  static void call(void* stored, const Untyped& input, void* value, Untyped& returned) {
    Function& function = *static_cast<Function*>(stored);
    if constexpr (returns_future) {
      returned = detail::invoke_continuation<Future, RunsAlways>(function, input);
    } else if constexpr (returns_value) {
      ::new (value) result(detail::invoke_continuation<Future, RunsAlways>(function, input));
    } else {
      detail::invoke_continuation<Future, RunsAlways>(function, input);
    }
  }

  static constexpr continuation_code code = {detail::erase_movable<Function>(),
                                             detail::erase<std::conditional_t<returns_value, result, void>>(),
                                             RunsAlways, &call<completion_future>};
};

template <class Future, bool RunsAlways, class Function>
auto continue_with(const Future& input, Function&& function, const label& name) {
  using erased = erased_continuation<Future, RunsAlways, std::decay_t<Function>>;
  std::decay_t<Function> owned(std::forward<Function>(function));
  // nvcc would refuse a direct call here, where the type of the result is still incomplete.
  return future_cast<typename erased::future_type>::from(
      std::invoke(detail::attach, input, erased::code, static_cast<void*>(std::addressof(owned)), name));
}

template <class Future>
struct awaiter {
  Future awaited;

  bool await_ready() const noexcept { return awaited.is_ready(); }

  void await_suspend(std::coroutine_handle<> coroutine) const {
    // The coroutine, and this awaiter in it, may be gone before then_always returns.
    Future(awaited).then_always([coroutine](const Future&) { coroutine.resume(); }, "co_await");
  }

  decltype(auto) await_resume() const { return std::move(awaited).get(); }
};

template <class T, class Future>
std::shared_future<T> share(const Future& source) {
  std::promise<T> promise;
  std::shared_future<T> shared = promise.get_future();
  auto deliver = [promise = std::move(promise)](const Future& finished) mutable {
    try {
      if constexpr (std::is_void_v<T>) {
        finished.get();
        promise.set_value();
      } else {
        promise.set_value(finished.get());
      }
    } catch (...) {
      promise.set_exception(std::current_exception());
    }
  };
  if (source.is_ready()) {
    deliver(source);
  } else {
    source.then_always(std::move(deliver), "std::shared_future");
  }
  return shared;
}

}  // namespace detail
}  // namespace hc
