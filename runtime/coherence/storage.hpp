// The record behind arrays, views and buffers.
#pragma once

#include "base/block_cache.hpp"
#include "base/spin.hpp"
#include "coherence/copy_origin.hpp"
#include "coherence/replica.hpp"
#include "queue/data_use.hpp"
#include "queue/queue.hpp"

#include <hc/detail/abi/view_link.hpp>

#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace hc::detail {

/// Where a device's kernels find their data.
inline device* place_for(device& user) noexcept {
  return user.capabilities().works_in_host_memory ? nullptr : &user;
}

/// The part of a storage or a column set that subscripts read, and the lock of the whole record.
struct alignas(cache_line) locked_record : view_record {
  // malloc has no fast path for aligned blocks, and a program may make several records for each event.
  static void* operator new(std::size_t bytes) { return allocate_block(bytes); }
  static void operator delete(void* memory, std::size_t bytes) noexcept { free_block(memory, bytes); }

  /// Invalidates cached host pointers, so that the next host access checks coherence again.
  void start_new_epoch() noexcept;

  /// Never held across a wait, a driver call or the allocation of data. Take it after a queue's lock, and
  /// take several in the order of their addresses. The last owner of a record must let go outside it.
  mutable spin_lock lock;
};

using record_guard = std::unique_lock<spin_lock>;

struct held_back_write {
  const data_use* owner;
  footprint bytes;
  std::string command;  ///< Its description.
};

/// It lives until its last view has died and the work on its replicas has ended.
class storage final : public counted, public locked_record, private listener {
 public:
  explicit storage(std::size_t size)
      : bytes(size), host(*this, nullptr, whole()), space_(size), all_(region_of(whole())) {
    end_epoch();
  }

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

  footprint whole() const { return footprint(byte_range{0, bytes}); }
  host_address host_start() const noexcept {
    return host_address{reinterpret_cast<std::uintptr_t>(host.data.load())};
  }

  /// Allocates the host's replica if there is none. Call it without the lock.
  void ensure_host() {
    if (host.data.load() == nullptr) allocate_host();
  }

  /// Two faces of a cube interleave, but share no byte. Call it without the lock.
  bool may_overlap(const footprint& a, const footprint& b);

  // The other functions need the lock.

  /// Changes the index space if those bytes then take fewer boxes. That invalidates every region.
  void adapt_to(const footprint& part) {
    if (!part.is_contiguous() && !(space_.is_regular() && space_.has_strides_of(part))) choose_space(part);
  }

  region region_of(const footprint& part) const;
  bool is_whole(const footprint& part) const noexcept { return part.axes.front().count == bytes; }
  const region& all() const noexcept { return all_; }

  /// Makes every view acquire again before its next host access.
  void end_epoch() noexcept {
    if (has_grants) revoke_grants();
  }

  /// Lets every view read, or write, until then.
  void grant_all(bool writes) noexcept;

  replica& add_replica(device& place, const footprint& window, std::byte* data, block* memory);

  /// Returns its memory, to be freed outside the lock.
  [[nodiscard]] block* remove_replica(replica& idle) noexcept;

  /// The host's replica, and then the others that may hold some of the range.
  template <std::invocable<replica&> Function>
  void for_each_replica(byte_range range, Function function) {
    function(host);
    devices.for_each_near(range, function);
  }

  /// Marks the bytes as valid in `kept`, and as stale in every other replica.
  void keep_only(replica& kept, const footprint& part, const region& where) {
    if (!kept.state.validity().is_all(true)) kept.state.validate(where);
    if (&kept != &host && !host.state.validity().is_all(false)) host.state.invalidate(where);
    if (devices.size() == (&kept == &host ? 0 : 1)) return;
    devices.for_each_near(part.hull(), [&](replica& other) {
      if (&other != &kept) other.state.invalidate(where);
    });
  }

  const std::size_t bytes;
  replica host;
  replica_set devices;

  // Fixed before the first view exists.
  bool has_source = false;       ///< The user's memory, which the last view writes back to.
  ref<queue> home;               ///< The queue of an array or a collection.
  device* home_place = nullptr;  ///< Where its own memory is.
  device* pinned_for = nullptr;
  std::uint64_t made_in_recording = 0;  ///< For a view of host memory: `recorder::number`, if there was one.

  memory_priority priority = memory_priority::normal;
  std::shared_ptr<const profile::subject> in_profile = traced_subject(bytes);
  std::vector<ref<node>> held_back;               ///< Commands that will bind it later.
  std::vector<held_back_write> held_back_writes;  ///< Kept only for those on `checked`, until they are bound.
  ref<queue> last_queue;
  std::vector<locked_record*> followers;  ///< Records whose epochs end with its own.

  std::vector<ref<node>> referring_kernels;                  ///< Those that hold a reference to its array.
  atomic<host_address> address_on_checked = host_address{};  ///< For the one of those that is running there.

  /// The user may give kernels a pointer to its memory, beside its views.
  atomic<bool> is_exposed = false;

  /// Another library uses its source too, and `exchanged_memory` lists it.
  atomic<bool> is_exchanged = false;
  std::shared_ptr<void> exchange_listing;

  atomic<std::size_t> views = 0;
  bool has_grants = true;  ///< In this epoch.

 private:
  ~storage() override;
  void dispose() noexcept override;
  void notified() noexcept override { release(); }

  void allocate_host();
  void revoke_grants() noexcept;
  void choose_space(const footprint& part);
  bool try_space(const std::optional<index_space>& other, const footprint& part, std::size_t budget);

  index_space space_;
  region all_;
  std::size_t surplus_boxes_ = 0;  ///< What accesses have taken beyond one box each, in this index space.
};

}  // namespace hc::detail
