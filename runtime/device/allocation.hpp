// Tells a back end which of hc's allocations a pointer is in.
#pragma once

#include "base/atomic.hpp"

#include <hc/memory.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>

namespace hc::detail {

class device;

constexpr const char* name_of(memory kind) noexcept {
  return kind == memory::shared ? "shared" : kind == memory::device ? "device" : "pinned";
}

struct allocation {
  void* start;
  std::size_t bytes;  ///< As asked for.
  memory kind;
  device* owner;

  std::size_t offset_of(const void* inside) const noexcept {
    return reinterpret_cast<std::uintptr_t>(inside) - reinterpret_cast<std::uintptr_t>(start);
  }
};

/// The pools implement it, and install themselves before their first allocation.
class allocation_index {
 public:
  /// The allocation in use that holds `pointer`, or that ends just before it.
  static std::optional<allocation> look_up(const void* pointer) {
    const allocation_index* const index = installed_.load();
    return index != nullptr ? index->find(pointer) : std::nullopt;
  }

  /// The same for a running kernel, which may still use an allocation whose free is deferred.
  static std::optional<allocation> look_up_for_kernel(const void* pointer) {
    const allocation_index* const index = installed_.load();
    return index != nullptr ? index->find_unless_cached(pointer) : std::nullopt;
  }

 protected:
  ~allocation_index() = default;
  void install() const noexcept { installed_.store(this); }

 private:
  virtual std::optional<allocation> find(const void* pointer) const = 0;
  virtual std::optional<allocation> find_unless_cached(const void* pointer) const = 0;

  static inline constinit atomic<const allocation_index*> installed_ = nullptr;
};

}  // namespace hc::detail
