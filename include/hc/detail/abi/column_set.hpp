// The untyped part of a view of columns, and what the runtime does with it.
#pragma once

#include <hc/detail/abi/view_link.hpp>
#include <hc/detail/view/view_acquire.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace hc::detail::soa {

/// The bytes of one field, with their padding.
struct place {
  std::uintptr_t storage = view_link::bare;  ///< A storage record. If there is none, `offset` is an address.
  std::size_t offset = 0;
  std::size_t bytes = 0;
};

// A column set is the record of a view whose fields are in storages, which it keeps alive. It starts with a
// `view_record`, whose grants are addresses of an array that holds each field's host address, and then zero.

/// Counts one view. Returns `bare_and_checked` if no place has a storage.
HC_API std::uintptr_t make_column_set(std::span<const place> fields);
HC_API void retain_column_set(std::uintptr_t set) noexcept;
HC_API void drop_column_set(std::uintptr_t set) noexcept;
HC_API place place_in(std::uintptr_t set, std::size_t field) noexcept;

/// For a copy of a view. During a launch it reports the view, fills in the addresses and returns true.
/// Otherwise it counts one more view.
HC_API bool bind_column_set(std::uintptr_t set, bool writes, void** addresses) noexcept;

/// Makes all the fields current on the host. Null if that fails.
HC_API const host_address* acquire_column_set(std::uintptr_t set, bool writes) noexcept;

/// What to add to the pointers of a view on the host, for each field, and then a word that is zero unless
/// that failed.
template <bool Writes, std::size_t Fields>
HC_DETAIL_HOISTABLE const host_address* columns_on_host(std::uintptr_t set, view_epoch /*epoch*/) noexcept {
  static constexpr auto none = [] {
    std::array<host_address, Fields + 2> words = {};
    words.back() = no_elements;
    return words;
  }();
  const view_link link = {set};
  if (!link.is_tracked()) return none.data();
  const host_address granted = read_record(link.head().granted[Writes ? 1 : 0]);
  if (granted != host_address{} && !this_thread_views.in_checked_kernel)
    return reinterpret_cast<const host_address*>(granted);  // NOLINT(performance-no-int-to-ptr)
  const host_address* const acquired = acquire_column_set(set, Writes);
  return acquired != nullptr ? acquired : none.data() + 1;
}

}  // namespace hc::detail::soa
