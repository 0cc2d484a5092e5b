// An iterator over a view or an array.
#pragma once

#include <hc/detail/view/element_spacing.hpp>
#include <hc/detail/view/indexed_iterator.hpp>
#include <hc/detail/view/view_base.hpp>

#include <cstdint>
#include <type_traits>

namespace hc {
namespace detail {
struct view_iterator_access;
}

/// It takes the indices in row-major order, whatever the layout.
/// An algorithm that is given one keeps the data coherent, as a launch does. On the host it acts like a
/// subscript. It is no view itself: it is valid while some view of its data lives.
template <class T>
class view_iterator : public detail::indexed_iterator<view_iterator<T>> {
 public:
  /// @{ As `std::iterator_traits` asks.
  using value_type = std::remove_const_t<T>;
  using reference = T&;
  using pointer = T*;
  /// @}

  /// Refers to no view.
  view_iterator() = default;

  /// Adds const.
  template <class U>
    requires(std::is_const_v<T> && std::same_as<U, value_type>)
  view_iterator(const view_iterator<U>& other) : view_iterator(other.link_, other.size_, other.spacing_) {
    this->position_ = other.position_;
  }

  /// @private For `array_view::begin`.
  view_iterator(const detail::view_link& link, std::int64_t size, const detail::element_spacing& spacing)
      : link_(link), size_(size), spacing_(spacing) {}

  /// @{ As subscripts of the view.
  T& operator*() const { return (*this)[0]; }
  T* operator->() const { return &**this; }
  T& operator[](std::ptrdiff_t steps) const {
    const std::int64_t position = this->position_ + steps;
    if constexpr (HC_DETAIL_IS_HOISTED) {
      return acquire(position);
    } else {
      void* const granted = detail::granted_on_host<writes>(link_);
      if (granted != nullptr && spacing_.is_contiguous) [[likely]]
        return static_cast<T*>(granted)[position];
      return acquire_out_of_line(*this, position);
    }
  }
  /// @}

 private:
  template <class>
  friend class view_iterator;
  friend struct detail::view_iterator_access;

  static constexpr bool writes = !std::is_const_v<T>;

  __attribute__((always_inline)) T& acquire(std::int64_t position) const {
    const detail::view_epoch epoch = detail::read_record(link_.head().epoch);
    const int is_checked = link_.is_checked();
    // A view with gaps passes for a bare one here, because GCC moves only an unconditional call out of a
    // loop.
    auto* const first = static_cast<T*>(detail::first_on_host<sizeof(T), writes>(
        link_.record & (std::uintptr_t{0} - static_cast<std::uintptr_t>(spacing_.is_contiguous)), link_.data,
        epoch, link_.offset, size_));
    // Tested as one, which lets the optimiser take it out of a loop.
    if (static_cast<int>(first == nullptr) + is_checked != 0) {
      if (first == nullptr) detail::throw_acquire_failure();
      if (position < 0 || position >= size_) detail::throw_outside_run(position, size_);
    }
    if (!spacing_.is_contiguous) {
      void* const element = detail::spaced_element_on_host<sizeof(T), writes>(
          link_.record, link_.data, epoch, link_.offset, size_, position, spacing_.extents[0],
          spacing_.extents[1], spacing_.extents[2], spacing_.strides[0], spacing_.strides[1],
          spacing_.strides[2], spacing_.strides[3]);
      if (element == nullptr) detail::throw_acquire_failure();
      return *static_cast<T*>(element);
    }
    return first[position];
  }

  /// It takes a copy, so that the iterator's address never escapes and its members can stay in registers.
  __attribute__((noinline)) static T& acquire_out_of_line(view_iterator copy, std::int64_t position) {
    return copy.acquire(position);
  }

  detail::view_link link_;
  std::int64_t size_ = 0;
  detail::element_spacing spacing_;
};

}  // namespace hc
