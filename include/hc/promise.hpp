// A future that the program makes ready itself.
#pragma once

#include <hc/completion_future.hpp>
#include <hc/detail/abi/promise.hpp>
#include <hc/future.hpp>

#include <concepts>
#include <exception>
#include <memory>
#include <type_traits>
#include <utility>

namespace hc {
namespace detail {

template <class T>
concept promised = std::is_void_v<T> || (std::is_object_v<T> && !std::is_array_v<T> && std::destructible<T>);

}  // namespace detail

/// Like `std::promise`, but kernels and continuations can stand behind its future. Any thread may set it,
/// once. Misuse throws `std::future_error`, with the codes that `std::promise` uses.
template <detail::promised T = void>
class promise {
 public:
  /// @{ A move leaves a promise with no state.
  promise() : state_(detail::make_promise(detail::erase<T>())) {}
  promise(promise&& other) noexcept : state_(std::exchange(other.state_, nullptr)) {}
  promise& operator=(promise&& other) noexcept {
    promise(std::move(other)).swap(*this);
    return *this;
  }
  /// @}

  /// If it has not been set, its future fails with `std::future_errc::broken_promise`.
  ~promise() {
    if (state_ != nullptr) detail::drop_promise(state_);
  }

  /// @{ Exchanges the two states.
  void swap(promise& other) noexcept { std::swap(state_, other.state_); }
  friend void swap(promise& a, promise& b) noexcept { a.swap(b); }
  /// @}

  /// A `future<T>`, or a `completion_future` for `void`. Call it once, and copy the result.
  auto get_future() {
    using result = std::conditional_t<std::is_void_v<T>, completion_future, future<T>>;
    return detail::future_cast<result>::from(detail::future_of(state_));
  }

  /// @{ Makes the future ready, and releases the work behind it. No continuation runs inside the call.
  void set_value()
    requires std::is_void_v<T>
  {
    detail::set_promised_value(state_, nullptr, nullptr);
  }
  template <std::convertible_to<T> Value = T>
  void set_value(Value&& value) {
    auto* source = std::addressof(value);
    const auto construct = [](void* from, void* storage) {
      ::new (storage) T(std::forward<Value>(**static_cast<decltype(source)*>(from)));
    };
    detail::set_promised_value(state_, construct, static_cast<void*>(&source));
  }
  void set_exception(const std::exception_ptr& error) { detail::set_promised_failure(state_, error); }
  /// @}

 private:
  detail::promise_state* state_;
};

}  // namespace hc
