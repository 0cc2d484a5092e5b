// Views that are divided along with a launch.
#pragma once

#include <hc/array_view.hpp>
#include <hc/detail/abi/division.hpp>

#include <type_traits>

namespace hc {

template <detail::view_element T, int N = 1, detail::strided_layout Layout = layout::row_major>
class divided_view;

namespace detail {

struct divided_access {
  template <class T, int N, class Layout>
  static divided_view<T, N, Layout> make(const array_view<T, N, Layout>& whole, row_rule rule) {
    return {whole, rule};
  }
};

}  // namespace detail

/// Made by `divided` and `divided_by_group`, for a kernel to capture or take. Each part of a launch on a
/// `queue_set` gets only its own rows, which are positions in the first dimension. Subscripts are those of
/// the whole view, and `checked` reports one outside the part. On a single queue, and on the host, it is all
/// of it.
template <detail::view_element T, int N, detail::strided_layout Layout>
class divided_view {
  using view = array_view<T, N, Layout>;

 public:
  /// That of the whole view. Not to be assigned to.
  hc::extent<N> extent;

  /// @{ Copies alias.
  HC_FN divided_view(const divided_view& other) noexcept
      : extent(other.extent), rule_(other.rule_), first_(other.first_), rows_(other.rows_for_copy(first_)) {}
  divided_view& operator=(const divided_view&) = default;
  /// @}

  /// @{ An element, by its position in the whole view.
  HC_DETAIL_INLINE_FN T& operator[](index<N> position) const {
    check_row(position[0]);
    position[0] -= first_;
    return rows_[position];
  }
  HC_DETAIL_INLINE_FN T& operator()(const index<N>& position) const { return (*this)[position]; }

  template <detail::integer_like... Indices>
    requires(sizeof...(Indices) == N && N > 1)
  HC_DETAIL_INLINE_FN T& operator()(Indices... indices) const {
    return (*this)[index<N>(indices...)];
  }
  /// @}

  /// @{ At rank 1 an element. Otherwise that row, as an `array_view`.
  HC_DETAIL_INLINE_FN decltype(auto) operator[](int row) const {
    check_row(row);
    return rows_[row - first_];
  }
  HC_DETAIL_INLINE_FN decltype(auto) operator()(int row) const { return (*this)[row]; }
  /// @}

 private:
  friend struct detail::divided_access;

  divided_view(const view& whole, detail::row_rule rule) : extent(whole.extent), rule_(rule), rows_(whole) {}

  /// A launch finds views by copying them, so it finds the section.
  HC_FN view rows_for_copy([[maybe_unused]] int& first) const {
#if !HC_DETAIL_DEVICE_PASS
    if (!detail::this_thread_views.strips_copies && detail::view_access::link_of(rows_).is_tracked()) {
      const detail::row_range own = detail::rows_in_part(extent[0], rule_);
      index<N> origin;
      hc::extent<N> size = extent;
      origin[0] = first = own.first;
      size[0] = own.count;
      const view section = rows_.section(origin, size);
      return view(section);
    }
#endif
    return rows_;
  }

  HC_DETAIL_INLINE_FN void check_row([[maybe_unused]] int row) const {
#if !HC_DETAIL_DEVICE_PASS
    if (detail::view_access::link_of(rows_).record != detail::view_link::bare_and_checked) return;
    if (row < first_ || row - first_ >= rows_.extent[0])
      detail::throw_outside_part(row, {first_, rows_.extent[0]});
#endif
  }

  detail::row_rule rule_;
  int first_ = 0;
  view rows_;
};

/// Row `i` goes to the part that runs index `i` of the divided dimension.
template <class T, int N, detail::strided_layout Layout>
divided_view<T, N, Layout> divided(const array_view<T, N, Layout>& whole) {
  return detail::divided_access::make(whole, {});
}

/// For reading only, with `halo` more rows on each side as far as the view has them. A negative one throws.
template <class T, int N, detail::strided_layout Layout>
divided_view<const T, N, Layout> divided(const array_view<T, N, Layout>& whole, int halo) {
  if (halo < 0) detail::throw_negative_halo(halo);
  return detail::divided_access::make(array_view<const T, N, Layout>(whole), {.halo = halo});
}

/// Row `g` goes to the part that runs tile or group `g` of the divided dimension. The launch must set its
/// group.
template <class T, int N, detail::strided_layout Layout>
divided_view<T, N, Layout> divided_by_group(const array_view<T, N, Layout>& whole) {
  return detail::divided_access::make(whole, {.is_per_group = true});
}

}  // namespace hc
