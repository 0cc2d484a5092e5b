// The handle to asynchronous work.
#pragma once

#include <hc/detail/abi/continuation.hpp>
#include <hc/detail/kernel/kernel_concepts.hpp>
#include <hc/detail/kernel/misuse.hpp>
#include <hc/detail/platform.hpp>
#include <hc/hcc_options.hpp>
#include <hc/label.hpp>

#include <chrono>
#include <coroutine>
#include <cstddef>
#include <cstdint>
#include <future>
#include <type_traits>
#include <utility>

namespace hc {

class accelerator_view;
struct grid_launch_parm;
template <class Signature>
class grid_kernel;

namespace detail {

class node;
HC_API void retain_handle(node* held) noexcept;
HC_API void release_handle(node* held) noexcept;

template <class T>
concept fillable = std::is_trivially_copyable_v<T> && !std::is_const_v<T>;

}  // namespace detail

/// A cheap, copyable, thread-safe handle to a command or a host continuation. Dropping it never blocks.
/// An empty one behaves as work that succeeded at time zero, so a chain can start from it.
class HC_API completion_future {
 public:
  /// @{ It starts empty, as a move leaves it. Copies share the work.
  constexpr completion_future() = default;
  completion_future(const completion_future& other) noexcept : node_(other.node_) {
    if (node_ != nullptr) detail::retain_handle(node_);
  }
  completion_future(completion_future&& other) noexcept : node_(std::exchange(other.node_, nullptr)) {}
  completion_future& operator=(completion_future other) noexcept {
    std::swap(node_, other.node_);
    return *this;
  }
  ~completion_future() {
    if (node_ != nullptr) detail::release_handle(node_);
  }
  /// @}

  /// Whether it refers to work.
  bool valid() const noexcept { return node_ != nullptr; }

  /// Whether the work has ended, well or not.
  bool is_ready() const noexcept;

  /// Waits, helping with the work on `cpu`. Reports no failure.
  void wait(hcWaitMode mode = hcWaitModeBlocked) const;

  /// Waits, and rethrows the failure of the work or of a future that it depends on.
  void get() const;

  /// @{ Wait until the work has ended or the time is up, without helping.
  template <class Rep, class Period>
  std::future_status wait_for(const std::chrono::duration<Rep, Period>& timeout) const {
    return wait_seconds(std::chrono::duration<double>(timeout).count());
  }

  template <class Clock, class Duration>
  std::future_status wait_until(const std::chrono::time_point<Clock, Duration>& deadline) const {
    // In floating point, so that time_point::max() cannot overflow.
    using seconds = std::chrono::duration<long double>;
    const auto left = [&] { return seconds(deadline.time_since_epoch()) - Clock::now().time_since_epoch(); };
    while (wait_for(left()) == std::future_status::timeout) {
      if (left().count() <= 0) return std::future_status::timeout;
    }
    return std::future_status::ready;
  }
  /// @}

  /// @{ When the work began and ended, in nanoseconds of `std::chrono::steady_clock`. They wait for the work,
  /// and throw if its queue keeps no timestamps.
  std::uint64_t get_begin_tick() const;
  std::uint64_t get_end_tick() const;
  std::chrono::nanoseconds duration() const;
  /// @}

  /// Ticks per second: 10^9, or 0 for an empty future.
  std::uint64_t get_tick_frequency() const;

  /// Runs an owned copy of `function()` once on a runtime thread, unless this future fails. Returns a
  /// `completion_future`, or a `future` of the result; a returned future is unwrapped.
  template <detail::storable Function>
  auto then(Function&& function, label name = HC_DETAIL_CALL_SITE) const {
    return detail::continue_with<completion_future, false>(*this, std::forward<Function>(function), name);
  }

  /// Runs `function(finished_future)`, after a failure too.
  template <detail::storable Function>
  auto then_always(Function&& function, label name = HC_DETAIL_CALL_SITE) const {
    return detail::continue_with<completion_future, true>(*this, std::forward<Function>(function), name);
  }

  /// Launches a grid-launch kernel behind this future, on `lp.view` or else the default queue.
  template <class... Parameters>
  completion_future then(const grid_kernel<void(const grid_launch_parm&, Parameters...)>& kernel,
                         const grid_launch_parm& lp, std::type_identity_t<Parameters>... arguments) const {
    return kernel.launch_after(*this, lp, std::forward<Parameters>(arguments)...);
  }

  /// `parallel_for_each` behind this future. Defined in `<hc/parallel_for_each.hpp>`.
  template <detail::launch_domain Domain, detail::kernel_over<Domain> Kernel,
            class Target = detail::code_target>
  completion_future then(const accelerator_view& queue, const Domain& domain, Kernel kernel,
                         label name = HC_DETAIL_CALL_SITE) const;

  // clang-format off
  /// @cond
  template <class... Arguments> requires detail::misused<detail::misuse::not_copyable, Arguments...>
  completion_future then(Arguments&&...) const HC_DETAIL_WRONG("A kernel is copied, so capture a pointer or a view in place of what cannot be.");
  template <class... Arguments> requires detail::misused<detail::misuse::changes_itself, Arguments...>
  completion_future then(Arguments&&...) const HC_DETAIL_WRONG("A kernel is called as const, so remove mutable from the lambda, or make operator() const.");
  template <class... Arguments> requires detail::misused<detail::misuse::untiled_parameters, Arguments...>
  completion_future then(Arguments&&...) const HC_DETAIL_WRONG("Over a domain of rank N, a kernel takes (hc::index<N> i), or N integers as in (int j, int i).");
  template <class... Arguments> requires detail::misused<detail::misuse::tiled_parameter, Arguments...>
  completion_future then(Arguments&&...) const HC_DETAIL_WRONG("Over a tiled extent of rank N, a kernel takes (hc::tiled_index<N> t).");
  /// @endcond
  // clang-format on

  /// `parallel_for_each_group` behind this future. Defined in `<hc/parallel_for_each_group.hpp>`.
  template <int... Sizes, detail::kernel_of<group<Sizes...>> Kernel, class Target = detail::code_target>
  completion_future then_for_each_group(const accelerator_view& queue,
                                        const static_tiled_extent<Sizes...>& domain, Kernel kernel,
                                        label name = HC_DETAIL_CALL_SITE) const;

  /// @{ The commands of `accelerator_view`, behind this future.
  completion_future then_marker(const accelerator_view& queue) const;
  completion_future then_copy(const accelerator_view& queue, const void* source, void* destination,
                              std::size_t bytes) const;
  completion_future then_prefetch(const accelerator_view& queue, const void* memory, std::size_t bytes) const;
  completion_future then_prefetch_to_host(const accelerator_view& queue, const void* memory,
                                          std::size_t bytes) const;
  completion_future then_discard(const accelerator_view& queue, void* memory, std::size_t bytes) const;
  template <detail::fillable T>
  completion_future then_fill(const accelerator_view& queue, T* destination,
                              const std::type_identity_t<T>& value, std::size_t count) const {
    return then_fill_bytes(queue, destination, std::addressof(value), sizeof(T), count);
  }
  /// @}

  /// The result takes over the delivery of a failure: the queue will not report it.
  operator std::shared_future<void>() const;

  /// Resumes the coroutine as a host continuation, and rethrows a failure there.
  detail::awaiter<completion_future> operator co_await() const;

 private:
  friend struct detail::access;

  std::future_status wait_seconds(double timeout) const;
  completion_future then_fill_bytes(const accelerator_view& queue, void* destination, const void* element,
                                    std::size_t element_bytes, std::size_t count) const;

  detail::node* node_ = nullptr;
};

inline detail::awaiter<completion_future> completion_future::operator co_await() const { return {*this}; }

}  // namespace hc
