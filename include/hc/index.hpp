// A position in an N-dimensional space.
#pragma once

#include <hc/detail/kernel/coordinates.hpp>

namespace hc {

/// N `int` components, slowest first, with elementwise arithmetic.
template <int N>
class index : public detail::coordinates<index<N>, N, int> {
  using base = detail::coordinates<index<N>, N, int>;
  friend base;

 public:
  using base::base;

 private:
  template <std::integral T>
  HC_FN static constexpr int narrow(T value) {
    return static_cast<int>(value);
  }
};

}  // namespace hc
