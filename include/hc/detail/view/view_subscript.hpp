// How a view finds its elements outside GPU code: on the host, on `checked`, and in a kernel on `cpu`.
//
// A kernel's loop works on a copy of the view whose `record` is a constant, so all of this folds away there.
// That needs the copy in registers, so nothing here loops over a view's member or lets its address escape.
#pragma once

#include <hc/detail/abi/view_link.hpp>
#include <hc/detail/view/view_acquire.hpp>
#include <hc/extent.hpp>
#include <hc/index.hpp>
#include <hc/layout.hpp>

#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace hc::detail {

template <std::same_as<int>... Values>
[[noreturn]] __attribute__((noinline, cold)) void refuse_subscript(bool has_failed,
                                                                   Values... position_then_bounds) {
  if (has_failed) throw_acquire_failure();
  constexpr int rank = sizeof...(Values) / 2;
  const int values[] = {position_then_bounds...};
  detail::throw_outside("index", &values[0], nullptr, &values[rank], rank);
}

template <class T, int N, class Layout, class Dimensions = std::make_integer_sequence<int, N>>
class subscripted_view;

/// Refers to the members of a view for one access.
template <class T, int N, class Layout, int... D>
class subscripted_view<T, N, Layout, std::integer_sequence<int, D...>> {
 public:
  const extent<N>& size;
  const stride_list<N>& strides;
  const view_link& link;

  /// The first element, after the checks that an access to all elements needs.
  __attribute__((always_inline)) T* first() const {
    T* const found = try_first();
    if (is_bare()) return found;
    if (found == nullptr) throw_acquire_failure();
    // The source may have been written just now, which the optimiser has been told cannot happen.
    asm volatile("" : : "r"(found) : "memory");
    return found;
  }

  /// The first element, after the checks that an access to `position` needs.
  __attribute__((always_inline)) T* first_for(const index<N>& position) const {
#if defined(__clang__)
    // Clang inlines a kernel's functions by their size before the checks fold, so most of this is a call.
    if (is_bare()) return static_cast<T*>(link.data);
    void* const granted = detail::granted_on_host<writes>(link);
    return granted != nullptr ? static_cast<T*>(granted) : check_copy({size, strides, link, position});
#else
    return check(position);
#endif
  }

 private:
  static constexpr bool writes = !std::is_const_v<T>;

  struct copied_access {
    extent<N> size;
    stride_list<N> strides;
    view_link link;
    index<N> position;
  };

  __attribute__((noinline)) static T* check_copy(const copied_access& access) {
    return subscripted_view{access.size, access.strides, access.link}.check(access.position);
  }

  __attribute__((always_inline)) bool is_bare() const { return link.record == view_link::bare; }

  __attribute__((always_inline)) T* check(const index<N>& position) const {
    // Read ahead of any test, and tested as one, which lets the optimiser take all of it out of a host loop.
    const int bounds[] = {size[D]...};
    const int is_checked = link.is_checked();
    T* const found = try_first();
    const int has_failed = static_cast<int>(!is_bare()) & static_cast<int>(found == nullptr);
    if (has_failed + is_checked != 0 &&
        (found == nullptr || ((position[D] < 0 || position[D] >= bounds[D]) || ...)))
      detail::refuse_subscript(found == nullptr, position[D]..., bounds[D]...);
    return found;
  }

  __attribute__((always_inline)) T* try_first() const {
    // GCC moves the call out of a loop only if it is unconditional, and deletes it if the view is bare.
    void* const acquired = HC_DETAIL_IS_HOISTED || !is_bare() ? acquire() : nullptr;
    return static_cast<T*>(is_bare() ? link.data : acquired);
  }

  __attribute__((always_inline)) void* acquire() const {
    const view_epoch epoch = read_record(link.head().epoch);
    if constexpr (strided_layout<Layout>) {
      return detail::first_on_host<sizeof(T), writes>(link.record, link.data, epoch, link.offset,
                                                      std::int64_t{size[D]}..., strides.values[D]...);
    } else {
      const std::int64_t rows_of_tiles = (std::int64_t{size[0]} + Layout::rows - 1) / Layout::rows;
      constexpr std::int64_t tile = std::int64_t{Layout::rows} * Layout::columns;
      return detail::first_on_host<sizeof(T) * tile, writes>(link.record, link.data, epoch, link.offset,
                                                             rows_of_tiles, strides.values[0] / tile,
                                                             strides.values[0] / tile, std::int64_t{1});
    }
  }
};

}  // namespace hc::detail
