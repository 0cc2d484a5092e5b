#include "control.hpp"

#include "driver.hpp"

#include <stdexcept>
#include <utility>

namespace stand_in {
namespace {

/// Locks the driver, and wakes its streams afterwards.
class locked {
 public:
  locked() : lock_(driver().mutex) {}
  locked(const locked&) = delete;
  locked& operator=(const locked&) = delete;
  ~locked() { driver().changed.notify_all(); }

  driver_state* operator->() const { return &driver(); }
  stream& find(void* handle) const { return *(*this)->streams.at(static_cast<stream*>(handle)); }

  template <class Predicate>
  void wait(Predicate predicate) {
    driver().changed.notify_all();
    driver().changed.wait(lock_, predicate);
  }

 private:
  std::unique_lock<std::mutex> lock_;
};

}  // namespace

void hold(void* stream) {
  const locked state;
  state.find(stream).held_at = state.find(stream).submitted;
}

void resume(void* stream) { locked().find(stream).held_at.reset(); }

void step(void* stream) {
  locked state;
  auto& held = state.find(stream);
  if (!held.held_at || *held.held_at >= held.submitted) throw std::logic_error("step: nothing is held");
  const std::uint64_t goal = ++*held.held_at;
  state.wait([&] { return held.completed >= goal; });
}

std::vector<std::string> queued(void* stream) {
  const locked state;
  std::vector<std::string> calls;
  for (const operation& each : state.find(stream).waiting) calls.emplace_back(each.call);
  return calls;
}

void* newest_stream() { return locked()->newest_stream; }

void pause_calls(const std::string& function) { locked()->paused_function = function; }
void resume_calls() { locked()->paused_function.clear(); }

void await_paused_call() {
  locked state;
  state.wait([&] { return state->paused_calls != 0; });
}

int priority_of(void* stream) { return locked().find(stream).priority; }
bool is_alive(void* stream) { return locked()->streams.contains(static_cast<hipStream_t>(stream)); }

void fail_call(const std::string& function, hipError_t status, int skipped) {
  locked()->injected = {function, status, skipped};
}

void fail_calls_from(const std::string& function, hipError_t status, int skipped) {
  locked()->injected = {function, status, skipped, true};
}

bool stop_failing() {
  const locked state;
  state->injected.reset();
  return std::exchange(state->has_injected, false);
}

void limit_device_memory(std::size_t bytes) { locked()->device_bytes_limit = bytes; }

bool has_failure_waiting() { return locked()->injected.has_value(); }
void fault(int device) { locked()->has_faulted[device] = true; }
void hide_devices() { locked()->hides_devices = true; }

void set_target(int device, const std::string& target) {
  const locked state;
  char(&name)[256] = state->facts[device].gcnArchName;
  name[target.copy(name, sizeof name - 1)] = '\0';
}

void set_concurrent_managed_access(int device, bool has_it) {
  locked()->facts[device].concurrentManagedAccess = has_it ? 1 : 0;
}

void limit_kernels(int most_threads, std::size_t static_group_bytes, int registers,
                   std::size_t private_bytes) {
  locked()->kernel_facts = {.maxThreadsPerBlock = most_threads,
                            .sharedSizeBytes = static_group_bytes,
                            .localSizeBytes = private_bytes,
                            .numRegs = registers};
}

void forbid_peer_access(int device) { locked()->can_access_peer[device] = false; }
bool has_peer_access(int device) { return locked()->has_peer_access[device]; }
std::size_t bytes_staged_between_gpus() { return locked()->bytes_staged_between_gpus; }

std::size_t kernels_with_unflushed_text() { return locked()->kernels_with_unflushed_text; }

std::size_t system_fences() { return locked()->system_fences; }

void age_clock(std::chrono::nanoseconds time) { locked()->clock_age += time; }

std::vector<std::chrono::nanoseconds> recent_intervals() {
  const locked state;
  return {state->intervals.begin(), state->intervals.end()};
}

std::vector<std::pair<hipMemoryAdvise, int>> take_advice() { return std::exchange(locked()->advice, {}); }

std::size_t calls_of(const std::string& function) {
  const locked state;
  const auto found = state->calls.find(function);
  return found != state->calls.end() ? found->second : 0;
}

std::vector<std::string> functions_called() {
  const locked state;
  std::vector<std::string> names;
  names.reserve(state->calls.size());
  for (const auto& [name, count] : state->calls) names.emplace_back(name);
  return names;
}

std::size_t live_streams() { return locked()->streams.size(); }
std::size_t live_events() { return locked()->events.size(); }
std::size_t live_allocations() { return locked()->allocations.size(); }

std::size_t live_bytes() {
  const locked state;
  std::size_t bytes = 0;
  for (const auto& [start, each] : state->allocations) bytes += each.bytes;
  return bytes;
}

}  // namespace stand_in
