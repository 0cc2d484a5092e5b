#include "coherence/storage.hpp"

#include "allocation/deferred_free.hpp"
#include "allocation/room.hpp"
#include "base/text.hpp"
#include "base/thread_context.hpp"

#include <hc/exception.hpp>

#include <algorithm>
#include "coherence/eviction.hpp"

namespace hc::detail {

std::mutex& coherence_mutex() {
  static std::mutex& mutex = *new std::mutex;
  return mutex;
}

std::unordered_set<replica*>& device_replicas() {
  struct evictor final : evictable_memory {
    evictor() { install(); }
    bool evict(device& full, spared_list spared) override { return detail::evict_one(full, spared); }
  };
  [[maybe_unused]] static const evictor& installed = *new evictor;
  static auto& replicas = *new std::unordered_set<replica*>;
  return replicas;
}

failure_ptr run_state::failure() const noexcept {
  if (!writer || !writer->is_ready() || !writer->failed() || writer->failed()->delivered.load())
    return nullptr;
  return writer->failed();
}

void run_state::prune() noexcept {
  if (writer && writer->is_ready() && (!is_valid || (!failure() && !is_lost()))) writer = nullptr;
  std::erase_if(readers, [](const ref<node>& reader) { return reader->is_ready(); });
}

void run_state::add_reader(node& reader) {
  prune();
  std::erase_if(readers, [&](const ref<node>& earlier) { return &earlier->owner() == &reader.owner(); });
  readers.emplace_back(&reader);
}

void run_state::set_writer(node& latest) {
  writer = ref<node>(&latest);
  readers.clear();
}

storage& storage::of(const view_link& link, const char* operation) {
  refuse_inside_kernel(operation);
  if (!link.is_tracked())
    throw runtime_exception(text(operation, " of a moved-from array, or of a view made in a kernel"));
  return of(link.record);
}

void renew(view_record& head) noexcept {
  static constinit std::atomic<std::uint64_t> last_epoch = 0;
  std::atomic_ref(head.epoch)
      .store(view_epoch{last_epoch.fetch_add(1, std::memory_order_relaxed) + 1}, std::memory_order_relaxed);
  for (host_address& each : head.granted) std::atomic_ref(each).store({}, std::memory_order_relaxed);
}

void storage::end_epoch() noexcept {
  if (!std::exchange(has_grants, false)) return;
  renew(*this);
  for (view_record* const each : followers) renew(*each);
}

void storage::grant_all(bool writes) noexcept {
  std::atomic_ref(granted[writes ? 1 : 0]).store(host_start(), std::memory_order_release);
}

replica& storage::add_replica(device& place, byte_range window, std::byte* data, block* memory) {
  replica& added = *devices.emplace_back(std::make_unique<replica>(*this, &place, window));
  added.data = data;
  added.memory = memory;
  device_replicas().insert(&added);
  return added;
}

block* storage::remove_replica(replica& idle) noexcept {
  block* const memory = idle.memory;
  device_replicas().erase(&idle);
  std::erase_if(devices, [&](const std::unique_ptr<replica>& each) { return each.get() == &idle; });
  return memory;
}

void storage::ensure_host() {
  std::unique_lock guard(coherence_mutex());
  if (host.data != nullptr || bytes == 0) return;
  // Pinned where that speeds up the copies that are sure to come.
  device* owner = pinned_for != nullptr ? pinned_for : !devices.empty() ? devices.front()->place : nullptr;
  guard.unlock();

  block* memory = &host_block("storage of a view", owner, bytes);

  guard.lock();
  if (host.data == nullptr) {
    host.data = static_cast<std::byte*>(memory->start);
    host.memory = std::exchange(memory, nullptr);
  }
  guard.unlock();
  if (memory != nullptr) free_idle(*memory);
}

storage::~storage() {
  if (!devices.empty()) {
    const std::lock_guard guard(coherence_mutex());
    for (const std::unique_ptr<replica>& each : devices) device_replicas().erase(each.get());
  }
  for_each_replica([](const replica& each) {
    if (each.memory == nullptr) return;
    if (!each.is_fixed) return free_idle(*each.memory);
    // The user has its address, and may have given that to any command.
    heap::instance().begin_deferral(*each.memory);
    free_after_pending_work(*each.memory);
  });
}

}  // namespace hc::detail
