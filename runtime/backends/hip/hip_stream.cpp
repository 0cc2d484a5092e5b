#include "backends/hip/hip_stream.hpp"

#include "backends/hip/hip_device.hpp"
#include "backends/hip/kernel_launcher.hpp"
#include "backends/hip/status.hpp"
#include "base/exit_state.hpp"
#include "device/data_loss.hpp"

#include <algorithm>

namespace hc::detail::hip {
namespace {

/// An unfinished prerequisite that has no event in the driver: it is of another back end, or stands behind
/// one. With `takes_any`, any that is unfinished.
completion* first_beyond_driver(const operation& next, bool takes_any) {
  for (const dependency& each : next.dependencies()) {
    const operation* const earlier = each.earlier->source();
    if (!each.earlier->is_ready() && (takes_any || earlier == nullptr || !earlier->in_stream.is_issued))
      return each.earlier.get();
  }
  return nullptr;
}

/// For a command whose hazards are all issued or ready.
bool reads_lost_data(const operation& next) {
  return data_loss::has_happened.load() &&
         std::ranges::any_of(next.dependencies(), [](const dependency& each) {
           const completion& earlier = *each.earlier;
           return each.carries_data &&
                  (earlier.is_ready() ? earlier.has_lost_data() : earlier.source()->in_stream.loses_data);
         });
}

bool copies_to_host(const work& task) {
  const auto ends_on_host = [](const copy_work& each) {
    return locate(each.destination).kind != residence::device;
  };
  if (const auto* list = std::get_if<copy_list_work>(&task))
    return std::ranges::any_of(list->copies, ends_on_host);
  const auto* copy = std::get_if<copy_work>(&task);
  return copy != nullptr && ends_on_host(*copy);
}

}  // namespace

hip_stream::hip_stream(hip_device& owner, hipStream_t native, ownership kind) noexcept
    : device_(owner),
      native_(native),
      ownership_(kind),
      may_hold_foreign_work_(kind == ownership::borrowed),
      transfers_(owner, native) {}

hip_stream::~hip_stream() {
  if (ownership_ == ownership::owned) unless_exiting([this] { ignore(hipStreamDestroy(native_)); });
}

void* hip_stream::native_handle() const noexcept {
  may_hold_foreign_work_.store(true);
  return native_;
}

std::exception_ptr hip_stream::failure_of(const operation& refused, const driver_error& error) {
  const bool is_copy = std::holds_alternative<copy_work>(refused.task()) ||
                       std::holds_alternative<copy_list_work>(refused.task());
  return error.in(refused.description(), is_copy);
}

void hip_stream::submit(operation& next) noexcept {
  std::unique_lock guard(mutex_);
  next.in_stream.sequence = ++submitted_;
  flights_.push_back({.work = &next});
  const bool calls_monitor = !std::exchange(is_monitored_, true);
  guard.unlock();
  if (calls_monitor) device_.watch(*this);
}

void hip_stream::issue() noexcept { issue_due(); }

/// Gives the driver the commands that it can order by itself. Returns what holds up the next.
ref<completion> hip_stream::issue_due() noexcept {
  const std::lock_guard in_turn(issue_mutex_);
  for (std::unique_lock guard(mutex_); issued_ < flights_.size();) {
    flight& next = flights_[issued_];
    if (completion* const obstacle = first_beyond_driver(*next.work, next.waits_on_host))
      return ref<completion>(obstacle);
    guard.unlock();
    const bool is_issued = issue(next);
    guard.lock();
    if (next.failed) next.work->report_refusal(next.failed);
    if (!is_issued) continue;
    next.work->in_stream.loses_data =
        next.is_left_out || device_.fault() || (next.failed && has_lost_data(next.failed));
    next.work->in_stream.event = next.end;
    // With no event to wait for, as after a fault, what follows it must wait on the host.
    next.work->in_stream.is_issued = next.end != nullptr;
    ++issued_;
  }
  return nullptr;
}

/// False if it must first wait on the host.
bool hip_stream::issue(flight& next) noexcept {
  if (device_.fault()) return true;
  try {
    const device_scope current(device_.ordinal());
    if (!next.waits_on_host) {
      order(next);
      if (next.waits_on_host) return false;
    }
    try {
      next.is_left_out = reads_lost_data(*next.work);
      if (!next.failed && !next.is_left_out) enqueue(next);
    } catch (const driver_error& error) {
      next.failed = failure_of(*next.work, error);
    } catch (...) {
      next.failed = std::current_exception();
    }
    close(next);
  } catch (const driver_error& error) {
    device_.report_fault(error);
  }
  return true;
}

/// Even a command that fails here must keep its order, since those behind it rely on what it waited for.
void hip_stream::order(flight& next) try {
  guard_host_data(next);
  if (next.waits_on_host) return;
  for (const dependency& each : next.work->dependencies()) wait_for(*each.earlier, next);
} catch (const driver_error& error) {
  next.failed = failure_of(*next.work, error);
  next.waits_on_host = true;
}

/// This GPU runs on when another faults, so what may have come from there must not reach the host unchecked.
void hip_stream::guard_host_data(flight& next) {
  bool awaits_data = false;
  for (const dependency& each : next.work->dependencies()) {
    if (!each.carries_data || each.earlier->is_ready()) continue;
    awaits_data = true;
    if (&static_cast<hip_stream&>(each.earlier->source()->target()).device_ != &device_)
      next.has_unproven_input = true;
  }
  if (next.has_unproven_input) device_.unproven_inputs().fetch_add(1);
  next.waits_on_host =
      awaits_data && device_.unproven_inputs().load() != 0 && copies_to_host(next.work->task());
}

void hip_stream::enqueue(flight& next) {
  const work& task = next.work->task();
  if (std::holds_alternative<marker_work>(task)) return;
  if (next.work->is_timed()) open(next);

  if (const auto* kernel = std::get_if<launch_work>(&task)) {
    kernel_launcher(device_, native_)
        .launch(kernel->code->gpu_handle(), kernel->body, kernel->shape, kernel->part);
  } else if (const auto* steps = std::get_if<routine_work>(&task)) {
    kernel_launcher(device_, native_).enqueue(*steps);
  } else if (const auto* copy = std::get_if<copy_work>(&task)) {
    transfers_.enqueue(*copy);
  } else if (const auto* fill = std::get_if<fill_work>(&task)) {
    transfers_.enqueue(*fill);
  } else if (const auto* hint = std::get_if<prefetch_work>(&task)) {
    next.owes_prefetch = !transfers_.try_enqueue(*hint);
  } else if (const auto* unwanted = std::get_if<discard_work>(&task)) {
    transfers_.enqueue(*unwanted);
  } else if (const auto* list = std::get_if<copy_list_work>(&task)) {
    for (const copy_work& each : list->copies) {
      for (std::size_t plane = 0; plane < each.planes; ++plane)
        transfers_.enqueue(each.some_planes(plane, 1));
    }
  }
}

void hip_stream::wait_for(completion& earlier, flight& next) {
  if (earlier.is_ready()) return;
  const auto& event = *earlier.source();
  auto& source = static_cast<hip_stream&>(event.target());
  if (&source == this) return;
  // The lock keeps the event from being recycled before the driver has noted the wait.
  const std::lock_guard guard(source.mutex_);
  if (event.in_stream.event == nullptr) return;
  next.waits_on_device = true;
  check(hipStreamWaitEvent(native_, static_cast<hipEvent_t>(event.in_stream.event), 0), "hipStreamWaitEvent");
}

/// An event recorded right behind a command that is still running would only repeat the time of its end.
void hip_stream::open(flight& next) {
  next.begins_at_previous_end =
      !next.waits_on_device && !may_hold_foreign_work_.load() && is_previous_command_running();
  if (!next.begins_at_previous_end) next.begin = record(device_.opening_events());
}

/// False too if that command keeps no time. Its event is not recycled until the next command has finished.
bool hip_stream::is_previous_command_running() {
  std::unique_lock guard(mutex_);
  if (issued_ == 0 || !flights_[issued_ - 1].work->is_timed()) return false;
  hipEvent_t end = flights_[issued_ - 1].end;
  guard.unlock();
  return end != nullptr && !has_completed(end);
}

hipEvent_t hip_stream::record(event_pool& pool) {
  hipEvent_t event = pool.take();
  const hipError_t status = handled(hipEventRecord(event, native_));
  if (status != hipSuccess) pool.give_back(event);
  check(status, "hipEventRecord");
  return event;
}

/// Even a failed command ends in an event, since part of it may be in the stream. If there can be none, the
/// only way left to know that its memory is free again is to wait for the stream.
void hip_stream::close(flight& next) noexcept {
  try {
    next.end = record(device_.events(next.work->is_timed()));
  } catch (const driver_error& error) {
    if (!next.failed) next.failed = error.in(next.work->description());
    if (const hipError_t status = handled(hipStreamSynchronize(native_)); status != hipSuccess) {
      device_.report_fault({"hipStreamSynchronize", status});
    }
  }
}

ref<operation> hip_stream::last() noexcept {
  const std::lock_guard guard(mutex_);
  return ref<operation>(flights_.empty() ? nullptr : flights_.back().work);
}

void hip_stream::flush() { ignore(hipStreamQuery(native_)); }

}  // namespace hc::detail::hip
