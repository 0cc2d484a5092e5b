// Operations on the bits of 32-bit and 64-bit words, as GPUs define them.
#pragma once

#include <hc/detail/platform.hpp>

#include <bit>
#include <cstdint>
#include <type_traits>

namespace hc::detail::bits {

template <class Word>
inline constexpr unsigned width_of = 8 * sizeof(Word);

/// What a search gives when it finds no bit.
inline constexpr unsigned none = ~0U;

// Under nvcc the standard's functions do not become the GPU's instructions.
template <class Word>
HC_FN unsigned count(Word word) {
#if defined(__CUDA_ARCH__)
  return static_cast<unsigned>(sizeof(Word) == 4 ? __popc(static_cast<unsigned>(word)) : __popcll(word));
#else
  return static_cast<unsigned>(std::popcount(word));
#endif
}

/// How many bits lie above the highest one that is set or, in a negative number, clear.
template <class Integer>
HC_FN unsigned above_highest(Integer value) {
  auto word = static_cast<std::make_unsigned_t<Integer>>(value);
  if constexpr (std::is_signed_v<Integer>) word = value < 0 ? ~word : word;
  if (word == 0) return none;
#if defined(__CUDA_ARCH__)
  return static_cast<unsigned>(sizeof(word) == 4 ? __clz(static_cast<int>(word))
                                                 : __clzll(static_cast<long long>(word)));
#else
  return static_cast<unsigned>(std::countl_zero(word));
#endif
}

template <class Integer>
HC_FN unsigned lowest(Integer value) {
  const auto word = static_cast<std::make_unsigned_t<Integer>>(value);
  return word == 0 ? none : bits::count(~word & (word - 1));
}

template <class Word>
HC_FN Word reverse(Word word) {
#if HC_DETAIL_DEVICE_PASS
  return static_cast<Word>(sizeof(Word) == 4 ? __brev(static_cast<unsigned>(word)) : ::__brevll(word));
#else
  // Swaps halves, then the halves of those, and so on.
  Word low = ~Word{0};
  for (unsigned step = width_of<Word> / 2; step > 0; step /= 2) {
    low ^= low << step;
    word = (word >> step & low) | (word & low) << step;
  }
  return word;
#endif
}

/// Bits of `ones` where `mask` is set, and of `zeros` elsewhere.
template <class Word>
HC_FN Word select(Word mask, Word ones, Word zeros) {
  return (ones & mask) | (zeros & ~mask);
}

/// `offset` and `width` are taken modulo the width of the type. A signed field keeps its sign.
template <class Integer>
HC_FN Integer extract(Integer value, unsigned offset, unsigned width) {
  constexpr unsigned all = width_of<Integer>;
  const unsigned spare = all - width % all;
  if (spare == all) return 0;
  return static_cast<Integer>(static_cast<std::make_unsigned_t<Integer>>(value >> offset % all) << spare) >>
         spare;
}

template <class Integer>
HC_FN Integer insert(Integer value, Integer field, unsigned offset, unsigned width) {
  using word = std::make_unsigned_t<Integer>;
  constexpr unsigned all = width_of<Integer>;
  const word mask = ((word{1} << width % all) - 1) << offset % all;
  return static_cast<Integer>(
      bits::select<word>(mask, static_cast<word>(field) << offset % all, static_cast<word>(value)));
}

/// The product of the low 24 bits of `x` and `y`, plus `z`, wrapping.
template <class Integer>
HC_FN Integer multiply_add_24(Integer x, Integer y, Integer z) {
  return static_cast<Integer>(static_cast<unsigned>(bits::extract(x, 0, 24)) *
                                  static_cast<unsigned>(bits::extract(y, 0, 24)) +
                              static_cast<unsigned>(z));
}

}  // namespace hc::detail::bits
