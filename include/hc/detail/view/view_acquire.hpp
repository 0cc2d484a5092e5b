// A host subscript's check, in a form that the optimiser can move out of a loop.
#pragma once

#include <hc/detail/abi/view_link.hpp>
#include <hc/detail/abi/view_state.hpp>

#include <cstddef>
#include <cstdint>

// Within one epoch a second acquisition changes nothing. So GCC is told that it is `const`, and merges and
// hoists the calls, which lets a host loop over a view vectorise. That is also why it takes only scalars and
// does not throw. "What the compiler is told" in docs/architecture.md says why the wait inside it is safe.
// Clang would not hoist it past a store, so there a subscript first tries `granted_on_host`.
#if defined(__clang__)
#define HC_DETAIL_HOISTABLE __attribute__((always_inline)) inline
#define HC_DETAIL_IS_HOISTED false
#else
#define HC_DETAIL_HOISTABLE __attribute__((const, noipa))
#define HC_DETAIL_IS_HOISTED true
#endif

namespace hc::detail {

/// Where a view with no elements points.
inline constexpr host_address no_elements{256};

/// Makes the elements current on the host, and returns where their storage starts; zero if that fails.
HC_API host_address acquire_view(std::uintptr_t record, std::size_t offset, const view_shape& shape) noexcept;

/// Throws what made this thread's last acquisition fail.
[[noreturn]] HC_API void throw_acquire_failure();

/// For part of a storage. It remembers recent grants, since a loop may ask for every element. A single size
/// is the length of a run of elements, which may exceed an `int`.
template <std::size_t ElementBytes, bool Writes, class... Sizes>
__attribute__((noinline)) host_address acquire_part(std::uintptr_t record, view_epoch epoch,
                                                    std::size_t offset,
                                                    Sizes... extents_then_strides) noexcept {
  constexpr int rank = sizeof...(Sizes) / 2;
  struct grant {
    view_epoch epoch;
    std::size_t offset;
    std::int64_t sizes[sizeof...(Sizes)];
    host_address start;
  };
  static thread_local grant recent[4];
  static thread_local unsigned turn;

  for (const grant& known : recent) {
    int at = 0;
    if (this_thread_views.in_checked_kernel) break;
    if (known.epoch == epoch && known.offset == offset &&
        ((known.sizes[at++] == extents_then_strides) && ...)) {
      return known.start;
    }
  }
  grant fresh = {epoch, offset, {extents_then_strides...}, {}};
  if constexpr (rank == 0) {
    fresh.start =
        detail::acquire_view(record, offset, detail::shape_of_run(fresh.sizes[0], ElementBytes, Writes));
  } else {
    int extents[sizeof...(Sizes) / 2];
    for (int d = 0; d < rank; ++d) extents[d] = static_cast<int>(fresh.sizes[d]);
    fresh.start =
        detail::acquire_view(record, offset, {ElementBytes, rank, extents, &fresh.sizes[rank], 0, Writes});
  }
  if (fresh.start != host_address{} && !this_thread_views.in_kernel) recent[turn++ % 4] = fresh;
  return fresh.start;
}

/// The address of a view's first element if it is tracked and the host may use all of its storage with no
/// check. Else null.
template <bool Writes>
__attribute__((always_inline)) inline void* granted_on_host(const view_link& link) noexcept {
  if (!link.is_tracked() || this_thread_views.in_checked_kernel) return nullptr;
  // NOLINTBEGIN(performance-no-int-to-ptr)
  const view_record& head = *reinterpret_cast<const view_record*>(link.record);
  if (checks_host_subscripts(read_record(head.epoch))) return nullptr;
  const host_address start = read_record(head.granted[Writes ? 1 : 0]);
  return start != host_address{} ? reinterpret_cast<void*>(static_cast<std::uintptr_t>(start) + link.offset)
                                 : nullptr;
  // NOLINTEND(performance-no-int-to-ptr)
}

/// The address of a view's first element. Null only on failure.
template <std::size_t ElementBytes, bool Writes, class... Sizes>
HC_DETAIL_HOISTABLE void* first_on_host(std::uintptr_t record, void* data, view_epoch epoch,
                                        std::size_t offset, Sizes... sizes) noexcept {
  const view_link link = {record};
  // NOLINTBEGIN(performance-no-int-to-ptr)
  if (!link.is_tracked()) return data != nullptr ? data : reinterpret_cast<void*>(no_elements);
  host_address start = read_record(link.head().granted[Writes ? 1 : 0]);
  if (start == host_address{} && this_thread_views.in_kernel) start = read_record(link.head().lent);
  // On `checked` no grant counts: a GPU could not use this view at all.
  if (start == host_address{} || this_thread_views.in_checked_kernel)
    start = detail::acquire_part<ElementBytes, Writes>(record, epoch, offset, sizes...);
  return start != host_address{} ? reinterpret_cast<void*>(static_cast<std::uintptr_t>(start) + offset)
                                 : nullptr;
  // NOLINTEND(performance-no-int-to-ptr)
}

}  // namespace hc::detail
