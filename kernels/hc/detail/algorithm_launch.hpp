// Makes one command of an algorithm.
#pragma once

#include <hc/detail/abi/routine.hpp>
#include <hc/detail/cpu_primitives.hpp>
#include <hc/detail/nan_order.hpp>
#include <hc/detail/ranges_of.hpp>
#include <hc/execution.hpp>
#include <hc/future.hpp>

#if HC_DETAIL_GPU_CODE
#include <hc/detail/gpu_primitives.hpp>
#endif

#include <new>
#include <type_traits>
#include <utility>

namespace hc::detail {

struct policy_access {
  static const completion_future& after(const execution_policy& policy) { return policy.after_; }
  static bool is_deterministic(const execution_policy& policy) { return policy.is_deterministic_; }

  static routine_request request(const execution_policy& policy, const char* name, bool is_worth_threads) {
    return {name, policy.has_queue_ ? &policy.queue_ : nullptr, policy.is_sequential_, is_worth_threads,
            policy.name_ ? policy.name_->c_str() : nullptr};
  }
};

/// The result of an algorithm that computes none on the accelerator.
struct no_result {};

/// How a future's value comes from the result: there is none, it is that, it is known, or it is a position.
inline constexpr auto no_value = [](const auto& /*result*/) {};
inline constexpr auto its_result = [](const auto& result) { return result; };

auto known(const auto& value) {
  return [value](const auto& /*result*/) { return value; };
}

auto position_from(const auto& first) {
  return [first](const tally& result) { return detail::advanced(first, result.first); };
}

auto positions_from(const auto& first, const auto& second) {
  return [first, second](const tally& result) {
    return std::pair(detail::advanced(first, result.first), detail::advanced(second, result.second));
  };
}

inline namespace HC_DETAIL_TARGET {

/// `steps(primitives, result, sources...)` runs on the host, and leaves the result through the primitives.
/// `finish(result)` then gives the future's value.
template <class Result, class Steps, class Finish, class Parts>
struct algorithm_body {
  using value_type = std::invoke_result_t<const Finish&, const Result&>;

  Parts parts;
  Steps steps;
  Finish finish;
  Result initial;
  bool is_sequential;
  bool is_deterministic;

  static const algorithm_body& of(const void* body) { return *static_cast<const algorithm_body*>(body); }

  void conclude(const Result& result, [[maybe_unused]] void* value) const {
    parts.verify(result);
    if constexpr (std::is_void_v<value_type>) {
      finish(result);
    } else {
      ::new (value) value_type(finish(result));
    }
  }

  static void plan(void* body, staging_plan& staging) {
    static_cast<algorithm_body*>(body)->parts.plan(staging);
  }

  static void run_on_cpu(const void* body, team& threads, std::byte* staged, void* value) {
    const algorithm_body& self = of(body);
    cpu_primitives primitives(threads, self.is_sequential, self.is_deterministic);
    Result result = self.initial;
    self.parts.gather(staged);
    self.parts.pass_to(self.steps, primitives, &result, staged);
    self.parts.scatter(staged, result);
    self.conclude(result, value);
  }

#if HC_DETAIL_GPU_CODE
  const Result& result_in(const std::byte* pinned) const {
    return std::is_empty_v<Result> ? initial : *reinterpret_cast<const Result*>(pinned);
  }

  static void gather(const void* body, std::byte* pinned) { of(body).parts.gather(pinned); }

  static std::size_t enqueue(const void* body, gpu_lane& lane, std::byte* pinned) {
    gpu_primitives primitives(lane, of(body).is_deterministic);
    // The dry run never touches its result, but takes the addresses of members.
    Result unused = of(body).initial;
    Result* const result =
        pinned == nullptr || std::is_empty_v<Result> ? &unused : ::new (pinned) Result(unused);
    of(body).parts.pass_to(of(body).steps, primitives, result, lane.staged);
    return primitives.scratch_bytes();
  }

  static void scatter(const void* body, const std::byte* pinned) {
    of(body).parts.scatter(pinned, of(body).result_in(pinned));
  }

  static void conclude_on_gpu(const void* body, const std::byte* pinned, void* value) {
    of(body).conclude(of(body).result_in(pinned), value);
  }

  static const gpu_routine_code* gpu_code() {
    static constexpr gpu_routine_code code = {std::is_empty_v<Result> ? 0 : sizeof(Result), &gather, &enqueue,
                                              &scatter, &conclude_on_gpu};
    return &code;
  }
#else
  static const gpu_routine_code* gpu_code() { return nullptr; }
#endif
};

/// One call of an algorithm.
struct algorithm_call : ranges_of {
  const execution_policy& policy;
  bool is_worth_threads = false;

  algorithm_call(const execution_policy& given, const char* name) : ranges_of{name}, policy(given) {}

  /// The length of a range. A long one makes the call worth several threads.
  template <class Iterator>
  int64_t length(const Iterator& first, const Iterator& last) {
    return length(ranges_of::length(first, last));
  }

  /// The standard's `_n` forms take a negative count for none.
  int64_t length(std::integral auto count) {
    const int64_t elements = count > 0 ? static_cast<int64_t>(count) : 0;
    if (elements < 0) throw_reversed(algorithm, elements);
    is_worth_threads = is_worth_threads || elements > least_chunk;
    return elements;
  }

  /// For a function of the user's, which may be slow.
  void expect_costly(int64_t count) { is_worth_threads = count > 1; }

  /// The parts are sequences and plain values. `steps` gets a source or a sink for each sequence. `Order`
  /// is `step::elementwise` if an output may be an input, because each position is read before it is written.
  template <class Order = void, class Result, class Finish, class Steps, class... Parts>
  auto launch(const Result& initial, const Finish& finish, const Steps& steps, const Parts&... parts) const {
    auto all = detail::compose<Order>(parts...);
    all.mark_overlaps(algorithm);
    using body_type = algorithm_body<Result, Steps, Finish, decltype(all)>;
    using value_type = typename body_type::value_type;
    static const routine_code code = {detail::erase_kernel<body_type>(), detail::erase<value_type>(),
                                      &body_type::plan, &body_type::run_on_cpu, body_type::gpu_code()};
    static_assert(detail::erase<value_type>().alignment <= 64,
                  "an algorithm's value is aligned to at most 64 bytes");

    const routine_request request = policy_access::request(policy, algorithm, is_worth_threads);
    body_type body = {std::move(all),
                      steps,
                      finish,
                      initial,
                      request.is_sequential,
                      policy_access::is_deterministic(policy)};
    completion_future done = detail::launch_routine(policy_access::after(policy), request, code, &body);
    if constexpr (std::is_void_v<value_type>) {
      return done;
    } else {
      return future_cast<future<value_type>>::from(std::move(done));
    }
  }

  template <class Finish, class Action>
  auto for_each(int64_t count, const Finish& finish, const Action& action) const {
    return launch<step::elementwise>(
        no_result(), finish,
        [count](auto& on, no_result* /*result*/, const auto& each) { on.for_each(count, each); }, action);
  }

  /// Sets `count` elements from `out` on, and gives the end of them.
  template <class Output, class Source>
  future<Output> assign(int64_t count, const Output& out, const Source& source) const {
    const auto sink = write(out, count);
    return for_each(count, detail::known(detail::advanced(out, count)),
                    detail::compose<step::assign>(sink, source));
  }

  /// The result is the first position whose flag is true, or `count`.
  template <class Finish, class Flags>
  auto find(int64_t count, const Finish& finish, const Flags& flags) const {
    return launch(
        tally(), finish,
        [count](auto& on, tally* result, const auto& each) { on.find(count, each, &result->first); }, flags);
  }
};

}  // namespace HC_DETAIL_TARGET
}  // namespace hc::detail
