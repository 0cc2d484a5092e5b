// What the runtime does for a data environment, with the types erased.
#pragma once

#include <hc/accelerator_view.hpp>
#include <hc/detail/platform.hpp>
#include <hc/presence.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

namespace hc::detail::present {

constexpr direction both(direction a, direction b) {
  return static_cast<direction>(static_cast<unsigned>(a) & static_cast<unsigned>(b));
}

template <class T>
concept mappable = std::is_object_v<T> && !std::is_volatile_v<T> && alignof(T) <= 256;

/// The standard's traits do not see a pointer in one that is restrict-qualified.
template <class T>
std::type_identity<T> pointee_of(T* pointer);

template <class Source>
using pointee = typename decltype(present::pointee_of(std::declval<Source>()))::type;

/// A pointer, or a built-in array.
template <class Source>
concept first_element = requires { typename pointee<Source>; } && mappable<pointee<Source>>;

template <class Source>
concept first_writable_element = first_element<Source> && !std::is_const_v<pointee<Source>>;

/// The address of a pointer, which may be restrict-qualified.
template <class T>
const void* slot_of(T* const __restrict__& pointer) {
  return const_cast<T* const*>(&pointer);
}

/// Elements on the host.
struct range {
  const void* first;
  std::int64_t count;
  std::size_t element_bytes;
  std::size_t alignment;
  const void* slot;  ///< The variable that `first` was read from, or null.
};

/// `Source` is as a forwarding reference deduced it.
template <class Source>
range range_of(Source& first, std::integral auto count) {
  const void* slot = nullptr;
  if constexpr (std::is_lvalue_reference_v<Source> && !std::is_array_v<std::remove_reference_t<Source>>)
    slot = present::slot_of(first);
  return {first, static_cast<std::int64_t>(count), sizeof(pointee<Source>), alignof(pointee<Source>), slot};
}

// The dynamic counts, and queries. `operation` is for messages.

/// Returns the address on the accelerator.
HC_API void* enter(const accelerator_view& queue, const char* operation, const range& data, direction way);
HC_API void leave(const accelerator_view& queue, const char* operation, const range& data, direction way,
                  bool finalizes);
HC_API void update(const accelerator_view& queue, const char* operation, const range& data, direction way);
HC_API bool contains(const accelerator_view& queue, const range& data);
HC_API void* device_address(const accelerator_view& queue, const void* host);
HC_API presence_counts counts_at(const accelerator_view& queue, const void* host);

/// Translates the pointer in `slot` as `base` is translated.
HC_API bool attach(const accelerator_view& queue, const void* slot, const void* base);
HC_API void detach(const accelerator_view& queue, const void* slot, bool finalizes);
HC_API std::size_t attach_count(const accelerator_view& queue, const void* slot);

// The walk of a deep copy.

class walk;

struct element_type {
  std::size_t bytes;
  std::size_t alignment;

  /// Reports the pointers of each element. Null if they have none.
  void (*describe)(walk& found, void* first, std::size_t count, direction way);
};

HC_API void add_array(walk& found, const void* slot, std::int64_t count, const element_type& type,
                      direction way);
HC_API void add_relative(walk& found, const void* slot, const void* base_slot);
HC_API void add_omitted(walk& found, const void* slot);

/// Structured counts, which it gives up in reverse order.
class HC_API scope {
 public:
  explicit scope(const accelerator_view& queue);
  scope(scope&& other) noexcept;
  scope& operator=(scope&& other) noexcept;
  ~scope();

  // These return the address on the accelerator.
  void* add(const char* operation, const range& data, direction way, bool must_be_present);
  void* add_deep(const void* first, std::int64_t count, const element_type& type, direction way);

  /// Copies all that it holds and that goes that way.
  void update(const char* operation, direction way) const;
  void close();
  bool is_open() const noexcept { return state_ != nullptr; }

 private:
  struct state;
  state& live(const char* operation) const;

  std::unique_ptr<state> state_;
};

}  // namespace hc::detail::present
