// What is present on one accelerator.
#pragma once

#include "present/long_vector.hpp"
#include "present/span_index.hpp"
#include "queue/queue.hpp"

#include <hc/allocator.hpp>
#include <hc/detail/abi/present.hpp>

#include <condition_variable>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

namespace hc::detail::present {

inline address address_of(const void* pointer) noexcept { return reinterpret_cast<address>(pointer); }
inline std::byte* pointer_to(address where) noexcept {
  return reinterpret_cast<std::byte*>(where);  // NOLINT(performance-no-int-to-ptr)
}

/// The value of the host's pointer at `slot`.
inline address load(address slot) noexcept {
  address value = 0;
  std::memcpy(&value, pointer_to(slot), sizeof(value));
  return value;
}

inline bool goes(direction given, direction way) noexcept { return both(given, way) != direction::none; }
inline direction either(direction a, direction b) noexcept {
  return static_cast<direction>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}

struct arena;

/// A range of host memory that is present.
struct entry {
  address begin() const noexcept { return host; }
  address end() const noexcept { return host + bytes; }
  address to_device(address on_host) const noexcept { return device + (on_host - host); }
  address to_host(address on_device) const noexcept { return host + (on_device - device); }
  bool is_counted() const noexcept { return structured != 0 || dynamic != 0; }

  address host;
  std::size_t bytes;
  address device;
  arena* home;
  std::uint32_t structured = 0;
  std::uint32_t dynamic = 0;
  std::uint16_t padding = 0;  ///< Unused device bytes after it, which a transfer may cover.
  bool is_claimed = false;    ///< A transaction is using it and its attachments, so others must wait.
};

/// A pointer inside an entry whose two copies differ.
struct attachment {
  address begin() const noexcept { return slot; }
  address end() const noexcept { return slot + sizeof(address); }

  address slot;
  address host_value;  ///< It and `device_value` point to the same place in the two copies of the target.
  address device_value;
  std::uint32_t count;
  std::uint32_t null_count : 31;  ///< Deep copies that found it null, or omitted it.
  std::uint32_t
      is_past_end : 1;       ///< It points to the end of its target, though another range may start there.
  std::int32_t to_base = 0;  ///< From its slot to that of the pointer it is relative to, if any.
};

/// A pointer that has a new value on one side.
struct pointer_change {
  attachment* pointer;
  address value;
};

/// Entries that arrived together, in one allocation. That is freed when the last has gone.
struct arena : std::enable_shared_from_this<arena> {
  struct upload {
    ref<node> last_copy;
    std::uint64_t time;  ///< The table's count of transactions when the copy was queued.
  };

  /// The copies of one upload that the driver may still refuse, or has. All the arenas that it covers share
  /// them.
  using copy_list = std::shared_ptr<std::vector<ref<node>>>;

  long_vector<entry> entries;  ///< In the host's order.
  std::size_t live_entries = 0;
  hc::unique_ptr<std::byte> memory;
  std::vector<entry*> in_device_order;  ///< Made when first needed.

  std::vector<upload> uploads;   ///< Any other queue must follow these. Only concurrent calls leave several.
  std::vector<ref<node>> exits;  ///< Markers behind queues that have left. A copy back must follow these.
  std::vector<copy_list> unconfirmed_uploads;
  const queue* first_user = nullptr;
  bool has_several_users = false;
  std::uint64_t last_transaction = 0;
};

/// All of it is guarded by `mutex`, which is never held across a wait or an allocation of the device.
class table {
 public:
  static table& of(device& owner);

  /// Gives each attachment the target that its pointer has changed to: on the host for `in`, and on the
  /// device for `out`. Returns those whose target is present.
  std::vector<attachment*> follow(std::span<const pointer_change> changes, direction way);

  /// Removes entries that are neighbours in the index, with their attachments. The caller keeps the arenas
  /// alive.
  void erase(std::span<entry> neighbours);

  std::mutex mutex;
  std::condition_variable claims_ended;
  std::uint64_t transactions = 0;
  span_index<entry> entries;
  span_index<attachment> attachments;
  std::map<address, arena*> arenas;  ///< Those with memory, by its address.

 private:
  bool follow_host(attachment& pointer, address value);
  bool follow_device(attachment& pointer, address value);
  bool follow_base(const pointer_change& change, direction way, std::span<const address> moved_slots);
  entry* at_device(address position);
};

}  // namespace hc::detail::present
