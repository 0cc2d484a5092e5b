// The template options of layouts, views and collections. They may come in any order.
#pragma once

#include <hc/detail/platform.hpp>

#include <bit>
#include <concepts>
#include <cstddef>

namespace hc::soa {

/// Each field starts at a multiple of `Bytes` into the buffer. The default is 128, a GPU's cache line.
template <std::size_t Bytes>
  requires(std::has_single_bit(Bytes) && Bytes <= 256)
struct aligned {};

/// Memory that lacks that alignment throws, and the compiler may rely on it. By default a field needs only
/// the alignment of its type.
struct enforce_alignment {};

/// By default a view's pointers are restrict-qualified: within a kernel, what is written through one view is
/// reached through no other.
struct no_restrict {};

/// A row outside the view throws, and traps on a GPU. By default only kernels on `checked` are checked.
struct range_checked {};

}  // namespace hc::soa

namespace hc::detail::soa {

template <class Option>
inline constexpr std::size_t alignment_in = 0;
template <std::size_t Bytes>
inline constexpr std::size_t alignment_in<hc::soa::aligned<Bytes>> = Bytes;

template <class... Options>
struct settings {
  static_assert((0 + ... + (alignment_in<Options> != 0 ? 1 : 0)) <= 1, "hc::soa::aligned is given twice");
  static constexpr std::size_t given_alignment = (0 + ... + alignment_in<Options>);
  static constexpr std::size_t alignment = given_alignment != 0 ? given_alignment : 128;

  /// What every field's address is a multiple of.
  static constexpr std::size_t promised_alignment =
      (std::same_as<Options, hc::soa::enforce_alignment> || ...) ? alignment : 1;
  static constexpr bool is_restricted = !(std::same_as<Options, hc::soa::no_restrict> || ...);
  static constexpr bool checks_range = (std::same_as<Options, hc::soa::range_checked> || ...);
};

}  // namespace hc::detail::soa

namespace hc::soa {

/// `aligned`, `enforce_alignment`, `no_restrict` or `range_checked`. They follow the record, in any order.
template <class Option>
concept option = detail::soa::alignment_in<Option> != 0 || std::same_as<Option, enforce_alignment> ||
                 std::same_as<Option, no_restrict> || std::same_as<Option, range_checked>;

}  // namespace hc::soa
