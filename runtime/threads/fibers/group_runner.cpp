// This file is built without ThreadSanitizer, whose call stacks would not survive a switch.
#include "threads/fibers/group_runner.hpp"

#include "base/sanitizers.hpp"
#include "threads/fibers/group_scope.hpp"

#include <cxxabi.h>
#include <climits>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <hc/detail/abi/old_kernels.hpp>

#ifdef _LIBCPPABI_VERSION
// libc++abi exports this function of the Itanium ABI, but its header does not declare it.
namespace __cxxabiv1 {
struct __cxa_eh_globals;
extern "C" __cxa_eh_globals* __cxa_get_globals();
}  // namespace __cxxabiv1
#endif

// Clang would merge a function's two returns into one, and then make neither a tail call.
#if defined(__clang__) && defined(__x86_64__)
#define HC_SEPARATE_RETURN [[clang::musttail]] return
#else
#define HC_SEPARATE_RETURN return
#endif

namespace hc::detail {
namespace {

/// What a shuffle gets from a lane that is missing: a NaN, or -1.
constexpr std::uint64_t missing_word = ~std::uint64_t{0};

/// How many turns ahead a stack is prefetched.
constexpr int prefetched_turns = 4;

}  // namespace

void group_runner::begin(const group_plan& plan, const triple& group) {
  prepare(plan, group, 0);
  items_.front() = fibers_.front();
  items_.front()->state = item_state::unstarted;
  caller_.state = item_state::returned;
}

void group_runner::begin_as_item(const group_plan& plan, const triple& group, int position) {
  prepare(plan, group, position);
  caller_.state = item_state::at_barrier;
  caller_.position = position;
  items_.front() = &caller_;
  list_all_in_lap();
  begin_lap();
}

void group_runner::list_items(const layout& wanted) {
  const auto& [whole, size, first_position] = wanted;
  const auto count = static_cast<std::size_t>(whole[0]) * whole[1] * whole[2];
  layout_ = {};
  while (fibers_.size() < count) add_fiber();
  lap_storage_.resize(count + prefetched_turns, &caller_);
  items_.resize(count);

  group_item** next = items_.data();
  for (int z = 0; z < size[2]; ++z) {
    for (int y = 0; y < size[1]; ++y) {
      const int row = (z * whole[1] + y) * whole[0];
      for (int x = std::max(first_position - row, 0); x < size[0]; ++x) {
        group_item& item = *fibers_[row + x];
        item.local[0] = x;
        item.local[1] = y;
        item.local[2] = z;
        *next++ = &item;
      }
    }
  }
  items_.resize(next - items_.data());
  layout_ = wanted;
}

void group_runner::list_all_in_lap() noexcept {
  lap_ = {lap_storage_.data(), items_.size()};
  std::ranges::copy(items_, lap_.begin());
}

void group_runner::prepare(const group_plan& plan, const triple& group, int first_position) {
  const launch_shape& shape = *plan.shape;
  layout wanted = {.first_position = first_position};
  for (int d = 0; d < 3; ++d) {
    place_.group[d] = group[d];
    origin_[d] = group[d] * shape.group[d];
    wanted.whole_size[d] = shape.group[d];
    wanted.size[d] = static_cast<int>(std::min<std::int64_t>(shape.group[d], shape.grid[d] - origin_[d]));
  }
  if (wanted != layout_) list_items(wanted);
  for (group_item* const item : items_) item->state = item_state::unstarted;

  plan_ = &plan;
  mode_ = floating_point_mode::of_this_thread();
  turn_ = nullptr;
  thread_exceptions_ = reinterpret_cast<exception_state*>(abi::__cxa_get_globals());
  uncaught_by_caller_ = thread_exceptions_->uncaught;
  is_watched_ = plan.observer != nullptr || plan.race_contexts != nullptr || has_address_sanitizer();
  has_lap_changed_ = is_unwinding_ = false;
  wavefront_waiters_ = fence_waiters_ = 0;
  if (plan.race_contexts != nullptr) thread_race_context_ = __tsan_get_current_fiber();
}

void group_runner::add_fiber() {
  has_failed_to_grow_ = true;
  const std::span<std::byte> stack = stacks_.emplace_back(stack_bytes_, "the stack of an item").usable();
  fibers_.reserve(fibers_.size() + 1);
  group_item& item = storage_.emplace_back();
  item.position = static_cast<int>(fibers_.size());
  item.stack_bottom = stack.data();
  item.stack_bytes = stack.size();
  // Stacks that all began at the top of a page would compete for a few sets of the cache.
  const std::size_t used = stack.size() - fibers_.size() * 7 % 48 * 64;
  item.context = make_fiber(stack.first(used), &serve);
  fibers_.push_back(&item);
  has_failed_to_grow_ = false;
}

inline void group_runner::begin_turn(const group_item& item) noexcept {
  if (!is_watched_) return;
  if (plan_->observer != nullptr) plan_->observer->turn_begins(item);
  if (plan_->race_contexts == nullptr) return;
  __tsan_switch_to_fiber(plan_->race_contexts[item.position], tsan_switch_without_order);
  __tsan_acquire(&departures_);
}

inline void group_runner::end_turn(const group_item& item) noexcept {
  if (!is_watched_) return;
  if (plan_->race_contexts != nullptr) {
    __tsan_release(&arrivals_);
    __tsan_switch_to_fiber(thread_race_context_, tsan_switch_without_order);
  }
  if (plan_->observer != nullptr) plan_->observer->turn_ended(item);
}

inline void group_runner::arrive(resumption previous, group_item& current) noexcept {
  complete_switch(previous);
  if (std::exchange(current.has_own_mode, false)) current.mode.install();
  if (std::exchange(current.has_exceptions, false)) *thread_exceptions_ = current.exceptions;
  if (is_watched_ && has_address_sanitizer()) {
    __sanitizer_finish_switch_fiber(current.fake_stack, &departed_->stack_bottom, &departed_->stack_bytes);
  }
}

/// Inlined, because a return after a switch is mispredicted.
__attribute__((always_inline)) inline void group_runner::switch_to(group_item& next, group_item& current) {
  if (&next == &current) return;
  if (has_exceptions()) {
    current.exceptions = std::exchange(*thread_exceptions_, {});
    current.has_exceptions = true;
  }
  if (has_changed_mode()) {
    current.mode = mode_.install();
    current.has_own_mode = true;
  }
  if (is_watched_ && has_address_sanitizer()) {
    departed_ = &current;
    __sanitizer_start_switch_fiber(&current.fake_stack, next.stack_bottom, next.stack_bytes);
  }
  const bool throws = is_unwinding_ && next.state != item_state::returned;
  arrive(throws ? switch_and_throw(next.context, &current.context, &unwind)
                : switch_fiber(next.context, &current.context, next.received),
         current);
}

/// Begins the lap's next turn, and prefetches a later one, since the stacks of a group do not fit the first
/// cache.
inline group_item& group_runner::advance() noexcept {
  group_item* const* const turn = ++turn_;
  const auto* const frame = static_cast<const char*>(turn[prefetched_turns]->context);
  __builtin_prefetch(frame);
  __builtin_prefetch(frame + 64);
  return **turn;
}

inline group_item& group_runner::next_turn() noexcept {
  return turn_ == &lap_.back() || (error_ && !is_unwinding_) ? next_lap() : advance();
}

/// The fiber calls both the kernel and the switch that follows it from one place. The processor predicts that
/// a return goes to the latest call, which is the previous item's switch, and so it predicts the kernel's
/// return.
void group_runner::serve(resumption previous) noexcept {
  group_runner& runner = *this_thread_group.runner;
  group_item& item = **runner.turn_;
  runner.arrive(previous, item);
  for (;;) {
    try {
      runner.take_step(item);
    } catch (...) {
      runner.fail(std::current_exception());
    }
  }
}

/// Runs the item if it has not started, and otherwise leaves its fiber until it has a new item. Both are tail
/// calls.
__attribute__((noinline)) void group_runner::take_step(group_item& item) {
  if (item.state == item_state::unstarted) {
    for (int d = 0; d < 3; ++d) {
      place_.local[d] = item.local[d];
      place_.global[d] = origin_[d] + item.local[d];
    }
    item.state = item_state::at_barrier;
    if (!has_own_switch || is_watched_) [[unlikely]]
      return start_with_checks(item);
    return plan_->run_item(plan_->body, *plan_->shape, place_);
  }
  item.state = item_state::returned;
  has_lap_changed_ = true;
  if (!has_own_switch || !can_switch_directly()) [[unlikely]]
    return leave_with_checks(item);
  const group_item& next = advance();
  switch_fiber(next.context, &item.context, next.received);
}

__attribute__((noinline)) void group_runner::start_with_checks(const group_item& item) {
  // Boost's switch may have brought back the mode of the fiber's last item.
  if constexpr (!has_own_switch) mode_.install();
  begin_turn(item);
  plan_->run_item(plan_->body, *plan_->shape, place_);
}

__attribute__((noinline)) void group_runner::leave_with_checks(group_item& item) noexcept {
  end_turn(item);
  if (has_changed_mode()) mode_.install();
  switch_to(next_turn(), item);
}

resumption group_runner::unwind(resumption previous) {
  group_runner& runner = *this_thread_group.runner;
  runner.arrive(previous, **runner.turn_);
  runner.begin_turn(**runner.turn_);
  throw unwinding{};
}

inline resumption group_runner::wait_directly() {
  group_item& current = **turn_;
  // The kernel will take its reply for a `resumption`, and store through the second word.
  if constexpr (has_own_switch) current.received.votes = reinterpret_cast<std::uintptr_t>(&current.spare);
  const group_item& next = advance();
  return switch_fiber(next.context, &current.context, next.received);
}

inline void group_runner::offer(group_item& item, std::uint64_t word, int source_lane) noexcept {
  item.offered_word = word;
  item.source_lane = source_lane;
  item.state = item_state::at_wavefront;
  ++wavefront_waiters_;
}

inline lane_exchange group_runner::exchange_directly(std::uint64_t word, int source_lane) {
  group_item& current = **turn_;
  offer(current, word, source_lane);
  const group_item& next = advance();
#if HC_HAS_OWN_SWITCH
  return switch_lane(next.context, &current.context, next.received);
#else
  complete_switch(switch_fiber(next.context, &current.context, next.received));
  return current.received;
#endif
}

/// A destructor may wait while its item unwinds, and a kernel may catch what was to unwind it.
bool group_runner::may_wait() const {
  const unsigned usual = *turn_ == &caller_ ? uncaught_by_caller_ : 0;
  if (is_unwinding_ && thread_exceptions_->uncaught == usual) throw unwinding{};
  return !is_unwinding_;
}

void group_runner::suspend(group_item& item) {
  end_turn(item);
  switch_to(next_turn(), item);
  begin_turn(item);
}

resumption group_runner::wait(source_line line) {
  group_item& item = **turn_;
  if (may_wait()) {
    item.line = line;
    suspend(item);
  }
  return {nullptr, &item.spare};
}

lane_exchange group_runner::exchange(std::uint64_t word, int source_lane, source_line line) {
  group_item& item = **turn_;
  if (!may_wait()) return {word, 0};
  item.line = line;
  offer(item, word, source_lane);
  suspend(item);
  return item.received;
}

void group_runner::wait_for_wavefront(source_line line) {
  if (plan_->race_contexts == nullptr) {
    exchange(0, 0, line);
    if (plan_->observer != nullptr) plan_->observer->wavefront_barrier_passed();
    return;
  }
  char& arrivals = wavefront_arrivals_[(*turn_)->position / plan_->wavefront_size];
  __tsan_release(&arrivals);
  exchange(0, 0, line);
  __tsan_acquire(&arrivals);
  // A lane that ran on to its next barrier now would pass its later writes to those that have yet to acquire.
  exchange(0, 0, line);
}

void group_runner::wait_at_fence(source_line line) {
  group_item& item = **turn_;
  if (!may_wait()) return;
  item.line = line;
  item.state = item_state::at_fence;
  ++fence_waiters_;
  suspend(item);
}

void group_runner::fail(std::exception_ptr error) noexcept {
  if (error_) return;
  error_ = std::move(error);
  last_direct_turn_ = nullptr;
  failed_position_ = (*turn_)->position;
}

std::exception_ptr group_runner::finish() {
  if (turn_ == nullptr) {
    list_all_in_lap();
    open_barrier();
    switch_to(begin_lap(), caller_);
  } else {
    caller_.state = item_state::returned;
    has_lap_changed_ = true;
    switch_to(next_turn(), caller_);
  }
  return std::exchange(error_, nullptr);
}

template <class Condition>
void group_runner::fill_lap(const Condition& condition) noexcept {
  group_item** next = lap_storage_.data();
  for (group_item* const item : items_) {
    if (condition(item->state)) *next++ = item;
  }
  lap_ = {lap_storage_.data(), next};
}

/// The earliest line goes first, so that lanes which have skipped a branch wait for those inside it.
group_item& group_runner::pass_first_fence() noexcept {
  int first_line = INT_MAX;
  for (const group_item* const item : items_) {
    if (item->state == item_state::at_fence) first_line = std::min(first_line, item->line.number);
  }
  group_item** next = lap_storage_.data();
  for (group_item* const item : items_) {
    if (item->state != item_state::at_fence || item->line.number != first_line) continue;
    item->state = item_state::at_barrier;
    *next++ = item;
  }
  lap_ = {lap_storage_.data(), next};
  fence_waiters_ -= lap_.size();
  has_lap_changed_ = has_passed_fence_ = true;
  return begin_lap(true);
}

/// Lanes at a fence go first, and then those that wait for their wavefront. The barrier opens when only its
/// own waiters are left.
group_item& group_runner::next_lap() noexcept {
  using enum item_state;
  if (error_) {
    is_unwinding_ = true;
    fill_lap([](item_state state) { return state != unstarted && state != returned; });
    open_barrier();
    return begin_lap();
  }
  if (fence_waiters_ != 0) return pass_first_fence();
  if (plan_->observer != nullptr) plan_->observer->lap_ended(items_);
  if (const std::size_t waiters = std::exchange(wavefront_waiters_, 0); waiters != 0) {
    // They are all from the last lap, which is in the order of positions unless an observer has changed it,
    // or unless a fence has come between.
    if (std::exchange(has_passed_fence_, false) || waiters != lap_.size() || is_watched_)
      fill_lap([](item_state state) { return state == at_wavefront; });
    exchange_words();
    has_lap_changed_ = true;
  } else {
    if (std::exchange(has_lap_changed_, false)) fill_lap([](item_state state) { return state != returned; });
    open_barrier();
  }
  return begin_lap();
}

group_item& group_runner::begin_lap(bool follows_fence) noexcept {
  last_direct_turn_ = nullptr;
  if (lap_.empty()) return caller_;
  if (plan_->observer != nullptr) plan_->observer->lap_begins(lap_, follows_fence);
  if (!is_watched_ && !is_unwinding_) last_direct_turn_ = &lap_.back();
  turn_ = lap_.data();
  return **turn_;
}

void group_runner::open_barrier() noexcept {
  this_thread_atomic_mark = atomic_mark::unset;
  if (plan_->race_contexts == nullptr) return;
  __tsan_acquire(&arrivals_);
  __tsan_release(&departures_);
}

void group_runner::exchange_words() noexcept {
  const int last_lane = plan_->wavefront_size - 1;
  for (auto first = lap_.begin(); first != lap_.end();) {
    std::uint64_t words[64];
    std::ranges::fill(words, missing_word);
    std::uint64_t votes = 0;
    auto last = first;
    for (; last != lap_.end() && (*last)->position <= ((*first)->position | last_lane); ++last) {
      const int lane = (*last)->position & last_lane;
      words[lane] = (*last)->offered_word;
      if (words[lane] != 0) votes |= std::uint64_t{1} << lane;
    }
    for (; first != last; ++first) {
      (*first)->received = {words[(*first)->source_lane], votes};
      (*first)->state = item_state::at_barrier;
    }
  }
}

namespace {

__attribute__((noinline)) resumption wait_with_checks(loop_link* loop, int position, source_line line) {
  static constinit thread_local void* spare = nullptr;
  group_runner* const runner = running_scope("a barrier").runner_for(loop, position);
  return runner != nullptr ? runner->wait(line) : resumption{nullptr, &spare};
}

__attribute__((noinline)) lane_exchange exchange_with_checks(loop_link* loop, int position,
                                                             std::uint64_t word, int source_lane,
                                                             source_line line) {
  group_runner* const runner = running_scope("a wavefront operation").runner_for(loop, position);
  if (runner != nullptr) return runner->exchange(word, source_lane, line);
  return {source_lane == 0 ? word : missing_word, word != 0 ? 1U : 0U};
}

}  // namespace

resumption wait_on_host(loop_link* loop, int position, source_line line) {
  group_runner* const runner = this_thread_group.runner;
  if (runner != nullptr && runner->can_switch_directly()) [[likely]]
    return runner->wait_directly();
  HC_SEPARATE_RETURN wait_with_checks(loop, position, line);
}

lane_exchange exchange_on_host(loop_link* loop, int position, std::uint64_t word, int source_lane,
                               source_line line) {
  group_runner* const runner = this_thread_group.runner;
  if (runner != nullptr && runner->can_switch_directly()) [[likely]]
    return runner->exchange_directly(word, source_lane);
  HC_SEPARATE_RETURN exchange_with_checks(loop, position, word, source_lane, line);
}

void wait_for_wavefront_on_host(loop_link* loop, int position, source_line line) {
  group_runner* runner = this_thread_group.runner;
  if (runner != nullptr && runner->can_switch_directly()) [[likely]] {
    runner->exchange_directly(0, 0);
    return;
  }
  runner = running_scope("a wavefront operation").runner_for(loop, position);
  if (runner != nullptr) runner->wait_for_wavefront(line);
}

}  // namespace hc::detail
