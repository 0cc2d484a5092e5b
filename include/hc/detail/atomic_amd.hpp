// Atomics on an AMD GPU.
#pragma once

#include <hc/detail/atomic_operation.hpp>

// The built-in takes only literals.
#define HC_DETAIL_FENCE(reach)                                                                    \
  if (order == std::memory_order_seq_cst) return __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, reach); \
  if (order == std::memory_order_acq_rel) return __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, reach); \
  if (order == std::memory_order_release) return __builtin_amdgcn_fence(__ATOMIC_RELEASE, reach); \
  if (order != std::memory_order_relaxed) __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, reach)

namespace hc::detail {

template <scope Scope>
struct atomics {
  static constexpr int hip_scope = Scope == scope::group         ? __HIP_MEMORY_SCOPE_WORKGROUP
                                   : Scope == scope::accelerator ? __HIP_MEMORY_SCOPE_AGENT
                                                                 : __HIP_MEMORY_SCOPE_SYSTEM;

  /// The hardware's floating-point add can do nothing on memory that the host shares, so the system scope
  /// never uses it, whatever the compiler's flags.
  template <atomic_operation Operation, class T>
  static constexpr bool has = std::integral<T> || Operation == atomic_operation::exchange ||
                              (Operation == atomic_operation::add && Scope != scope::system);

  template <class T>
  __device__ static T load(T* object, std::memory_order order) {
    return __hip_atomic_load(object, static_cast<int>(order), hip_scope);
  }

  template <class T>
  __device__ static void store(T* object, T value, std::memory_order order) {
    __hip_atomic_store(object, value, static_cast<int>(order), hip_scope);
  }

  template <class T>
  __device__ static bool compare_exchange(T* object, T& expected, T desired, std::memory_order order) {
    return __hip_atomic_compare_exchange_strong(object, &expected, desired, static_cast<int>(order),
                                                static_cast<int>(without_release(order)), hip_scope);
  }

  template <atomic_operation Operation, class T>
  __device__ static T fetch(T* object, T operand, std::memory_order order) {
    using enum atomic_operation;
    const auto hip_order = static_cast<int>(order);
    if constexpr (Operation == exchange) {
      return __hip_atomic_exchange(object, operand, hip_order, hip_scope);
    } else if constexpr (Operation == add) {
      return __hip_atomic_fetch_add(object, operand, hip_order, hip_scope);
    } else if constexpr (Operation == min) {
      return __hip_atomic_fetch_min(object, operand, hip_order, hip_scope);
    } else if constexpr (Operation == max) {
      return __hip_atomic_fetch_max(object, operand, hip_order, hip_scope);
    } else if constexpr (Operation == bit_and) {
      return __hip_atomic_fetch_and(object, operand, hip_order, hip_scope);
    } else if constexpr (Operation == bit_or) {
      return __hip_atomic_fetch_or(object, operand, hip_order, hip_scope);
    } else {
      return __hip_atomic_fetch_xor(object, operand, hip_order, hip_scope);
    }
  }

  __device__ static void fence(std::memory_order order) {
    if constexpr (Scope == scope::group) {
      HC_DETAIL_FENCE("workgroup");
    } else if constexpr (Scope == scope::accelerator) {
      HC_DETAIL_FENCE("agent");
    } else {
      HC_DETAIL_FENCE("");
    }
  }
};

}  // namespace hc::detail

#undef HC_DETAIL_FENCE
