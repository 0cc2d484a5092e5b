// The part of array_view that differs between the host and kernels.
#pragma once

#include <hc/detail/abi/view_link.hpp>
#include <hc/detail/abi/view_state.hpp>
#include <hc/detail/view/pointer_exchange.hpp>
#include <hc/detail/view/view_subscript.hpp>
#include <hc/extent.hpp>
#include <hc/index.hpp>
#include <hc/layout.hpp>

#include <cstddef>
#include <iterator>
#include <type_traits>
#include <utility>

namespace hc::detail {

/// As much of `view_element` as can be asked of a type that is not yet complete.
template <class T>
concept possible_element = std::is_object_v<T> && !std::is_volatile_v<T>;

/// Moved as bytes. That rules out views of views, whose inner data would be left behind.
template <class T>
concept view_element = possible_element<T> && std::is_trivially_destructible_v<T> && alignof(T) <= 256;

/// Reaches the private parts of mappings, views and arrays from other headers.
struct view_access {
  template <class Layout, int N>
  HC_FN static const stride_list<N>& strides_of(const layout::mapping<Layout, N>& shape) {
    return shape.strides_;
  }

  template <class Layout, int N>
  HC_FN static layout::mapping<Layout, N> mapping(const extent<N>& size, const stride_list<N>& strides) {
    layout::mapping<Layout, N> shape(size);
    shape.strides_ = strides;
    return shape;
  }

  template <class View>
  static const view_link& link_of(const View& view) {
    return view.link_;
  }

  template <class View>
  static view_shape shape_of(const View& view) {
    return view.shape();
  }

  /// Takes over a link that is counted, or bare.
  template <class View>
  HC_FN static View adopt(const typename View::mapping_type& shape, const view_link& link) {
    return View(shape, link, nullptr);
  }

  template <class View, int N>
  HC_FN static View make(const extent<N>& size, const stride_list<N>& strides, const view_link& link) {
    return View(size, strides, link);
  }

  template <class View>
  HC_FN static const auto& strides_in(const View& view) {
    return view.strides_;
  }

  /// The link for another view of the same elements.
  template <class View>
  HC_FN static view_link share(const View& view) {
    return view.link_at(0);
  }

  template <class Iterator>
  static Iterator iterator(const view_link& link, std::int64_t size) {
    return Iterator(link, size);
  }

  template <class Array>
  static const auto& view_of(const Array& owner) {
    return owner.lent_or(owner.view_);
  }
};

template <class T, int N, class Layout>
class view_base {
 public:
  /// Not to be assigned to.
  hc::extent<N> extent;

  /// @{ Copies alias. Assignment rebinds the view, and copies no elements.
  HC_DETAIL_INLINE_FN view_base(const view_base& other) noexcept
      : extent(other.extent), strides_(other.strides_), link_(other.link_) {
#if !HC_DETAIL_DEVICE_PASS
    if (this_thread_views.strips_copies) {
      link_.record = view_link::bare;
      if constexpr (exchanges_pointer_of<T>) link_.data = this_thread_exchange.swap(link_.data);
    } else if (link_.is_tracked()) {
      tracked_copy copy = {extent, strides_, link_};
      note_copy(copy);
      strides_ = copy.strides;
      link_ = copy.link;
    }
#endif
  }

  HC_FN view_base& operator=(const view_base& other) noexcept {
    if (this == &other) return *this;
    [[maybe_unused]] const view_base previous(extent, strides_, link_);
    extent = other.extent;
    strides_ = other.strides_;
    link_ = other.link_at(0);
    return *this;
  }
  /// @}

  /// The last view of host data waits and writes back.
  HC_DETAIL_INLINE_FN ~view_base() {
#if !HC_DETAIL_DEVICE_PASS
    if (link_.is_tracked()) drop_view(link_.record);
#endif
  }

 protected:
  friend struct view_access;

  HC_FN view_base(const hc::extent<N>& size, const stride_list<N>& strides, const view_link& counted)
      : extent(size), strides_(strides), link_(counted) {
    // Checked here, so that a view or an array of a type can be named before that type is complete.
    static_assert(view_element<T>, "elements must have no destructor, and an alignment of at most 256");
  }
  HC_FN view_base(const layout::mapping<Layout, N>& shape, const view_link& counted)
      : view_base(shape.get_extent(), view_access::strides_of(shape), counted) {}

  template <class Source>
  HC_FN static view_link link_to([[maybe_unused]] const layout::mapping<Layout, N>& shape, Source& source) {
#if HC_DETAIL_DEVICE_PASS
    if constexpr (std::is_pointer_v<std::decay_t<Source>>) {
      return {.data = const_cast<std::remove_const_t<T>*>(source)};
    } else {
      return {};  // No container exists in a kernel, but nvcc compiles this for the host's sake.
    }
#else
    if constexpr (!std::is_pointer_v<Source>) {
      const std::size_t size = std::size(source);
      if (size < shape.span_size()) {
        detail::throw_size("array_view", "a source of ", size, " elements is shorter than the extent's ",
                           shape.span_size());
      }
      return detail::view_over_host(std::data(source), shape.span_size(), sizeof(T));
    } else {
      return detail::view_over_host(source, shape.span_size(), sizeof(T));
    }
#endif
  }

  /// The link of a derived view that starts that many elements in.
  HC_FN view_link link_at(std::int64_t elements) const {
    const std::size_t bytes = static_cast<std::size_t>(elements) * sizeof(T);
#if !HC_DETAIL_DEVICE_PASS
    if (link_.is_tracked()) {
      retain_view(link_.record);
      return {.record = link_.record, .offset = link_.offset + bytes};
    }
#endif
    return {.record = link_.record,
            .data = static_cast<char*>(link_.data) + bytes,
            .offset = link_.offset + bytes};
  }

  HC_DETAIL_INLINE_FN T* first_element() const {
#if HC_DETAIL_DEVICE_PASS
    return static_cast<T*>(link_.data);
#else
    return subscripted_view<T, N, Layout>{extent, strides_, link_}.first();
#endif
  }

  HC_DETAIL_INLINE_FN T& element(const index<N>& position) const {
    const std::int64_t offset = detail::offset_in<Layout>(strides_, position);
#if HC_DETAIL_DEVICE_PASS
    return static_cast<T*>(link_.data)[offset];
#else
    return subscripted_view<T, N, Layout>{extent, strides_, link_}.first_for(position)[offset];
#endif
  }

  /// Checks apply on the host and on `checked`. Other kernels pay nothing for them.
  HC_FN void check_inside([[maybe_unused]] const char* operation, [[maybe_unused]] const index<N>& origin,
                          [[maybe_unused]] hc::extent<N> size) const {
#if !HC_DETAIL_DEVICE_PASS
    if (link_.record == view_link::bare) return;
    const hc::extent<N> bounds = extent;
    for (int d = 0; d < N; ++d) {
      if (origin[d] < 0 || size[d] < 0 || origin[d] > bounds[d] - size[d])
        refuse_part(operation, origin, size, bounds);
    }
#endif
  }

  template <class... Details>
  HC_FN static void require([[maybe_unused]] bool holds, [[maybe_unused]] Details... details) {
#if !HC_DETAIL_DEVICE_PASS
    if (!holds) detail::throw_size(details...);
#endif
  }

  HC_FN std::size_t contiguous_size(const char* operation) const {
    const std::size_t span = view_access::mapping<Layout>(extent, strides_).span_size();
    require(span == extent.size(), operation, "the view has gaps: its ", extent.size(), " elements span ",
            span);
    return span;
  }

  static view_shape shape_of(const hc::extent<N>& size, const stride_list<N>& strides) {
    constexpr bool has_strides = strided_layout<Layout>;
    return {.element_bytes = sizeof(T),
            .rank = N,
            .extents = &const_cast<hc::extent<N>&>(size)[0],
            .strides = has_strides ? strides.values : nullptr,
            .span_size = has_strides ? 0 : view_access::mapping<Layout>(size, strides).span_size(),
            .writes = !std::is_const_v<T>};
  }
  view_shape shape() const { return shape_of(extent, strides_); }

  stride_list<N> strides_;
  view_link link_;

 private:
  struct tracked_copy {
    hc::extent<N> size;
    stride_list<N> strides;
    view_link link;
  };

  // These take copies, so that a view's address never escapes and its members can stay in registers.

  __attribute__((noinline)) static void note_copy(tracked_copy& copy) noexcept {
    const stride_list<N> strides = copy.strides;
    copy.link = detail::copy_strided_view(copy.link, shape_of(copy.size, strides), copy.strides.values);
  }

  [[noreturn]] static void refuse_part(const char* operation, index<N> origin, hc::extent<N> size,
                                       hc::extent<N> bounds) {
    detail::throw_outside(operation, &origin[0], &size[0], &bounds[0], N);
  }
};

}  // namespace hc::detail
