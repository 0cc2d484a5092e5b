// Makes a command on each queue of a set from one call of an algorithm.
#pragma once

#include <hc/algorithm/reduce.hpp>
#include <hc/detail/abi/division.hpp>
#include <hc/detail/algorithm_launch.hpp>
#include <hc/detail/known_operations.hpp>

#include <type_traits>
#include <vector>

namespace hc::detail {

/// Parts write at the same time, which the proxies of `std::vector<bool>` could not bear.
template <class Iterator>
concept divisible_output =
    output_iterator<Iterator> && std::is_lvalue_reference_v<std::iter_reference_t<Iterator>>;

/// A sum that may have no terms yet, for operations whose identity is not known.
template <class T>
struct optional_sum {
  T value;
  bool has_terms;
};

template <class T, class Operation>
struct add_optional_sums {
  mutable Operation operation;

  HC_FN optional_sum<T> operator()(const optional_sum<T>& a, const optional_sum<T>& b) const {
    if (!a.has_terms || !b.has_terms) return a.has_terms ? a : b;
    return {static_cast<T>(operation(a.value, b.value)), true};
  }
};

namespace step {

template <class T>
struct one_term {
  HC_FN static optional_sum<T> at(int64_t i, auto& source) { return {detail::as_sum<T>(source[i]), true}; }
};

struct folded {
  template <class T>
  HC_FN static T at(int64_t /*i*/, const T* terms, int64_t count, auto& operation) {
    T total = terms[0];
    for (int64_t term = 1; term < count; ++term) total = static_cast<T>(operation(total, terms[term]));
    return total;
  }
};

struct carried {
  template <class T>
  HC_FN static void at(int64_t i, T* sums, const T* carry, auto& operation) {
    sums[i] = static_cast<T>(operation(*carry, sums[i]));
  }
};

}  // namespace step

inline namespace HC_DETAIL_TARGET {

struct divided_call : ranges_of {
  const queue_set& queues;
  int64_t count;
  std::vector<work_share> shares;

  template <class Iterator>
  divided_call(const queue_set& given, const char* name, const Iterator& first, const Iterator& last)
      : ranges_of{name}, queues(given), count(length(first, last)), shares(shares_of(given, count)) {}

  /// Throws now what any queue would for those sequences and functions, so that no part runs alone. Ranges
  /// whose overlap cannot be ruled out go to one queue whole.
  template <class... Parts>
  void check(const Parts&... parts) {
    // One part could overwrite what another has yet to read.
    const overlap found = detail::compose<step::elementwise>(parts...).mark_overlaps(algorithm);
    if (found == overlap::certain) throw_overlap(algorithm, "on several queues, an input and an output");
    if (found == overlap::possible) shares = {work_share{shares.front().queue, 0, count}};
    for (const accelerator_view& queue : queues.queues()) {
      staging_plan plan = trial_plan(queue, algorithm, HC_DETAIL_GPU_CODE != 0);
      detail::compose<void>(parts...).plan(plan);
    }
  }

  execution_policy policy_for(const work_share& share) const {
    return par.on(share.queue).after(queue_set_access::after(queues));
  }

  /// Joins the futures of `launch(policy, first, last)` for each share.
  template <class Launch>
  completion_future for_each_share(const Launch& launch) const {
    std::vector<completion_future> parts;
    parts.reserve(shares.size());
    for (const work_share& share : shares)
      parts.push_back(launch(policy_for(share), share.first, share.last));
    return when_all(parts);
  }

  /// `terms_of(call, first, count)` gives the source of a share. The host adds up the shares, in order.
  template <class T, class Operation, class Terms>
  future<T> reduce(const T& initial, const Operation& operation, const Terms& terms_of) {
    check(terms_of(algorithm_call(par, algorithm), 0, count), operation);
    std::vector<future<std::conditional_t<is_addition<Operation, T>, T, optional_sum<T>>>> sums;
    sums.reserve(shares.size());
    for (const work_share& share : shares) {
      const execution_policy policy = policy_for(share);
      algorithm_call call(policy, algorithm);
      const int64_t size = call.length(share.last - share.first);
      const auto terms = terms_of(call, share.first, size);
      if constexpr (is_addition<Operation, T>) {
        // Only a negative zero leaves every floating-point sum as it is.
        sums.push_back(detail::reduce_source(call, size, terms, static_cast<T>(-0.0), operation));
      } else {
        sums.push_back(detail::reduce_source(call, size, detail::compose<step::one_term<T>>(terms),
                                             optional_sum<T>{initial, false},
                                             add_optional_sums<T, std::decay_t<Operation>>{operation}));
      }
    }
    const auto add_up = [sums, initial, operation] {
      const add_optional_sums<T, std::decay_t<Operation>> add = {operation};
      optional_sum<T> total = {initial, true};
      for (const auto& each : sums) {
        if constexpr (is_addition<Operation, T>) {
          total = add(total, {each.get(), true});
        } else {
          total = add(total, each.get());
        }
      }
      return total.value;
    };
    return hc::when_all(sums).then(add_up, algorithm);
  }
};

}  // namespace HC_DETAIL_TARGET

/// For a step that uses what `earlier` wrote through `Iterator`. Where views give the order, a future of
/// another back end is left out: it would hold the step back, and later users of the views could overtake it.
template <class Iterator>
execution_policy behind_writer(const execution_policy& policy, const completion_future& earlier) {
  constexpr bool is_view = std::same_as<Iterator, view_iterator<value_of<Iterator>>>;
  return is_view && has_bound_views(earlier) ? policy : policy.after(earlier);
}

}  // namespace hc::detail
