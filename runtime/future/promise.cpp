#include "future/promise.hpp"

#include "base/thread_context.hpp"
#include "base/user_code.hpp"
#include "future/access.hpp"
#include "future/node_storage.hpp"

#include <hc/exception.hpp>

#include <future>

namespace hc::detail {
namespace {

promise_state& checked(promise_state* state) {
  refuse_promise_inside_kernel();
  if (state == nullptr) throw std::future_error(std::future_errc::no_state);
  return *state;
}

std::exception_ptr broken_promise_error() noexcept try {
  return std::make_exception_ptr(std::future_error(std::future_errc::broken_promise));
} catch (const std::bad_alloc&) {
  return std::current_exception();
}

}  // namespace

void refuse_promise_inside_kernel() {
  if (is_locked_out() || !this_thread_context.in_host_task) refuse_inside_kernel("use of a promise");
}

promise_state* promise_state::create(work_owner& owner, const erased_type& value) {
  node_storage storage(sizeof(promise_state), node_storage::room_for(value));
  void* const room = value.size != 0 ? storage.take(value) : nullptr;
  return &storage.build<promise_state>(owner, room, value.destroy);
}

promise_state::promise_state(work_owner& owner, void* value, void (*destroy_value)(void*) noexcept) noexcept
    : manual_node(owner, kind::promise),
      future_(access::adopt(*this)),
      value_(value),
      destroy_value_(destroy_value) {
  retain();
}

promise_state::~promise_state() {
  if (destroy_value_ != nullptr && !failed()) destroy_value_(value_);
}

completion_future promise_state::take_future() {
  const std::lock_guard guard(mutex_);
  if (!future_.valid()) throw std::future_error(std::future_errc::future_already_retrieved);
  return std::exchange(future_, {});
}

void promise_state::set(const std::exception_ptr& error, void (*construct)(void* source, void* storage),
                        void* source) {
  {
    const std::lock_guard guard(mutex_);
    if (stage_ == stage::broken_at_exit) return;
    if (stage_ == stage::set) throw std::future_error(std::future_errc::promise_already_satisfied);
    if (construct != nullptr) construct(source, value_);
    stage_ = stage::set;
  }
  finish(error ? failure_from(error) : nullptr);
}

void promise_state::drop() noexcept {
  future_ = {};
  break_unless_set(stage::set);
  release();
}

void promise_state::break_at_exit() noexcept { break_unless_set(stage::broken_at_exit); }

void promise_state::break_unless_set(stage next) noexcept {
  {
    const std::lock_guard guard(mutex_);
    if (stage_ != stage::unset) return;
    stage_ = next;
  }
  const failure_ptr broken = failure_from(broken_promise_error());
  // With no future and no work behind it, nobody was promised anything.
  if (!has_handles()) broken->mark_delivered();
  finish(broken);
}

/// The commands that this releases make driver calls, which a driver forbids in its callbacks. No driver
/// says whether a thread is in one, so a thread that hc has never seen leaves the release to the pool.
void promise_state::finish(const failure_ptr& failed) noexcept {
  const thread_context& caller = this_thread_context;
  const bool may_be_in_callback = has_gpu_queues.load() && !caller.has_submitted && !caller.in_host_task &&
                                  caller.continuation == nullptr;
  const host_task_exemption allowed;
  const ticks time = now();
  if (!may_be_in_callback) return complete({time, time}, failed);
  release_.listeners = publish({time, time}, failed);
  release_.owner = this;
  thread_pool::instance().post(&release_);
}

task* promise_state::late_release::run() noexcept {
  notify(listeners);
  owner->release();
  return nullptr;
}

std::string promise_state::description() const {
  return stage_ == stage::broken_at_exit ? "a promise that was still unset at exit" : "a promise";
}

void promise_state::destroy() noexcept {
  if (destroy_value_ == nullptr || failed()) return node::destroy();
  if (can_destroy_value()) return destroy_with_value();
  thread_pool::instance().post(this);
}

task* promise_state::run() noexcept {
  const user_code_scope running(floating_point_mode::of_this_thread());
  destroy_with_value();
  return nullptr;
}

completion_future future_of(promise_state* state) { return checked(state).take_future(); }

void set_promised_value(promise_state* state, void (*construct)(void* source, void* storage), void* source) {
  checked(state).set(nullptr, construct, source);
}

void set_promised_failure(promise_state* state, const std::exception_ptr& error) {
  promise_state& promised = checked(state);
  if (!error) throw runtime_exception("set_exception of a promise: the exception_ptr is null");
  promised.set(error, nullptr, nullptr);
}

void drop_promise(promise_state* state) noexcept {
  if (!is_locked_out()) state->drop();
}

}  // namespace hc::detail
