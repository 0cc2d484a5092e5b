// The contents of <experimental/execution_policy>.
#pragma once

#include <concepts>
#include <type_traits>
#include <typeinfo>
#include <variant>

// NOLINTBEGIN(clang-diagnostic-reserved-*): the name is the TS's.
/// The version of the Parallelism TS.
#define __cpp_lib_experimental_parallel_algorithm 201505
// NOLINTEND(clang-diagnostic-reserved-*)

// NOLINTBEGIN(bugprone-std-namespace-modification): old programs look for these names there.
/// The Parallelism TS, ISO/IEC TS 19570:2015. Link `hc::compat`, and see `docs/parallelism-ts.md`.
namespace std::experimental::parallel {
inline namespace v1 {

/// Runs an algorithm in order, on the calling thread.
class sequential_execution_policy {};

/// Lets an algorithm run in parallel.
class parallel_execution_policy {};

/// Lets an algorithm run in parallel. An exception from one of its functions ends the program.
class parallel_vector_execution_policy {};

class execution_policy;

/// Whether `T` is one of the four policy types.
template <class T>
struct is_execution_policy
    : std::bool_constant<
          std::same_as<T, sequential_execution_policy> || std::same_as<T, parallel_execution_policy> ||
          std::same_as<T, parallel_vector_execution_policy> || std::same_as<T, execution_policy>> {};

/// The value of `is_execution_policy`.
template <class T>
inline constexpr bool is_execution_policy_v = is_execution_policy<T>::value;

/// Holds one of the other three policies, which the program chooses at run time.
class execution_policy {
 public:
  /// Holds a copy of the policy. Assigning a policy replaces it.
  template <class T>
    requires is_execution_policy_v<T>
  execution_policy(const T& policy) : held_(policy) {}

#ifdef __cpp_rtti
  /// The type of the policy that it holds.
  const std::type_info& type() const noexcept {
    return std::visit([](const auto& policy) -> const std::type_info& { return typeid(policy); }, held_);
  }
#endif

  /// @{ The policy that it holds, or null if that is not a `T`.
  template <class T>
    requires is_execution_policy_v<T>
  const T* get() const noexcept {
    if constexpr (std::same_as<T, execution_policy>) {
      return nullptr;
    } else {
      return std::get_if<T>(&held_);
    }
  }

  template <class T>
    requires is_execution_policy_v<T>
  T* get() noexcept {
    return const_cast<T*>(static_cast<const execution_policy&>(*this).get<T>());
  }
  /// @}

 private:
  std::variant<sequential_execution_policy, parallel_execution_policy, parallel_vector_execution_policy>
      held_;
};

/// @{ The first argument of an algorithm.
inline constexpr sequential_execution_policy seq{};
inline constexpr parallel_execution_policy par{};
inline constexpr parallel_vector_execution_policy par_vec{};
/// @}

}  // namespace v1
}  // namespace std::experimental::parallel
// NOLINTEND(bugprone-std-namespace-modification)
