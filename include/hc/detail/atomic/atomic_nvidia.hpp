// Atomics on an NVIDIA GPU, in PTX. <cuda/atomic> would add two seconds to each file's build, and does not
// use the instructions for group memory.
#pragma once

#include <hc/detail/atomic/atomic_operation.hpp>

// An instruction's order and scope are part of its text, so these expand to a branch for each, which folds.
#define HC_DETAIL_IN_SCOPE(before, after, ...)                      \
  if constexpr (Scope == scope::group) {                            \
    asm volatile(before ".cta" after ";" : __VA_ARGS__ : "memory"); \
  } else if constexpr (Scope == scope::accelerator) {               \
    asm volatile(before ".gpu" after ";" : __VA_ARGS__ : "memory"); \
  } else {                                                          \
    asm volatile(before ".sys" after ";" : __VA_ARGS__ : "memory"); \
  }

#define HC_DETAIL_ATOM(after, ...)                         \
  if (order == std::memory_order_relaxed) {                \
    HC_DETAIL_IN_SCOPE("atom.relaxed", after, __VA_ARGS__) \
  } else if (order == std::memory_order_release) {         \
    HC_DETAIL_IN_SCOPE("atom.release", after, __VA_ARGS__) \
  } else if (order == std::memory_order_acq_rel) {         \
    HC_DETAIL_IN_SCOPE("atom.acq_rel", after, __VA_ARGS__) \
  } else {                                                 \
    if (order == std::memory_order_seq_cst) fence(order);  \
    HC_DETAIL_IN_SCOPE("atom.acquire", after, __VA_ARGS__) \
  }

// A relaxed intrinsic has the scope of the accelerator, and lets the compiler name the address space.
#define HC_DETAIL_FETCH(operation, T, instruction, constraint, intrinsic)                                  \
  __device__ static T apply(tag<atomic_operation::operation>, T* object, T operand,                        \
                            std::memory_order order) {                                                     \
    if (suits_intrinsic(object, order)) return intrinsic(object, operand);                                 \
    T stored;                                                                                              \
    HC_DETAIL_ATOM(instruction " %0, [%1], %2", "=" constraint(stored) : "l"(object), constraint(operand)) \
    return stored;                                                                                         \
  }

#define HC_DETAIL_WORD_OPERATIONS(Word, Signed, bits, constraint)                                        \
  HC_DETAIL_FETCH(exchange, Word, ".exch.b" bits, constraint, atomicExch)                                \
  HC_DETAIL_FETCH(add, Word, ".add.u" bits, constraint, atomicAdd)                                       \
  HC_DETAIL_FETCH(min, Word, ".min.u" bits, constraint, atomicMin)                                       \
  HC_DETAIL_FETCH(max, Word, ".max.u" bits, constraint, atomicMax)                                       \
  HC_DETAIL_FETCH(min, Signed, ".min.s" bits, constraint, atomicMin)                                     \
  HC_DETAIL_FETCH(max, Signed, ".max.s" bits, constraint, atomicMax)                                     \
  HC_DETAIL_FETCH(bit_and, Word, ".and.b" bits, constraint, atomicAnd)                                   \
  HC_DETAIL_FETCH(bit_or, Word, ".or.b" bits, constraint, atomicOr)                                      \
  HC_DETAIL_FETCH(bit_xor, Word, ".xor.b" bits, constraint, atomicXor)                                   \
  __device__ static Word swap_word(Word* object, Word expected, Word desired, std::memory_order order) { \
    if (suits_intrinsic(object, order)) return atomicCAS(object, expected, desired);                     \
    Word stored;                                                                                         \
    HC_DETAIL_ATOM(".cas.b" bits " %0, [%1], %2, %3", "=" constraint(stored) : "l"(object),              \
                   constraint(expected), constraint(desired))                                            \
    return stored;                                                                                       \
  }                                                                                                      \
  __device__ static Word load_word(Word* object, std::memory_order order) {                              \
    Word stored;                                                                                         \
    if (order == std::memory_order_seq_cst) fence(order);                                                \
    if (order == std::memory_order_relaxed) {                                                            \
      HC_DETAIL_IN_SCOPE("ld.relaxed", ".b" bits " %0, [%1]", "=" constraint(stored) : "l"(object))      \
    } else {                                                                                             \
      HC_DETAIL_IN_SCOPE("ld.acquire", ".b" bits " %0, [%1]", "=" constraint(stored) : "l"(object))      \
    }                                                                                                    \
    return stored;                                                                                       \
  }                                                                                                      \
  __device__ static void store_word(Word* object, Word value, std::memory_order order) {                 \
    if (order == std::memory_order_seq_cst) fence(order);                                                \
    if (order == std::memory_order_release) {                                                            \
      HC_DETAIL_IN_SCOPE("st.release", ".b" bits " [%0], %1", : "l"(object), constraint(value))          \
    } else {                                                                                             \
      HC_DETAIL_IN_SCOPE("st.relaxed", ".b" bits " [%0], %1", : "l"(object), constraint(value))          \
    }                                                                                                    \
  }

namespace hc::detail {

template <scope Scope>
struct atomics {
  template <atomic_operation Operation, class T>
  static constexpr bool has =
      std::integral<T> || Operation == atomic_operation::exchange || Operation == atomic_operation::add;

  template <class T>
  __device__ static T load(T* object, std::memory_order order) {
    return same_bits<T>(load_word(reinterpret_cast<word_of<T>*>(object), order));
  }

  template <class T>
  __device__ static void store(T* object, T value, std::memory_order order) {
    store_word(reinterpret_cast<word_of<T>*>(object), same_bits<word_of<T>>(value), order);
  }

  template <class T>
  __device__ static bool compare_exchange(T* object, T& expected, T desired, std::memory_order order) {
    using word = word_of<T>;
    const auto wanted = same_bits<word>(expected);
    const word stored = swap_word(reinterpret_cast<word*>(object), wanted, same_bits<word>(desired), order);
    expected = same_bits<T>(stored);
    return stored == wanted;
  }

  template <atomic_operation Operation, class T>
  __device__ static T fetch(T* object, T operand, std::memory_order order) {
    constexpr bool compares = Operation == atomic_operation::min || Operation == atomic_operation::max;
    using integer =
        std::conditional_t<compares && std::is_signed_v<T>, std::make_signed_t<word_of<T>>, word_of<T>>;
    using native =
        std::conditional_t<std::floating_point<T> && Operation == atomic_operation::add, T, integer>;
    return same_bits<T>(
        apply(tag<Operation>{}, reinterpret_cast<native*>(object), same_bits<native>(operand), order));
  }

  __device__ static void fence(std::memory_order order) {
    if (order == std::memory_order_seq_cst) {
      HC_DETAIL_IN_SCOPE("fence.sc", "", :)
    } else if (order != std::memory_order_relaxed) {
      HC_DETAIL_IN_SCOPE("fence.acq_rel", "", :)
    }
  }

 private:
  template <atomic_operation Operation>
  struct tag {};

  __device__ static bool suits_intrinsic(const void* object, std::memory_order order) {
    return order == std::memory_order_relaxed &&
           (Scope == scope::accelerator || (Scope == scope::group && __isShared(object)));
  }

  HC_DETAIL_WORD_OPERATIONS(unsigned, int, "32", "r")
  HC_DETAIL_WORD_OPERATIONS(unsigned long long, long long, "64", "l")
  HC_DETAIL_FETCH(add, float, ".add.f32", "f", atomicAdd)
  HC_DETAIL_FETCH(add, double, ".add.f64", "d", atomicAdd)
};

}  // namespace hc::detail

#undef HC_DETAIL_WORD_OPERATIONS
#undef HC_DETAIL_FETCH
#undef HC_DETAIL_ATOM
#undef HC_DETAIL_IN_SCOPE
