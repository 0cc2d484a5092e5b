// Sorting numbers on one core, with the widest vectors that it has.
#pragma once

#include <hc/detail/platform.hpp>

#include <cstddef>

namespace hc::detail {

enum class key_kind { unsigned_integer, signed_integer, floating_point };

/// Keys have 2, 4 or 8 bytes, and -0.0 counts as less than 0.0. Where Highway is missing or slow, it is a
/// radix sort. False, with nothing done, if that finds no memory for a copy of the keys.
HC_API bool vector_sort(void* keys, std::size_t count, key_kind kind, std::size_t key_bytes,
                        bool is_descending);

}  // namespace hc::detail
