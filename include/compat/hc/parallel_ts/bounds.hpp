// The classes `bounds` and `bounds_iterator` of <coordinate>.
#pragma once

#include <hc/detail/view/indexed_iterator.hpp>
#include <hc/iterator.hpp>
#include <hc/parallel_ts/offset.hpp>

#include <cstddef>

namespace hc::detail {

/// Gives the offset that has a position in row-major order.
template <std::size_t Rank>
struct offset_at_position {
  std::offset<Rank> lengths;

  constexpr std::offset<Rank> operator()(std::ptrdiff_t position) const {
    std::offset<Rank> found;
    for (std::size_t d = Rank - 1; d > 0; --d) {
      found[d] = position % lengths[d];
      position /= lengths[d];
    }
    found[0] = position;
    return found;
  }
};

/// The result of `operator->` for an iterator that computes its elements.
template <class T>
struct arrow_to_value {
  T value;

  constexpr const T* operator->() const { return &value; }
};

}  // namespace hc::detail

// NOLINTBEGIN(bugprone-std-namespace-modification): old programs look for these names there.
namespace std {

/// Takes the offsets within a `bounds` in row-major order. It stays valid after the `bounds` is destroyed.
template <std::size_t Rank>
class bounds_iterator : public hc::detail::indexed_iterator<bounds_iterator<Rank>> {
  using computed =
      hc::transform_iterator<hc::counting_iterator<std::ptrdiff_t>, hc::detail::offset_at_position<Rank>>;

 public:
  /// @{ As `std::iterator_traits` asks.
  using value_type = offset<Rank>;
  using reference = offset<Rank>;
  using pointer = hc::detail::arrow_to_value<offset<Rank>>;
  /// @}

  /// Refers to no bounds.
  bounds_iterator() = default;

  /// @private For `bounds`.
  HC_FN bounds_iterator(const offset<Rank>& lengths, std::ptrdiff_t position) : offset_at_{lengths} {
    this->position_ = position;
  }

  /// @private For an algorithm's result.
  explicit bounds_iterator(const computed& other)
      : bounds_iterator(other.function().lengths, *other.base()) {}

  /// @private hc's algorithms compute the elements of this iterator, and would store those of any other.
  computed as_transform_iterator() const { return {hc::counting_iterator(this->position_), offset_at_}; }

  /// @{ The offset, by value.
  HC_FN reference operator*() const { return offset_at_(this->position_); }
  HC_FN reference operator[](std::ptrdiff_t steps) const { return offset_at_(this->position_ + steps); }
  HC_FN pointer operator->() const { return {**this}; }
  /// @}

 private:
  hc::detail::offset_at_position<Rank> offset_at_;
};

/// The lengths of a box whose lowest corner is the origin, as in the proposal N4512. No length is negative.
template <std::size_t Rank>
class bounds : public hc::detail::coordinate_elements<bounds<Rank>, Rank> {
  using base = hc::detail::coordinate_elements<bounds<Rank>, Rank>;

 public:
  using base::base;

  /// @{ Neither can change the offsets.
  using iterator = bounds_iterator<Rank>;
  using const_iterator = bounds_iterator<Rank>;
  /// @}

  /// The number of offsets within it.
  constexpr std::size_t size() const noexcept {
    std::size_t product = 1;
    for (std::size_t d = 0; d < Rank; ++d) product *= static_cast<std::size_t>((*this)[d]);
    return product;
  }

  /// Whether the offset is within it.
  constexpr bool contains(const offset<Rank>& place) const noexcept {
    for (std::size_t d = 0; d < Rank; ++d) {
      if (place[d] < 0 || place[d] >= (*this)[d]) return false;
    }
    return true;
  }

  /// @{ The offsets within it, in row-major order.
  HC_FN const_iterator begin() const noexcept { return {lengths(), 0}; }
  HC_FN const_iterator end() const noexcept { return {lengths(), static_cast<std::ptrdiff_t>(size())}; }
  /// @}

  /// @{ These change each length by the offset's element.
  constexpr bounds& operator+=(const offset<Rank>& change) {
    for (std::size_t d = 0; d < Rank; ++d) (*this)[d] += change[d];
    return *this;
  }
  constexpr bounds& operator-=(const offset<Rank>& change) { return *this += -change; }
  friend constexpr bounds operator+(bounds a, const offset<Rank>& change) { return a += change; }
  friend constexpr bounds operator+(const offset<Rank>& change, bounds a) { return a += change; }
  friend constexpr bounds operator-(bounds a, const offset<Rank>& change) { return a -= change; }
  /// @}

 private:
  constexpr offset<Rank> lengths() const {
    offset<Rank> all;
    for (std::size_t d = 0; d < Rank; ++d) all[d] = (*this)[d];
    return all;
  }
};

}  // namespace std
// NOLINTEND(bugprone-std-namespace-modification)
