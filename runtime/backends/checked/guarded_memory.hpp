// Device memory of `checked` that faults when the host touches it, which shows a mistake with no plugin.
#pragma once

#include <cstddef>

namespace hc::detail::checked {

/// It lies in one range of addresses, which is inaccessible except while an `opening` lives on some thread.
/// The first fault there prints a warning and ends the protection, and the program goes on. Thread-safe.
class guarded_memory {
 public:
  /// Filled with that byte. Null if it cannot guard the block, and the caller then takes ordinary memory.
  static void* allocate(std::size_t bytes, int fill);

  /// Fills a small block, and gives a large one's pages back. Returns false if it is not from `allocate`.
  static bool free(void* block, int fill) noexcept;

  /// Whether the address is in the range, allocated or not.
  static bool contains(const void* address) noexcept;

  class opening {
   public:
    opening() noexcept;
    opening(const opening&) = delete;
    opening& operator=(const opening&) = delete;
    ~opening();
  };
};

}  // namespace hc::detail::checked
