// The arithmetic of an iterator that is a position in something.
#pragma once

#include <hc/detail/platform.hpp>

#include <cstddef>
#include <iterator>

namespace hc::detail {

/// `Derived` supplies the access to elements.
template <class Derived>
class indexed_iterator {
 public:
  /// @{ As for any random-access iterator.
  using difference_type = std::ptrdiff_t;
  using iterator_category = std::random_access_iterator_tag;

  HC_FN Derived& operator+=(difference_type steps) {
    position_ += steps;
    return static_cast<Derived&>(*this);
  }
  HC_FN Derived& operator-=(difference_type steps) { return *this += -steps; }
  HC_FN Derived& operator++() { return *this += 1; }
  HC_FN Derived& operator--() { return *this -= 1; }
  HC_FN Derived operator++(int) { return ++*this - 1; }
  HC_FN Derived operator--(int) { return --*this + 1; }

  HC_FN friend Derived operator+(Derived a, difference_type steps) { return a += steps; }
  HC_FN friend Derived operator+(difference_type steps, Derived a) { return a += steps; }
  HC_FN friend Derived operator-(Derived a, difference_type steps) { return a -= steps; }
  HC_FN friend difference_type operator-(const Derived& a, const Derived& b) {
    return a.position_ - b.position_;
  }

  HC_FN friend bool operator==(const Derived& a, const Derived& b) { return a - b == 0; }
  HC_FN friend bool operator<(const Derived& a, const Derived& b) { return a - b < 0; }
  HC_FN friend bool operator>(const Derived& a, const Derived& b) { return a - b > 0; }
  HC_FN friend bool operator<=(const Derived& a, const Derived& b) { return a - b <= 0; }
  HC_FN friend bool operator>=(const Derived& a, const Derived& b) { return a - b >= 0; }
  /// @}

 protected:
  difference_type position_ = 0;
};

}  // namespace hc::detail
