// The checks of structures of arrays. Their messages name the structure.
#pragma once

#include <hc/detail/platform.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace hc::detail::soa {

/// Throws if the number is negative, or beyond `int`.
HC_API int checked_rows(const char* structure, std::int64_t rows);

/// Appends `components` padded columns to a buffer that ends at `end`, and returns the length of one.
HC_API std::size_t append_columns(const char* structure, std::size_t& end, int rows,
                                  std::size_t element_bytes, int components, std::size_t alignment);

/// Throws unless `memory` is aligned, and is either not null or not needed.
HC_API void check_memory(const char* structure, const char* what, const void* memory, bool is_needed,
                         std::size_t alignment);

[[noreturn]] HC_API void throw_row_outside(const char* structure, std::int64_t row, int rows);

/// "<structure>: <first><second>"
[[noreturn]] HC_API void throw_misuse(const char* structure, const char* first, const char* second = "");

/// Throws unless they are equal.
HC_API void check_same_sizes(const char* structure, std::span<const int> source,
                             std::span<const int> destination);

/// Throws unless there is a bin, and the edges are finite and ascending.
HC_API void check_histogram(int bins, double low, double high);

/// What the fill of an association could not store.
struct association_losses {
  std::uint64_t beyond_capacity;
  std::uint64_t bad_keys;
  std::int64_t a_bad_key;
};

/// Throws if there were any.
HC_API void check_association(const association_losses& losses, int keys, int capacity);

}  // namespace hc::detail::soa
