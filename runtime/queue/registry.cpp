#include "queue/registry.hpp"

#include "backends/backends.hpp"
#include "base/fork.hpp"
#include "base/settings.hpp"
#include "base/text.hpp"
#include "future/access.hpp"
#include "profile/profiler.hpp"
#include "queue/shutdown.hpp"
#include "threads/thread_pool.hpp"
#include "threads/worker_layout.hpp"

#include <hc/exception.hpp>

#include <mutex>

namespace hc::detail {
namespace {

constinit atomic<device*> chosen_default = nullptr;

/// `cpu` comes first and `host` last. The NUMA nodes come late, so that the others keep their positions on
/// every machine.
const std::vector<device*>& host_devices() {
  begin_use("use of an accelerator");
  static const auto& devices = *[] {
    const settings& chosen = process_settings();
    // The topology is quicker to read before any thread has started.
    const auto nodes = std::ssize(worker_layout::of_process().nodes());
    profile::start(chosen.profile, chosen.trace_path);
    reserve_memory_for_failures();
    thread_pool::instance();
    drain_at_exit();
    auto* const made =
        new std::vector<device*>{&make_cpu_device(), &make_checked_device(0), &make_checked_device(1)};
    for (int ordinal = 0; nodes > 1 && ordinal < nodes; ++ordinal) made->push_back(&make_cpu_device(ordinal));
    made->push_back(&make_host_device());
    return made;
  }();
  return devices;
}

const gpu_search& gpus() {
  host_devices();
  static const gpu_search& search = *new gpu_search(find_gpus(drain_at_exit));
  return search;
}

device* named(const std::vector<device*>& devices, std::string_view name) {
  for (device* const each : devices) {
    if (each->info().name == name) return each;
  }
  return nullptr;
}

device& find_device(std::string_view name, std::string_view origin) {
  const std::string_view full_name = name == "hip" ? "hip:0" : name == "checked:0" ? "checked" : name;
  if (device* const found = named(host_devices(), full_name)) return *found;
  if (name == "cpu:0") return *host_devices().front();  // It has only one node.
  if (device* const found = named(gpus().found, full_name)) return *found;

  std::string present;
  for (const device* const each : all_devices()) present += (present.empty() ? "" : ", ") + each->info().name;
  const bool explains = name.starts_with("hip") && !gpus().why_none.empty();
  throw runtime_exception(text(origin, "no accelerator is named '", name, "'",
                               explains ? " (" + gpus().why_none + ")" : "", "; present: ", present));
}

/// In place of a static's guard, which a forked child might find held.
queue& default_queue_once(atomic<queue*>& known, device& (*owner)()) {
  queue* found = known.load(std::memory_order_acquire);
  if (found == nullptr) [[unlikely]]
    known.store(found = &default_queue(owner()), std::memory_order_release);
  return *found;
}

}  // namespace

device& find_device(std::string_view name) { return find_device(name, ""); }

device& preferred_device() {
  begin_use("use of an accelerator");
  static device& chosen = []() -> device& {
    if (!process_settings().device.empty()) return find_device(process_settings().device, "HC_DEVICE: ");
    return gpus().found.empty() ? *host_devices().front() : *gpus().found.front();
  }();
  return chosen;
}

bool choose_default_device(device& chosen) {
  device* none = nullptr;
  if (!chosen_default.compare_exchange_strong(none, &chosen)) return false;
  if (chosen.capabilities().checks_kernels) check_host_subscripts();
  return true;
}

device& default_device() {
  if (chosen_default.load() == nullptr) choose_default_device(preferred_device());
  return *chosen_default.load();
}

std::vector<device*> all_devices() {
  std::vector<device*> devices = gpus().found;
  devices.insert(devices.end(), host_devices().begin(), host_devices().end());
  return devices;
}

std::string why_a_gpu_is_missing() { return find_gpus(drain_at_exit).why_none; }

queue& default_queue(device& owner) {
  refuse_if_locked_out("use of a queue");
  struct entry {
    queue& shared;
    const entry* next;
  };
  // Entries are only ever added, so a launch finds its queue with no lock.
  static constinit atomic<const entry*> newest = nullptr;
  const auto find = [&]() -> queue* {
    for (const entry* each = newest.load(); each != nullptr; each = each->next) {
      if (&each->shared.accelerator() == &owner) return &each->shared;
    }
    return nullptr;
  };
  if (queue* const found = find()) return *found;

  static constinit std::mutex creation;
  const std::lock_guard guard(creation);
  if (queue* const found = find()) return *found;
  queue& created = *new queue(owner, owner.create_stream(priority_normal), {});
  newest.store(new entry{created, newest.load()});
  return created;
}

queue& default_queue() {
  static constinit atomic<queue*> chosen = nullptr;
  return default_queue_once(chosen, default_device);
}

queue& host_queue() {
  static constinit atomic<queue*> chosen = nullptr;
  return default_queue_once(chosen, []() -> device& { return *host_devices().back(); });
}

queue& queue_of(const accelerator_view& view) {
  refuse_if_locked_out("use of a queue");
  queue* const found = access::queue_of(view);
  if (found == nullptr) {
    throw runtime_exception("use of an empty accelerator_view: get one from accelerator::create_view");
  }
  return *found;
}

}  // namespace hc::detail
