// Erases the type of a host task for the runtime.
#pragma once

#include <hc/completion_future.hpp>
#include <hc/detail/abi/erased.hpp>
#include <hc/detail/platform.hpp>
#include <hc/future.hpp>
#include <hc/label.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>

namespace hc::detail {

struct host_task_code {
  std::size_t size =
      sizeof(host_task_code);  ///< Lets a later library tell which members a module has filled.
  erased_type function;
  erased_type value;  ///< Of size zero if the function returns nothing.
  void (*call)(void* function, void* value);
};

/// Copies `function`, or moves from it if it cannot be copied.
HC_API completion_future launch_host_task(const accelerator_view& queue, const host_task_code& code,
                                          void* function, const label& name);

template <class Function>
using host_task_result = std::remove_cvref_t<std::invoke_result_t<Function&>>;

template <class T>
concept tracks_data = requires(T view) { view.discard_data(); };

/// A host task cannot submit work, so it has no future to return. Its views are plain pointers, which are
/// valid only while it runs, so it cannot return one of those either.
template <class Function>
concept host_function = std::move_constructible<Function> && std::invocable<Function&> &&
                        !std::derived_from<host_task_result<Function>, completion_future> &&
                        !tracks_data<host_task_result<Function>>;

template <class Function>
struct erased_host_task {
  using result = host_task_result<Function>;
  using future_type = std::conditional_t<std::is_void_v<result>, completion_future, future<result>>;

  static void call(void* function, [[maybe_unused]] void* value) {
    if constexpr (std::is_void_v<result>) {
      (*static_cast<Function*>(function))();
    } else {
      ::new (value) result((*static_cast<Function*>(function))());
    }
  }

  static constexpr erased_type function_type() {
    if constexpr (std::copy_constructible<Function>) {
      return detail::erase_kernel<Function>();
    } else {
      return detail::erase_movable<Function>();
    }
  }

  static constexpr host_task_code code = {
      .function = function_type(), .value = detail::erase<result>(), .call = &call};
};

}  // namespace hc::detail
