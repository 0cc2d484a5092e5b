// Memory that the items of a group share.
#pragma once

#include <hc/detail/platform.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

/// @def tile_static
/// Declares a local variable with one uninitialised instance per group. Its type is trivially
/// default-constructible, and it has no initialiser.
#if HC_DETAIL_DEVICE_PASS
#define tile_static __shared__
#elif HC_DETAIL_HAS_PLUGIN || defined(HC_DETAIL_INSTRUMENTS_KERNELS)
#define tile_static static thread_local __attribute__((aligned(128), annotate("hc.tile_static")))
#else
// Compilers give thread-local arrays 16 bytes of alignment, and then wide vectors straddle cache lines.
#define tile_static static thread_local __attribute__((aligned(128)))
#endif

namespace hc {
namespace detail {

template <class T>
concept object = std::is_object_v<T>;

/// nvcc pads the `tile_static` memory of every kernel in the file to this, so it is no larger.
inline constexpr std::size_t group_memory_alignment = 256;

HC_API void* group_memory_on_host();

}  // namespace detail

/// In a kernel: the start of the group's dynamic memory, aligned to 256 bytes.
HC_FN inline void* get_dynamic_group_segment_base_pointer() {
#if HC_DETAIL_DEVICE_PASS
  extern __shared__ __attribute__((aligned(detail::group_memory_alignment))) unsigned char hc_group_memory[];
  return HC_DETAIL_GROUP_ADDRESS(hc_group_memory);
#else
  return detail::group_memory_on_host();
#endif
}

namespace detail {

/// The first address at or after `offset` that is aligned for `T`.
template <class T>
HC_FN T* group_memory_at(std::size_t offset) {
  auto* const base = static_cast<unsigned char*>(get_dynamic_group_segment_base_pointer());
  const std::size_t address =
      offset + (alignof(T) > group_memory_alignment ? reinterpret_cast<std::uintptr_t>(base) : 0);
  return reinterpret_cast<T*>(base + offset + (0 - address) % alignof(T));
}

}  // namespace detail

/// Places several arrays in dynamic group memory, and counts the padding that their alignment needs.
class group_memory_layout {
 public:
  /// Makes room for `count` objects. Returns the offset for `group_memory<T>(offset)`.
  template <detail::object T>
  HC_FN constexpr std::size_t add(std::size_t count = 1) {
    constexpr std::size_t promised =
        alignof(T) < detail::group_memory_alignment ? alignof(T) : detail::group_memory_alignment;
    grow((0 - bytes_) % promised, 1);
    const std::size_t offset = bytes_;
    grow(alignof(T) - promised, 1);
    grow(count, sizeof(T));
    return offset;
  }

  /// What the launch must reserve. A sum that overflows stays at `SIZE_MAX`, which any launch refuses.
  HC_FN constexpr std::size_t bytes() const { return bytes_; }

 private:
  HC_FN constexpr void grow(std::size_t count, std::size_t size) {
    bytes_ = count > (SIZE_MAX - bytes_) / size ? SIZE_MAX : bytes_ + count * size;
  }

  std::size_t bytes_ = 0;
};

}  // namespace hc
