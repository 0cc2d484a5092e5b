// Where `checked` pretends that shared memory is, so that tests can see a hint act.
#pragma once

#include "base/interval_map.hpp"
#include "device/device.hpp"

#include <hc/memory_hints.hpp>

#include <cstdint>
#include <map>
#include <mutex>

namespace hc::detail::checked {

/// Knows the shared memory of both checked devices, and ignores any other pointer. Thread-safe.
class residency {
 public:
  static residency& instance();

  void add(const void* start, std::size_t bytes);
  void remove(const void* start) noexcept;

  /// To a device, or with null to the host. Beyond the device's size, other allocations go back to the host:
  /// those not advised to stay first, then those of low priority, then the least recently moved.
  void prefetch(const void* memory, std::size_t bytes, device* target);

  /// A kernel has it as an argument: the whole allocation moves there, unless advice says otherwise.
  void touch(const void* pointer, device& user);

  /// Advice and priority are kept for a whole allocation.
  void advise(const void* pointer, advice use);
  void set_priority(const void* pointer, memory_priority priority);

  /// Null on the host.
  device* location_of(const void* pointer);

 private:
  struct region {
    interval_map<device*> places;  ///< By address.
    advice use = advice::none;
    memory_priority priority = memory_priority::normal;
    std::uint64_t last_move = 0;

    std::size_t bytes_on(const device& place) const;
  };

  region* find(const void* pointer);
  void move(region& moved, byte_range range, device* target);

  std::mutex mutex_;
  std::map<std::uintptr_t, region> regions_;
  std::uint64_t moves_ = 0;
};

}  // namespace hc::detail::checked
