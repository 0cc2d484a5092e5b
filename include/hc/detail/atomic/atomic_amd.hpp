// Atomics on an AMD GPU.
#pragma once

#include <hc/detail/atomic/atomic_operation.hpp>

// The built-in takes only literals.
#define HC_DETAIL_FENCE(reach)                                                                    \
  if (order == std::memory_order_seq_cst) return __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, reach); \
  if (order == std::memory_order_acq_rel) return __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, reach); \
  if (order == std::memory_order_release) return __builtin_amdgcn_fence(__ATOMIC_RELEASE, reach); \
  if (order != std::memory_order_relaxed) __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, reach)

// Newer clangs assume that an atomic's object is in the GPU's own coarse-grained memory. They then choose
// instructions whose update is lost on shared and pinned memory, unless a block has this attribute.
#if __has_extension(clang_atomic_attributes)
#define HC_DETAIL_IN_ANY_MEMORY [[clang::atomic(fine_grained_memory, remote_memory)]]
#else
#define HC_DETAIL_IN_ANY_MEMORY
#endif

#define HC_DETAIL_FETCH()                                                 \
  if constexpr (Operation == exchange) {                                  \
    return __hip_atomic_exchange(object, operand, hip_order, hip_scope);  \
  } else if constexpr (Operation == add) {                                \
    return __hip_atomic_fetch_add(object, operand, hip_order, hip_scope); \
  } else if constexpr (Operation == min) {                                \
    return __hip_atomic_fetch_min(object, operand, hip_order, hip_scope); \
  } else if constexpr (Operation == max) {                                \
    return __hip_atomic_fetch_max(object, operand, hip_order, hip_scope); \
  } else if constexpr (Operation == bit_and) {                            \
    return __hip_atomic_fetch_and(object, operand, hip_order, hip_scope); \
  } else if constexpr (Operation == bit_or) {                             \
    return __hip_atomic_fetch_or(object, operand, hip_order, hip_scope);  \
  } else {                                                                \
    return __hip_atomic_fetch_xor(object, operand, hip_order, hip_scope); \
  }

namespace hc::detail {

#if defined(__AMDGCN_UNSAFE_FP_ATOMICS__)
inline constexpr bool allows_unsafe_float_atomics = true;
#else
inline constexpr bool allows_unsafe_float_atomics = false;
#endif

template <scope Scope>
struct atomics {
  static constexpr int hip_scope = Scope == scope::group         ? __HIP_MEMORY_SCOPE_WORKGROUP
                                   : Scope == scope::accelerator ? __HIP_MEMORY_SCOPE_AGENT
                                                                 : __HIP_MEMORY_SCOPE_SYSTEM;

  /// The hardware's floating-point add can do nothing on memory that the host shares, so the system scope
  /// uses it only where the compiler can be told of such memory, whatever its flags.
  template <atomic_operation Operation, class T>
  static constexpr bool has = std::integral<T> || Operation == atomic_operation::exchange ||
                              (Operation == atomic_operation::add &&
                               (Scope != scope::system || __has_extension(clang_atomic_attributes)));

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
    HC_DETAIL_IN_ANY_MEMORY {
      return __hip_atomic_compare_exchange_strong(object, &expected, desired, static_cast<int>(order),
                                                  static_cast<int>(without_release(order)), hip_scope);
    }
  }

  template <atomic_operation Operation, class T>
  __device__ static T fetch(T* object, T operand, std::memory_order order) {
    using enum atomic_operation;
    const auto hip_order = static_cast<int>(order);
    // As in HIP's own atomic functions. The attribute covers only what is written inside its block.
    if constexpr (Scope == scope::system || (std::floating_point<T> && !allows_unsafe_float_atomics)) {
      HC_DETAIL_IN_ANY_MEMORY { HC_DETAIL_FETCH() }
    } else {
      HC_DETAIL_FETCH()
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
#undef HC_DETAIL_FETCH
#undef HC_DETAIL_IN_ANY_MEMORY
