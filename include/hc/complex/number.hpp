// The complex type, with its arithmetic.
#pragma once

#include <hc/atomic_functions.hpp>
#include <hc/detail/math/complex_arithmetic.hpp>
#include <hc/detail/platform.hpp>

#include <complex>
#include <iosfwd>
#include <type_traits>

namespace hc {

/// `std::complex` for kernels and the host, with the same layout. `T` is `float` or `double`.
template <detail::gpu_real T>
class complex {
  using parts = detail::complex_math::parts<T>;

 public:
  using value_type = T;  ///< The type of each part.

  /// Leaves it uninitialised, as `tile_static` needs. `complex<T>{}` is zero.
  complex() = default;

  /// From its parts.
  HC_FN constexpr complex(T real_part, T imag_part = 0) : real_(real_part), imag_(imag_part) {}

  /// @{ A conversion that rounds is explicit.
  template <detail::gpu_real U>
  HC_FN constexpr explicit(sizeof(U) > sizeof(T)) complex(const complex<U>& other)
      : real_(static_cast<T>(other.real())), imag_(static_cast<T>(other.imag())) {}
  template <detail::gpu_real U>
  HC_FN constexpr explicit(sizeof(U) > sizeof(T)) complex(const std::complex<U>& other)
      : real_(static_cast<T>(other.real())), imag_(static_cast<T>(other.imag())) {}
  HC_FN constexpr operator std::complex<T>() const { return {real_, imag_}; }
  /// @}

  /// @{ Read or set one part.
  HC_FN constexpr T real() const { return real_; }
  HC_FN constexpr T imag() const { return imag_; }
  HC_FN constexpr void real(T value) { real_ = value; }
  HC_FN constexpr void imag(T value) { imag_ = value; }
  /// @}

  /// @{ As for `std::complex`. A real operand may be any number that converts to `T`. A quotient overflows
  /// only if its value does.
  HC_FN friend constexpr complex operator+(complex z) { return z; }
  HC_FN friend constexpr complex operator-(complex z) { return {-z.real_, -z.imag_}; }

  HC_FN friend constexpr complex operator+(complex z, complex w) {
    return {z.real_ + w.real_, z.imag_ + w.imag_};
  }
  HC_FN friend constexpr complex operator+(complex z, T x) { return {z.real_ + x, z.imag_}; }
  HC_FN friend constexpr complex operator+(T x, complex z) { return z + x; }

  HC_FN friend constexpr complex operator-(complex z, complex w) {
    return {z.real_ - w.real_, z.imag_ - w.imag_};
  }
  HC_FN friend constexpr complex operator-(complex z, T x) { return {z.real_ - x, z.imag_}; }
  HC_FN friend constexpr complex operator-(T x, complex z) { return {x - z.real_, -z.imag_}; }

  HC_FN friend constexpr complex operator*(complex z, complex w) {
    const parts result = detail::complex_math::product<T>({z.real_, z.imag_}, {w.real_, w.imag_});
    return {result.real, result.imag};
  }
  HC_FN friend constexpr complex operator*(complex z, T x) { return {z.real_ * x, z.imag_ * x}; }
  HC_FN friend constexpr complex operator*(T x, complex z) { return z * x; }

  HC_FN friend constexpr complex operator/(complex z, complex w) {
    const parts result = detail::complex_math::quotient<T>({z.real_, z.imag_}, {w.real_, w.imag_});
    return {result.real, result.imag};
  }
  HC_FN friend constexpr complex operator/(complex z, T x) { return {z.real_ / x, z.imag_ / x}; }
  HC_FN friend constexpr complex operator/(T x, complex z) { return complex(x) / z; }

  HC_FN constexpr complex& operator+=(complex w) { return *this = *this + w; }
  HC_FN constexpr complex& operator+=(T x) { return *this = *this + x; }
  HC_FN constexpr complex& operator-=(complex w) { return *this = *this - w; }
  HC_FN constexpr complex& operator-=(T x) { return *this = *this - x; }
  HC_FN constexpr complex& operator*=(complex w) { return *this = *this * w; }
  HC_FN constexpr complex& operator*=(T x) { return *this = *this * x; }
  HC_FN constexpr complex& operator/=(complex w) { return *this = *this / w; }
  HC_FN constexpr complex& operator/=(T x) { return *this = *this / x; }

  HC_FN friend constexpr bool operator==(complex z, complex w) {
    return z.real_ == w.real_ && z.imag_ == w.imag_;
  }
  /// @}

  /// @{ On the host, in the format of `std::complex`.
  template <class Char, class Traits>
  friend std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out, complex z) {
    return out << std::complex<T>(z.real_, z.imag_);
  }
  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in, complex& z) {
    if (std::complex<T> read; in >> read) z = read;
    return in;
  }
  /// @}

 private:
  template <detail::gpu_real U>
  friend HC_FN void atomic_add(complex<U>* object, std::type_identity_t<complex<U>> operand);

  T real_;
  T imag_;
};

/// Adds to each part atomically, relaxed and with the scope of the accelerator. No update is lost, but the
/// two parts change at different times, so it returns no earlier value.
template <detail::gpu_real U>
HC_FN void atomic_add(complex<U>* object, std::type_identity_t<complex<U>> operand) {
  hc::atomic_fetch_add(&object->real_, operand.real_);
  hc::atomic_fetch_add(&object->imag_, operand.imag_);
}

}  // namespace hc
