// Pages for a fiber's stack or for group memory.
#pragma once

#include <cstddef>
#include <span>

namespace hc::detail {

/// Memory with guard pages below it, which fault on an overflow. It takes no physical memory until it is
/// touched.
class guarded_mapping {
 public:
  /// At least `bytes`. Throws `out_of_memory`, naming the `purpose`.
  guarded_mapping(std::size_t bytes, const char* purpose);
  guarded_mapping(const guarded_mapping&) = delete;
  guarded_mapping& operator=(const guarded_mapping&) = delete;
  ~guarded_mapping();

  std::span<std::byte> usable() const noexcept { return whole_.subspan(guard_bytes_); }

 private:
  std::span<std::byte> whole_;
  std::size_t guard_bytes_;
  bool is_protected_ = false;  ///< The guard is a mapping of its own.
};

}  // namespace hc::detail
