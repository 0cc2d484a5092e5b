// Algorithms that combine or sort the elements of each run, segment or bin.
#pragma once

#include <hc/detail/algorithm_launch.hpp>
#include <hc/detail/even_bins.hpp>

#include <climits>
#include <cstdint>
#include <functional>
#include <type_traits>
#include <utility>

namespace hc {
namespace detail {

/// How many runs of equal keys begin in a stretch, and the sum since the last of those.
template <class T>
struct run_sum {
  int64_t runs;
  T value;
};

template <class T, class Operation>
struct join_runs {
  mutable Operation operation;

  HC_FN run_sum<T> operator()(const run_sum<T>& a, const run_sum<T>& b) const {
    return {a.runs + b.runs, b.runs != 0 ? b.value : static_cast<T>(operation(a.value, b.value))};
  }
};

namespace step {

template <class T>
struct as_run_sum {
  HC_FN static run_sum<T> at(int64_t i, auto& keys, auto& values, auto& equal) {
    return {i == 0 || !equal(keys[i - 1], keys[i]) ? 1 : 0, values[i]};
  }
};

struct write_runs {
  HC_FN static void take(int64_t i, const auto& sum, int64_t count, tally* result, auto& keys, auto& equal,
                         auto& keys_out, auto& values_out) {
    if (i == 0 || !equal(keys[i - 1], keys[i])) detail::put(keys_out, sum.runs - 1, keys[i]);
    if (i == count - 1 || !equal(keys[i], keys[i + 1])) detail::put(values_out, sum.runs - 1, sum.value);
    if (i == count - 1) *result = {sum.runs, sum.runs};
  }
};

struct begins_run {
  HC_FN static bool at(int64_t i, auto& keys, auto& equal) { return i == 0 || !equal(keys[i - 1], keys[i]); }
};

/// An inclusive scan starts again at the first element of a run. An exclusive one starts again from the
/// initial value, which takes the place of the last element of the run before.
template <class T>
struct restarting {
  HC_FN static run_sum<T> at(int64_t i, auto& begins, auto& values, int64_t /*count*/,
                             no_initial /*initial*/) {
    return {begins[i] ? 1 : 0, detail::as_sum<T>(values[i])};
  }

  HC_FN static run_sum<T> at(int64_t i, auto& begins, auto& values, int64_t count, const T& initial) {
    if (i + 1 < count && begins[i + 1]) return {1, initial};
    return {0, detail::as_sum<T>(values[i])};
  }
};

struct write_sum_of_run {
  HC_FN static void take(int64_t i, const auto& sum, auto& sink) { detail::put(sink, i, sum.value); }
};

struct offset_within {
  HC_FN static int64_t at(int64_t i, auto& offsets, int64_t shift, int64_t count) {
    return smaller(larger(static_cast<int64_t>(offsets[i + shift]), 0), count);
  }
};

struct is_bad_offset {
  HC_FN static bool at(int64_t i, auto& offsets, int64_t count) {
    const auto offset = static_cast<int64_t>(offsets[i]);
    return offset < (i == 0 ? 0 : static_cast<int64_t>(offsets[i - 1])) || offset > count;
  }
};

struct bin_or_none {
  HC_FN static int at(int64_t i, auto& source, auto& bin_of, int bins) {
    static_assert(std::is_integral_v<std::remove_cvref_t<decltype(bin_of(source[i]))>>,
                  "a bin is an integer: give the histogram bounds or a function");
    const auto bin = static_cast<int64_t>(bin_of(source[i]));
    return bin >= 0 && bin < bins ? static_cast<int>(bin) : -1;
  }
};

}  // namespace step

inline namespace HC_DETAIL_TARGET {

/// `totals` is a sequence for the number of runs, or nothing.
template <class Keys, class Input, class OutKeys, class Output, class Equal, class Operation, class... Totals>
future<std::pair<OutKeys, Output>> reduce_runs(algorithm_call& call, const Keys& first, const Keys& last,
                                               const Input& values, const OutKeys& keys_out,
                                               const Output& values_out, const Equal& equal,
                                               const Operation& operation, const Totals&... totals) {
  using value = value_of<Input>;
  const int64_t count = call.length(first, last);
  const auto steps = [count](auto& on, tally* result, const auto& keys, const auto& terms,
                             const auto& key_sink, const auto& sum_sink, const Equal& same,
                             const Operation& combine, const auto&... total_sinks) {
    on.template scan<scan_kind::inclusive, run_sum<value>>(
        count, detail::with<step::as_run_sum<value>>(keys, terms, same),
        detail::with<step::write_runs>(count, result, keys, same, key_sink, sum_sink), no_initial(),
        join_runs<value, Operation>{combine});
    (on.for_each(1, detail::with<step::assign>(total_sinks, &result->first)), ...);
  };
  return call.launch(tally(), detail::positions_from(keys_out, values_out), steps, call.read(first, count),
                     call.read(values, count), call.append(keys_out, count), call.append(values_out, count),
                     equal, operation, totals...);
}

template <class Keys, class Input, class Output, class Initial, class Equal, class Operation>
future<Output> scan_runs(algorithm_call& call, const Keys& first, const Keys& last, const Input& values,
                         const Output& out, const Initial& initial, const Equal& equal,
                         const Operation& operation) {
  using sum = std::conditional_t<std::same_as<Initial, no_initial>, value_of<Input>, Initial>;
  const int64_t count = call.length(first, last);
  const auto steps = [count](auto& on, no_result* /*result*/, const auto& begins, const auto& terms,
                             const auto& sink, const Initial& start, const Operation& combine) {
    const auto source = detail::with<step::restarting<sum>>(begins, terms, count, start);
    const auto sums = detail::with<step::write_sum_of_run>(sink);
    const join_runs<sum, Operation> join = {combine};
    if constexpr (std::same_as<Initial, no_initial>) {
      on.template scan<scan_kind::inclusive, run_sum<sum>>(count, source, sums, start, join);
    } else {
      on.template scan<scan_kind::exclusive, run_sum<sum>>(count, source, sums, run_sum<sum>{1, start}, join);
    }
  };
  const auto sink = call.write(out, count);
  return call.launch<step::elementwise>(no_result(), detail::known(detail::advanced(out, count)), steps,
                                        detail::compose<step::begins_run>(call.read(first, count), equal),
                                        call.read(values, count), sink, initial, operation);
}

/// `bad` is the position of the first offset that `step::is_bad_offset` finds, or `bounds`.
inline void check_offsets(const char* algorithm, int64_t bad, int64_t bounds, int64_t count) {
  if (bad < bounds)
    throw_bad_value(algorithm, "the offset at position", bad,
                    "is below the one before, or outside the input of length", count);
}

template <class Output>
int bin_count(algorithm_call& call, const Output& first, const Output& last) {
  const int64_t bins = call.length(first, last);
  if (bins >= INT_MAX)
    throw_bad_value(call.algorithm, "a count of", bins, "bins exceeds the limit of", INT_MAX - 1);
  return static_cast<int>(bins);
}

}  // namespace HC_DETAIL_TARGET
}  // namespace detail

inline namespace HC_DETAIL_TARGET {

/// For each run of equal keys, writes its first key and the sum of its values, in order. Gives the ends of
/// the two outputs.
template <detail::algorithm_iterator Keys, detail::algorithm_iterator Input, detail::output_iterator OutKeys,
          detail::output_iterator Output, std::copy_constructible Equal = std::equal_to<>,
          std::copy_constructible Operation = std::plus<>>
future<std::pair<OutKeys, Output>> reduce_by_key(const execution_policy& policy, Keys first, Keys last,
                                                 Input values, OutKeys keys_out, Output values_out,
                                                 Equal equal = {}, Operation operation = {}) {
  detail::algorithm_call call(policy, "reduce_by_key");
  return detail::reduce_runs(call, first, last, values, keys_out, values_out, equal, operation);
}

/// Also stores the number of runs through `runs`, for the next kernel.
template <detail::algorithm_iterator Keys, detail::algorithm_iterator Input, detail::output_iterator OutKeys,
          detail::output_iterator Output, detail::output_iterator Count,
          std::copy_constructible Equal = std::equal_to<>, std::copy_constructible Operation = std::plus<>>
future<std::pair<OutKeys, Output>> reduce_by_key_into(const execution_policy& policy, Keys first, Keys last,
                                                      Input values, OutKeys keys_out, Output values_out,
                                                      Count runs, Equal equal = {},
                                                      Operation operation = {}) {
  detail::algorithm_call call(policy, "reduce_by_key_into");
  return detail::reduce_runs(call, first, last, values, keys_out, values_out, equal, operation,
                             call.write(runs, 1));
}

/// @{ A scan of the values that starts again with each run of equal keys. The output may be the values or the
/// keys. Gives the end of the output.
template <detail::algorithm_iterator Keys, detail::algorithm_iterator Input, detail::output_iterator Output,
          std::copy_constructible Equal = std::equal_to<>, std::copy_constructible Operation = std::plus<>>
future<Output> inclusive_scan_by_key(const execution_policy& policy, Keys first, Keys last, Input values,
                                     Output out, Equal equal = {}, Operation operation = {}) {
  detail::algorithm_call call(policy, "inclusive_scan_by_key");
  return detail::scan_runs(call, first, last, values, out, detail::no_initial(), equal, operation);
}

template <detail::algorithm_iterator Keys, detail::algorithm_iterator Input, detail::output_iterator Output,
          std::copy_constructible T = detail::value_of<Input>,
          std::copy_constructible Equal = std::equal_to<>, std::copy_constructible Operation = std::plus<>>
future<Output> exclusive_scan_by_key(const execution_policy& policy, Keys first, Keys last, Input values,
                                     Output out, T initial = {}, Equal equal = {}, Operation operation = {}) {
  detail::algorithm_call call(policy, "exclusive_scan_by_key");
  return detail::scan_runs(call, first, last, values, out, initial, equal, operation);
}
/// @}

/// `out[s]` is the reduction of the elements from `offsets[s]` up to `offsets[s + 1]`, so there is one offset
/// more than there are segments. Offsets that fall, or lie outside the input, fail the future.
template <detail::algorithm_iterator Input, detail::algorithm_iterator Offsets,
          detail::output_iterator Output, std::copy_constructible T = detail::value_of<Input>,
          std::copy_constructible Operation = std::plus<>>
future<Output> segmented_reduce(const execution_policy& policy, Input first, Input last,
                                Offsets offsets_first, Offsets offsets_last, Output out, T initial = {},
                                Operation operation = {}) {
  using namespace detail;
  detail::algorithm_call call(policy, "segmented_reduce");
  const std::int64_t count = call.length(first, last);
  const std::int64_t bounds = call.length(offsets_first, offsets_last);
  const std::int64_t segments = larger(bounds - 1, 0);
  const auto steps = [=](auto& on, tally* bad, const auto& source, const auto& offsets, const auto& sink,
                         const T& start, const Operation& combine) {
    on.find(bounds, detail::with<step::is_bad_offset>(offsets, count), &bad->first);
    on.segmented_reduce(count, source, segments, detail::with<step::offset_within>(offsets, 0, count),
                        detail::with<step::offset_within>(offsets, 1, count), sink, start, combine);
  };
  const auto sink = call.write(out, segments);
  const auto finish = [bounds, count, end = detail::advanced(out, segments)](const tally& bad) {
    detail::check_offsets("segmented_reduce", bad.first, bounds, count);
    return end;
  };
  return call.launch(tally(), finish, steps, call.read(first, count), call.read(offsets_first, bounds), sink,
                     initial, operation);
}

/// Sorts the elements from `offsets[s]` up to `offsets[s + 1]` for each `s`, as `sort` would. Those outside
/// all segments stay as they are. Offsets that fall, or lie outside the input, fail the future.
template <detail::output_iterator Data, detail::algorithm_iterator Offsets,
          std::copy_constructible Less = std::less<>>
completion_future segmented_sort(const execution_policy& policy, Data first, Data last, Offsets offsets_first,
                                 Offsets offsets_last, Less less = {}) {
  using namespace detail;
  detail::algorithm_call call(policy, "segmented_sort");
  const std::int64_t count = call.length(first, last);
  const std::int64_t bounds = call.length(offsets_first, offsets_last);
  const auto steps = [=](auto& on, tally* bad, const auto& keys, const auto& offsets, const Less& order) {
    on.find(bounds, detail::with<step::is_bad_offset>(offsets, count), &bad->first);
    on.segmented_sort(count, keys, bounds, offsets, &bad->first, order);
  };
  const auto finish = [=](const tally& bad) {
    detail::check_offsets("segmented_sort", bad.first, bounds, count);
  };
  return call.launch(tally(), finish, steps, call.update(first, count), call.read(offsets_first, bounds),
                     less);
}

/// Sets each bin to the number of elements for which `bin_of` gives its position. Other elements are not
/// counted.
template <detail::algorithm_iterator Input, detail::output_iterator Output,
          std::copy_constructible Function = std::identity>
completion_future histogram(const execution_policy& policy, Input first, Input last, Output bins_first,
                            Output bins_last, Function bin_of = {}) {
  using namespace detail;
  detail::algorithm_call call(policy, "histogram");
  const std::int64_t count = call.length(first, last);
  const int bins = detail::bin_count(call, bins_first, bins_last);
  const auto steps = [count, bins](auto& on, no_result* /*result*/, const auto& source, const auto& sink) {
    on.histogram(count, source, bins, sink);
  };
  return call.launch(no_result(), no_value, steps,
                     detail::compose<step::bin_or_none>(call.read(first, count), bin_of, bins),
                     call.write(bins_first, bins));
}

/// The bins are equal parts of the interval from `lower` up to `upper`. If those are whole numbers, integers
/// of any width are placed exactly.
template <detail::algorithm_iterator Input, detail::output_iterator Output>
completion_future histogram(const execution_policy& policy, Input first, Input last, Output bins_first,
                            Output bins_last, long double lower, long double upper) {
  detail::algorithm_call call(policy, "histogram");
  return hc::histogram(policy, first, last, bins_first, bins_last,
                       detail::even_bins<detail::value_of<Input>>(
                           lower, upper, detail::bin_count(call, bins_first, bins_last)));
}

}  // namespace HC_DETAIL_TARGET
}  // namespace hc
