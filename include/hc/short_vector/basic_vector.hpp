// The template behind every short vector.
#pragma once

#include <hc/detail/math/clamped_float.hpp>
#include <hc/detail/math/vector_components.hpp>
#include <hc/half.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace hc::short_vector {

/// A float that every operation clamps to [-1, 1].
using norm = detail::clamped_float<-1>;

/// A float that every operation clamps to [0, 1].
using unorm = detail::clamped_float<0>;

}  // namespace hc::short_vector

namespace hc::detail {

template <class T>
concept vector_element = (std::is_arithmetic_v<T> && !std::same_as<T, bool>) || std::same_as<T, half> ||
                         std::same_as<T, short_vector::norm> || std::same_as<T, short_vector::unorm>;

template <int N>
concept vector_length = (N >= 1 && N <= 4) || N == 8 || N == 16;

/// Goes through float between class types, which have no direct conversion.
template <class T, class From>
HC_FN constexpr T to_element(const From& value) {
  if constexpr (std::is_class_v<T> && std::is_class_v<From> && !std::same_as<T, From>)
    return static_cast<T>(static_cast<float>(value));
  else
    return static_cast<T>(value);
}

namespace axis {
enum position { x, y, z, w };
}  // namespace axis

template <int N, int... Positions>
concept axes_of = ((Positions < N) && ...);

}  // namespace hc::detail

namespace hc::short_vector {

/// `N` values with no padding and the alignment of one. Operators work on each component, and a scalar
/// operand is first converted to `T`. The first four are also the members `x`, `y`, `z` and `w`, or `r`, `g`,
/// `b` and `a`.
template <detail::vector_element T, int N>
  requires detail::vector_length<N>
class basic_vector : public detail::vector_components<T, N> {
  using positions = std::make_integer_sequence<int, N>;

 public:
  using value_type = T;           ///< Of a component.
  static constexpr int size = N;  ///< The number of components.

  /// Leaves it uninitialised, as `tile_static` needs. `float_4{}` is zero.
  basic_vector() = default;

  /// Every component gets `value`.
  template <std::convertible_to<double> Scalar>
  HC_FN constexpr explicit(!std::is_convertible_v<Scalar, T>) basic_vector(Scalar value)
      : basic_vector(positions{}, [&](int /*position*/) { return value; }) {}

  /// One value for each component.
  // With a pack alone, clang would count this as a default constructor that is not trivial.
  template <std::convertible_to<double> First, std::convertible_to<double>... Rest>
    requires(N > 1 && sizeof...(Rest) == N - 1)
  HC_FN constexpr basic_vector(First first, Rest... others) : detail::vector_components<T, N>{} {
    int position = 0;
    this->x = detail::to_element<T>(first);
    (((*this)[++position] = detail::to_element<T>(others)), ...);
  }

  /// Converts each component.
  template <class U>
  HC_FN constexpr explicit basic_vector(const basic_vector<U, N>& other)
      : basic_vector(positions{}, [&](int i) { return other[i]; }) {}

  /// @{ `position` is from 0 to `N - 1`.
  HC_FN constexpr T& operator[](int position) { return detail::component<N>(*this, position); }
  HC_FN constexpr const T& operator[](int position) const { return detail::component<N>(*this, position); }
  /// @}

#define HC_DETAIL_COMPONENT(p)          \
  HC_FN constexpr T get_##p() const     \
    requires(detail::axis::p < N)       \
  {                                     \
    return this->p;                     \
  }                                     \
  HC_FN constexpr T& ref_##p()          \
    requires(detail::axis::p < N)       \
  {                                     \
    return this->p;                     \
  }                                     \
  HC_FN constexpr void set_##p(T value) \
    requires(detail::axis::p < N)       \
  {                                     \
    this->p = value;                    \
  }
#define HC_DETAIL_SWIZZLE(name, length, ...)                     \
  HC_FN constexpr basic_vector<T, length> get_##name() const     \
    requires detail::axes_of<N, __VA_ARGS__>                     \
  {                                                              \
    return gather<__VA_ARGS__>();                                \
  }                                                              \
  HC_FN constexpr void set_##name(basic_vector<T, length> value) \
    requires detail::axes_of<N, __VA_ARGS__>                     \
  {                                                              \
    scatter<__VA_ARGS__>(value);                                 \
  }
#define HC_DETAIL_SWIZZLES_FROM_THREE(p, q, r, s)                                  \
  HC_DETAIL_SWIZZLE(p##q##r, 3, detail::axis::p, detail::axis::q, detail::axis::r) \
  HC_DETAIL_SWIZZLE(p##q##r##s, 4, detail::axis::p, detail::axis::q, detail::axis::r, detail::axis::s)
#define HC_DETAIL_SWIZZLES_FROM_TWO(p, q, r, s)                \
  HC_DETAIL_SWIZZLE(p##q, 2, detail::axis::p, detail::axis::q) \
  HC_DETAIL_SWIZZLES_FROM_THREE(p, q, r, s)                    \
  HC_DETAIL_SWIZZLES_FROM_THREE(p, q, s, r)
#define HC_DETAIL_SWIZZLES_FROM(p, q, r, s) \
  HC_DETAIL_COMPONENT(p)                    \
  HC_DETAIL_SWIZZLES_FROM_TWO(p, q, r, s)   \
  HC_DETAIL_SWIZZLES_FROM_TWO(p, r, q, s)   \
  HC_DETAIL_SWIZZLES_FROM_TWO(p, s, q, r)
  /// @{ Components by name: each alone, and each order of two to four different ones.
  HC_DETAIL_SWIZZLES_FROM(x, y, z, w)
  HC_DETAIL_SWIZZLES_FROM(y, x, z, w)
  HC_DETAIL_SWIZZLES_FROM(z, x, y, w)
  HC_DETAIL_SWIZZLES_FROM(w, x, y, z)
  /// @}
#undef HC_DETAIL_COMPONENT
#undef HC_DETAIL_SWIZZLE
#undef HC_DETAIL_SWIZZLES_FROM
#undef HC_DETAIL_SWIZZLES_FROM_THREE
#undef HC_DETAIL_SWIZZLES_FROM_TWO

#define HC_DETAIL_VECTOR_OPERATOR(op, Element)                                                         \
  HC_FN friend constexpr basic_vector operator op(const basic_vector& left, const basic_vector& right) \
    requires Element<T>                                                                                \
  {                                                                                                    \
    return {positions{}, [&](int i) { return left[i] op right[i]; }};                                  \
  }                                                                                                    \
  HC_FN constexpr basic_vector& operator op##=(const basic_vector & right)                             \
    requires Element<T>                                                                                \
  {                                                                                                    \
    return *this = *this op right;                                                                     \
  }

  /// @{ Component by component.
  HC_DETAIL_VECTOR_OPERATOR(+, detail::vector_element)
  HC_DETAIL_VECTOR_OPERATOR(-, detail::vector_element)
  HC_DETAIL_VECTOR_OPERATOR(*, detail::vector_element)
  HC_DETAIL_VECTOR_OPERATOR(/, detail::vector_element)
  HC_DETAIL_VECTOR_OPERATOR(%, std::integral)
  HC_DETAIL_VECTOR_OPERATOR(&, std::integral)
  HC_DETAIL_VECTOR_OPERATOR(|, std::integral)
  HC_DETAIL_VECTOR_OPERATOR(^, std::integral)
  HC_DETAIL_VECTOR_OPERATOR(<<, std::integral)
  HC_DETAIL_VECTOR_OPERATOR(>>, std::integral)
  /// @}
#undef HC_DETAIL_VECTOR_OPERATOR

  /// @{ On each component.
  HC_FN constexpr basic_vector operator+() const { return *this; }
  HC_FN constexpr basic_vector operator-() const
    requires(!std::same_as<T, unorm>)
  {
    return {positions{}, [&](int i) { return -(*this)[i]; }};
  }
  HC_FN constexpr basic_vector operator~() const
    requires std::integral<T>
  {
    return {positions{}, [&](int i) { return ~(*this)[i]; }};
  }

  HC_FN constexpr basic_vector& operator++() { return *this += basic_vector(1); }
  HC_FN constexpr basic_vector& operator--() { return *this -= basic_vector(1); }
  HC_FN constexpr basic_vector operator++(int) { return std::exchange(*this, *this + basic_vector(1)); }
  HC_FN constexpr basic_vector operator--(int) { return std::exchange(*this, *this - basic_vector(1)); }
  /// @}

  /// Whether all components are equal.
  HC_FN friend constexpr bool operator==(const basic_vector& left, const basic_vector& right) {
    for (int i = 0; i < N; ++i)
      if (left[i] != right[i]) return false;
    return true;
  }

 private:
  template <int... Positions, class Function>
  HC_FN constexpr basic_vector(std::integer_sequence<int, Positions...> /*all*/, const Function& value_at)
      : detail::vector_components<T, N>{} {
    (((*this)[Positions] = detail::to_element<T>(value_at(Positions))), ...);
  }

  template <int... Positions>
  HC_FN constexpr basic_vector<T, sizeof...(Positions)> gather() const {
    return {(*this)[Positions]...};
  }

  template <int... Positions>
  HC_FN constexpr void scatter(const basic_vector<T, sizeof...(Positions)>& values) {
    int next = 0;
    (((*this)[Positions] = values[next++]), ...);
  }
};

}  // namespace hc::short_vector
