// The record behind arrays, views and buffers.
#pragma once

#include "allocation/heap.hpp"
#include "base/atomic.hpp"
#include "base/block_cache.hpp"
#include "base/interval_map.hpp"
#include "coherence/copy_origin.hpp"
#include "queue/queue.hpp"

#include <hc/detail/abi/view_link.hpp>

#include <memory>
#include <mutex>
#include <unordered_set>
#include <vector>

namespace hc::detail {

class storage;

/// Guards every storage record. It is held while transfers are submitted, and never while anything is waited
/// for or allocated. Take it after a user's queue's lock. The last owner of a record must let go outside it.
std::mutex& coherence_mutex();

/// One run of bytes in one replica, as it will be once the commands submitted so far have run.
struct run_state {
  bool is_valid = false;
  ref<node> writer;
  std::vector<ref<node>> readers;  ///< Since that writer; the last of each queue.

  /// The writer's failure, until the user has been told of it.
  failure_ptr failure() const noexcept;

  /// Whether it counts as valid, but a fault or a failed copy has kept its contents from it.
  bool is_lost() const noexcept {
    return is_valid && writer && writer->is_ready() && writer->has_lost_data();
  }

  /// Forgets commands that no longer matter, so that neighbours can merge.
  void prune() noexcept;
  void add_reader(node& reader);
  void set_writer(node& latest);

  bool operator==(const run_state&) const = default;
};

/// The bytes of a storage, or of a window of it, in one place.
struct replica {
  replica(storage& whole, device* where, byte_range window) : owner(whole), place(where), state(window) {}

  byte_range window() const noexcept { return state.bounds(); }
  std::byte* address_of(std::size_t offset) const noexcept { return data + (offset - window().begin); }

  storage& owner;
  device* const place;  ///< Null on the host, which `cpu` uses too.
  interval_map<run_state> state;
  std::byte* data = nullptr;  ///< Null until the host's is allocated.
  block* memory = nullptr;    ///< Null if it is the user's.
  bool is_fixed = false;      ///< The user knows its address, so it is never evicted.
  std::uint64_t last_use = 0;
  atomic<int> users = 0;  ///< Commands that point into it, if it is on a device. Raised under the lock.

  void add_users(int count) noexcept {
    if (place != nullptr) users += count;
  }
};

/// Where a device's kernels find their data.
inline device* place_for(device& user) noexcept {
  return user.capabilities().works_in_host_memory ? nullptr : &user;
}

/// Every replica on a device, for eviction.
std::unordered_set<replica*>& device_replicas();

/// The count changes on the thread that ends a command, and the rest on the one that submits.
struct alignas(cache_line) apart_from_count : view_record {
  // malloc has no fast path for aligned blocks, and a program may make several records for each event.
  static void* operator new(std::size_t bytes) { return allocate_block(bytes); }
  static void operator delete(void* memory, std::size_t bytes) noexcept { free_block(memory, bytes); }
};

/// Gives it a new epoch, in which nothing is granted.
void renew(view_record& head) noexcept;

/// Views and commands both keep it alive. Only views count towards `views`.
class storage final : public counted, public apart_from_count {
 public:
  explicit storage(std::size_t size) : bytes(size), host(*this, nullptr, {0, size}) { end_epoch(); }

  /// Throws unless the link is tracked.
  static storage& of(const view_link& link, const char* operation);
  static storage& of(std::uintptr_t record) noexcept {
    return static_cast<storage&>(
        *reinterpret_cast<view_record*>(record));  // NOLINT(performance-no-int-to-ptr)
  }
  std::uintptr_t as_record() noexcept {
    return reinterpret_cast<std::uintptr_t>(static_cast<view_record*>(this));
  }

  /// All views together hold one count of the storage.
  static view_link first_view_of(ref<storage> data) noexcept {
    data->views = 1;
    return {.record = data.detach()->as_record()};
  }

  byte_range whole() const noexcept { return {0, bytes}; }

  /// Makes every view acquire again before its next host access.
  void end_epoch() noexcept;

  /// Lets every view read, or write, until then.
  void grant_all(bool writes) noexcept;
  host_address host_start() const noexcept {
    return host_address{reinterpret_cast<std::uintptr_t>(host.data)};
  }

  replica& add_replica(device& place, byte_range window, std::byte* data, block* memory);

  /// Returns its memory, to be freed outside the lock.
  [[nodiscard]] block* remove_replica(replica& idle) noexcept;

  /// Allocates the host's replica if there is none. Call without the lock.
  void ensure_host();

  template <class Function>
  void for_each_replica(Function function) {
    function(host);
    for (const std::unique_ptr<replica>& each : devices) function(*each);
  }

  const std::size_t bytes;
  replica host;
  std::vector<std::unique_ptr<replica>> devices;

  // Fixed before the first view exists.
  bool has_source = false;       ///< The user's memory, which the last view writes back to.
  ref<queue> home;               ///< The queue of an array or a collection.
  device* home_place = nullptr;  ///< Where its own memory is.
  device* pinned_for = nullptr;

  memory_priority priority = memory_priority::normal;
  std::shared_ptr<const profile::subject> in_profile = traced_subject(bytes);
  std::vector<ref<node>> held_back;  ///< Commands that will bind it later.
  ref<queue> last_queue;
  std::vector<ref<node>> borrowers;                       ///< Kernels that hold a reference to its array.
  atomic<host_address> lent_on_checked = host_address{};  ///< For the one of those that is running there.
  std::vector<view_record*> followers;                    ///< Records whose epochs end with its own.

  atomic<std::size_t> views = 0;
  bool has_grants = true;  ///< In this epoch.

 private:
  ~storage() override;
};

}  // namespace hc::detail
