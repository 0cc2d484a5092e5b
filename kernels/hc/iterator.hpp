// Iterators that compute their elements.
#pragma once

#include <hc/detail/platform.hpp>
#include <hc/detail/view/indexed_iterator.hpp>

#include <climits>
#include <concepts>
#include <cstddef>
#include <iterator>
#include <new>
#include <type_traits>

namespace hc {
namespace detail {

/// An iterator must be assignable, and a lambda with captures is not.
template <class T>
struct assignable {
  T value;

  assignable() = default;
  HC_FN explicit assignable(const T& initial) : value(initial) {}
  assignable(const assignable&) = default;
  HC_FN assignable& operator=(const assignable& other) {
    if (this == &other) return *this;
    value.~T();
    ::new (static_cast<void*>(&value)) T(other.value);
    return *this;
  }
};

template <class Iterator>
concept has_many_passes =
    std::derived_from<typename std::iterator_traits<Iterator>::iterator_category, std::forward_iterator_tag>;

/// A pointer, an iterator of a view or a container, or one of this header's.
template <class Iterator>
concept algorithm_iterator = has_many_passes<Iterator> || std::forward_iterator<Iterator>;

template <class Iterator>
using value_of = std::iter_value_t<Iterator>;

}  // namespace detail

/// Over the integers from a first one on. As with `++`, an `int` must not overflow.
template <std::integral T>
class counting_iterator : public detail::indexed_iterator<counting_iterator<T>> {
 public:
  /// @{ As `std::iterator_traits` asks.
  using value_type = T;
  using reference = T;
  using pointer = void;
  /// @}

  /// @{ At zero, or at `first`.
  counting_iterator() = default;
  HC_FN explicit counting_iterator(T first) { this->position_ = static_cast<std::ptrdiff_t>(first); }
  /// @}

  /// @{ The integer itself, by value.
  HC_FN T operator*() const { return static_cast<T>(this->position_); }
  HC_FN T operator[](std::ptrdiff_t steps) const {
    const std::ptrdiff_t value = this->position_ + steps;
    // Unless GCC knows that an int does not wrap, it vectorises no loop that subscripts with it.
    if constexpr (std::same_as<T, int>) {
      if (value < INT_MIN || value > INT_MAX) HC_DETAIL_UNREACHABLE_FOR_GCC();
    }
    return static_cast<T>(value);
  }
  /// @}
};

/// Over `function(element)` for the elements of another iterator. An algorithm calls it on its accelerator.
template <detail::algorithm_iterator Iterator, std::copy_constructible Function>
class transform_iterator {
 public:
  /// @{ As `std::iterator_traits` asks.
  using value_type =
      std::remove_cvref_t<std::invoke_result_t<const Function&, std::iter_reference_t<Iterator>>>;
  using reference = value_type;
  using pointer = void;
  using difference_type = std::ptrdiff_t;
  using iterator_category = std::forward_iterator_tag;
  /// @}

  /// Keeps copies of both.
  transform_iterator(const Iterator& base, const Function& function) : base_(base), function_(function) {}

  /// @{ Its position in the other range, and its copy of the function.
  const Iterator& base() const { return base_; }
  const Function& function() const { return function_.value; }
  /// @}

  /// @{ These call the function on the host, at each access.
  value_type operator*() const { return function()(*base_); }
  value_type operator[](difference_type steps) const { return *(*this + steps); }
  /// @}

  /// @{ These move, and compare, `base()`.
  transform_iterator& operator+=(difference_type steps) {
    std::advance(base_, steps);
    return *this;
  }
  transform_iterator& operator++() { return *this += 1; }
  transform_iterator operator++(int) {
    const transform_iterator before = *this;
    ++*this;
    return before;
  }

  friend transform_iterator operator+(transform_iterator a, difference_type steps) { return a += steps; }
  friend transform_iterator operator-(transform_iterator a, difference_type steps) { return a += -steps; }
  friend difference_type operator-(const transform_iterator& a, const transform_iterator& b) {
    return std::distance(b.base_, a.base_);
  }
  friend bool operator==(const transform_iterator& a, const transform_iterator& b) {
    return a.base_ == b.base_;
  }
  /// @}

 private:
  Iterator base_;
  detail::assignable<Function> function_;
};

}  // namespace hc
