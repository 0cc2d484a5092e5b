// Bit counting for the host and kernels. Under nvcc, the functions of <bit> are slow or missing in a kernel.
#pragma once

#include <hc/detail/math/bits.hpp>
#include <hc/detail/platform.hpp>

#include <concepts>
#include <cstdint>
#include <type_traits>

namespace hc {
namespace detail {

template <class T>
concept unsigned_word = std::unsigned_integral<T> && !std::same_as<T, bool> && sizeof(T) <= 8;

/// The narrowest word that a GPU has instructions for.
template <class Word>
using register_word = std::conditional_t<sizeof(Word) <= 4, std::uint32_t, std::uint64_t>;

template <class Word>
inline constexpr unsigned spare_bits = bits::width_of<register_word<Word>> - bits::width_of<Word>;

}  // namespace detail

/// The number of bits that are set.
template <detail::unsigned_word Word>
HC_FN int popcount(Word word) {
  return static_cast<int>(detail::bits::count<detail::register_word<Word>>(word));
}

/// @{ The number of zeros above the highest bit that is set, or below the lowest. For 0, the width of the
/// type.
template <detail::unsigned_word Word>
HC_FN int countl_zero(Word word) {
  if (word == 0) return detail::bits::width_of<Word>;
  return static_cast<int>(detail::bits::above_highest<detail::register_word<Word>>(word) -
                          detail::spare_bits<Word>);
}
template <detail::unsigned_word Word>
HC_FN int countr_zero(Word word) {
  if (word == 0) return detail::bits::width_of<Word>;
  return static_cast<int>(detail::bits::lowest<detail::register_word<Word>>(word));
}
/// @}

/// The bits in the opposite order.
template <detail::unsigned_word Word>
HC_FN Word bit_reverse(Word word) {
  return static_cast<Word>(detail::bits::reverse<detail::register_word<Word>>(word) >>
                           detail::spare_bits<Word>);
}

}  // namespace hc
