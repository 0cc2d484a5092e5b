// HC's atomic functions. All are relaxed, and have the scope of the accelerator.
#pragma once

#include <hc/atomic.hpp>
#include <hc/detail/abi/old_kernels.hpp>

#include <type_traits>

namespace hc {
namespace detail {

template <class T>
HC_FN atomic_ref<T, scope::accelerator> accelerator_atomic(T& object) {
#if !HC_DETAIL_DEVICE_PASS
  set_atomic_mark();
#endif
  return atomic_ref<T, scope::accelerator>(object);
}

}  // namespace detail

/// @{ Relaxed, with the scope of the accelerator. They return the value before.
template <detail::atomic_value T>
HC_FN T atomic_fetch_add(T* object, std::type_identity_t<T> operand) {
  return detail::accelerator_atomic(*object).fetch_add(operand, std::memory_order_relaxed);
}

template <detail::atomic_value T>
HC_FN T atomic_fetch_sub(T* object, std::type_identity_t<T> operand) {
  return detail::accelerator_atomic(*object).fetch_sub(operand, std::memory_order_relaxed);
}

template <detail::atomic_value T>
HC_FN T atomic_fetch_min(T* object, std::type_identity_t<T> operand) {
  return detail::accelerator_atomic(*object).fetch_min(operand, std::memory_order_relaxed);
}

template <detail::atomic_value T>
HC_FN T atomic_fetch_max(T* object, std::type_identity_t<T> operand) {
  return detail::accelerator_atomic(*object).fetch_max(operand, std::memory_order_relaxed);
}

template <detail::atomic_integer T>
HC_FN T atomic_fetch_and(T* object, std::type_identity_t<T> operand) {
  return detail::accelerator_atomic(*object).fetch_and(operand, std::memory_order_relaxed);
}

template <detail::atomic_integer T>
HC_FN T atomic_fetch_or(T* object, std::type_identity_t<T> operand) {
  return detail::accelerator_atomic(*object).fetch_or(operand, std::memory_order_relaxed);
}

template <detail::atomic_integer T>
HC_FN T atomic_fetch_xor(T* object, std::type_identity_t<T> operand) {
  return detail::accelerator_atomic(*object).fetch_xor(operand, std::memory_order_relaxed);
}

template <detail::atomic_integer T>
HC_FN T atomic_fetch_inc(T* object) {
  return hc::atomic_fetch_add(object, 1);
}

template <detail::atomic_integer T>
HC_FN T atomic_fetch_dec(T* object) {
  return hc::atomic_fetch_sub(object, 1);
}

template <detail::atomic_value T>
HC_FN T atomic_exchange(T* object, std::type_identity_t<T> value) {
  return detail::accelerator_atomic(*object).exchange(value, std::memory_order_relaxed);
}
/// @}

/// Returns whether it stored `desired`. If not, `*expected` takes the value that was found.
template <detail::atomic_value T>
HC_FN bool atomic_compare_exchange(T* object, T* expected, std::type_identity_t<T> desired) {
  return detail::accelerator_atomic(*object).compare_exchange_strong(*expected, desired,
                                                                     std::memory_order_relaxed);
}

}  // namespace hc
