// The named components of a short vector.
#pragma once

#include <hc/detail/platform.hpp>

namespace hc::detail {

// A component's two names share a union. They have one type, and every supported compiler lets either be
// read, except in a constant expression, where only x to w can be.
// clang-format off
template <class T, int N>
struct vector_components {
  union { T x, r; };
  union { T y, g; };
  union { T z, b; };
  union { T w, a; };
  T rest[unsigned{N - 4}];
};

template <class T>
struct vector_components<T, 1> {
  union { T x, r; };
};

template <class T>
struct vector_components<T, 2> {
  union { T x, r; };
  union { T y, g; };
};

template <class T>
struct vector_components<T, 3> {
  union { T x, r; };
  union { T y, g; };
  union { T z, b; };
};

template <class T>
struct vector_components<T, 4> {
  union { T x, r; };
  union { T y, g; };
  union { T z, b; };
  union { T w, a; };
};
// clang-format on

/// Chooses among the names, since stepping a pointer from one member to the next is undefined.
template <int N, class Components>
HC_FN constexpr auto& component(Components& all, [[maybe_unused]] int position) {
  if constexpr (N > 4)
    if (position > 3) return all.rest[position - 4];
  if constexpr (N > 3)
    if (position == 3) return all.w;
  if constexpr (N > 2)
    if (position == 2) return all.z;
  if constexpr (N > 1)
    if (position == 1) return all.y;
  return all.x;
}

}  // namespace hc::detail
