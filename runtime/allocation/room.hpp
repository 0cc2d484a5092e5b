// Finds room for a block, by whatever means there are.
#pragma once

#include "allocation/heap.hpp"

#include <span>

namespace hc::detail {

/// Device memory that holds copies which can be given up. The views install theirs before their first copy.
class evictable_memory {
 public:
  /// What the caller needs itself. Only the implementation knows what they point to.
  using spared_list = std::span<const void* const>;

  /// Takes one step towards freeing a copy on that device. False if there is none to work on.
  static bool evict_one(device& full, spared_list spared) {
    evictable_memory* const found = installed_.load();
    return found != nullptr && found->evict(full, spared);
  }

 protected:
  ~evictable_memory() = default;
  void install() noexcept { installed_.store(this); }

 private:
  virtual bool evict(device& full, spared_list spared) = 0;

  static inline constinit atomic<evictable_memory*> installed_ = nullptr;
};

/// Empties the cache, waits for deferred frees and evicts copies of views other than `spared`, in that order,
/// until there is room. Null if there never is.
block* make_room(const block_request& request, evictable_memory::spared_list spared);

/// The same, after a first plain try.
inline block* find_room(const block_request& request, evictable_memory::spared_list spared = {}) {
  block* const at_once = heap::instance().take(request);
  return at_once != nullptr ? at_once : make_room(request, spared);
}

/// Host memory for the runtime: pinned for `owner` if there is one and it has room, else pageable. Throws.
block& host_block(const char* operation, device* owner, std::size_t bytes);

/// "<operation> on hip:0: no room for ..."
[[noreturn]] void throw_no_room(const char* operation, const block_request& request);

/// Half the address space is left for rounding and alignment.
inline constexpr std::size_t most_bytes = PTRDIFF_MAX / 2;
[[noreturn]] void throw_too_many(const char* operation, std::size_t count, std::size_t element_bytes);

/// `count * element_bytes`, or `out_of_memory` beyond `most_bytes`.
inline std::size_t bytes_of(const char* operation, std::size_t count, std::size_t element_bytes) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, element_bytes, &bytes) || bytes > most_bytes)
    throw_too_many(operation, count, element_bytes);
  return bytes;
}

}  // namespace hc::detail
