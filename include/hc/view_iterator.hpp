// An iterator over a view or an array.
#pragma once

#include <hc/detail/view/indexed_iterator.hpp>
#include <hc/detail/view/view_base.hpp>

#include <cstdint>
#include <type_traits>

namespace hc {
namespace detail {
struct view_iterator_access;
}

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
  view_iterator(const view_iterator<U>& other) : view_iterator(other.link_, other.size_, other.position_) {}

  /// @{ As subscripts of the view.
  T& operator*() const { return (*this)[0]; }
  T* operator->() const { return &**this; }
  T& operator[](std::ptrdiff_t steps) const {
    const std::int64_t position = this->position_ + steps;
    auto* const first = static_cast<T*>(detail::first_on_host<sizeof(T), !std::is_const_v<T>>(
        link_.record, link_.data, detail::read_record(link_.head().epoch), link_.offset, size_));
    // Tested as one, which lets the optimiser take it out of a loop.
    if (static_cast<int>(first == nullptr) +
            static_cast<int>(link_.record == detail::view_link::bare_and_checked) !=
        0) {
      if (first == nullptr) detail::throw_acquire_failure();
      if (position < 0 || position >= size_) detail::throw_outside_run(position, size_);
    }
    return first[position];
  }
  /// @}

 private:
  template <class>
  friend class view_iterator;
  friend struct detail::view_iterator_access;
  friend struct detail::view_access;

  view_iterator(const detail::view_link& link, std::int64_t size, std::ptrdiff_t position = 0)
      : link_(link), size_(size) {
    this->position_ = position;
  }

  detail::view_link link_;
  std::int64_t size_ = 0;
};

}  // namespace hc
