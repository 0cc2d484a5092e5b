#include "backends/hip/step_list.hpp"

#include "backends/hip/hip_device.hpp"
#include "backends/hip/status.hpp"

#include <memory>
#include <utility>

namespace hc::detail::hip {
namespace {

/// Copying this much takes about as long as waking another thread to do it.
constexpr std::size_t short_step_bytes = std::size_t{64} << 10;

struct callback {
  hip_device& device;
  std::function<void()> run;
};

/// Runs on the driver's thread, so it makes no driver call.
void run_callback(hipStream_t /*stream*/, hipError_t status, void* argument) {
  const std::unique_ptr<callback> owned(static_cast<callback*>(argument));
  const auto memory_is_alive = owned->device.delay_fault();
  if (status == hipSuccess && !owned->device.fault()) owned->run();
}

void add_callback(hip_device& owner, hipStream_t stream, std::function<void()> run) {
  auto owned = std::make_unique<callback>(callback{owner, std::move(run)});
  check(hipStreamAddCallback(stream, run_callback, owned.get(), 0), "hipStreamAddCallback");
  [[maybe_unused]] const callback* const owned_by_driver = owned.release();
}

/// A query that fails means that the GPU has faulted.
bool is_pending(hip_device& owner, hipEvent_t event) noexcept try {
  return event != nullptr && !has_completed(event);
} catch (const driver_error& error) {
  owner.report_fault(error);
  return true;
}

}  // namespace

void step_list::add_driver_calls(std::function<void()> calls) {
  steps_.push_back({.type = step::kind::driver_calls, .run = std::move(calls)});
}

void step_list::add_event(std::size_t event) { steps_.push_back({step::kind::event, event}); }

void step_list::add_host_step(std::size_t event, std::size_t bytes, std::function<void()> run) {
  steps_.push_back({step::kind::host, event, bytes, std::move(run)});
}

void step_list::add_ordered_host_step(std::size_t bytes, std::function<void()> run) {
  add_event(0);
  add_host_step(0, bytes, std::move(run));
}

void step_list::skip_leading_event() noexcept {
  if (!steps_.empty() && steps_.front().type == step::kind::event) next_ = 1;
}

step_list::result step_list::advance(hip_device& owner, hipStream_t stream, bool uses_callbacks) {
  for (; next_ < steps_.size(); ++next_) {
    step& next = steps_[next_];
    hipEvent_t& event = events_[next.event];
    if (next.type == step::kind::driver_calls) {
      next.run();
    } else if (next.type == step::kind::event) {
      if (!uses_callbacks) event = owner.events(false).record(stream);
    } else if (uses_callbacks) {
      add_callback(owner, stream, std::move(next.run));
    } else {
      if (is_pending(owner, event)) return result::awaits_event;
      owner.events(false).give_back(std::exchange(event, nullptr));
      if (next.bytes > short_step_bytes) return result::needs_thread;
      next.run();
    }
  }
  return result::done;
}

void step_list::release_events(hip_device& owner) noexcept {
  for (hipEvent_t& each : events_) owner.events(false).give_back(std::exchange(each, nullptr));
}

}  // namespace hc::detail::hip
