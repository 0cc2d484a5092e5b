// The runtime's atomic variables.
#pragma once

#include "base/sanitizers.hpp"

#include <hc/detail/platform.hpp>

#include <atomic>

namespace hc::detail {

#ifdef HC_DETAIL_THREAD_SANITIZER

template <class T>
using atomic = std::atomic<T>;

#else

/// Tells a program's ThreadSanitizer what it orders. That cannot see into a library that was built without
/// it, and would report every hand-over of data between the runtime's threads.
template <class T>
class atomic : public std::atomic<T> {
  using base = std::atomic<T>;
  using order = std::memory_order;
  static constexpr order strictest = std::memory_order_seq_cst;

 public:
  using base::base;

  T load(order how = strictest) const noexcept { return after(how, base::load(how)); }
  operator T() const noexcept { return load(); }

  void store(T value, order how = strictest) noexcept { before(how).store(value, how); }
  atomic& operator=(T value) noexcept {
    store(value);
    return *this;
  }

  T exchange(T value, order how = strictest) noexcept { return after(how, before(how).exchange(value, how)); }
  T fetch_add(T value, order how = strictest) noexcept {
    return after(how, before(how).fetch_add(value, how));
  }
  T fetch_sub(T value, order how = strictest) noexcept {
    return after(how, before(how).fetch_sub(value, how));
  }
  T fetch_or(T value, order how = strictest) noexcept { return after(how, before(how).fetch_or(value, how)); }

  template <class... Failure>
  bool compare_exchange_strong(T& expected, T desired, order how = strictest, Failure... failure) noexcept {
    return after(how, before(how).compare_exchange_strong(expected, desired, how, failure...), failure...);
  }

  template <class... Failure>
  bool compare_exchange_weak(T& expected, T desired, order how = strictest, Failure... failure) noexcept {
    return after(how, before(how).compare_exchange_weak(expected, desired, how, failure...), failure...);
  }

 private:
  static constexpr bool acquires(order how) { return how != order::relaxed && how != order::release; }

  base& before(order how) noexcept {
    if (how >= order::release) tell_sanitizer_release(this);
    return *this;
  }

  template <class Result>
  Result after(order how, Result result, order failure = order::relaxed) const noexcept {
    if (acquires(how) || acquires(failure)) tell_sanitizer_acquire(this);
    return result;
  }
};

#endif

}  // namespace hc::detail
