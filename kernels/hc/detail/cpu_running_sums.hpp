// Where one thread adds up the terms of a reduction, which arrive in runs.
#pragma once

#include <hc/detail/known_operations.hpp>
#include <hc/detail/steps.hpp>
#include <hc/detail/tuple_operation.hpp>
#include <hc/reducers.hpp>

#include <cstddef>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

// Clang would take four vectors at a time, and leave most of a short row to its scalar loop.
#if defined(__clang__)
#define HC_DETAIL_ONE_VECTOR_AT_A_TIME _Pragma("clang loop interleave_count(1)")
#else
#define HC_DETAIL_ONE_VECTOR_AT_A_TIME
#endif

namespace hc::detail {

/// It may move from `term`.
template <class T, class Operation>
void accumulate(T& total, T& term, Operation& operation) {
  total = static_cast<T>(operation(std::move(total), std::move(term)));
}

/// Few terms are a new extreme. A branch that skips the others is much cheaper than choosing each member.
template <class T, class Place, class Operation>
  requires one_of<Operation, minimum<>, maximum<>>
void accumulate(located<T, Place>& total, located<T, Place>& term, Operation& operation) {
  if (std::same_as<Operation, minimum<>> ? total.value < term.value : term.value < total.value) [[likely]]
    return;
  total = operation(located<T, Place>(total), located<T, Place>(term));
}

template <class T, std::size_t... Positions, class... Operations>
void accumulate(T& total, T& term,
                tuple_operation<T, std::index_sequence<Positions...>, Operations...>& operation) {
  (detail::accumulate(std::get<Positions>(total), std::get<Positions>(term),
                      static_cast<step_part<Positions, Operations>&>(operation).value),
   ...);
}

/// One sum of any type, which takes its terms in order.
template <class T>
class single_sum {
 public:
  static constexpr int longest_run = 256;

  /// Adds `term(row, i)` for each row below `rows`, and each `i` from `first` up to `last`. There is at least
  /// one such term, and no run is longer than the first.
  template <class Term, class Operation>
  HC_DETAIL_INLINE_FOR_CLANG void add(int rows, int first, int last, const Term& term, Operation& operation) {
    int i = first;
    T total = total_ ? std::move(*total_) : term(0, i++);
    for (int row = 0; row < rows; ++row, i = first) {
      for (; i < last; ++i) {
        T next = term(row, i);
        detail::accumulate(total, next, operation);
      }
    }
    total_ = std::move(total);
  }

  template <class Operation>
  T finish(Operation& /*operation*/) {
    return std::move(*total_);  // NOLINT(bugprone-unchecked-optional-access): there has been a run.
  }

 private:
  std::optional<T> total_;
};

/// An array of numbers, or of tuples of numbers with an array for each member.
template <class T, int Width, class Positions = void>
struct lane_array {
  alignas(64) T values[std::size_t{Width}];

  T get(int lane) const { return values[lane]; }
  void set(int lane, T value) { values[lane] = value; }
};

template <class T, int Width, std::size_t... Positions>
struct lane_array<T, Width, std::index_sequence<Positions...>>
    : step_part<Positions, lane_array<std::tuple_element_t<Positions, T>, Width>>... {
  T get(int lane) const { return T{member<Positions>(*this).get(lane)...}; }
  void set(int lane, const T& value) {
    (member<Positions>(*this).set(lane, std::get<Positions>(value)), ...);
  }

 private:
  template <std::size_t Position, class Lanes>
  static Lanes& member(const step_part<Position, Lanes>& part) {
    return part.value;
  }
};

/// A sum for each position in a run. The loop over a run then carries nothing from one term to the next, so
/// the compiler can vectorise it without leave to regroup a sum, and a run ends with no horizontal step.
template <class T, class Positions = void>
class lane_sums {
 public:
  static constexpr int longest_run = 128;

  template <class Term, class Operation>
  HC_DETAIL_INLINE_FOR_CLANG void add(int rows, int first, int last, const Term& term, Operation& operation) {
    const int count = last - first;
    int row = 0;
    if (used_ == 0) {
      HC_DETAIL_ONE_VECTOR_AT_A_TIME
      for (int lane = 0; lane < count; ++lane) lanes_.set(lane, term(0, first + lane));
      used_ = count;
      row = 1;
    }
    for (; row < rows; ++row) {
      HC_DETAIL_ONE_VECTOR_AT_A_TIME
      for (int lane = 0; lane < count; ++lane) {
        const T next = term(row, first + lane);
        lanes_.set(lane, static_cast<T>(operation(lanes_.get(lane), next)));
      }
    }
  }

  template <class Operation>
  T finish(Operation& operation) {
    for (int width = used_; width > 1;) {
      const int folded = width / 2;
      width -= folded;
      for (int lane = 0; lane < folded; ++lane)
        lanes_.set(lane, static_cast<T>(operation(lanes_.get(lane), lanes_.get(width + lane))));
    }
    return lanes_.get(0);
  }

 private:
  lane_array<T, longest_run, Positions> lanes_;
  int used_ = 0;
};

template <class T, std::size_t... Positions>
constexpr bool has_only_numbers(std::index_sequence<Positions...> /*positions*/) {
  return (std::is_arithmetic_v<std::tuple_element_t<Positions, T>> && ...);
}

/// The fastest way to add up terms of that type.
template <class T, class Operation>
struct running_sums {
  using type = std::conditional_t<std::is_arithmetic_v<T>, lane_sums<T>, single_sum<T>>;
};

template <class T, class Positions, class... Operations>
struct running_sums<T, tuple_operation<T, Positions, Operations...>> {
  using type =
      std::conditional_t<detail::has_only_numbers<T>(Positions()), lane_sums<T, Positions>, single_sum<T>>;
};

}  // namespace hc::detail
