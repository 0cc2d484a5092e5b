// Algorithms that move elements to other positions.
#pragma once

#include <hc/atomic.hpp>
#include <hc/detail/algorithm_launch.hpp>

#include <cstdint>

namespace hc {
namespace detail {
namespace step {

struct swap {
  HC_FN static void at(int64_t i, auto& a, auto& b) {
    auto kept = moved::at(i, a);
    a[i] = moved::at(i, b);
    b[i] = static_cast<decltype(kept)&&>(kept);
  }
};

struct rotated {
  HC_FN static decltype(auto) at(int64_t i, auto& source, int64_t count, int64_t middle) {
    return source[i < count - middle ? i + middle : i + middle - count];
  }
};

/// Skips an index that is out of range, and leaves it in the result.
template <bool IsGather>
struct through_map {
  HC_FN static void at(int64_t i, auto& sink, auto& source, auto& map, int64_t size, tally* bad) {
    const auto other = static_cast<int64_t>(map[i]);
    if (other >= 0 && other < size)
      return detail::put(sink, IsGather ? i : other, source[IsGather ? other : i]);
    atomic_ref<int64_t>(bad->first).store(1, std::memory_order_relaxed);
    atomic_ref<int64_t>(bad->second).store(other, std::memory_order_relaxed);
  }
};

}  // namespace step

inline namespace HC_DETAIL_TARGET {

template <bool IsGather, class Finish, class... Parts>
auto run_through_map(const algorithm_call& call, int64_t count, int64_t size, const Finish& finish,
                     const Parts&... parts) {
  const auto check_and_finish = [name = call.algorithm, size, finish](const tally& bad) {
    if (bad.first != 0)
      throw_bad_value(name, "index", bad.second, "is outside the range, whose length is", size);
    return finish(bad);
  };
  const auto steps = [count, size](auto& on, tally* bad, const auto&... each) {
    on.for_each(count, detail::with<step::through_map<IsGather>>(each..., size, bad));
  };
  return call.launch(tally(), check_and_finish, steps, parts...);
}

}  // namespace HC_DETAIL_TARGET

}  // namespace detail

inline namespace HC_DETAIL_TARGET {

/// @{ As the standard's.
template <detail::output_iterator Data, detail::output_iterator Data2>
future<Data2> swap_ranges(const execution_policy& policy, Data first, Data last, Data2 first2) {
  detail::algorithm_call call(policy, "swap_ranges");
  const std::int64_t count = call.length(first, last);
  const auto action =
      detail::compose<detail::step::swap>(call.update(first, count), call.update(first2, count));
  return call.for_each(count, detail::known(detail::advanced(first2, count)), action);
}

template <detail::output_iterator Data>
completion_future reverse(const execution_policy& policy, Data first, Data last) {
  detail::algorithm_call call(policy, "reverse");
  const std::int64_t count = call.length(first, last);
  const auto steps = [count](auto& on, auto* /*result*/, const auto& data) {
    on.for_each(count / 2,
                detail::with<detail::step::swap>(data, detail::with<detail::step::mirrored>(data, count)));
  };
  return call.launch(detail::no_result(), detail::no_value, steps, call.update(first, count));
}

template <detail::algorithm_iterator Input, detail::output_iterator Output>
future<Output> reverse_copy(const execution_policy& policy, Input first, Input last, Output out) {
  detail::algorithm_call call(policy, "reverse_copy");
  const std::int64_t count = call.length(first, last);
  return call.assign(count, out, detail::compose<detail::step::mirrored>(call.read(first, count), count));
}

template <detail::output_iterator Data>
future<Data> rotate(const execution_policy& policy, Data first, Data middle, Data last) {
  using namespace detail;
  detail::algorithm_call call(policy, "rotate");
  const std::int64_t count = call.length(first, last);
  const std::int64_t split = call.split_point(first, middle, last);
  const auto steps = [count, split](auto& on, auto* /*result*/, const auto& data) {
    auto* const before = on.stash(count, detail::with<step::moved>(data));
    on.for_each(count, detail::with<step::assign>(data, detail::with<step::moved>(detail::with<step::rotated>(
                                                            before, count, split))));
  };
  return call.launch(no_result(), detail::known(detail::advanced(first, count - split)), steps,
                     call.update(first, count));
}

template <detail::algorithm_iterator Input, detail::output_iterator Output>
future<Output> rotate_copy(const execution_policy& policy, Input first, Input middle, Input last,
                           Output out) {
  detail::algorithm_call call(policy, "rotate_copy");
  const std::int64_t count = call.length(first, last);
  const std::int64_t split = call.split_point(first, middle, last);
  return call.assign(count, out,
                     detail::compose<detail::step::rotated>(call.read(first, count), count, split));
}
/// @}

/// `out[i] = first[map[i]]` for each index of the map. One that is outside the input fails the future.
template <detail::algorithm_iterator Map, detail::algorithm_iterator Input, detail::output_iterator Output>
future<Output> gather(const execution_policy& policy, Map map_first, Map map_last, Input first, Input last,
                      Output out) {
  detail::algorithm_call call(policy, "gather");
  const std::int64_t count = call.length(map_first, map_last);
  const std::int64_t size = call.length(first, last);
  const auto sink = call.of<detail::use::write_some>(out, count);
  return detail::run_through_map<true>(call, count, size, detail::known(detail::advanced(out, count)), sink,
                                       call.read(first, size), call.read(map_first, count));
}

/// `out_first[map[i]] = first[i]` for each input. The indices differ; one that is outside the output fails
/// the future.
template <detail::algorithm_iterator Input, detail::algorithm_iterator Map, detail::output_iterator Output>
completion_future scatter(const execution_policy& policy, Input first, Input last, Map map_first,
                          Output out_first, Output out_last) {
  detail::algorithm_call call(policy, "scatter");
  const std::int64_t count = call.length(first, last);
  const std::int64_t size = call.length(out_first, out_last);
  return detail::run_through_map<false>(call, count, size, detail::no_value,
                                        call.of<detail::use::write_some>(out_first, size),
                                        call.read(first, count), call.read(map_first, count));
}

}  // namespace HC_DETAIL_TARGET
}  // namespace hc
