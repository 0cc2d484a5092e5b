// What hc::allocate has handed out.
#pragma once

#include "core/device.hpp"

#include <hc/memory.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <shared_mutex>

namespace hc::detail {

struct allocation {
  void* start;
  std::size_t bytes;
  memory kind;
  device* owner;
  void* block;  ///< What the device returned, which is larger for an over-aligned type.
  std::size_t block_bytes;

  std::size_t offset_of(const void* inside) const noexcept {
    return reinterpret_cast<std::uintptr_t>(inside) - reinterpret_cast<std::uintptr_t>(start);
  }
};

const char* name_of(memory kind) noexcept;

/// Thread-safe. An allocation leaves it at `deallocate`, even if its memory stays in use for a while.
class allocation_table {
 public:
  static allocation_table& instance();

  void insert(const allocation& created);

  /// The allocation that holds `pointer`, or that ends just before it.
  std::optional<allocation> find(const void* pointer) const;

  /// Removes the allocation that starts at `start`, if one does.
  std::optional<allocation> extract(const void* start);

 private:
  mutable std::shared_mutex mutex_;
  std::map<const void*, allocation> by_start_;
};

}  // namespace hc::detail
