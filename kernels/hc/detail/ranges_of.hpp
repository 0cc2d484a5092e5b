// Turns the user's iterators into the parts of an algorithm.
#pragma once

#include <hc/detail/algorithm_errors.hpp>
#include <hc/detail/sequence.hpp>
#include <hc/detail/view_sequence.hpp>
#include <hc/iterator.hpp>
#include <hc/view_iterator.hpp>

#include <iterator>
#include <memory>
#include <type_traits>

namespace hc::detail {

struct view_iterator_access {
  template <class T>
  static bool are_related(const view_iterator<T>& a, const view_iterator<T>& b) {
    return a.link_.record == b.link_.record && a.link_.data == b.link_.data &&
           a.link_.offset == b.link_.offset && a.spacing_ == b.spacing_;
  }

  template <use How, class T>
  static auto sequence_at(const char* algorithm, const view_iterator<T>& first, int64_t count) {
    using element = std::conditional_t<How == use::read, const T, T>;
    const int64_t position = first.position_;
    const int64_t room = first.size_ - position;
    if (position < 0 || room < (is_append(How) ? 0 : count))
      detail::throw_too_short(algorithm, How != use::read, count, position, first.size_);
    return view_sequence<element, How>{
        {}, {first.link_, first.spacing_, position, smaller(count, room)}, algorithm, position};
  }
};

/// Makes the sequences of one algorithm, whose name its errors give.
struct ranges_of {
  const char* algorithm;

  template <class Iterator>
  int64_t length(const Iterator& first, const Iterator& last) const {
    const int64_t count = distance(first, last);
    if (count < 0) throw_reversed(algorithm, count);
    return count;
  }

  /// The position of `middle`, which must be in the range.
  template <class Iterator>
  int64_t split_point(const Iterator& first, const Iterator& middle, const Iterator& last) const {
    length(middle, last);
    return length(first, middle);
  }

  auto read(const auto& first, int64_t count) const { return of<use::read>(first, count); }
  auto write(const auto& first, int64_t count) const { return of<use::write>(first, count); }
  auto append(const auto& first, int64_t most) const { return of<use::append_first>(first, most); }
  auto update(const auto& first, int64_t count) const { return of<use::update>(first, count); }

  template <use How, class Iterator>
  auto of(const Iterator& first, int64_t count) const {
    using element = value_of<Iterator>;
    if constexpr (std::is_trivially_copy_constructible_v<element> &&
                  std::is_trivially_destructible_v<element>) {
      static_assert(alignof(element) <= 256, "an algorithm's elements are aligned to at most 256 bytes");
      return host_sequence<Iterator, How>{{}, first, count};
    } else if constexpr (std::contiguous_iterator<Iterator>) {
      return owning_sequence<decltype(std::to_address(first)), How>{{}, std::to_address(first), count};
    } else {
      static_assert(
          requires { first[count]; }, "elements that are not trivially copyable need random access");
      return owning_sequence<Iterator, How>{{}, first, count};
    }
  }

  template <use How, class T>
  auto of(const std::reverse_iterator<view_iterator<T>>& first, int64_t count) const {
    static_assert(How == use::read, "a reversed view can only be an input: use hc::reverse, or std::greater");
    return detail::compose<step::mirrored>(read(first.base() - count, count), count);
  }

  template <use How, class T>
  auto of(const view_iterator<T>& first, int64_t count) const {
    return view_iterator_access::sequence_at<How>(algorithm, first, count);
  }

  template <use How, class T>
  auto of(const counting_iterator<T>& first, int64_t /*count*/) const {
    return detail::as_part(first);
  }

  template <use How, class Iterator, class Function>
  auto of(const transform_iterator<Iterator, Function>& first, int64_t count) const {
    return detail::compose<step::mapped>(read(first.base(), count), first.function());
  }

 private:
  template <class Iterator>
  int64_t distance(const Iterator& first, const Iterator& last) const {
    if constexpr (std::sized_sentinel_for<Iterator, Iterator>) {
      return static_cast<int64_t>(last - first);
    } else {
      return static_cast<int64_t>(std::distance(first, last));
    }
  }

  template <class T>
  int64_t distance(const view_iterator<T>& first, const view_iterator<T>& last) const {
    if (!view_iterator_access::are_related(first, last)) throw_unrelated(algorithm);
    return last - first;
  }

  template <class Iterator, class Function>
  int64_t distance(const transform_iterator<Iterator, Function>& first,
                   const transform_iterator<Iterator, Function>& last) const {
    return distance(first.base(), last.base());
  }
};

template <class Iterator>
Iterator advanced(const Iterator& first, int64_t steps) {
  if constexpr (requires { first + steps; }) {
    return first + steps;
  } else {
    return std::next(first, steps);
  }
}

/// An iterator through which elements can be assigned.
template <class Iterator>
concept output_iterator = algorithm_iterator<Iterator> &&
                          (std::is_lvalue_reference_v<std::iter_reference_t<Iterator>>
                               ? !std::is_const_v<std::remove_reference_t<std::iter_reference_t<Iterator>>>
                               : !std::same_as<std::iter_reference_t<Iterator>, value_of<Iterator>>);

}  // namespace hc::detail
